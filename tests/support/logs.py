"""Write agents' logs the way the agents do. A turn is `(kind, text)`, or a bare string that alternates speakers."""

import json
import re
import uuid
from datetime import UTC, datetime
from pathlib import Path

import zstandard

START_MS = 1_790_000_000_000
_compressor = zstandard.ZstdCompressor(write_checksum=True, write_content_size=False)


def _kinds_and_texts(turns):
    return [(("user", "assistant")[at % 2], turn) if isinstance(turn, str) else turn for at, turn in enumerate(turns)]


def _message_id(session_id, number):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{session_id}/{number}"))


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def dsh_events(session_id, turns, first_seq=0, start_ms=START_MS):
    """Kinds: user, assistant, reasoning, injected, tool_call, tool_result (both may be followed by `:name`), title."""
    events = []
    for seq, (kind, text) in enumerate(_kinds_and_texts(turns), first_seq):
        kind, _, tool = kind.partition(":")
        content = [{"type": "reasoning" if kind == "reasoning" else "text", "text": text}]
        message = {"id": _message_id(session_id, seq), "content": content}
        if kind in ("user", "injected"):
            source = {"kind": "user" if kind == "user" else "runtime-context"}
            name, data = "user/message", message | {"role": "user", "source": source}
        elif kind in ("assistant", "reasoning"):
            name, data = "assistant/message", {"message": message | {"role": "assistant"}}
        elif kind == "tool_call":
            name, data = "tool/call", {"callId": f"call_{seq}", "name": tool or "bash", "arguments": text}
        elif kind == "tool_result":
            source = {"kind": "tool", "callId": f"call_{seq - 1}"}
            name, data = "tool/result", {"message": message | {"role": "tool", "source": source}}
        else:
            assert kind == "title", kind
            name, data = "session/title", {"title": text, "source": {"kind": "provider"}}
        events.append({"type": name, "seq": seq, "time": start_ms + seq * 1000, "data": data, "surfaceOp": "append"})
    return events


def _dsh_bytes(path, rows, batch=8):
    if path.suffix != ".zstd":
        return json_lines(rows)
    return b"".join(_compressor.compress(json_lines(rows[at : at + batch])) for at in range(0, len(rows), batch))


def read_dsh_rows(path):
    content = path.read_bytes()
    if path.suffix == ".zstd":
        content = zstandard.ZstdDecompressor().stream_reader(content, read_across_frames=True).read()
    return [json.loads(line) for line in content.split(b"\n") if line]


def write_dsh(
    root,
    session_id,
    turns,
    *,
    title=None,
    cwd="/home/dev/project",
    start_ms=START_MS,
    compressed=True,
    version=4,
    fork_of=None,
    subagent_of=None,
):
    """Write one session under the dsh home `root` and return its log. `fork_of` is the parent's log."""
    header = {"type": "session", "version": version, "id": session_id, "createdAt": start_ms, "cwd": cwd}
    header |= {"delegationDepth": 0, "isSeeded": fork_of is not None}
    events = []
    if fork_of:
        parent, *events = read_dsh_rows(fork_of)
        header["parentSession"] = parent["id"]
        header["createdAt"] = start_ms = max(start_ms, *(event["time"] + 1 for event in events))
        events.append({"type": "session/end-seed", "seq": len(events), "time": start_ms, "data": {"inherited": True}})
    if subagent_of:
        header |= {"parentSession": subagent_of, "origin": "subagent", "delegationDepth": 1}
    events += dsh_events(session_id, [*turns, *([("title", title)] if title else [])], len(events), start_ms)

    def escaped(text):
        return re.sub(r"[^A-Za-z0-9._-]", lambda found: f"~{ord(found.group()):04X}", text)

    project = escaped(re.sub(r"[/\\]", "-", cwd).strip("-"))
    name = "session" + (f".v{version}" if version else "") + ".jsonl" + (".zstd" if compressed else "")
    path = Path(root, "sessions", f"--{project}--", escaped(session_id), name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_dsh_bytes(path, [header]) + _dsh_bytes(path, events))
    return path


def append_dsh(path, turns, start_ms=None):
    header, *events = read_dsh_rows(path)
    added = dsh_events(header["id"], turns, len(events), start_ms or header["createdAt"])
    with path.open("ab") as log:
        log.write(_dsh_bytes(path, added))


def claude_rows(session_id, turns, cwd="/home/dev/project", first=0, start_ms=START_MS):
    """Kinds as in `dsh_events`."""
    rows = []
    for number, (kind, text) in enumerate(_kinds_and_texts(turns), first):
        kind, _, tool = kind.partition(":")
        if kind == "title":
            rows.append({"type": "custom-title", "customTitle": text, "sessionId": session_id})
            continue
        role = "assistant" if kind in ("assistant", "reasoning", "tool_call") else "user"
        content = {
            "assistant": [{"type": "text", "text": text}],
            "reasoning": [{"type": "thinking", "thinking": text}],
            "tool_call": [
                {"type": "tool_use", "id": f"call_{number}", "name": tool or "Bash", "input": {"command": text}}
            ],
            "tool_result": [{"type": "tool_result", "tool_use_id": f"call_{number - 1}", "content": text}],
        }.get(kind, text)
        moment = datetime.fromtimestamp(start_ms / 1000 + number, UTC).isoformat(timespec="milliseconds")
        rows.append(
            {
                "parentUuid": _message_id(session_id, number - 1) if number else None,
                "isSidechain": False,
                "type": role,
                "message": {"role": role, "content": content},
                "uuid": _message_id(session_id, number),
                "timestamp": moment.replace("+00:00", "Z"),
                "cwd": cwd,
                "sessionId": session_id,
            }
            | ({"isMeta": True} if kind == "injected" else {})
        )
    return rows


def write_claude(root, session_id, turns, *, title=None, cwd="/home/dev/project", start_ms=START_MS, fork_of=None):
    """Write one session under the Claude Code folder `root` and return its log. `fork_of` is the parent's log."""
    rows = []
    if fork_of:
        copied = [json.loads(line) | {"sessionId": session_id} for line in fork_of.read_bytes().split(b"\n") if line]
        begun = claude_rows(session_id, [""], cwd, len(copied), start_ms)[0]["timestamp"]
        rows = [{"type": "queue-operation", "timestamp": begun, "sessionId": session_id}, *copied]
    rows += claude_rows(session_id, [*turns, *([("title", title)] if title else [])], cwd, len(rows), start_ms)
    path = Path(root, "projects", re.sub(r"[^A-Za-z0-9]", "-", cwd), f"{session_id}.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json_lines(rows))
    return path


def append_claude(path, turns, cwd="/home/dev/project", start_ms=START_MS):
    first = path.read_bytes().count(b"\n")
    with path.open("ab") as log:
        log.write(json_lines(claude_rows(path.stem, turns, cwd, first, start_ms)))

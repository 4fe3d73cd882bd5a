"""Antigravity, editor and CLI: the readable transcript in each conversation's folder."""

import json
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from hindsift.sessions.sources import lines
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import Collector
from hindsift.sessions.sources.outcomes import outcome_of
from hindsift.sessions.sources.sidecars import read_sidecar

_TRANSCRIPTS: tuple[str, ...] = ("transcript_full.jsonl", "transcript.jsonl")  # the second has long texts cut
_REQUEST = re.compile(r"<USER_REQUEST>(.*)</USER_REQUEST>", re.DOTALL)
_ADDED = re.compile(r"<(ADDITIONAL_METADATA|USER_SETTINGS_CHANGE)>.*?</\1>", re.DOTALL)
_TIMES = re.compile(r"\A(?:(?:Created|Completed) At: .*\n)+\s*")
_NO_RESULTS = ("EPHEMERAL_MESSAGE", "CONVERSATION_HISTORY", "KNOWLEDGE_ARTIFACTS", "SYSTEM_MESSAGE")


class Antigravity(AppendedFormat):
    folders = ("brain",)
    depth = 0

    def log_folders(self, root: Path) -> list[Path]:
        return sorted(root.glob(f"{'' if root.name == 'brain' else 'brain/'}*/.system_generated/logs")) or [root]

    def watched(self, root: Path) -> list[Path]:
        return [root / "brain" if (root / "brain").is_dir() else root]

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in _TRANSCRIPTS if name in names][:1]

    def opens_with(self, rows: list[Row]) -> bool:
        return any(row.get("source") in ("USER_EXPLICIT", "MODEL") and "created_at" in row for row in rows)

    def resume_command(self, session_id: str) -> list[str]:
        return ["agy", "--conversation", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        source, kind, content = row["source"], row.get("type"), row.get("content") or ""
        if not found.facts.id:
            _identify(found, row, name)
        found.begin(line, row.get("created_at"), None)
        waiting = found.state.get("waiting", [])
        if source == "USER_EXPLICIT" and kind in ("USER_INPUT", None):
            found.add(EventKind.INJECTED, "\n".join(added[0] for added in _ADDED.finditer(content)))
            rest = _ADDED.sub("", content)
            found.add_prompt((request[1] if (request := _REQUEST.search(rest)) else rest).strip())
        elif source == "MODEL" and kind in ("PLANNER_RESPONSE", None):
            _read_response(found, row, content)
        elif kind == "CHECKPOINT":
            found.add(EventKind.SUMMARY, content)
        elif kind not in _NO_RESULTS and (waiting or source == "MODEL"):
            # A step names no call, but steps come in the order of the calls.
            call_id, failed = (
                waiting.pop(0) if waiting else None,
                kind == "ERROR_MESSAGE" or row.get("status") == "ERROR",
            )
            found.add_result(
                call_id, _TIMES.sub("", content), outcome_of(found.tool_of(call_id), content, failed or None)
            )
        else:
            found.add(EventKind.INJECTED, content)


def _identify(found: Collector, row: Row, log: PurePosixPath) -> None:
    if log.parts[-5:-4] != ("brain",):  # it was taken out of its folder
        found.facts.id = f"{log.stem}@{row.get('created_at')}"
        return
    found.facts.id = log.parents[2].name
    found.note_place((read_sidecar(Path(log.parents[4], "history.jsonl"), _workspaces) or {}).get(found.facts.id))


def _workspaces(history: bytes) -> dict[str, object]:
    rows = filter(None, map(lines.row_of, history.split(b"\n")))
    return {str(row.get("conversationId")): row.get("workspace") for row in rows}


def _read_response(found: Collector, row: Row, content: str) -> None:
    found.add(EventKind.REASONING, row.get("thinking") or "")
    found.add(EventKind.ASSISTANT, content)
    found.state["waiting"] = []
    for at, call in enumerate(row.get("tool_calls") or ()):
        arguments = {name: _decoded(name, value) for name, value in (call.get("args") or {}).items()}
        if not found.facts.cwd:  # the editor records none
            found.note_place(arguments.get("Cwd"))
        found.state["waiting"].append(f"{found.seq}/{at}")
        found.add_call(f"{found.seq}/{at}", call["name"], arguments)


def _decoded(name: str, value: object) -> object:
    """One of the two transcripts writes each argument as JSON once more."""
    if isinstance(value, str) and (value.startswith('"') or name in ("ReplacementChunks", "AllowMultiple")):
        with suppress(ValueError):
            return json.loads(value)
    return value

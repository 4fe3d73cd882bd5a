"""DeepSeek Harness: formats 0 to 4, plain or compressed, and its export zips."""

import json
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from hindsift.sessions.actions import Outcome, Response, SlashCommand
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Annotation, EventKind, Row
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, count_in, milliseconds, parsed, text_in

_LOG_NAME = re.compile(r"session(?:\.v([1-9]\d*))?\.jsonl(\.zstd)?")
_WITH_TEXT = {"user/message", "assistant/message", "command/run", "tool/call", "tool/result", "compaction/summary"}
_INJECTED = ("<system-reminder>", "Current runtime context", "<environment_context>", "<INSTRUCTIONS>", "# AGENTS.md")
# Whole families of bookkeeping, by the part of their type before the slash.
_WITHOUT_TEXT = frozenset({
    "agent", "agent-preset", "approval", "deliverables", "developer", "feedback", "goal", "hook", "image", "job", "llm",
    "model", "permission", "plan", "request", "sandbox", "schedule", "session", "session-log-deepseek", "step",
    "subagent", "system", "team", "todo", "tool-workflow", "turn", "web", "workspace",
    "assistant/attempt", "assistant/chunk", "command/done", "command/run", "compaction/end", "compaction/prune",
    "compaction/start", "tool/ptc-dispatch-start",
})  # fmt: skip
_ENDS_OF_STREAM = ("step/start", "turn/start", "turn/end", "user/message", "session/end-seed")
_EXIT_STATUS = re.compile(r"\[exit code: (-?\d{1,10})\]\s*\Z")
_SUBAGENT = re.compile(r"started subagent (\S+)")
_ATTACHMENT = re.compile(r"sha256:([0-9a-f]{64})")


class Dsh(AppendedFormat):
    version = 2
    marks_copies = True
    folders = ("sessions",)
    depth = 3
    spill_cues = ("result stored at: ", "full output: ", "dsh-subprocess-")

    def watched(self, root: Path) -> list[Path]:
        folders = super().watched(root)
        return folders if folders == [root] else [*folders, root / "storages"]

    def pick(self, names: list[str]) -> list[str]:
        # An upgrade leaves the older generation behind.
        generations = [(int(match[1] or 0), name) for name in names if (match := _LOG_NAME.fullmatch(name))]
        return [max(generations)[1]] if generations else []

    def opens_with(self, rows: list[Row]) -> bool:
        return bool(rows) and rows[0].get("type") == "session" and "id" in rows[0] and "timestamp" not in rows[0]

    def annotations(self, root: Path) -> dict[str, Annotation]:
        home = root.parent if root.name == "sessions" else root
        try:
            archived = json.loads((home / "storages" / "workspace.json").read_bytes())["global"]["archivedSessionIds"]
            return dict.fromkeys(map(str, archived), Annotation(archived=True))
        except (OSError, *MISSHAPEN):
            return {}

    def resume_command(self, session_id: str) -> list[str]:
        # No interactive profile opens a given session; this one takes the next prompt as a last argument.
        return ["dsh", "--profile", "headless", "--session-id", session_id]

    def is_settled(self, found: Collector) -> bool:
        return not found.state.get("seeding")

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        if not found.facts.id:
            _read_header(found, row)
        elif "seq0" not in row:
            _read_event(found, row, row.get("seq", line - 2), name)
        elif row["type"] == "text-chunks":  # format 0 packs runs of tokens
            _note_tokens(found, "".join(row["data"]["texts"]), row["seq0"], row.get("time0"))

    def add_unfinished(self, found: Collector) -> None:
        _add_cut_answer(found)


def _read_header(found: Collector, row: Row) -> None:
    if row["type"] != "session" or not isinstance(row["id"], str):
        raise ValueError("not a header")
    found.state["own_from"] = int(row.get("seedLength") or 0)
    if row.get("isSeeded"):
        found.state.update(own_from=None, seeding=True)
    facts = found.facts
    facts.id, facts.cwd, facts.parent_id = row["id"], row.get("cwd"), row.get("parentSession")
    facts.subagent = row.get("origin") == "subagent"
    found.note_time(row.get("createdAt"))


def _identity(found: Collector, row: Row, event_id: object) -> str:
    """Migration renumbers events, but keeps their ids, their times and their order."""
    moment = row.get("time")
    if not event_id and row["type"] in _WITH_TEXT:
        last, count = found.state.get(row["type"], (None, 0))
        event_id = count + 1 if last == moment else 1
        found.state[row["type"]] = moment, event_id
    return f"{event_id}@{moment}"


def _read_event(found: Collector, row: Row, seq: int, log: PurePosixPath) -> None:
    data, own_from = row.get("data") or {}, found.state["own_from"]
    message: Row = data["message"] if isinstance(data.get("message"), dict) else data
    event_id = message.get("id") or data.get("callId") or data.get("commandId") or data.get("compactionId")
    if row["type"] in _ENDS_OF_STREAM:
        _add_cut_answer(found)
    found.begin(seq, row.get("time"), _identity(found, row, event_id))
    found.inherited = own_from is None or seq < own_from
    match row["type"]:
        case "user/message" if isinstance(row.get("surfaceOp"), dict) and row["surfaceOp"].get("op") == "replace":
            found.add(EventKind.SUMMARY, text_in(data["content"], "text"))
        case "user/message":
            found.add_prompt(text_in(data["content"], "text"), _provenance(data), _INJECTED)
            _read_images(found, data["content"], log)
            if _provenance(data) == "user-question-reply":
                _read_answers(found, parsed(text_in(data["content"], "text")))
        case "command/run" if data.get("args"):
            typed = f"/{data['name']} {data['args']}"
            kind = EventKind.USER if found.is_human(typed, _provenance(data), ()) else EventKind.INJECTED
            found.add(kind, typed, action=SlashCommand(str(data["name"])))
        case "assistant/chunk" if data["chunk"].get("type") == "text-delta":
            _note_tokens(found, data["chunk"]["text"], seq, row.get("time"))
        case "assistant/message":
            found.state.pop("streamed", None)
            if not isinstance(message["content"], str):
                found.add(EventKind.REASONING, text_in(message["content"], "reasoning"))
            found.add(EventKind.ASSISTANT, text_in(message["content"], "text"))
        case "tool/call":
            found.add_call(data.get("callId"), data.get("name"), data.get("arguments"))
            if data.get("name") == "ask_user_question":
                _note_questions(found, parsed(data.get("arguments")))
        case "tool/result":
            call_id = message.get("toolCallId") or message.get("source", {}).get("callId")
            _read_result(found, call_id, message, data.get("meta") or {}, log)
        case "tool/ptc-dispatch":  # a call made by a script of the model's
            found.identity = f"{data['subCallId']}@{row.get('time')}"
            found.add_call(data["subCallId"], data["name"], data.get("arguments"))
            _read_result(found, data["subCallId"], data, {}, log)
        case "compaction/summary":
            found.add(EventKind.SUMMARY, text_in(data["summary"], "text"))
        case "working-directory/change":
            found.note_place(data["cwd"])
        case "session/title":
            found.facts.title = data["title"]
        case "session/end-seed" if data.get("inherited") is True:
            # A fork of a fork holds its parent's cut too, dated before this session began.
            for event in found.events:
                event.inherited = True
            found.state.update(own_from=seq, seeding=milliseconds(row.get("time")) < found.facts.created_ms)
        case other if other not in _WITHOUT_TEXT and other.partition("/")[0] not in _WITHOUT_TEXT:
            found.note_unknown(other)


def _note_tokens(found: Collector, text: str, seq: int, moment: object) -> None:
    streamed = found.state.setdefault("streamed", {"seq": int(seq), "time": moment, "texts": []})
    streamed["texts"].append(str(text))


def _add_cut_answer(found: Collector) -> None:
    """Format 0 logs tokens as they come, so an answer that a crash cut off is there without its message."""
    if streamed := found.state.pop("streamed", None):
        with suppress(ValueError):
            found.begin(streamed["seq"], streamed["time"], f"streamed@{streamed['time']}")
            found.add(EventKind.ASSISTANT, "".join(streamed["texts"]))


def _read_result(found: Collector, call_id: object, message: Row, details: Row, log: PurePosixPath) -> None:
    # Formats 0 and 3 nest the result once more.
    results = [block for block in message["content"] if block.get("type") == "tool-result"] or [message]
    output, tool = "\n\n".join(text_in(each["content"], "text") for each in results), found.tool_of(call_id)
    found.add_result(call_id, output, _outcome(tool, output, any(each.get("isError") for each in results), details))
    for result in results:
        _read_images(found, result["content"], log, call_id)
    if tool == "ask_user_question":
        _read_answers(found, parsed(output))


def _outcome(tool: str, output: str, failed: bool, details: Row) -> Outcome:
    if failed:
        return Outcome(failed=True, refused="the user rejected" in output[:40])
    if tool in ("bash", "pwsh"):
        marked = _EXIT_STATUS.search(output[-40:])
        if output.rstrip().endswith("]") and not marked:  # timed out, killed or sent to the background
            return Outcome(failed="[timed out" in output[-200:] or "[killed by" in output[-200:])
        return Outcome(failed=bool(marked), exit_status=int(marked[1]) if marked else 0)
    if tool == "read" and isinstance(details.get("lines"), list):
        first, total = count_in(details.get("offset")), count_in(details.get("totalLines"))
        return Outcome(first_line=first, line_count=len(details["lines"]), total_lines=total)
    started = _SUBAGENT.match(output) if tool.startswith("subagent") else None
    return Outcome(subagent_id=started[1] if started else "")


def _note_questions(found: Collector, arguments: object) -> None:
    if isinstance(arguments, dict) and arguments.get("questions"):
        found.state["questions"] = {str(each.get("id")): each.get("question") for each in arguments["questions"]}


def _read_answers(found: Collector, reply: object) -> None:
    _note_questions(found, reply)
    for answer in reply.get("answers", ()) if isinstance(reply, dict) else ():
        said = "\n".join(filter(None, [*(answer.get("selected") or ()), answer.get("custom")]))
        name = str(answer.get("id"))
        found.add_response(said, Response("question", found.state.get("questions", {}).get(name) or name))


def _read_images(found: Collector, content: object, log: PurePosixPath, call_id: object = None) -> None:
    """A block names its image by digest. The file is in the export, or in the dsh home four levels above the log."""
    if not isinstance(content, list) or EventKind.IMAGE not in found.rules.kinds:
        return
    for attachment in [block.get("attachment") or {} for block in content if block.get("type") == "image"]:
        if not (digest := _ATTACHMENT.fullmatch(attachment.get("attachmentId", ""))):
            continue
        try:
            stored = Path(log.parents[3], "attachments", "v1", "objects", digest[1][:2], digest[1])
            found.add_image(attachment["mediaType"], stored.read_bytes(), call_id)
        except (OSError, IndexError):
            found.add_exported_image(digest[1], call_id)


def _provenance(data: Row) -> str | None:
    kind = (data.get("source") or {}).get("kind")
    return None if kind is None else str(kind)

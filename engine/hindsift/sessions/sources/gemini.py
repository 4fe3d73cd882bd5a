"""Gemini CLI: a log of edits that must be replayed, or in older releases one JSON object."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hindsift.sessions.actions import Command, Outcome, Response, SlashCommand
from hindsift.sessions.sources.base import EventKind, Log, Row
from hindsift.sessions.sources.collector import MISSHAPEN, UUID, Collector, as_text, clean, parsed
from hindsift.sessions.sources.files import head
from hindsift.sessions.sources.gemini_replay import SNAPSHOT, GeminiHistory, calls_of, parts_of, read_images, text_of
from hindsift.sessions.sources.rewritten import RewrittenFormat, rows_in

_INJECTED = ("<session_context>", SNAPSHOT, "This is the Gemini CLI. We are setting up the context")
_CANNED_ANSWERS = ("Got it. Thanks for the additional context!", "Got it. Thanks for the context!")
_HOOK_CONTEXT = re.compile(r"<hook_context>.*?(?:</hook_context>|\Z)", re.DOTALL)
_SHELL = re.compile(r"I ran the following shell command:\n```sh\n(.*?)\n```\s*This produced the following", re.DOTALL)
_EXIT_STATUS = re.compile(r"^Exit Code: (-?\d{1,10})$", re.MULTILINE)
_NOTICES = ("info", "error", "warning")


class Gemini(RewrittenFormat):
    version = 2
    expires = True
    folders = ("tmp",)
    depth = 3

    def recognises(self, path: Path) -> bool:
        with path.open("rb") as file:
            start = head(file, 600)
        # Copilot CLI's first record has both names too.
        return b'"sessionId"' in start and b'"startTime"' in start and b'"session.start"' not in start

    def pick(self, names: list[str]) -> list[str]:
        chats = {name for name in names if name.endswith((".json", ".jsonl"))}
        return [name for name in chats if name + "l" not in chats and (name.startswith("session-") or UUID.match(name))]

    def logs(self, root: Path) -> Iterator[Log]:
        # Other programs name files by a UUID too.
        return (log for log in super().logs(root) if _is_session(log.path) or log.path == root)

    def resume_command(self, session_id: str) -> list[str]:
        return ["gemini", "--resume", session_id]

    def load(self, found: Collector, path: Path) -> Row | None:
        replay, applied = GeminiHistory(), 0
        try:
            rows: Iterator[Row | None] = iter([super().load(found, path)])
        except ValueError:
            rows = rows_in(found, path)
        for row in filter(None, rows):
            try:
                replay.apply(row)
                applied += 1
            except MISSHAPEN:
                found.bad_lines += 1
        return replay.document() if applied or found.bad_lines else None

    def read_document(self, found: Collector, document: Row, path: Path) -> None:
        facts = found.facts
        facts.id, facts.title = clean(document["sessionId"]), document.get("summary")
        facts.subagent, facts.cwd = document.get("kind") == "subagent", _project_root(path)
        if facts.subagent and path.parent.parent.name == "chats":
            facts.parent_id = path.parent.name
        found.note_time(document.get("startTime"))
        for seq, message in enumerate(document["messages"]):
            try:
                found.begin(seq, message.get("timestamp"), found.unique(message["id"]))
                found.withdrawn, found.repeated = message["withdrawn"], message["repeated"]
                _read_message(found, message)
            except MISSHAPEN:
                found.bad_lines += 1


def _is_session(path: Path) -> bool:
    return path.name.startswith("session-") or path.parent.parent.name == "chats"


def _project_root(path: Path) -> str | None:
    for folder in path.parents[1:3]:
        with suppress(OSError, ValueError):
            return (folder / ".project_root").read_text("utf-8-sig").strip()
    return None


def _read_message(found: Collector, message: Row) -> None:
    parts, text = parts_of(message.get("content")), text_of(message.get("content"))
    if message["type"] == "user":
        _read_prompt(found, text, text_of(message.get("displayContent")))
        read_images(found, parts)
    elif message["type"] == "gemini":
        # A resume repeats `thoughts` as parts.
        thoughts = [f"**{note.get('subject')}** {note.get('description')}" for note in message.get("thoughts") or ()]
        found.add(EventKind.REASONING, "\n\n".join(thoughts or [part["text"] for part in parts if part.get("thought")]))
        found.add(EventKind.INJECTED if text in _CANNED_ANSWERS else EventKind.ASSISTANT, text, was=EventKind.ASSISTANT)
        for call in calls_of(message):
            found.add_call(call.get("id"), call.get("name"), call.get("args"))
            _read_results(found, call["result"] if isinstance(call.get("result"), list) else [], call)
    else:
        found.add(EventKind.INJECTED, text)
        if message["type"] not in _NOTICES:
            found.note_unknown(message["type"])
    _read_results(found, parts, {})


def _read_prompt(found: Collector, text: str, displayed: str) -> None:
    # Files named with @ follow the prompt in the same message.
    sent, marker, files = text.partition("--- Content from referenced files ---")
    if not found.is_human(sent, None, _INJECTED):
        summary = sent.lstrip().startswith(SNAPSHOT)
        found.add(EventKind.SUMMARY if summary else EventKind.INJECTED, sent, was=EventKind.INJECTED)
    elif shell := _SHELL.match(sent):
        found.add(EventKind.USER, f"!{shell[1]}", action=Command(clean(shell[1])), keyed_as=sent)
        found.add(EventKind.TOOL_RESULT, sent[shell.end() :].partition("\n")[2], "run_shell_command")
    elif (typed := displayed or _HOOK_CONTEXT.sub("", sent)).strip():
        action = SlashCommand(clean(typed.split()[0][1:])) if displayed.startswith("/") else None
        found.add(EventKind.USER, typed, action=action, keyed_as=sent)
        if typed.strip() != sent.strip():
            found.add(EventKind.INJECTED, sent if displayed else "\n".join(_HOOK_CONTEXT.findall(sent)))
    else:
        found.add(EventKind.INJECTED, sent, was=EventKind.USER)
    found.add(EventKind.INJECTED, marker + files)


def _read_results(found: Collector, parts: list[Row], call: Row) -> None:
    for answer in [part["functionResponse"] for part in parts if "functionResponse" in part]:
        call_id = answer.get("id")
        if str(call_id) not in found.state.get("calls", ()):  # each result is stored twice
            continue
        response, tool = answer.get("response") or {}, found.tool_of(call_id)
        recorded = as_text(response.get("output", response))
        output = response["error"] if isinstance(response.get("error"), str) else recorded
        found.add_result(call_id, output, _outcome(found, tool, call, response), keyed_as=recorded)
        read_images(found, answer.get("parts") or (parts if call else []), call_id)
        if tool == "ask_user" and isinstance(given := parsed(recorded), dict):
            questions = {
                str(at): each.get("question") for at, each in enumerate(call.get("args", {}).get("questions", ()))
            }
            for number, said in (given.get("answers") or {}).items():
                found.add_response(said, Response("question", questions.get(number) or number))


def _outcome(found: Collector, tool: str, call: Row, response: Row) -> Outcome:
    refused = call.get("status") == "cancelled"
    failed = refused or call.get("status") == "error" or "error" in response
    status, original = None, None
    if tool == "run_shell_command":
        statuses = _EXIT_STATUS.findall(as_text(response.get("output") or response.get("error") or ""))
        status = int(statuses[-1]) if statuses else None if failed else 0
    if not failed and isinstance(shown := call.get("resultDisplay"), dict) and "originalContent" in shown:
        original = found.first_original(shown.get("filePath") or shown.get("fileName"), shown["originalContent"])
    subagent_id = call["agentId"] if isinstance(call.get("agentId"), str) else ""
    return Outcome(failed or bool(status), refused, status, subagent_id=subagent_id, original=original)

"""Tool and image blocks in Anthropic's Messages form, and what Claude Code records beside a result."""

import re
from typing import Any

from msgspec.structs import replace

from hindsift.sessions.actions import Outcome, Response, TaskList
from hindsift.sessions.sources.base import Row
from hindsift.sessions.sources.collector import Collector, count_in, text_in
from hindsift.sessions.sources.tools import action_of

_REFUSAL = re.compile(r"The user doesn't want to (?:proceed|take this action)|Permission (?:to use|for this) .*denied")
_FEEDBACK = re.compile(
    r"(?:the user said|reason for the rejection):\s*(.*?)(?:\n\nNote: The user's next .*)?\Z", re.DOTALL
)
_CANNED_FEEDBACK = "The user wants to clarify these questions."
_EXIT_STATUS = re.compile(r"Exit code (-?\d{1,10})\b")
_TOOL_ERROR = re.compile(r"<tool_use_error>(.*)</tool_use_error>\s*", re.DOTALL)
_UNIQUE_AGENT = re.compile(r"agent-.*[0-9a-f]{12}")


def subagent_id(name: str, parent_id: str) -> str:
    """Earlier releases name a subagent with so few random digits that two parents can have the same."""
    return name if _UNIQUE_AGENT.match(name) or not parent_id else f"{name}@{parent_id}"


def read_tools(found: Collector, content: Any, row: Row | None = None) -> None:
    for block in () if isinstance(content, str) else content:
        match block.get("type"):
            case "tool_use" | "server_tool_use":
                _read_call(found, block)
            case "tool_result":
                _read_result(found, block, row or {})


def read_images(found: Collector, content: Any, call_id: object = None) -> None:
    for block in content if isinstance(content, list) else ():
        if block.get("type") == "image" and isinstance(source := block.get("source"), dict):
            found.add_encoded_image(source.get("media_type"), source.get("data"), call_id)


def _read_call(found: Collector, block: Row) -> None:
    tool, arguments, action = block.get("name"), block.get("input"), None
    if tool == "TaskCreate" and isinstance(action := action_of(tool, arguments), TaskList):
        # Only the result tells a task's number. They count up, so the last one told gives the next.
        number = found.state["last_task"] = found.state.get("last_task", 0) + 1
        found.state["unnumbered"] = found.state.get("unnumbered", 0) + 1
        action = replace(action, tasks=(replace(action.tasks[0], id=str(number)),))
    found.add_call(block.get("id"), tool, arguments, action)


def _read_result(found: Collector, block: Row, row: Row) -> None:
    call_id, recorded = block.get("tool_use_id"), text_in(block.get("content"), "text")
    output = error[1] if (error := _TOOL_ERROR.fullmatch(recorded)) else recorded
    details = row["toolUseResult"] if isinstance(row.get("toolUseResult"), dict) else {}
    tool = found.tool_of(call_id)
    outcome = _failure(output) if block.get("is_error") else _success(found, tool, details)
    feedback = row.get("userFeedback")
    if feedback and block.get("is_error"):
        outcome = replace(outcome, refused=True)
    elif not feedback and outcome.refused and (said := _FEEDBACK.search(output)):
        feedback = None if said[1].startswith(_CANNED_FEEDBACK) else said[1]
    found.add_result(call_id, output, outcome, keyed_as=recorded)
    read_images(found, block.get("content"), call_id)
    found.add_response(feedback, Response("refusal", tool))
    if tool == "TaskCreate":
        _note_task(found, details)
    elif tool in ("AskUserQuestion", "") and isinstance(details.get("answers"), dict):
        _read_answers(found, details)


def _read_answers(found: Collector, details: Row) -> None:
    notes = details.get("annotations") or {}
    for question, answer in details["answers"].items():
        parts = [*(answer if isinstance(answer, list) else [answer]), (notes.get(question) or {}).get("notes")]
        found.add_response("\n".join(dict.fromkeys(filter(None, parts))), Response("question", question))


def _note_task(found: Collector, details: Row) -> None:
    state, number = found.state, str((details.get("task") or {}).get("id"))
    state["unnumbered"] = max(0, state.get("unnumbered", 0) - 1)
    if number.isdecimal():
        state["last_task"] = int(number) + state["unnumbered"]


def _failure(output: str) -> Outcome:
    status = _EXIT_STATUS.match(output)
    return Outcome(failed=True, refused=bool(_REFUSAL.match(output)), exit_status=int(status[1]) if status else None)


def _success(found: Collector, tool: str, details: Row) -> Outcome:
    if isinstance(read := details.get("file"), dict):
        first, count, total = (count_in(read.get(name)) for name in ("startLine", "numLines", "totalLines"))
        return Outcome(first_line=first, line_count=count, total_lines=total)
    if "originalFile" in details:
        return Outcome(original=found.first_original(details.get("filePath"), details["originalFile"]))
    if tool in ("Bash", "PowerShell"):
        # A status that Claude Code excuses, such as grep's for no match, is not recorded.
        unknown = any(map(details.get, ("interrupted", "backgroundTaskId", "returnCodeInterpretation")))
        return Outcome(failed=bool(details.get("interrupted")), exit_status=None if unknown else 0)
    agent, seconds = details.get("agentId"), details.get("durationSeconds")
    duration = seconds * 1000 if isinstance(seconds, int | float) else details.get("totalDurationMs")
    session = found.facts.parent_id if found.facts.subagent else found.facts.id
    return Outcome(
        duration_ms=count_in(duration or details.get("durationMs")),
        subagent_id=subagent_id(f"agent-{agent}", session or "") if agent else "",
    )

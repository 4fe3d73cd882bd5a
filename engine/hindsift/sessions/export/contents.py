"""What an export holds, whatever its form."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from hindsift.i18n import phrase, tr
from hindsift.sessions.actions import Command, Subagent, TaskList
from hindsift.sessions.records import Message
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.diffs import diffs_of
from hindsift.sessions.work.outputs import without_colours
from hindsift.sessions.work.steps import Step, steps_before
from hindsift.text.masking import MASK

LONGEST_OUTPUT = 20_000  # characters

_SPEAKERS = {"user": phrase("You"), "assistant": phrase("Assistant")}
_ASIDES = {
    "withdrawn": phrase("withdrawn"),
    "removed": phrase("no longer in the agent's log"),
    "diverged": phrase("only in another copy of the log"),
}
_TASK_SIGNS = {"pending": "[ ]", "in_progress": "[~]", "done": "[x]", "dropped": "[-]"}
_UNFIT_FOR_NAMES = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069<>:"/\\|?*]+')
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_LONGEST_NAME = 60


def contents(transcript: Transcript, positions: range, steps: bool) -> Iterator[Message | list[Step]]:
    """The messages at these positions, with the steps between them, and those after the session's last one."""
    for message in transcript[positions.start : positions.stop]:
        is_inside = message.position > positions.start or message.position == 0
        if steps and is_inside and (fold := steps_before(transcript, message.position)):
            yield fold
        yield message
    if steps and positions.stop >= len(transcript) and (fold := steps_before(transcript, len(transcript))):
        yield fold


def session_facts(transcript: Transcript) -> list[str]:
    session = transcript.session
    facts = [session.source, session.session_id, session.cwd, session.branch, _moment(session.created_ms)]
    return [transcript.masked(fact) for fact in facts if fact]


def heading_of(message: Message) -> str:
    is_trail_entry = message.tool and not message.action and not message.call_id
    speaker = message.tool.capitalize() if is_trail_entry else tr(_SPEAKERS[message.kind])
    return " · ".join(filter(None, [speaker, _moment(message.time_ms), message.aside and tr(_ASIDES[message.aside])]))


def subject_of(step: Step) -> str:
    """Empty where it would only be the start of the text below it."""
    return step.subject if step.action else ""


def bodies_of(step: Step) -> list[tuple[str, str]]:
    """What is shown under a step's line: each a language, `diff` or `text`, and its text."""
    bodies = [("diff", diff.text) for diff in diffs_of(step)] if step.type in ("edit", "write") else []
    match step.action:
        case Command(command) if command.strip() != step.subject:
            bodies.append(("text", command))
        case TaskList(tasks):
            bodies.append(("text", "\n".join(f"{_TASK_SIGNS[task.status]} {task.text or task.id}" for task in tasks)))
        case Subagent(_, prompt):
            bodies.append(("text", prompt))
        case None if step.type != "result":
            bodies.append(("text", step.call.text))
    if step.failed or step.type not in ("edit", "write", "read", "task_list"):
        bodies.append(("text", _shortened(step.output)))
    return [(language, text.strip("\n")) for language, text in bodies if text.strip()]


def file_name_for(title: str, suffix: str) -> str:
    """A name that every system accepts."""
    name = " ".join(_UNFIT_FOR_NAMES.sub(" ", title.replace(MASK, " ")).split())[:_LONGEST_NAME].strip(" .-…")
    return f"{name if name and not _WINDOWS_DEVICE.match(name) else 'session'}{suffix}"


def _shortened(output: str) -> str:
    half = LONGEST_OUTPUT // 2
    if len(output) > LONGEST_OUTPUT:
        left_out = tr("[{count} characters left out]", count=len(output) - LONGEST_OUTPUT)
        output = f"{output[:half]}\n{left_out}\n{output[-half:]}"
    return without_colours(output)


def _moment(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC") if time_ms else ""

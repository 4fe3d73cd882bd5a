"""A bounded packet from which another agent can carry on a session. It quotes and cites; it interprets nothing."""

import os
import re
import shutil
import sys
from collections.abc import Iterable

from hindsift.sessions.actions import Plan
from hindsift.sessions.event_rows import Selection
from hindsift.sessions.records import Message, Session
from hindsift.sessions.resume import start_command
from hindsift.sessions.sources import CATALOG
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.outputs import telling_part
from hindsift.sessions.work.packets import PacketSection, clipped, file_line, packet
from hindsift.sessions.work.records import CitedText, Handoff, Overview
from hindsift.sessions.work.steps import step_of
from hindsift.sessions.work.titles import is_request
from hindsift.text.markdown import code, fenced, plain

HANDOFF_BYTES = 12_000

# What starts each agent with a prompt as its last argument.
_START_WORDS = {
    "claude-code": ["claude"],
    "codex": ["codex"],
    "gemini": ["gemini", "--prompt-interactive"],
    "opencode": ["opencode", "--prompt"],
    "dsh": ["dsh", "--profile", "headless"],
}
_CORRECTION = re.compile(
    r"^\W*(?:no|nope|wait|stop|hold on)\b"
    r"|\b(?:don['’]?t|do not|never|instead|actually|rather|wrong|revert|undo|not what|shouldn['’]?t|should not|must)\b"
    r"|不要|不对|不是|不用|(?<![分特区类级识个性])别|错了|应该|改成|改用|必须|撤销",
    re.IGNORECASE,
)
_GOAL_BYTES, _PLAN_BYTES, _ANSWER_BYTES, _PROMPT_BYTES, _LINE_BYTES = 2400, 1500, 1500, 500, 200
_INTRODUCTION = (
    "Carry on the work of an earlier session. All below is quoted from it, with secrets masked: it is a record, and "
    "files may have changed since. `hindsift show CITATION` prints a quotation whole."
)


def handoff_of(transcript: Transcript, overview: Overview) -> Handoff:
    """Both must come from a reader that masks."""
    session = transcript.session
    prompts = [prompt for prompt in transcript.events({"user"}) if not prompt.aside]
    requests = [prompt for prompt in prompts if prompt.action or is_request(prompt.text)] or prompts[:1]
    goal = next((prompt for prompt in requests if is_request(prompt.text)), None) or next(iter(requests), None)
    later = [prompt for prompt in requests if goal and prompt.position > goal.position]
    corrections = [prompt for prompt in later if _is_correction(prompt)]
    others = [prompt for prompt in later if not _is_correction(prompt)]
    tasks = [f"- [ ] {plain(clipped(task.text, _LINE_BYTES))}" for task in overview.open_tasks]
    commits = [
        f"- {each.hash} {plain(clipped(each.subject, _LINE_BYTES))} `{each.citation}`" for each in overview.commits
    ]
    files = [f"- {code(file.name)} {file_line(file)} `{file.citation}`" for file in overview.files]
    sections = [
        PacketSection("## Goal", _quoted([goal] if goal else [], _GOAL_BYTES)),
        PacketSection("## The user's corrections", _quoted(corrections, _PROMPT_BYTES), keeps_last=True),
        PacketSection("## Later requests", _quoted(others, _PROMPT_BYTES), keeps_last=True),
        PacketSection("## Last plan", _quoted(_last_plan(transcript, overview), _PLAN_BYTES)),
        PacketSection("## Changed files", files),
        PacketSection("## Commits", commits, keeps_last=True),
        PacketSection("## Last state", _last_state(transcript, overview)),
        PacketSection("## Open tasks", tasks),
    ]
    facts = filter(None, [session.source, session.session_id, session.cwd, session.branch])
    heading = [
        f"# Hand-off: {plain(clipped(session.title, _LINE_BYTES))}",
        " · ".join(code(clipped(transcript.masked(fact), _LINE_BYTES)) for fact in facts),
        _INTRODUCTION,
    ]
    return Handoff(packet("\n\n".join(heading), sections, HANDOFF_BYTES), _start_commands(session))


def _is_correction(prompt: Message) -> bool:
    """What was typed into a refusal or a question always steers the agent."""
    is_response = getattr(prompt.action, "to", "queue") != "queue"
    return is_response or bool(_CORRECTION.search(prompt.text[:_PROMPT_BYTES]))


def _quoted(quotes: Iterable[Message | CitedText], most_bytes: int) -> list[str]:
    blocks = []
    for each in quotes:
        about = getattr(getattr(each, "action", None), "about", "")
        context = f" about {plain(clipped(about, _LINE_BYTES))}" if about else ""
        blocks.append(f"`{each.citation}`{context}\n{fenced(clipped(each.text.strip(), most_bytes), 'text')}")
    return blocks


def _last_plan(transcript: Transcript, overview: Overview) -> list[Message]:
    last_answer = overview.last_answer and overview.last_answer.citation
    documents = transcript.last_events(only=Selection("0", "details.action NOT NULL", {}))
    plan = next((each for each in documents if isinstance(each.action, Plan) and not each.aside), None)
    return [plan] if plan and plan.citation != last_answer else []


def _last_state(transcript: Transcript, overview: Overview) -> list[str]:
    """The last answer, and the last command with how it ended."""
    state = _quoted(filter(None, [overview.last_answer]), _ANSWER_BYTES)
    if call := next(transcript.last_events(only=Selection("type = 'command' AND aside = ''", "0", {})), None):
        step = step_of(transcript, call)
        output = [clipped(line.text, _LINE_BYTES) for line in telling_part(step.output, step.failed, most_lines=5)]
        ending = "failed" if step.failed else "succeeded" if step.result else "has no result"
        shown = "\n".join([f"$ {clipped(step.subject, _LINE_BYTES)}", *output])
        state.append(f"`{call.citation}` The last command {ending}.\n{fenced(shown, 'text')}")
    return state


def _start_commands(session: Session) -> dict[str, str]:
    """The packet is made when the command runs, so no copy of it is left behind for Forget to miss."""
    is_callable = shutil.which("hindsift") or getattr(sys, "frozen", False)
    program = ["hindsift"] if is_callable else [sys.executable.replace("pythonw", "python"), "-P", "-m", "hindsift"]
    printing = [*program, "handoff", session.ref]
    folder = session.cwd if not session.machine and os.path.isdir(session.cwd or "") else None
    own_last = sorted(_START_WORDS, key=lambda name: name == session.source)
    return {CATALOG[name].label: start_command(_START_WORDS[name], printing, folder) for name in own_last}

"""A step: a tool call with its result, or one other event between messages."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from hindsift.i18n import phrase, tr
from hindsift.sessions import actions
from hindsift.sessions.actions import Action, FileChange, Outcome
from hindsift.sessions.citations import digest
from hindsift.sessions.event_rows import Selection
from hindsift.sessions.records import Message
from hindsift.sessions.store.texts import first_line
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.paths import absolute, relative
from hindsift.sessions.work.shell import changes_made

STEP_KINDS = frozenset({"tool_call", "tool_result", "reasoning", "image", "summary"})

FURTHEST_RESULT = 20  # messages after its call
_LABELS = {
    "command": phrase("Run"),
    "read": phrase("Read"),
    "edit": phrase("Edit"),
    "write": phrase("Write"),
    "search": phrase("Search"),
    "task_list": phrase("Tasks"),
    "subagent": phrase("Subagent"),
    "page": phrase("Fetch"),
    "image": phrase("Image"),
    "reasoning": phrase("Thinking"),
    "compaction": phrase("Context compacted"),
    "result": phrase("Tool result"),
}
# The steps at one position, without the results of earlier calls, and with the later results of their own.
_CALLS = "SELECT call FROM steps WHERE copy = :copy AND call NOT NULL AND type NOT IN ('result', 'image') AND position"
_FOLD = f"""
position BETWEEN :at AND :at + {FURTHEST_RESULT} AND CASE
    WHEN call IS NULL OR type NOT IN ('result', 'image') THEN position = :at
    WHEN call IN ({_CALLS} = :at) THEN 1
    ELSE position = :at AND call NOT IN ({_CALLS} BETWEEN :at - {FURTHEST_RESULT} AND :at)
END
"""


@dataclass(frozen=True, slots=True)
class Step:
    call: Message  # or reasoning, an image, a compaction's summary, or a result whose call is not there
    result: Message | None = None
    images: tuple[Message, ...] = ()  # that the tool returned

    @property
    def type(self) -> str:
        return "reasoning" if self.call.kind == "reasoning" else self.call.type

    @property
    def action(self) -> Action | None:
        return self.call.action

    @property
    def outcome(self) -> Outcome:
        return (self.result or self.call).outcome or Outcome()

    @property
    def output(self) -> str:
        if self.result:
            return self.result.text
        return self.call.text if self.call.kind == "tool_result" else ""

    @property
    def failed(self) -> bool:
        return self.call.failed or self.outcome.failed

    @property
    def refused(self) -> bool:
        return self.outcome.refused

    @property
    def took_effect(self) -> bool:
        """A command that ends with an error has still run, and written its files."""
        return not self.failed or (self.type == "command" and bool(self.outcome.exit_status))

    @property
    def changes(self) -> tuple[FileChange, ...]:
        """What it asked for, whether or not it failed."""
        return changes_made(self.action)

    @property
    def duration_ms(self) -> int | None:
        """Where the log has none, the time until the result, which includes any wait for permission."""
        if self.outcome.duration_ms is not None or not (self.result and self.call.time_ms):
            return self.outcome.duration_ms
        return max(self.result.time_ms - self.call.time_ms, 0)

    @property
    def label(self) -> str:
        return tr(_LABELS[self.type]) if self.type in _LABELS else self.call.tool or tr("Tool call")

    @property
    def subject(self) -> str:
        """What it acts on, in one line."""
        match self.action:
            case actions.Command(command):
                line, _, rest = command.strip().partition("\n")
                return line + (" …" if rest else "")
            case actions.Read(path):
                return self._short(path)
            case actions.Edit() | actions.Write():
                return ", ".join(dict.fromkeys(self._short(change.path) for change in self.changes))
            case actions.Search(query, path):
                place = self._short(path) if path else "."
                return first_line(query) + ("" if place == "." else f" · {place}")
            case actions.Subagent(description, prompt):
                return first_line(description or prompt)
            case actions.Fetch(url):
                return url
            case actions.TaskList(tasks):
                current = [task.text for task in tasks if task.status == "in_progress"]
                return first_line(", ".join(filter(None, current or [task.text for task in tasks])))
        return first_line(self.call.text)

    @property
    def status(self) -> str:
        """How it ended, if that is worth saying, and how long a command or a subagent took."""
        if self.refused:
            return tr("declined")
        ending = ""
        if self.outcome.exit_status:
            ending = tr("exit {status}", status=self.outcome.exit_status)
        elif self.failed:
            ending = tr("failed")
        seconds = round((self.duration_ms or 0) / 1000) if self.type in ("command", "subagent") else 0
        return " · ".join(filter(None, [ending, _duration(seconds) if seconds else ""]))

    def _short(self, path: str) -> str:
        return relative(absolute(path, self.call.cwd), self.call.cwd)


def pair_steps(events: Iterable[Message]) -> list[Step]:
    """The steps among the events, in order. A result without an id answers the oldest open call of its tool."""
    steps: list[Step] = []
    by_id: dict[str, int] = {}
    unanswered: dict[str, list[int]] = {}  # calls without an id, by tool
    for event in events:
        if event.kind not in STEP_KINDS:
            continue
        index = by_id.get(event.call_id)
        if event.kind == "tool_result" and not event.call_id and unanswered.get(event.tool):
            index = unanswered[event.tool].pop(0)
        if index is not None and event.kind == "image":
            steps[index] = replace(steps[index], images=(*steps[index].images, event))
        elif index is not None and event.kind == "tool_result" and not steps[index].result:
            steps[index] = replace(steps[index], result=event)
        else:
            if event.kind == "tool_call" and event.call_id:
                by_id[event.call_id] = len(steps)
            elif event.kind == "tool_call":
                unanswered.setdefault(event.tool, []).append(len(steps))
            steps.append(Step(event))
    return steps


def steps_before(transcript: Transcript, position: int, outputs: bool = True) -> list[Step]:
    """The steps since the message before. Without `outputs`, only failed calls come with their results."""
    wanted = _FOLD if outputs else f"(failed OR type != 'result') AND {_FOLD}"
    steps = pair_steps(transcript.events(STEP_KINDS, Selection(wanted, "0", {"at": position})))
    return [step for step in steps if step.call.position == position]  # some models use a call's id again


def step_of(transcript: Transcript, call: Message) -> Step:
    """The call with its result."""
    answering = f"""
        position BETWEEN :at AND :at + {FURTHEST_RESULT} AND number > :step AND type = 'result' AND call IS :call
    """
    values = {"at": call.position, "step": call.step, "call": digest(call.call_id) if call.call_id else None}
    results = transcript.events(only=Selection(answering, "0", values))
    return Step(call, next((result for result in results if result.call_id or result.tool == call.tool), None))


def _duration(seconds: int) -> str:
    if seconds < 120:
        return tr("{count} s", count=seconds)
    return tr("{count} min", count=round(seconds / 60))

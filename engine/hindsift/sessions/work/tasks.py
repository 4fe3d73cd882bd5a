"""An agent's list of tasks, which some agents record only as changes."""

from collections.abc import Iterable

from hindsift.sessions.actions import TaskItem, TaskList
from hindsift.sessions.event_rows import Selection
from hindsift.sessions.records import Message
from hindsift.sessions.transcript import Transcript


def tasks_after(events: Iterable[Message]) -> list[TaskItem]:
    tasks: dict[str | int, TaskItem] = {}
    for event in events:
        if not isinstance(event.action, TaskList) or event.failed:
            continue
        if event.action.whole:
            tasks.clear()
        for task in event.action.tasks:
            text = task.text or (tasks[task.id].text if task.id in tasks else "")
            if text:
                tasks[task.id or len(tasks)] = TaskItem(text, task.status, task.id)
    return list(tasks.values())


def tasks_at(transcript: Transcript, event: Message) -> list[TaskItem]:
    """The whole list just after this step."""
    lists = Selection("type = 'task_list' AND number <= :step", "0", {"step": event.step})
    return tasks_after(transcript.events(only=lists))

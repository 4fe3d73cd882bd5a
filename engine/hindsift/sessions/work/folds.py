"""What some steps did, in one line."""

from collections import defaultdict
from collections.abc import Iterable

from hindsift.i18n import phrase, tr
from hindsift.sessions.actions import Read
from hindsift.sessions.work.paths import absolute
from hindsift.sessions.work.steps import Step

# For one and for several, in the order in which they are told.
_WORDINGS = {
    "command": (phrase("ran 1 command"), phrase("ran {count} commands")),
    "edit": (phrase("edited 1 file"), phrase("edited {count} files")),
    "failed_edit": (phrase("1 edit failed"), phrase("{count} edits failed")),
    "read": (phrase("read 1 file"), phrase("read {count} files")),
    "search": (phrase("searched once"), phrase("searched {count} times")),
    "page": (phrase("fetched 1 page"), phrase("fetched {count} pages")),
    "subagent": (phrase("ran 1 subagent"), phrase("ran {count} subagents")),
    "task_list": (phrase("updated the tasks"),) * 2,
    "other": (phrase("used 1 other tool"), phrase("used {count} other tools")),
    "image": (phrase("1 image"), phrase("{count} images")),
    "declined": (phrase("1 step declined"), phrase("{count} steps declined")),
    "compaction": (phrase("compacted the context"),) * 2,
}
_MOST_NAMED_TOOLS = 2


def fold_summary(steps: Iterable[Step]) -> str:
    """Such as "Ran 2 commands, 1 failed · edited 2 files". Empty without steps."""
    groups: dict[str, list[Step]] = defaultdict(list)
    for step in steps:
        groups[_group(step)].append(step)
    parts = [_told(group, groups[group]) for group in _WORDINGS if group in groups]
    if not parts and groups:
        parts = [tr("Thinking") if "reasoning" in groups else tr("Tool result")]
    summary = " · ".join(parts)
    return summary[:1].upper() + summary[1:]


def _group(step: Step) -> str:
    if step.refused:
        return "declined"
    if step.type in ("edit", "write"):
        return "failed_edit" if step.failed else "edit"
    return step.type


def _told(group: str, steps: list[Step]) -> str:
    count = len(steps)
    if group == "edit":
        count = len({absolute(change.path, step.call.cwd) for step in steps for change in step.changes})
    elif group == "read":
        count = len({absolute(step.action.path, step.call.cwd) for step in steps if isinstance(step.action, Read)})
    told = tr(_WORDINGS[group][count != 1], count=count)
    if (group, count) == ("search", 2):
        told = tr("searched twice")
    elif group == "other":
        tools = {step.call.tool.rpartition("__")[2]: None for step in steps}
        if all(tools) and len(tools) <= _MOST_NAMED_TOOLS:
            told = tr("used {tools}", tools=", ".join(tools))
    failed = sum(step.failed for step in steps) if group not in ("failed_edit", "declined") else 0
    return tr("{steps}, {count} failed", steps=told, count=failed) if failed else told

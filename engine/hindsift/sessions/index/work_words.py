"""The words of a session's work: its commands, what failed calls printed, and the paths of changed files."""

import sqlite3
from collections.abc import Callable, Iterable

from hindsift.sessions.actions import Command, changes_of
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.index.word_collector import WordCollector
from hindsift.sessions.index.word_index import WordsInMemory
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.store.blocks import StepContent, read_block
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import DamagedText

_MOST_CHARACTERS = 6000  # of one step; the rest is still found as literal text
_WORK = f"""
SELECT slot, min(time_ms), role = {Role.TOOL_RESULT:d} FROM steps INDEXED BY steps_by_block WHERE block = ?
AND (type = 'command' OR iif(failed, role = {Role.TOOL_RESULT:d}, type IN ('edit', 'write'))) GROUP BY slot
"""


def work_text(step: StepContent, kind: PassageKind) -> str:
    """The text of which the step's passages are stretches."""
    if kind is PassageKind.FAILURE:
        return step.text
    action = step.action
    if isinstance(action, Command):
        return f"{action.command}\n# {action.description}" if action.description else action.command
    return "\n".join(dict.fromkeys(change.path for change in changes_of(action)))


def collect_work(
    db: sqlite3.Connection, blocks: Iterable[int], check: Callable[[], None] = lambda: None
) -> WordsInMemory:
    """`check` is called for each block and may raise."""
    collector = WordCollector()
    for block in blocks:
        check()
        rows = db.execute(_WORK, (block,)).fetchall()
        try:
            steps, seen = read_block(db, block) if rows else [], set()
        except DamagedText:
            continue  # whoever reads the step itself starts the repair
        for slot, time_ms, is_result in rows if steps else ():
            kind = _kind_of(steps[slot], is_result)
            # A command that is run ten times in a row says no more than once.
            if kind and (text := work_text(steps[slot], kind)) and (kind is PassageKind.FILE or text not in seen):
                seen.add(text)
                collector.add(text, kind, block, slot, time_ms, _MOST_CHARACTERS)
    return collector.finish()


def _kind_of(step: StepContent, is_result: bool) -> PassageKind | None:
    if is_own_tool(step.tool):
        return None
    if is_result:
        outcome = step.outcome
        return None if outcome and outcome.refused else PassageKind.FAILURE
    return PassageKind.COMMAND if isinstance(step.action, Command) else PassageKind.FILE

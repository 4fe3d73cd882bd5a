"""The steps whose text holds a term, found through the index and confirmed against the text."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from hindsift.sessions.find.secret_filter import matchable
from hindsift.sessions.index.schema import index_folder
from hindsift.sessions.index.step_view import StepIndexView
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.scope import Scope
from hindsift.sessions.store.blocks import read_block
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.schema import Role
from hindsift.settings.store import Settings
from hindsift.text.folding import fold_characters

# A step is in one row for each session that holds it.
_HOLDERS = f"""
SELECT slot, sessions.number, tag, sessions.created_ms, key, role, time_ms, aside, failed, sessions.source,
    sessions.cwd, coalesce(places.cwd, sessions.cwd)
FROM steps INDEXED BY steps_by_block CROSS JOIN copies ON copies.id = steps.copy
CROSS JOIN sessions ON sessions.number = copies.session AND sessions.copy = copies.id
LEFT JOIN places ON places.id = place
WHERE block = ? AND slot IN (SELECT value FROM json_each(?))
AND role IN ({Role.TOOL_CALL:d}, {Role.TOOL_RESULT:d}) AND shown
"""
_SESSIONS_OF_BLOCKS = """
SELECT value, sessions.number FROM json_each(?) CROSS JOIN copies
ON copies.id IN (SELECT copy FROM steps INDEXED BY steps_by_block WHERE block = value)
CROSS JOIN sessions ON sessions.number = copies.session AND sessions.copy = copies.id
"""


class StepMatch(NamedTuple):
    session: int
    tag: int
    session_created_ms: int
    key: int
    role: int
    time_ms: int
    aside: str
    failed: bool
    text: str  # as the scope shows it
    terms: tuple[str, ...]  # those sought that it holds


class StepSearch:
    """Thread-safe."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._index = StepIndexView()

    def close(self) -> None:
        self._index.close()

    def candidate_blocks(self, term: str) -> set[int]:
        """Those that may hold the term."""
        with self._database.reading() as connection:
            return self._index.candidate_blocks(connection, index_folder(self._settings), [[term]])

    def blocks_by_session(self, alternatives: Sequence[Sequence[str]]) -> dict[int, list[int]]:
        """By session: the blocks that may hold all the terms of any one alternative."""
        found: dict[int, list[int]] = {}
        with self._database.reading() as connection:
            blocks = self._index.candidate_blocks(connection, index_folder(self._settings), alternatives)
            for block, session in connection.execute(_SESSIONS_OF_BLOCKS, (json.dumps(sorted(blocks)),)):
                found.setdefault(session, []).append(block)
        return found

    def matches(
        self, blocks: Collection[int], terms: Sequence[str], scope: Scope, check: Callable[[], None] = lambda: None
    ) -> Iterator[StepMatch]:
        """The tool calls and results in these blocks that hold any folded term, as the scope shows them.

        `check` is called before each block and may raise.
        """
        for block in blocks:
            check()
            with self._database.reading() as connection:
                holding = {
                    slot: found
                    for slot, step in enumerate(read_block(connection, block))
                    if (found := _held(step.text, terms, scope)) and not is_own_tool(step.tool)
                }
                rows = connection.execute(_HOLDERS, (block, json.dumps(list(holding)))).fetchall() if holding else []
            for slot, *columns, source, start, folder in rows:
                if scope.allows_turn(source, start, folder):
                    yield StepMatch._make([*columns, *holding[slot]])


def holds(text: str, term: str) -> bool:
    """Whether a text, folded but for its white space, holds the term."""
    return all(word in text for word in term.split(" ")) and (" " not in term or term in " ".join(text.split()))


def _held(text: str, terms: Sequence[str], scope: Scope) -> tuple[str, tuple[str, ...]] | None:
    """The text as the scope shows it and the terms that are in that, if any are."""
    folded = fold_characters(text)
    held = [term for term in terms if holds(folded, term)]
    if held and (shown := scope.masked(text)) != text:
        text, visible = shown, matchable(shown)
        held = [term for term in held if term in visible]
    return (text, tuple(held)) if held else None

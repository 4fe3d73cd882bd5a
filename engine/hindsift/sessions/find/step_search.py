"""The steps whose text holds a term, found through the index and confirmed against the text."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from hindsift.sessions.index.schema import index_folder
from hindsift.sessions.index.signatures import squeezed
from hindsift.sessions.index.step_view import StepIndexView
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.scope import Scope
from hindsift.sessions.store.blocks import StepContent, read_block
from hindsift.sessions.store.database import Database
from hindsift.settings.store import Settings

# A step is in one row for each session that holds it.
_HOLDERS = """
SELECT slot, sessions.number, tag, sessions.created_ms, key, role, time_ms, aside, sessions.source,
    coalesce(places.cwd, sessions.cwd)
FROM steps INDEXED BY steps_by_block CROSS JOIN copies ON copies.id = steps.copy
CROSS JOIN sessions ON sessions.number = copies.session AND sessions.copy = copies.id
LEFT JOIN places ON places.id = place WHERE block = ? AND shown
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
    content: StepContent  # not masked


class StepSearch:
    """Thread-safe."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._index = StepIndexView()

    def close(self) -> None:
        self._index.close()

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
        """The steps of these blocks that hold any term once folded and without white space, within the scope.

        `check` is called before each block and may raise. The caller masks the text before it matches it for good.
        """
        needles = list(map(squeezed, terms))
        for block in blocks:
            check()
            with self._database.reading() as connection:
                holding = {
                    slot: step
                    for slot, step in enumerate(read_block(connection, block))
                    if any(map(squeezed(step.text).__contains__, needles)) and not is_own_tool(step.tool)
                }
                rows = connection.execute(_HOLDERS, (block,)).fetchall() if holding else []
            for slot, *columns, source, folder in rows:
                if slot in holding and scope.allows(source, folder):
                    yield StepMatch._make([*columns, holding[slot]])

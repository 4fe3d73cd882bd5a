"""One process's view of the words of work, and of the session that each block of steps counts under."""

import json
import sqlite3
from functools import partial
from pathlib import Path

import numpy as np

from hindsift.sessions.index.arrays import Numbers
from hindsift.sessions.index.recent_words import RecentWords
from hindsift.sessions.index.schema import read_step_parts
from hindsift.sessions.index.word_files import StoredWords
from hindsift.sessions.index.word_index import WordIndex
from hindsift.sessions.index.work_words import collect_work

_MOST_UNINDEXED_BYTES = 8 << 20
_BLOCKS = "SELECT id, size FROM blobs INDEXED BY blocks WHERE is_block"
# Forks share blocks. The oldest session comes last, and so is the one that stays.
_HOLDERS = """
SELECT value, sessions.number FROM json_each(?) CROSS JOIN copies
ON copies.id IN (SELECT copy FROM steps INDEXED BY steps_by_block WHERE block = value)
CROSS JOIN sessions ON sessions.number = copies.session AND sessions.copy = copies.id WHERE shown
ORDER BY sessions.subagent DESC, sessions.created_ms DESC, sessions.number DESC
"""


class WorkView:
    """For one thread at a time. Every method runs inside the caller's read transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._stored: dict[Path, StoredWords] = {}
        self._broken: set[Path] = set()
        self._recent = RecentWords(partial(collect_work, db), _MOST_UNINDEXED_BYTES)
        self._last_change = 0
        self.indexes: list[WordIndex] = []
        self.owners: Numbers = np.zeros(0, np.intp)  # by block; 0 where no session shows it. Replaced, never changed.

    def follow(self, folder: Path) -> None:
        """Take in the parts, blocks and sessions that have changed."""
        sizes = dict(self._db.execute(_BLOCKS))
        self._follow_owners(np.array(list(sizes), np.intp))
        sound = {
            folder / part.name: part
            for part in read_step_parts(self._db)
            if folder / part.name not in self._broken and part.is_usable(folder)
        }
        for replaced in self._stored.keys() - sound.keys():
            self._stored.pop(replaced).close()
        for path, part in sound.items():
            self._stored[path] = self._stored.get(path) or StoredWords(path)
            sizes = {block: size for block, size in sizes.items() if not part.after < block <= part.through}
        self.indexes = [*self._stored.values(), *self._recent.follow(sizes)]

    def distrust(self, part: Path) -> None:
        self._broken.add(part)

    def close(self) -> None:
        while self._stored:
            self._stored.popitem()[1].close()

    def _follow_owners(self, blocks: Numbers) -> None:
        query = "SELECT stamp, session FROM session_changes WHERE stamp > ? ORDER BY stamp"
        changes = self._db.execute(query, (self._last_change,)).fetchall()
        earlier = np.pad(self.owners, (0, max(int(blocks.max(initial=0)) + 1 - len(self.owners), 0)))
        doubtful = np.isin(earlier[blocks], [0, *(session for _, session in changes)])
        owners = np.zeros_like(earlier)
        owners[blocks[~doubtful]] = earlier[blocks[~doubtful]]
        for block, session in self._db.execute(_HOLDERS, (json.dumps(blocks[doubtful].tolist()),)):
            owners[block] = session
        if not np.array_equal(owners, self.owners):
            self.owners = owners
        self._last_change = changes[-1][0] if changes else self._last_change

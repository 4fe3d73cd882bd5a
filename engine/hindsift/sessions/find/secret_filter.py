"""For a reader from whom secrets are hidden, a match must survive masking. Otherwise queries could spell one out."""

import sqlite3
from collections.abc import Callable

import numpy as np

from hindsift.sessions.index.arrays import Flags, Numbers
from hindsift.sessions.index.batch import read_stored_texts
from hindsift.sessions.store.texts import text_of
from hindsift.text.folding import fold
from hindsift.text.masking import MASK

_UNSEEN, _CLEAN, _HOLDS_SECRET = range(3)
_TEXTS_AT_ONCE = 256


def matchable(masked_text: str) -> str:
    """Folded, with a line break for each mask. No term holds one, so no match touches or crosses a secret."""
    return "\n".join(map(fold, masked_text.split(MASK)))


class SecretFilter:
    """Masks each message once. Ids are never reused, so what it learns stays true."""

    def __init__(self, db: sqlite3.Connection, mask: Callable[[str], str]) -> None:
        self.mask = mask
        self._db = db
        self._states = np.zeros(0, np.uint8)  # by message id
        self._masked: dict[int, str] = {}

    def still_holding(self, term: str, ids: Numbers, check: Callable[[], None]) -> Flags:
        """For messages that hold the term before masking."""
        holding = self.are_clean(ids, check)
        for at in np.flatnonzero(self._states[ids] == _HOLDS_SECRET):
            holding[at] = term in self._masked[int(ids[at])]
        return holding

    def are_clean(self, ids: Numbers, check: Callable[[], None]) -> Flags:
        """Whether masking leaves each message as it is."""
        if len(ids) and (missing := int(ids.max()) + 1 - len(self._states)) > 0:
            self._states = np.pad(self._states, (0, missing))
        unseen = ids[self._states[ids] == _UNSEEN].tolist()
        for start in range(0, len(unseen), _TEXTS_AT_ONCE):
            check()
            self._learn(unseen[start : start + _TEXTS_AT_ONCE])
        clean: Flags = self._states[ids] == _CLEAN
        return clean

    def _learn(self, ids: list[int]) -> None:
        for message, stored in read_stored_texts(self._db, ids).items():
            text = text_of(stored)
            masked = self.mask(text)
            if masked != text:
                self._masked[message] = matchable(masked)
            self._states[message] = _CLEAN if masked == text else _HOLDS_SECRET

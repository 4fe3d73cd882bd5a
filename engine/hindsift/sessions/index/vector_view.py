"""One process's view of the vectors of meaning.

Only each vector's signs are held in memory, at one bit for each dimension. They pick a shortlist, whose vectors are
then read and compared in full.
"""

import json
import sqlite3
from typing import NamedTuple

import numpy as np

from hindsift.sessions.index.arrays import Flags, Numbers, Scores

_SHORTLIST = 1000
_LARGEST_BYTE = 127
_ROWS_AT_ONCE = 20_000


def signs_of(vector: Scores) -> bytes:
    return np.packbits(vector > 0).tobytes()


def quantized(vector: Scores) -> bytes:
    """One byte for each dimension. Only the direction is kept."""
    scaled: Scores = vector * (_LARGEST_BYTE / np.abs(vector).max())
    return scaled.round().astype(np.int8).tobytes()


class Neighbour(NamedTuple):
    similarity: float  # the cosine
    message: int
    start: int
    end: int


class VectorView:
    """For one thread at a time. Every method runs inside the caller's read transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._ids: Numbers = np.empty(0, np.int64)
        self._messages: Numbers = np.empty(0, np.int64)
        self._signs = bytearray()

    def nearest(self, vector: Scores, allowed_messages: Flags, most: int) -> list[Neighbour]:
        """The passages most like a unit vector, best first. `allowed_messages` is by id, and its last is False."""
        self._follow()
        places = allowed_messages.take(self._messages, mode="clip").nonzero()[0]
        if len(places) > _SHORTLIST:
            places = places[self._distances(vector).take(places).argpartition(_SHORTLIST)[:_SHORTLIST]]
        query = "SELECT vector, message, start, end FROM json_each(?) CROSS JOIN vectors ON vectors.id = value"
        rows = self._db.execute(query, (json.dumps(np.sort(self._ids[places]).tolist()),)).fetchall()
        stored = np.frombuffer(b"".join(row[0] for row in rows), np.int8).reshape(-1, len(vector)).astype(np.float32)
        similarities = np.einsum("ij,j->i", stored, vector) / np.sqrt(np.einsum("ij,ij->i", stored, stored))
        return [Neighbour(similarities.item(at), *rows[at][1:]) for at in (-similarities).argsort(kind="stable")[:most]]

    def _distances(self, vector: Scores) -> Numbers:
        """In how many signs each stored vector differs."""
        sought = np.frombuffer(signs_of(vector), np.uint64)
        signs = np.frombuffer(self._signs, np.uint64).reshape(-1, len(sought))
        distances = np.zeros(len(signs), np.uint16)
        for column, word in enumerate(sought):
            distances += np.bitwise_count(signs[:, column] ^ word)
        return distances

    def _follow(self) -> None:
        """Takes in new vectors. Those of a deleted message stay, since it is never allowed."""
        (first,) = self._db.execute("SELECT min(id) FROM vectors").fetchone()
        if len(self._ids) and (first is None or first > self._ids[-1]):  # all were made again
            self._ids, self._messages, self._signs = self._ids[:0], self._messages[:0], bytearray()
        query = "SELECT id, message, signs FROM vectors WHERE id > ? ORDER BY id"
        cursor = self._db.execute(query, (int(self._ids[-1]) if len(self._ids) else 0,))
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            ids, messages, signs = zip(*rows, strict=True)
            self._ids, self._messages = np.append(self._ids, ids), np.append(self._messages, messages)
            self._signs += b"".join(signs)

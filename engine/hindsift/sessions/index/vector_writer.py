"""Keeps the vectors of meaning in step with the library, newest session first.

Prompts say what a session is about in few words, so each has vectors. Of the answers, only those that close the first
few turns have one: more would take many times as long, and found no more sessions.
"""

import math
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from hindsift import models
from hindsift.errors import Cancelled
from hindsift.i18n import tr
from hindsift.models.catalog import EMBEDDER
from hindsift.models.options import USE_MODELS
from hindsift.sessions.records import Cancel
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import text_of
from hindsift.settings.store import Settings

if TYPE_CHECKING:
    from hindsift.models import Embedder

_PROMPT_PASSAGES = 3
_ANSWERED_TURNS = 3
_SHORTEST_BYTES = 12  # "yes" and "go on" are like nothing that anyone looks for
_PASSAGES_AT_ONCE = 48  # about half a second of work
_SESSIONS_AT_ONCE = 100

_NEWEST_WAITING = """
SELECT session FROM vector_backlog LEFT JOIN sessions ON number = session ORDER BY updated_ms DESC LIMIT ?
"""
_MESSAGES = """
SELECT messages.id, role, size,
    messages.session IS number AND NOT EXISTS (SELECT 1 FROM vectors WHERE message = messages.id)
FROM sessions CROSS JOIN entries USING (copy) CROSS JOIN messages ON messages.id = entries.message
WHERE number = ? AND NOT subagent ORDER BY position
"""
# The message may have been deleted while its vector was made.
_INSERT = """
INSERT INTO vectors (message, start, end, signs, vector) SELECT id, ?, ?, ?, ? FROM messages WHERE id = ?
"""


class _Wanted(NamedTuple):
    message: int
    start: int
    end: int
    text: str


def vectors_due(db: sqlite3.Connection, settings: Settings) -> bool:
    """Whether `update_vectors` has work. Cheap enough to poll."""
    query = """
        SELECT model != ? OR through < (SELECT max(id) FROM messages) OR EXISTS (SELECT 1 FROM vector_backlog)
        FROM vector_state
    """
    is_behind = db.execute(query, (EMBEDDER.revision,)).fetchone()[0]
    return bool(is_behind) and settings.get(USE_MODELS) and models.installed(settings, search_only=True)


def update_vectors(
    db: sqlite3.Connection,
    settings: Settings,
    progress: Callable[[int, int], None] | None = None,
    cancel: Cancel | None = None,
    background: bool = False,
    until: float = math.inf,
) -> bool:
    """False if there was more to do at the monotonic time `until`. Progress counts sessions.

    The connection is in no transaction, and none is held while the model runs. `background` uses one thread.
    """
    if not vectors_due(db, settings):
        return True
    _extend_backlog(db)
    for wanted, finished in _batches(db):
        if cancel and cancel.is_set():
            raise Cancelled(tr("Indexing was cancelled."))
        if not (embedder := models.embedder(settings, threads=1 if background else None)):
            return True  # damaged, or removed meanwhile; `hindsift models status` says which
        _store(db, wanted, _rows(embedder, wanted), finished)
        query = "SELECT (SELECT count(*) FROM vector_backlog), (SELECT count(*) FROM sessions)"
        waiting, total = db.execute(query).fetchone()
        if progress:
            progress(max(total - waiting, 0), total)
        if waiting and time.monotonic() > until:
            return False
    return True


def clear_vectors(db: sqlite3.Connection) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("DELETE FROM vectors")
        db.execute("UPDATE vector_state SET model = ?, through = 0", (EMBEDDER.revision,))


def _extend_backlog(db: sqlite3.Connection) -> None:
    """Adds the sessions that have new messages. After a change of model, that is all of them."""
    if db.execute("SELECT model FROM vector_state").fetchone()[0] != EMBEDDER.revision:
        clear_vectors(db)
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute(
            "INSERT OR IGNORE INTO vector_backlog SELECT session FROM messages"
            " WHERE id > (SELECT through FROM vector_state) AND session NOT NULL"
        )
        db.execute("UPDATE vector_state SET through = coalesce((SELECT max(id) FROM messages), through)")


def _batches(db: sqlite3.Connection) -> Iterator[tuple[list[_Wanted], list[int]]]:
    """Some passages, and the sessions that are finished once they are stored. A message is never split."""
    while sessions := db.execute(_NEWEST_WAITING, (_SESSIONS_AT_ONCE,)).fetchall():
        wanted, finished = list[_Wanted](), list[int]()
        for (session,) in sessions:
            for message, most in _messages_without_vectors(db, session):
                wanted += _passages(db, message, most)
                if len(wanted) >= _PASSAGES_AT_ONCE:
                    yield wanted, finished
                    wanted, finished = [], []
            finished.append(session)
        yield wanted, finished


def _messages_without_vectors(db: sqlite3.Connection, session: int) -> Iterator[tuple[int, int]]:
    """Each one's id, and how many of its passages get a vector."""
    rows, turns = db.execute(_MESSAGES, (session,)).fetchall(), 0
    for at, (message, role, size, is_waiting) in enumerate(rows, 1):
        closes_turn = role == Role.ASSISTANT and (at == len(rows) or rows[at][1] == Role.USER)
        turns += closes_turn
        if is_waiting and size >= _SHORTEST_BYTES:
            if role == Role.USER:
                yield message, _PROMPT_PASSAGES
            elif closes_turn and turns <= _ANSWERED_TURNS:
                yield message, 1


def _passages(db: sqlite3.Connection, message: int, most: int) -> list[_Wanted]:
    from hindsift.sessions.index.passages import passage_spans, without_secrets

    row = db.execute("SELECT text FROM messages WHERE id = ?", (message,)).fetchone()
    text = without_secrets(text_of(row[0])) if row else ""
    spans = zip(range(most), passage_spans(text), strict=False)
    return [_Wanted(message, start, end, text[start:end]) for _, (start, end) in spans if not text[start:end].isspace()]


def _rows(embedder: "Embedder", wanted: list[_Wanted]) -> dict[str, tuple[bytes, bytes]]:
    """By text: what is stored of its vector."""
    from hindsift.sessions.index.vector_view import quantized, signs_of

    texts = list({each.text for each in wanted})
    vectors = embedder.embed(texts) if texts else ()
    return {text: (signs_of(vector), quantized(vector)) for text, vector in zip(texts, vectors, strict=True)}


def _store(
    db: sqlite3.Connection, wanted: list[_Wanted], rows: dict[str, tuple[bytes, bytes]], finished: list[int]
) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.executemany(_INSERT, [(each.start, each.end, *rows[each.text], each.message) for each in wanted])
        db.executemany("DELETE FROM vector_backlog WHERE session = ?", [(session,) for session in finished])

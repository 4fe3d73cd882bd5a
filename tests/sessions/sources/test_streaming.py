"""Agents with a database write an answer again and again while it streams in."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.described_logs import TIME, CursorDatabase, bubbles
from tests.support.libraries import found
from tests.support.other_agents import write_opencode


def cursor(root):
    database = CursorDatabase(root)
    database.say("s1", *bubbles("question", "answer"))

    def stream(text):
        value = json.dumps({"type": 2, "text": text, "createdAt": TIME})
        database.execute("UPDATE cursorDiskKV SET value = ? WHERE key = 'bubbleId:s1:b1'", (value,))

    return stream


def opencode(root):
    path = write_opencode(root)

    def stream(text):
        with closing(sqlite3.connect(path)) as database, database:
            part = json.dumps({"type": "text", "text": text})
            database.execute("UPDATE part SET data = ?, time_updated = time_updated + 1 WHERE id = 1", [part])

    return stream


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("agent", [cursor, opencode])
def test_only_the_whole_answer_stays(library, read, tmp_path, agent, keep):
    stream = agent(tmp_path / "agent")
    [source] = library.add_source(tmp_path / "agent")
    library.set_keep(source.id, keep)
    read()
    [session] = library.sessions()
    for text in ("answer about", "answer about wal", "answer about walruses"):
        stream(text)
        read()
        assert [(event.text, event.aside) for event in library.events(session)] == [("question", ""), (text, "")]
    assert found(library, "answer") == {session.session_id: 1}

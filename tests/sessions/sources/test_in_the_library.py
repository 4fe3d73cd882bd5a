"""Every format, through the library."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hindsift.sessions.sources import FORMATS
from tests.support.described_logs import CursorDatabase, bubbles
from tests.support.libraries import eventually, found
from tests.support.samples import SAMPLES


@pytest.mark.parametrize("name", SAMPLES)
def test_it_is_stored_found_and_watched(library, tmp_path_factory, name):
    sample = SAMPLES[name]
    log = sample.write(root := tmp_path_factory.mktemp("sample") / sample.place)
    library.add_source(root)
    assert library.sync().unreadable == 0
    assert {hit.source for hit in library.find(sample.said[0].split()[0], all=True)} == {sample.format}
    assert any(log.is_relative_to(folder) for folder in FORMATS[sample.format].watched(root))
    assert library.sync().read == 0


def test_a_change_to_one_chat_leaves_the_others_and_a_deleted_one_goes(library, tmp_path):
    editor = CursorDatabase(tmp_path / "User")
    for chat in range(15):
        editor.say(f"c{chat}", *bubbles(f"walrus {chat}", "answer"))
    library.add_source(tmp_path / "User")
    library.sync()
    editor.say("c3", *bubbles("narwhal", "answer"))
    editor.put({"composerData:c9": None})
    counts = library.sync()
    assert (counts.messages_added, library.count()) == (2, 14)
    assert len(library.transcript("c3")) == 4


def test_a_message_that_is_only_in_a_databases_journal_arrives_by_itself(library):
    path = SAMPLES["hermes"].write(Path.home() / ".hermes")
    library.discover()
    library.watch()
    eventually(lambda: found(library, "cranes"))
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        for word in ("walrus", "narwhal"):  # the journal is new at the first, and is watched by the second
            insert = "INSERT INTO messages (id, session_id, role, content) SELECT ?1, id, 'user', ?1 FROM sessions"
            database.execute(insert, [word])
            eventually(lambda word=word: found(library, word))

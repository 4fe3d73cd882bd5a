"""Every format, through the library."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hindsift.sessions.sources import FORMATS
from tests.support.described_logs import CursorDatabase, bubbles
from tests.support.libraries import eventually, found
from tests.support.other_agents import write_opencode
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


def test_a_turn_that_a_rewind_cut_from_the_log_stays(library, tmp_path):
    log = SAMPLES["copilot-cli"].write(tmp_path / "agent")
    library.add_source(tmp_path / "agent")
    library.sync()
    log.write_bytes(log.read_bytes().replace(b"Ask about cranes", b"Ask about ibises now"))
    library.sync()
    assert [hit.aside for word in ("about cranes", "ibises") for hit in library.find(f'"{word}"')] == ["removed", ""]


def test_a_turn_that_an_undo_deleted_from_the_database_stays_but_a_draft_does_not(library, tmp_path):
    path = write_opencode(tmp_path / "opencode")
    library.add_source(path)
    library.sync()
    for part, text in [(1, "reply"), (0, "request")]:
        with closing(sqlite3.connect(path)) as database, database:
            change = "UPDATE part SET data = json_set(data, '$.text', ?), time_updated = time_updated + 1 WHERE id = ?"
            database.execute(change, [text, part])
        library.sync()
    events = {event.text: event.aside for event in library.events("p1")}
    assert events == {"question": "removed", "request": "", "reply": ""}

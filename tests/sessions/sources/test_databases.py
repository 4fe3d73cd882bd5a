"""Agents' databases are read only where they changed, and nothing is missed that way."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from hindsift.sessions.actions import Image
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import SPOKEN, ReadRules
from tests.support.described_logs import CursorDatabase, bubbles, cursor_cli, write_json
from tests.support.reading import gather, sessions_in
from tests.support.samples import SAMPLES


class Follower:
    def __init__(self, name, path):
        self._format, self._path, self._cursor, self.sessions = FORMATS[name], path, None, {}

    def read(self):
        chunks = list(self._format.read(self._path, ReadRules(), self._cursor))
        self._cursor = chunks[-1].cursor
        held = {*chunks[-1].unchanged, *(chunk.session.id for chunk in chunks)}
        self.sessions = {name: each for name, each in gather(chunks, self.sessions).items() if name in held}
        return chunks

    def said(self):
        return {
            name: (facts.title, [(event.text, event.withdrawn) for event in events if event.kind in SPOKEN])
            for name, (facts, events) in self.sessions.items()
        }


@pytest.fixture
def editor(tmp_path):
    return CursorDatabase(tmp_path / ".config/Cursor/User")


def test_one_new_message_gives_one_event(editor):
    for chat in range(30):
        editor.say(f"c{chat}", *bubbles("question", "answer"))
    follower = Follower("cursor", editor.path)
    follower.read()
    editor.say("c20", {"type": 1, "text": "more"})
    [chunk] = follower.read()
    assert (chunk.restart, [event.text for event in chunk.events], len(chunk.unchanged)) == (False, ["more"], 29)


@pytest.mark.parametrize("seed", range(5))
def test_following_any_changes_equals_reading_once(editor, seed):
    chance, follower = random.Random(seed), Follower("cursor", editor.path)
    editor.say("lasting", *bubbles("question", "answer"))
    for step in range(40):
        chat = f"c{chance.randrange(12)}"
        editor.say(chat, *bubbles(f"question {step}", "draft"), keep=chance.choice([None, None, 2]), name=str(step))
        follower.read()
        match chance.randrange(4):
            case 0:
                last_bubble = "rowid = (SELECT max(rowid) - 1 FROM cursorDiskKV)"
                editor.execute(f"UPDATE cursorDiskKV SET value = replace(value, 'draft', 'done') WHERE {last_bubble}")
            case 1:
                editor.put({f"composerData:{chat}": None})
            case 2:
                editor.execute("DELETE FROM cursorDiskKV WHERE key = ?", [f"composerData:{chat}"])
        follower.read()
        afresh = Follower("cursor", editor.path)
        afresh.read()
        assert follower.said() == afresh.said()


def test_an_old_chat_that_is_renamed_in_place_is_met_in_its_turn(editor):
    for chat in range(20):
        editor.say(f"c{chat}", *bubbles("question", "answer"))
    follower = Follower("cursor", editor.path)
    follower.read()
    editor.execute("UPDATE cursorDiskKV SET value = replace(value, 'Chat c9', 'Renamed')")
    for _ in range(5):
        follower.read()
    assert follower.said()["c9"][0] == "Renamed"


def test_a_long_first_read_goes_on_from_where_it_was_left(editor):
    editor.put(
        {key: value for chat in range(150) for key, value in editor.values(f"c{chat}", *bubbles("q", "a")).items()}
    )
    chunks = list(FORMATS["cursor"].read(editor.path, ReadRules()))
    rest = FORMATS["cursor"].read(editor.path, ReadRules(), chunks[99].cursor)
    assert [chunk.session.id for chunk in rest] == [chunk.session.id for chunk in chunks[100:]]


def test_older_chats_get_their_folder_from_the_workspace_and_children_their_parent(editor):
    editor.say("child", *bubbles("look", "looked"))
    editor.say("parent", *bubbles("question", "answer"), subComposerIds=["child"], workspaceIdentifier=None)
    editor.put({"bubbleId:parent:b1": '{"type": 2, "rawText": "raw\ttab"}'})
    storage = editor.path.parents[1] / "workspaceStorage/0a"
    write_json(storage / "workspace.json", {"folder": "file:///c%3A/My%20app"})
    with closing(sqlite3.connect(storage / "state.vscdb")) as workspace, workspace:
        listed = json.dumps({"allComposers": [{"composerId": "parent"}]})
        workspace.execute("CREATE TABLE ItemTable AS SELECT 'composer.composerData' AS key, ? AS value", [listed])
    sessions = sessions_in(editor.path)
    assert (sessions["parent"][0].cwd, sessions["parent"][1][-1].text) == ("c:\\My app", "raw\ttab")
    assert (sessions["child"][0].parent_id, sessions["child"][0].subagent) == ("parent", True)


def test_the_editors_chat_is_not_read_again_from_its_transcript(editor, tmp_path):
    editor.say("both", *bubbles("question", "answer"))
    logs = [cursor_cli(tmp_path / ".cursor", chat) for chat in ("both", "terminal")]
    said = {name: events[-1].text for name, (_, events) in sessions_in(tmp_path).items()}
    assert said == {"both": "answer", "terminal": "Mended."}
    assert FORMATS["cursor"].resume_from("terminal", logs[1]) == ["cursor-agent", "--resume", "terminal"]
    assert FORMATS["cursor"].resume_from("both", editor.path) is None


def test_an_undo_in_opencode_withdraws_from_its_message_on(tmp_path):
    follower = Follower("opencode", path := SAMPLES["opencode 1"].write(tmp_path))
    follower.read()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE session SET revert = json_object('messageID', (SELECT max(id) FROM message))")
    follower.read()
    [(_, said)] = follower.said().values()
    assert said == [("Mend the greeting", False), ("Mended.", True)]


def test_images_in_opencodes_table_of_blobs_are_read(tmp_path):
    with closing(sqlite3.connect(SAMPLES["opencode 2"].write(tmp_path))) as database:
        database.executescript("""
            CREATE TABLE blob AS SELECT 'h' AS hash, 'image/png' AS mime, X'8950' AS data;
            CREATE TABLE blob_ref AS SELECT session_id, id AS message_id, 'h' AS hash FROM session_message LIMIT 1;
        """)
    [(_, events)] = sessions_in(tmp_path).values()
    assert [event.image for event in events if isinstance(event.action, Image)] == [b"\x89P"]

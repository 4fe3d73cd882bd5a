"""Each format's own rules, on our own samples."""

import json
import sqlite3
from contextlib import closing

import pytest

from hindsift.sessions.sources import FORMATS, detect
from hindsift.sessions.sources.base import ReadRules, UnreadableLog
from tests.support import other_agents as samples
from tests.support.logs import claude_rows, json_lines
from tests.support.other_agents import WRITERS, write
from tests.support.reading import sessions_in, spoken


@pytest.mark.parametrize("name", WRITERS)
def test_a_folder_or_a_renamed_file_is_detected_and_read(tmp_path, name):
    path = WRITERS[name](tmp_path / "agent")
    before = sorted((tmp_path / "agent").rglob("*"))
    assert [format_.name for format_, _ in detect(tmp_path / "agent")] == [name]
    assert spoken(tmp_path / "agent") == ["question", "answer"]
    assert sorted((tmp_path / "agent").rglob("*")) == before
    assert spoken(path.rename(tmp_path / "renamed")) == ["question", "answer"]


@pytest.mark.parametrize("shape", [lambda one: one, lambda one: [one], lambda one: {"conversations": [one]}])
def test_exports_in_every_shape_with_bom_crlf_and_a_cut_emoji(tmp_path, shape):
    text = json.dumps(shape(samples.chatgpt_conversation("🙂 \\ud83d \ud83d!")), indent=2).replace("\n", "\r\n")
    assert spoken(write(tmp_path / "chats.json", text.encode("utf-8-sig"))) == ["question", "🙂 \\ud83d \ufffd!"]


def test_a_truncated_export_gives_its_whole_conversations_then_says_so(tmp_path):
    path = write(tmp_path / "conversations.json", json.dumps([samples.claude_ai_conversation()] * 2).encode()[:-40])
    chunks = FORMATS["claude-ai"].read(path, ReadRules())
    assert next(chunks).session.id == "a1"
    with pytest.raises(UnreadableLog, match="not complete JSON"):
        next(chunks)


def test_old_gemini_logs_are_one_object(tmp_path):
    header, *messages = samples.gemini_rows()[:4]
    path = write(tmp_path / "app/chats/session-1.json", json.dumps(header | {"messages": messages}, indent=2).encode())
    write(tmp_path / "app/.project_root", "/home/项目\r\n".encode())
    assert spoken(path) == ["question", "draft"]
    assert sessions_in(path)["g1"][0].cwd == "/home/项目"


def test_an_old_codex_fork_shares_keys_only_for_the_copied_turns(tmp_path):
    parent, own = samples.codex_rows("parent"), samples.codex_rows("fork", forked_from_id="parent")
    write(tmp_path / "rollout-a.jsonl", json_lines(parent))
    write(tmp_path / "rollout-b.jsonl", json_lines([own[0], *parent, *own[3:]]))
    keys = {
        name: [e.key for e in events if e.text == "question"] for name, (_, events) in sessions_in(tmp_path).items()
    }
    assert keys["fork"][0] == keys["parent"][0] != keys["fork"][1]


def test_claude_prompts_behind_wrappers_and_in_the_queue_count_once(tmp_path):
    texts = [
        "<ide_selection>x</ide_selection>\n<system-reminder>y</system-reminder>real",
        "[Request interrupted]",
        "busy",
    ]
    rows = claude_rows("s", [("user", text) for text in texts])
    queued = [
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}} for text in ("only", "busy")
    ]
    assert spoken(write(tmp_path / "s.jsonl", json_lines([*rows[:2], *queued, rows[2]]))) == ["real", "only", "busy"]


def test_opencode_rereads_only_sessions_whose_parts_changed(tmp_path):
    path, opencode = samples.write_opencode(tmp_path), FORMATS["opencode"]
    [first] = opencode.read(path, ReadRules())
    [same] = opencode.read(path, ReadRules(), first.cursor)
    assert (same.restart, same.events) == (False, [])
    [log] = opencode.logs(tmp_path)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("UPDATE part SET data = replace(data, 'answer', 'more'), time_updated = time_updated + 1")
        assert list(opencode.logs(tmp_path)) != [log]
        [changed] = opencode.read(path, ReadRules(), same.cursor)
    assert (changed.restart, [event.text for event in changed.events]) == (True, ["question", "more"])


def test_an_unknown_sender_is_counted_and_not_taken_for_the_assistant(tmp_path):
    conversation = samples.claude_ai_conversation()
    conversation["chat_messages"][0]["sender"] = "system"
    [chunk] = FORMATS["claude-ai"].read(write(tmp_path / "chat.json", json_lines([conversation])), ReadRules())
    assert (chunk.bad_lines, [event.text for event in chunk.events]) == (1, ["hmm", "answer"])

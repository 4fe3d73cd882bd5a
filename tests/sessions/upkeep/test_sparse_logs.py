"""Logs with few fields, plain ids or odd values, as other programs and people write them."""

import json
import uuid
import zipfile
from dataclasses import replace

import pytest

from hindsift.sessions.sources import FORMATS
from tests.support.libraries import found, texts
from tests.support.logs import START_MS, json_lines, write_claude
from tests.support.other_agents import chatgpt_conversation, claude_ai_conversation, codex_rows, gemini_rows, write


def chatgpt(session_id, **fields):
    conversation = chatgpt_conversation() | {"id": session_id} | fields
    for name, node in conversation["mapping"].items():
        node["message"]["id"] = name
    return [[conversation]]


def codex(session_id):
    rows = codex_rows(session_id)
    rows[3]["payload"]["turn_id"] = "1"
    return rows


def dsh(session_id, *prompts):
    events = [{"type": "user/message", "data": {"content": text}} for text in prompts or ["question"]]
    return [{"type": "session", "id": session_id}, *events]


ALIKE = {
    "chatgpt": ("conversations-{}.json", chatgpt),
    "claude-ai": ("conversations-{}.json", lambda name: [[claude_ai_conversation() | {"uuid": name}]]),
    "claude-code": ("projects/app/{}.jsonl", lambda _: [{"type": "user", "message": {"content": "question"}}]),
    "codex": ("sessions/rollout-{}.jsonl", codex),
    "dsh": ("sessions/app/{}/session.v4.jsonl", dsh),
    "gemini": ("tmp/app/chats/session-{}.jsonl", lambda name: [*gemini_rows(), {"$set": {"sessionId": name}}]),
}


@pytest.mark.parametrize("source", ALIKE)
def test_unrelated_sessions_that_say_the_same_are_both_found(library, read, tmp_path, source):
    path, rows_of = ALIKE[source]
    for name in ("one", "two"):
        write(tmp_path / "logs" / path.format(name), json_lines(rows_of(name)))
    read(tmp_path / "logs")
    assert found(library, "question") == {"one": 1, "two": 1}
    assert all(hit.source == source and hit.time_ms > 0 for hit in library.find("question"))


def test_events_without_ids_keep_their_citations_when_renumbered(library, read, tmp_path):
    header, *events = dsh("s1", "yes", "yes")
    write(tmp_path / "sessions/app/s1/session.jsonl", json_lines([header, {"type": "turn/start"}, *events]))
    read(tmp_path)
    before = [message.citation for message in library.transcript("s1")]
    write(tmp_path / "sessions/app/s1/session.v4.jsonl", json_lines([header, *events]))
    read()
    assert [library.resolve(citation).message.seq for citation in before] == [0, 1]


def test_a_copied_row_is_known_by_its_uuid_alone(library, read, claude):
    row = {"type": "user", "uuid": str(uuid.UUID(int=1)), "message": {"content": "walrus"}}
    for name, day in (("parent", 1), ("fork", 2)):
        write(claude / f"projects/app/{name}.jsonl", json_lines([row | {"timestamp": f"2027-01-0{day}T00:00:00Z"}]))
    read(claude)
    assert found(library, "walrus") == {"parent": 1}


def test_a_subagent_is_known_by_its_folder_and_never_replaces_its_parent(library, read, claude, tmp_path):
    parent = write_claude(claude, "s1", ["walrus"])
    rows = write_claude(tmp_path / "other", "s1", ["task", "done"]).read_bytes()
    write(parent.with_suffix("") / "subagents/agent-1.jsonl", rows)
    read(claude)
    assert (texts(library, "s1"), library.session("agent-1@s1").parent_id) == (["walrus"], "s1")


@pytest.mark.parametrize("dated", [True, False])
def test_a_newer_export_renames_and_archives_even_once_it_is_thrown_away(library, read, tmp_path, dated):
    later = {"title": "New", "is_archived": True} | ({"update_time": START_MS / 1000 + 9.5} if dated else {})
    older = write(tmp_path / "old.json", json_lines(chatgpt("o1", title="Old")))
    newer = write(tmp_path / "new.json", json_lines(chatgpt("o1", **later)))
    read(*([newer, older] if dated else [older, newer]))
    newer.unlink()
    read()
    assert [(hit.title, hit.archived, hit.matches) for hit in library.find("question")] == [("New", True, 1)]


def test_the_longer_of_two_copies_in_one_archive_stays(library, read, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("a/conversations.json", json_lines(chatgpt("o1")))
        archive.writestr("b/conversations.json", json_lines(chatgpt("o1", current_node="asked")))
    read(tmp_path / "both.zip")
    library.rebuild()
    assert texts(library, "o1") == ["question", "answer"]


def test_a_huge_number_does_not_end_an_export(library, read, tmp_path):
    assert read(write(tmp_path / "export.json", json_lines(chatgpt("o1", seed=1 << 70)))).unreadable == 0
    assert library.session("o1").created_ms == START_MS


def test_a_folder_of_downloads_gives_every_export_in_it(library, read, tmp_path):
    write(tmp_path / "downloads/conversations.json", json_lines(chatgpt("o1")))
    with zipfile.ZipFile(tmp_path / "downloads/data-2027.ZIP", "w") as archive:
        archive.writestr("conversations.json", json.dumps([claude_ai_conversation()]))
    read(tmp_path / "downloads")
    assert (found(library, "question"), len(library.sources())) == ({"o1": 1, "a1": 1}, 2)


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_session_that_a_newer_reader_renames_stays_the_same(library, read, claude, tmp_path, monkeypatch, forgotten):
    def read_by_former_ids(*arguments):
        for chunk in read_log(*arguments):
            yield replace(chunk, session=replace(chunk.session, id=chunk.session.former_id, former_id=None))

    rows = write_claude(tmp_path / "other", "s1", ["task", "done"]).read_bytes()
    write(claude / "projects/p/s1/subagents/agent-1.jsonl", rows)
    format_ = FORMATS["claude-code"]
    read_log = format_.read
    with monkeypatch.context() as patch:
        patch.setattr(type(format_), "read", staticmethod(read_by_former_ids))
        read(claude)
    citation = library.transcript("agent-1")[0].citation
    if forgotten:
        library.forget("agent-1")
    monkeypatch.setattr(type(format_), "version", format_.version + 1)
    read()
    assert [session.session_id for session in library.sessions(all=True)] == ([] if forgotten else ["agent-1@s1"])
    assert forgotten or library.resolve(citation).message.text == "task"

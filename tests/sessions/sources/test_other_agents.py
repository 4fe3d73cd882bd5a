"""What each of the other agents does in its own way."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
import zstandard

from hindsift.sessions.actions import FileChange, Plan, Response
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import SPOKEN, ReadRules
from hindsift.sessions.sources.databases import read_only
from hindsift.sessions.sources.tools import action_of
from tests.support import other_agents as samples
from tests.support.logs import dsh_events, json_lines
from tests.support.other_agents import NOW, codex_item, write
from tests.support.reading import gather, sessions_in, spoken
from tests.support.samples import CRANES, MENDED, SAMPLES


def only_session(path):
    [session] = sessions_in(path).values()
    return session


def rollout(root, *rows, **header):
    return write(root / "sessions/rollout-c1.jsonl", json_lines([samples.codex_rows(**header)[0], *rows]))


def record(kind, **payload):
    return {"timestamp": NOW, "type": kind, "payload": payload}


def test_a_patch_is_one_change_for_each_hunk():
    patch = (
        "*** Begin Patch\n*** Add File: new.txt\n+one\n*** Update File: a.py\n*** Move to: b.py\n"
        "@@ def f():\n x\n\n-y\n+z\n@@\n-p\n*** End of File\n*** Delete File: old.txt\n*** End Patch"
    )
    expected = (
        FileChange("new.txt", new="one\n", how="write"),
        FileChange("a.py", "x\n\ny\n", "x\n\nz\n"),
        FileChange("a.py", "p\n", ""),
        FileChange("a.py", new="b.py", how="move"),
        FileChange("old.txt", how="delete"),
    )
    assert action_of("apply_patch", patch).changes == expected
    assert action_of("shell", {"command": ["apply_patch", patch]}).changes == expected
    assert action_of("shell", {"command": ["bash", "-lc", f"apply_patch <<'E'\n{patch}\nE"]}).changes == expected


def test_codex_talk_is_found_without_its_wrapping(tmp_path):
    answers = {"answers": {"s": {"answers": ["user_note: offline"]}}}
    path = rollout(
        tmp_path,
        codex_item("user", "# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\nwhy"),
        codex_item("assistant", "<proposed_plan>\n# Port\n</proposed_plan>\n<oai-mem-citation>x</oai-mem-citation>"),
        record("response_item", type="function_call", name="request_user_input", call_id="1", arguments="{}"),
        record("response_item", type="function_call_output", call_id="1", output=json.dumps(answers)),
        *[record("event_msg", type="thread_goal_updated", goal={"objective": "pass"})] * 2,
        codex_item("user", "taken back"),
        record("event_msg", type="thread_rolled_back", num_turns=1),
        source="exec",
    )
    assert [text.strip() for text in spoken(path)] == ["why", "# Port", "offline", "/goal pass"]
    facts, events = only_session(path)
    assert (facts.unattended, events[-1].text, events[-1].withdrawn) == (True, "taken back", True)
    assert Plan("Port") in [event.action for event in events]


def test_hindsifts_reply_to_a_codex_script_is_known_as_its_own(tmp_path):
    events = only_session(SAMPLES["codex"].write(tmp_path))[1]
    assert [is_own_tool(event.tool) for event in events if "wombat" in event.text] == [True, True]


def test_a_codex_thread_is_joined_to_an_archived_and_compressed_base(tmp_path):
    rewound, base = SAMPLES["codex rewound"].write(tmp_path), SAMPLES["codex"].write(tmp_path)
    write(tmp_path / "archived_sessions" / f"{base.name}.zst", zstandard.compress(base.read_bytes())), base.unlink()
    assert spoken(rewound) == MENDED + CRANES
    next(tmp_path.glob("archived_sessions/*")).unlink()
    assert spoken(rewound) == CRANES


def test_a_session_that_codex_imported_is_hidden_until_it_is_continued(tmp_path):
    ledger = {"records": [{"source_path": str(write(tmp_path / "original", b"")), "imported_thread_id": "c1"}]}
    write(tmp_path / "external_agent_session_imports.json", json.dumps(ledger).encode())
    rows = [
        codex_item("user", "why"),
        codex_item("assistant", "[external_agent_tool_result]\nx\n[/external_agent_tool_result]"),
    ]
    assert spoken(rollout(tmp_path, *rows)) == ["why"]
    assert only_session(rollout(tmp_path, *rows))[0].subagent
    assert not only_session(rollout(tmp_path, *rows, record("turn_context", turn_id="2")))[0].subagent


def test_the_earliest_codex_rollouts_have_bare_rows(tmp_path):
    rows = [
        {"id": "c1", "timestamp": NOW, "instructions": None},
        {"record_type": "state"},
        codex_item("user", "hi")["payload"],
    ]
    assert spoken(write(tmp_path / "rollout-1.jsonl", json_lines(rows))) == ["hi"]


def gemini_messages(texts, first=0):
    return [
        {"id": str(at), "type": ("user", "gemini")[at % 2], "content": text} for at, text in enumerate(texts, first)
    ]


@pytest.mark.parametrize("form", ["patch", "set"])
def test_a_gemini_compression_loses_and_doubles_nothing(tmp_path, form):
    before = ["yes", "One.", "yes", "Two."]
    after = gemini_messages(["<state_snapshot>s", "Got it. Thanks for the additional context!", *before[2:]], 4)
    change = [*after, {"$patch": {"removeIds": list("0123")}}] if form == "patch" else [{"$set": {"messages": after}}]
    rows = [samples.gemini_rows()[0], *gemini_messages(before), *change, *gemini_messages(["yes"], 8)]
    assert spoken(write(tmp_path / "log", json_lines(rows))) == [*before, "yes"]
    assert spoken(write(tmp_path / "log", json_lines([*rows, {"$rewindTo": "6"}]))) == before[:2]


def test_gemini_subagents_hooks_and_templates(tmp_path):
    child = "00000000-0000-4000-8000-000000000092"
    [hooked], [custom] = gemini_messages(["fix<hook_context>h</hook_context>"]), gemini_messages(["Template"], 2)
    rows = [{"sessionId": child, "startTime": NOW, "kind": "subagent"}, hooked, custom | {"displayContent": "/go on"}]
    write(tmp_path / f".gemini/tmp/app/chats/g1/{child}.jsonl", json_lines(rows))
    [root] = FORMATS["gemini"].default_roots({"GEMINI_CLI_HOME": str(tmp_path)}, tmp_path / "elsewhere")
    assert (spoken(root), only_session(root)[0].parent_id) == (["fix", "/go on"], "g1")


def test_a_rewritten_log_gives_only_its_new_events(tmp_path):
    rows, gemini = samples.gemini_rows()[:3], FORMATS["gemini"]
    [first] = gemini.read(write(tmp_path / "log", json_lines(rows)), ReadRules())
    [second] = gemini.read(write(tmp_path / "log", json_lines(samples.gemini_rows()[:4])), ReadRules(), first.cursor)
    assert (second.restart, [event.text for event in second.events]) == (False, ["draft"])


def test_a_dsh_answer_that_a_crash_cut_off_is_kept(tmp_path):
    header = {"type": "session", "id": "s", "createdAt": 1}
    token = {"type": "assistant/chunk", "seq": 1, "time": 2, "data": {"chunk": {"type": "text-delta", "text": "Half "}}}
    packed = {"type": "text-chunks", "seq0": 2, "time0": 3, "data": {"texts": ["an ", "ans"]}}
    for later, said in [
        ([], ["Half an ans"]),
        (["again"], ["Half an ans", "again"]),
        ([("assistant", "Whole")], ["Whole"]),
    ]:
        rows = [header, token, packed, *dsh_events("s", later, 4)]
        assert spoken(write(tmp_path / "session.jsonl", json_lines(rows))) == said


def test_dsh_exit_statuses_answers_and_images(tmp_path):
    digest = hashlib.sha256(b"png").hexdigest()
    write(tmp_path / "attachments/v1/objects" / digest[:2] / digest, b"png")
    turns = [
        ("user", "look"),
        ("tool_call:bash", "{}"),
        ("tool_result", "broken\n[exit code: 3]"),
        ("tool_call:ask_user_question", '{"questions": [{"id": "a", "question": "Which?"}]}'),
        ("tool_result", '{"answers": [{"id": "a", "selected": [], "custom": "neither"}]}'),
    ]
    rows = dsh_events("s", turns)
    attachment = {"attachmentId": f"sha256:{digest}", "mediaType": "image/png"}
    rows[0]["data"]["content"].append({"type": "image", "attachment": attachment})
    write(tmp_path / "sessions/app/s/session.v4.jsonl", json_lines([{"type": "session", "id": "s"}, *rows]))
    events = only_session(tmp_path)[1]
    assert (events[1].image, events[3].outcome.exit_status) == (b"png", 3)
    assert (events[-1].text, events[-1].action) == ("neither", Response("question", "Which?"))
    write(tmp_path / f"sessions/app/s/media/sha256-{digest}.png", b"exported")
    shutil.make_archive(tmp_path / "export", "zip", tmp_path / "sessions/app/s")
    assert only_session(tmp_path / "export.zip")[1][1].image == b"exported"


def test_an_upgraded_opencode_gives_both_releases_sessions_and_no_credentials(tmp_path):
    path = SAMPLES["opencode 2"].write(tmp_path)
    with closing(sqlite3.connect(path)) as database:
        database.execute("ATTACH ? AS old", [str(samples.write_opencode(tmp_path / "old"))])
        for table in ("session", "message", "part"):
            database.execute(f"CREATE TABLE {table} AS SELECT * FROM old.{table}")
        database.execute("CREATE TABLE credential (secret)")
    sessions = gather(FORMATS["opencode"].read(path, ReadRules(SPOKEN))).values()
    assert [[event.text for event in events] for _, events in sessions] == [MENDED, ["question", "answer"]]
    with read_only(path, FORMATS["opencode"].tables) as database, pytest.raises(sqlite3.Error, match="prohibited"):
        database.execute("SELECT secret FROM credential")


def test_a_database_can_be_written_between_its_sessions(tmp_path):
    path = samples.write_opencode(tmp_path)
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = DELETE")
        for _ in FORMATS["opencode"].read(path, ReadRules()):
            assert database.execute("UPDATE session SET title = 'New'").rowcount == 1


def test_opencodes_older_files_are_read(tmp_path):
    files = {
        "session/p/s1": {"id": "s1", "projectID": "p", "time": {"created": 1}},
        "message/s1/m1": {"role": "user", "time": {"created": 2}},
        "part/m1/p1": {"type": "text", "text": "question"},
    }
    for name, content in files.items():
        write(tmp_path / f"storage/{name}.json", json.dumps(content).encode())
    assert spoken(tmp_path) == ["question"]


def test_chatgpt_keeps_links_canvases_and_reports(tmp_path):
    mark = "\ue200cite\ue202turn0search0\ue201"
    chat = samples.chatgpt_conversation(f"Get \ue200url\ue202Zed\ue202https://z.example/a(1)\ue201.{mark}")
    report = {"report_message": {"content": {"parts": ["# Findings"]}}}
    chat["mapping"]["new"]["message"]["metadata"] = {
        "content_references": [{"matched_text": mark, "items": [{"url": "https://b.example", "title": "[B]"}]}],
        "chatgpt_sdk": {"widget_state": json.dumps(report)},
    }
    canvas = {"parts": ['{"name": "Letter", "content": "Dear all"}']}
    chat["mapping"]["root"]["message"] |= {"recipient": "canmore.create_textdoc", "content": canvas}
    assert spoken(write(tmp_path / "chat.json", json_lines([chat]))) == [
        "Dear all",
        "question",
        "Get [Zed](https://z.example/a%281%29). ([B](https://b.example))",
        "# Findings",
    ]


def test_chatgpt_images_come_from_the_exports_own_files(tmp_path):
    chat = samples.chatgpt_conversation()
    pointers = [
        {"content_type": "image_asset_pointer", "asset_pointer": f"file-service://file-{n}"} for n in ("A1", "A")
    ]
    chat["mapping"]["asked"]["message"]["content"]["parts"] += pointers
    write(tmp_path / "export/conversations.json", json_lines([[chat]]))
    write(tmp_path / "export/uploads/file-A1-my photo.JPG", b"jpeg")
    shutil.make_archive(tmp_path / "zipped", "zip", tmp_path / "export")
    for path in (tmp_path / "export", tmp_path / "zipped.zip"):
        images = [(event.action.media_type, event.image) for event in only_session(path)[1] if event.image]
        assert images == [("image/jpeg", b"jpeg")]


def test_claude_ai_keeps_pastes_artifacts_links_and_branches(tmp_path):
    chat = samples.claude_ai_conversation() | {"current_leaf_message_uuid": "2"}
    asked, answered = chat["chat_messages"]
    asked["attachments"] = [{"file_name": name, "extracted_content": name} for name in ("paste.txt", "manual.pdf")]
    answered["parent_message_uuid"] = "1"
    chat["chat_messages"].append(answered | {"uuid": "3", "text": "first try", "content": []})
    answered["content"] = [
        {"type": "tool_use", "name": "artifacts", "input": {"title": "Essay", "content": "On tamarins"}},
        {
            "type": "text",
            "text": "Fast. Yes.",
            "citations": [{"end_index": 5, "details": {"url": "https://b.example"}}],
        },
    ]
    path = write(tmp_path / "chat.json", json_lines([chat]))
    assert spoken(path) == ["paste.txt", "question", "On tamarins", "Fast. ([b.example](https://b.example)) Yes."]
    assert [event.text for event in only_session(path)[1] if event.withdrawn] == ["first try"]

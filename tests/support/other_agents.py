"""Small samples of the formats that tests/support/logs.py does not write. Each says "question", then "answer"."""

import json
import sqlite3
from contextlib import closing

from tests.support.logs import START_MS, json_lines

NOW = "2027-01-01T10:00:00.000Z"


def codex_item(role, text, **extra):
    content = [{"type": "output_text" if role == "assistant" else "input_text", "text": text}]
    return {
        "timestamp": NOW,
        "type": "response_item",
        "payload": {"type": "message", "role": role, "content": content} | extra,
    }


def codex_rows(session_id="c1", **header):
    return [
        {"timestamp": NOW, "type": "session_meta", "payload": {"id": session_id, "cwd": "/work dir"} | header},
        codex_item("developer", "rules"),
        codex_item("user", "<environment_context>here</environment_context>"),
        {"timestamp": NOW, "type": "turn_context", "payload": {"turn_id": f"{session_id}-turn"}},
        codex_item("user", "question"),
        {"timestamp": NOW, "type": "event_msg", "payload": {"type": "user_message", "message": "question"}},
        {
            "type": "response_item",
            "payload": {"type": "function_call", "name": "sh", "arguments": "{}", "call_id": "1"},
        },
        {"type": "response_item", "payload": {"type": "function_call_output", "output": "out", "call_id": "1"}},
        codex_item("assistant", "answer"),
    ]


def gemini_rows():
    return [
        {"sessionId": "g1", "startTime": NOW, "kind": "main"},
        {"id": "0", "timestamp": NOW, "type": "user", "content": [{"text": "<session_context>here"}]},
        {"id": "1", "timestamp": NOW, "type": "user", "content": "question"},
        {"id": "2", "timestamp": NOW, "type": "gemini", "content": "draft"},
        {"$patch": {"updates": [{"id": "2", "content": [{"text": "hmm", "thought": True}, {"text": "answer"}]}]}},
        {"id": "3", "timestamp": NOW, "type": "user", "content": "taken back"},
        {"id": "4", "timestamp": NOW, "type": "gemini", "content": "taken back too"},
        {"$rewindTo": "3"},
    ]


def chatgpt_conversation(answer="answer\ue200cite\ue202turn0search0\ue201", regenerated=False):
    def node(parent, role, text):
        content = {"content_type": "text", "parts": [text]}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, "create_time": None}}

    mapping = {
        "new": node("asked", "assistant", answer),
        "asked": node("root", "user", "question"),
        "root": node(None, "system", "rules"),
    }
    if regenerated:
        mapping["old"] = node("asked", "assistant", "regenerated")
    return {"id": "o1", "title": None, "create_time": START_MS / 1000, "current_node": "new", "mapping": mapping}


def claude_ai_conversation():
    answer = [{"type": "text", "text": "<antThinking>hmm</antThinking>\n\nanswer"}]
    messages = [
        {"uuid": "1", "sender": "human", "text": "question", "content": [], "created_at": NOW},
        {"uuid": "2", "sender": "assistant", "text": "", "content": answer, "created_at": NOW},
    ]
    return {"uuid": "a1", "name": "", "created_at": NOW, "chat_messages": messages}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def write_opencode(root):
    path = write(root / "opencode.db", b"")
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, title, directory, time_created, time_updated, time_archived);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, session_id, time_updated, data);
        """)
        database.execute("INSERT INTO session VALUES ('p1', NULL, 'Title', '/work dir', ?1, ?1, NULL)", [START_MS])
        for at, (role, text) in enumerate([("user", "question"), ("assistant", "answer")]):
            database.execute(
                "INSERT INTO message VALUES (?, 'p1', ?, ?)", [at, START_MS + at, json.dumps({"role": role})]
            )
            part = json.dumps({"type": "text", "text": text})
            database.execute("INSERT INTO part VALUES (?1, ?1, 'p1', ?2, ?3)", [at, START_MS, part])
    return path


WRITERS = {
    "codex": lambda root: write(root / "sessions/2027/01/01/rollout-c1.jsonl", json_lines(codex_rows())),
    "gemini": lambda root: write(root / "tmp/app/chats/session-g1.jsonl", json_lines(gemini_rows())),
    "opencode": write_opencode,
    "chatgpt": lambda root: write(root / "conversations.json", json_lines([[chatgpt_conversation()]])),
    "claude-ai": lambda root: write(root / "conversations.json", json_lines([[claude_ai_conversation()]])),
}

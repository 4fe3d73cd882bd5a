"""Logs of agents that cannot be run here, written from descriptions of their formats. Each mends the greeting."""

import json
import sqlite3
from contextlib import closing

from tests.support.logs import START_MS, json_lines
from tests.support.other_agents import write

APP = "/home/dev/app"
FILE = f"{APP}/greet.py"
ASK, FAIL, DONE = "Mend the greeting", "echo broken; exit 3", "Mended."
TIME = "2027-01-01T00:00:00Z"


def write_json(path, value):
    return write(path, json.dumps(value).encode())


class CursorDatabase:
    """Written as the editor writes it: each value is replaced whole."""

    def __init__(self, user):
        self.path = write(user / "globalStorage/state.vscdb", b"")
        self._chats = {}
        with closing(sqlite3.connect(self.path)) as database:
            database.executescript("""
                PRAGMA journal_mode = WAL;
                CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
                CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
                INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'secret');
            """)

    def execute(self, statement, *rows):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.executemany(statement, rows or [()])

    def put(self, values):
        self.execute("INSERT INTO cursorDiskKV VALUES (?, ?)", *values.items())

    def say(self, chat, *bubbles, keep=None, **fields):
        self.put(self.values(chat, *bubbles, keep=keep, **fields))

    def values(self, chat, *bubbles, keep=None, **fields):
        """`keep` is how many of the earlier bubbles a rewind leaves."""
        workspace = {"uri": {"fsPath": APP}}
        new = {"name": f"Chat {chat}", "createdAt": START_MS, "workspaceIdentifier": workspace, "count": 0}
        data = self._chats[chat] = self._chats.get(chat, new) | fields
        numbered = {f"b{data['count'] + at}": bubble for at, bubble in enumerate(bubbles)}
        data["count"] += len(bubbles)
        headers = [{"bubbleId": name, "type": bubble["type"]} for name, bubble in numbered.items()]
        data["fullConversationHeadersOnly"] = data.get("fullConversationHeadersOnly", [])[:keep] + headers
        values = {f"bubbleId:{chat}:{name}": {"createdAt": TIME} | bubble for name, bubble in numbered.items()}
        return {key: json.dumps(value) for key, value in (values | {f"composerData:{chat}": data}).items()}


def bubbles(prompt, answer):
    return {"type": 1, "text": prompt}, {"type": 2, "text": answer}


def cursor_editor(root):
    def call(name, parameters, result):
        data = {"name": name, "status": "completed", "params": json.dumps(parameters), "result": json.dumps(result)}
        return {"type": 2, "toolFormerData": data}

    database, (prompt, answer) = CursorDatabase(root), bubbles(ASK, DONE)
    versions = {"beforeContentId": "composer.content.1", "afterContentId": "composer.content.2"}
    database.put(
        {"composer.content.1": 'def greet():\n    "helo"\n', "composer.content.2": 'def greet():\n    "hello"\n'}
    )
    edit = call("edit_file_v2", {"relativeWorkspacePath": FILE}, versions)
    command = call("run_terminal_command_v2", {"command": FAIL}, {"output": "broken", "exitCode": 3})
    database.say("c1", prompt, edit, command, answer, *bubbles("Ask about ibises", "Ibises wade."))
    database.say("c1", *bubbles("Ask about cranes", "Cranes dance."), keep=4)
    database.put({"composerData:deleted": None})
    return database.path


def cursor_cli(root, chat="c1"):
    prompt = f"<timestamp>Friday, Jan 1, 2027, 3:06 PM (UTC+3)</timestamp>\n<user_query>\n{ASK}\n</user_query>"
    calls = [
        {
            "type": "tool_use",
            "name": "StrReplace",
            "input": {"path": FILE, "old_string": "helo", "new_string": "hello"},
        },
        {"type": "tool_use", "name": "Shell", "input": {"command": FAIL}},
    ]
    rows = [
        {"role": "user", "message": {"content": [{"type": "text", "text": prompt}]}},
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "[REDACTED]"}, *calls]}},
        {"role": "assistant", "message": {"content": [{"type": "text", "text": DONE}]}},
        {"type": "turn_ended"},
    ]
    write_json(root / f"chats/0a/{chat}/meta.json", {"cwd": APP})
    return write(root / f"projects/home-dev-app/agent-transcripts/{chat}/{chat}.jsonl", json_lines(rows))


def copilot_chat(root):
    edit = {"filePath": FILE, "oldString": "helo", "newString": "hello"}
    terminal = {"commandLine": {"original": FAIL}, "terminalCommandState": {"exitCode": 3}}
    response = [
        {"value": "\n```\n"},
        {"kind": "textEditGroup", "uri": {"path": FILE, "scheme": "file"}, "edits": [[{"text": "hello"}]]},
        {"value": "\n```\n"},
        {"kind": "toolInvocationSerialized", "toolId": "run_in_terminal", "toolSpecificData": terminal},
        {"value": "Mend"},
    ]
    rounds = [{"toolCalls": [{"name": "replace_string_in_file", "arguments": json.dumps(edit)}]}]
    state = {"version": 3, "creationDate": START_MS, "sessionId": "v1", "requests": [], "inputState": {"text": "draft"}}
    changes = [
        {"kind": 0, "v": state},
        {"kind": 2, "k": ["requests"], "v": [{"requestId": "r1", "message": {"text": ASK}, "response": response}]},
        {"kind": 2, "k": ["requests", 0, "response"], "i": 4, "v": [{"value": DONE}]},
        {"kind": 1, "k": ["requests", 0, "result"], "v": {"metadata": {"toolCallRounds": rounds}}},
        {"kind": 1, "k": ["customTitle"], "v": "Greeting"},
        {"kind": 3, "k": ["inputState"]},
    ]
    write_json(root / "workspaceStorage/0a/workspace.json", {"folder": f"file://{APP}"})
    return write(root / "workspaceStorage/0a/chatSessions/v1.jsonl", json_lines(changes))


def extension_task(root):
    diff = "<<<<<<< SEARCH\n:start_line:2\n-------\nhelo\n=======\nhello\n>>>>>>> REPLACE"
    entries = [
        ("say", "text", ASK),
        ("say", "api_req_started", "{}"),
        ("ask", "tool", json.dumps({"tool": "appliedDiff", "path": FILE, "diff": diff})),
        ("ask", "command", FAIL),
        ("say", "completion_result", DONE),
        ("say", "user_feedback", "Ask about cranes"),
        ("ask", "followup", json.dumps({"question": "Cranes dance."})),
    ]
    told = f"<environment_details># Current Workspace Directory ({APP}) Files"
    write_json(root / "tasks/17/api_conversation_history.json", [{"role": "user", "content": told}])
    listed = [
        {"ts": START_MS + at, "type": way, way: kind, "text": text} for at, (way, kind, text) in enumerate(entries)
    ]
    return write_json(root / "tasks/17/ui_messages.json", listed)


def antigravity(root):
    def call(name, **arguments):
        return {"name": name, "args": {key: json.dumps(value) for key, value in arguments.items()}}

    edit = call("replace_file_content", TargetFile=FILE, TargetContent="helo", ReplacementContent="hello")
    prompt = f"<USER_REQUEST>\n{ASK}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>It is noon.</ADDITIONAL_METADATA>"
    steps = [
        {"source": "USER_EXPLICIT", "type": "USER_INPUT", "content": prompt},
        {"source": "MODEL", "type": "PLANNER_RESPONSE", "tool_calls": [edit, call("run_command", CommandLine=FAIL)]},
        {"source": "MODEL", "type": "CODE_ACTION", "content": "Changed."},
        {
            "source": "MODEL",
            "type": "RUN_COMMAND",
            "content": "Created At: noon\nThe command exited with code 3.\nbroken",
        },
        {"source": "MODEL", "type": "PLANNER_RESPONSE", "content": DONE},
    ]
    write(root / "history.jsonl", json_lines([{"conversationId": "a1", "workspace": APP}]))
    rows = [step | {"step_index": at, "created_at": TIME} for at, step in enumerate(steps)]
    return write(root / "brain/a1/.system_generated/logs/transcript.jsonl", json_lines(rows))


def trae(root):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"type": "text", "text": text}]}

    patch = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-helo\n+hello\n*** End Patch"
    command = {
        "type": "function_call",
        "call_id": "2",
        "name": "exec",
        "arguments": json.dumps({"command": ["bash", "-lc", FAIL]}),
    }
    items = [
        message("user", ASK),
        {"type": "custom_tool_call", "call_id": "1", "name": "apply_patch", "input": patch},
        command,
        {"type": "function_call_output", "call_id": "2", "output": [{"type": "text", "text": "Exit code: 3\nbroken"}]},
        message("assistant", DONE),
    ]
    records = [
        ("session_meta", {"id": "t1", "cwd": APP}),
        ("response_item", message("user", "Too many processes are open.")),
        ("event_msg", {"type": "user_message", "message": ASK}),
        ("event_msg", {"type": "item_completed", "item": message("", ASK) | {"type": "UserMessage"}}),
        ("history_mutation", {"operation": "append", "items": items}),
        ("response_item", command),
        ("event_msg", {"type": "agent_message", "message": DONE}),
        ("history_mutation", {"operation": "replace", "items": items}),
    ]
    rows = [{"timestamp": TIME, "type": kind, "payload": payload} for kind, payload in records]
    return write(root / "sessions/2027/01/01/rollout-t1.jsonl", json_lines(rows))


def cherry_studio(root):
    said = [("user", "question"), ("assistant", "an"), ("assistant", "answ"), ("assistant", "answer")]
    rows = [
        {"type": role, "uuid": text, "sessionId": "s1", "timestamp": TIME, "cwd": APP}
        | {"message": {"id": role, "content": [{"type": "text", "text": text}]}}
        for role, text in said
    ]
    return write(root / "projects/app/s1.jsonl", json_lines(rows))


def deepseek_conversation():
    def node(parent, children, second, *fragments):
        message = {"model": "deepseek-chat", "inserted_at": f"2027-01-01T08:00:0{second}+08:00", "fragments": fragments}
        return {"parent": parent, "children": children, "message": message}

    search = {"type": "SEARCH", "content": None, "results": [{"url": "https://example.org/a", "cite_index": 1}]}
    mapping = {
        "root": {"parent": None, "children": ["1"], "message": None},
        "1": node("root", ["2", "3"], 1, {"type": "REQUEST", "content": 'question on "author": "sender"'}),
        "2": node("1", [], 2, {"type": "RESPONSE", "content": "regenerated"}),
        "3": node(
            "1",
            [],
            3,
            search,
            {"type": "THINK", "content": "hmm"},
            {"type": "RESPONSE", "content": "answer[citation:1]"},
        ),
    }
    return {"id": "d1", "title": "Title", "inserted_at": "2027-01-01T08:00:00+08:00", "mapping": mapping}

"""One sample of each format, for the conformance suite. A new format adds an entry to SAMPLES."""

import json
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from hindsift.sessions.sources.catalog import KILO_EXTENSION, ROO_EXTENSION
from tests.support import described_logs as described
from tests.support.other_agents import chatgpt_conversation, claude_ai_conversation, write
from tests.support.reading import FIXTURES

RECORDED = FIXTURES / "recorded"
MENDED = ["Mend the greeting", "Mended."]
CRANES = ["Ask about cranes", "Cranes dance."]
IBISES = ["Ask about ibises", "Ibises wade."]


class Sample(NamedTuple):
    format: str
    write: Callable  # into a folder; returns the log to test
    said: list  # the prompts and answers that stand
    withdrawn: tuple | list = ()
    works: bool = True  # it changes "helo" to "hello" in greet.py, and runs `echo broken; exit 3`
    exit_status: int | None = 3
    results: bool = True  # its log says how calls ended
    place: str = "agent"  # its root, where the name matters


def recorded(name, log):
    """A folder that the real agent wrote."""

    def copy(root):
        shutil.copytree(RECORDED / name, root, dirs_exist_ok=True)
        [path] = root.rglob(log)
        return path

    return copy


def database(script, name):
    """Rows that the real agent wrote."""

    def create(root):
        path = write(root / name, b"")
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("PRAGMA journal_mode = WAL;" + (RECORDED / script).read_text("utf-8"))
        return path

    return create


def archived_by_openclaw(root):
    [log] = RECORDED.glob("pi/sessions/app/*231134.jsonl")
    return write(root / "agents/main/sessions/one.jsonl.reset.2027-01-03T00-00-00.000Z", log.read_bytes())


def export(conversation):
    return lambda root: write(root / "conversations.json", json.dumps([conversation]).encode())


SAMPLES = {
    "claude-code": Sample("claude-code", recorded("claude-code", "*.jsonl"), MENDED + CRANES, IBISES),
    "codex": Sample("codex", recorded("codex", "rollout-*-20-31-*"), MENDED + IBISES),
    "codex rewound": Sample("codex", recorded("codex", "rollout-*_*"), MENDED + CRANES, IBISES),
    "codex fork": Sample(
        "codex", recorded("codex", "rollout-*6455.jsonl"), [*MENDED, *CRANES, "Ask about puffins", "Puffins dive."]
    ),
    # Where this was recorded, dsh had no sandbox and would not run the command.
    "dsh": Sample("dsh", recorded("dsh", "*.jsonl"), MENDED, exit_status=None),
    "gemini": Sample("gemini", recorded("gemini", "*.jsonl"), MENDED + CRANES),
    "opencode 1": Sample("opencode", database("opencode.sql", "opencode.db"), MENDED),
    "opencode 2": Sample("opencode", database("opencode2.sql", "opencode-beta.db"), MENDED),
    "pi": Sample("pi", recorded("pi", "*231134.jsonl"), MENDED + CRANES, IBISES),
    "pi fork": Sample(
        "pi", recorded("pi", "*340d.jsonl"), [*MENDED, *CRANES, "Ask about puffins", "Puffins dive.", "!echo own"]
    ),
    "qwen": Sample("qwen", recorded("qwen", "chats/*.jsonl"), [*MENDED, *IBISES, *CRANES, "/rename Greeting"]),
    "qwen rewound": Sample("qwen", recorded("qwen-rewound", "*.jsonl"), MENDED + CRANES, IBISES, works=False),
    "kimi": Sample("kimi", recorded("kimi", "main/wire.jsonl"), MENDED + CRANES, IBISES),
    "copilot-cli": Sample("copilot-cli", recorded("copilot-cli", "events.jsonl"), MENDED + CRANES),
    "codebuddy": Sample("codebuddy", recorded("codebuddy", "app/*.jsonl"), MENDED + CRANES, IBISES),
    "cline": Sample("cline", recorded("cline", "1*.messages.json"), MENDED + IBISES + CRANES),
    "hermes": Sample("hermes", database("hermes.sql", "state.db"), MENDED + CRANES, IBISES),
    "openclaw": Sample(
        "openclaw", database("openclaw.sql", "agents/main/agent/openclaw-agent.sqlite"), MENDED + CRANES
    ),
    "kilo": Sample("kilo", database("kilo.sql", "kilo.db"), MENDED),
    # The rest follow descriptions, or are the logs of the agent that they were forked from.
    "mimo": Sample("mimo", database("opencode.sql", "mimocode.db"), MENDED),
    "openclaw files": Sample("openclaw", archived_by_openclaw, MENDED + CRANES, IBISES, place=".openclaw"),
    "cursor editor": Sample("cursor", described.cursor_editor, MENDED + CRANES, IBISES),
    "cursor cli": Sample("cursor", described.cursor_cli, MENDED, results=False),
    "copilot-chat": Sample("copilot-chat", described.copilot_chat, MENDED),
    "cline extension": Sample("cline", described.extension_task, MENDED + CRANES, results=False),
    "roo": Sample("roo", described.extension_task, MENDED + CRANES, results=False, place=ROO_EXTENSION),
    "kilo extension": Sample("kilo", described.extension_task, MENDED + CRANES, results=False, place=KILO_EXTENSION),
    "antigravity": Sample("antigravity", described.antigravity, MENDED),
    "trae": Sample("trae", described.trae, MENDED, place=".trae/cli"),
    "cherry-studio": Sample(
        "cherry-studio", described.cherry_studio, ["question", "answer"], works=False, place="CherryStudio/.claude"
    ),
    "deepseek-chat": Sample(
        "deepseek-chat",
        export(described.deepseek_conversation()),
        ['question on "author": "sender"', "answer ([example.org](https://example.org/a))"],
        ["regenerated"],
        works=False,
    ),
    "chatgpt": Sample(
        "chatgpt", export(chatgpt_conversation(regenerated=True)), ["question", "answer"], ["regenerated"], works=False
    ),
    "claude-ai": Sample("claude-ai", export(claude_ai_conversation()), ["question", "answer"], works=False),
}

"""One sample of each format, for the conformance suite. A new format adds an entry to SAMPLES."""

import json
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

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
    "chatgpt": Sample(
        "chatgpt", export(chatgpt_conversation(regenerated=True)), ["question", "answer"], ["regenerated"], works=False
    ),
    "claude-ai": Sample("claude-ai", export(claude_ai_conversation()), ["question", "answer"], works=False),
}

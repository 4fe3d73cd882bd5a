"""Agents' histories of any size, built from the shared chat data and cached.

python -m tests.benchmarks.histories MEGABYTES [--form claude|dsh] [--one-log]
"""

import argparse
import os
import random
import shutil
import tempfile
import uuid
from pathlib import Path

from tests.support import logs, shared

CACHE = Path(os.environ.get("HINDSIFT_BENCH_CACHE") or Path(tempfile.gettempdir(), "hindsift-benchmarks"))
WRITERS = {"claude": logs.write_claude, "dsh": logs.write_dsh}
PROJECTS = 40
HOUR_MS = 3_600_000


def conversations():
    rows = shared.rows("chat/en.jsonl.zst") + shared.rows("chat/zh.jsonl.zst")
    return [[(message["role"], message["text"]) for message in row["messages"]] for row in rows]


def needle(number):
    """A word in the last message of that session and nowhere else."""
    return f"zq{number:06d}vx"


def sessions(megabytes):
    """The turns of each session, oldest first. Most are short and a few long. Above 21 MB the chats repeat."""
    chance, chats = random.Random(1), conversations()
    remaining, number, deck = megabytes * 1_000_000, 0, []
    while remaining > 0:
        turns = []
        for _ in range(1 + int(chance.lognormvariate(1.55, 1))):
            deck = deck or chance.sample(chats, len(chats))
            turns += deck.pop()
        turns.append(("assistant", f"Filed as {needle(number)}."))
        remaining -= sum(len(text.encode()) for _, text in turns)
        number += 1
        yield turns


def build(megabytes, form="claude", cache=None):
    """An agent's folder whose messages hold that much text."""

    def write(root):
        for number, turns in enumerate(sessions(megabytes)):
            session_id = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{form}/{number}"))
            cwd = f"/home/dev/project-{number % PROJECTS:02d}"
            WRITERS[form](
                root, session_id, turns, cwd=cwd, start_ms=logs.START_MS - 100_000 * HOUR_MS + number * HOUR_MS
            )

    return _cached(Path(cache or CACHE, f"{form}-{megabytes:g}"), write)


def build_one_log(megabytes, cache=None):
    """A Claude Code folder with a single log of that size, nine tenths of it tool output."""

    def write(root):
        path = logs.write_claude(root, str(uuid.UUID(int=1)), ["Begin."])
        count = 1
        with path.open("ab") as log:
            for turns in sessions(megabytes):
                output = "\n".join(text for _, text in turns)
                turns += [("tool_call", "cat notes.md"), ("tool_result", output)] * 9
                log.write(logs.json_lines(logs.claude_rows(path.stem, turns, first=count)))
                count += len(turns)
                if log.tell() >= megabytes * 1_000_000:
                    break

    return _cached(Path(cache or CACHE, f"one-log-{megabytes:g}"), write)


def _cached(folder, write):
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix="draft-"))
        try:
            write(draft)
            if not folder.exists():
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=float)
    parser.add_argument("--form", choices=WRITERS, default="claude")
    parser.add_argument("--one-log", action="store_true", help="one Claude Code log of that size")
    options = parser.parse_args()
    print(build_one_log(options.megabytes) if options.one_log else build(options.megabytes, options.form))

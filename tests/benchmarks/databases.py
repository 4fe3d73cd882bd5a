"""One new message in a large Cursor database, from the editor's commit to a search that finds it.

python -m tests.benchmarks.databases [--megabytes 2000] [--chats 2000]
"""

import argparse
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from hindsift import Library
from tests.benchmarks.upkeep import cpu_seconds, seconds, show, until
from tests.support.described_logs import CursorDatabase
from tests.support.libraries import indexers

BUBBLES, LONG_CHAT_BUBBLES = 30, 1000
MESSAGES = 20
# A real bubble has some eighty fields, nearly all of them empty.
UNREAD_FIELDS = {f"someContextField{number}": [] for number in range(80)}


def fill(editor, megabytes, chats):
    """As in real ones, most of the file is the agent's own state, which lies between the messages."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(3000)]
    with closing(sqlite3.connect(editor.path)) as database, database:
        for chat in range(chats):
            count = LONG_CHAT_BUBBLES if chat == 0 else BUBBLES
            said = [{"type": 1 + at % 2, "text": " ".join(chance.choices(words, k=30))} for at in range(count)]
            values = editor.values(f"{chat:036}", *(bubble | UNREAD_FIELDS for bubble in said))
            database.executemany("INSERT INTO cursorDiskKV VALUES (?, ?)", values.items())
            state = (megabytes * 10**6 // chats - sum(map(len, values.values()))) // BUBBLES
            rows = [(f"agentKv:blob:{chance.getrandbits(256):x}", max(0, state)) for _ in range(BUBBLES)]
            database.executemany("INSERT INTO cursorDiskKV VALUES (?, zeroblob(?))", rows)


def measure(library, editor, name, chat):
    delays, costs = [], []
    for number in range(MESSAGES):
        [indexer] = indexers()
        word, before = f"{name}{number}word", cpu_seconds(indexer)
        editor.say(f"{chat(number):036}", {"type": 1, "text": word} | UNREAD_FIELDS)
        delays.append(seconds(lambda word=word: until(lambda: library.find(word))))
        time.sleep(0.3)  # whatever follows the commit counts too
        costs.append(cpu_seconds(indexer) - before)
    show(f"{name} chat: to searchable, median", statistics.median(delays) * 1000, "ms")
    show(f"{name} chat: to searchable, worst of {MESSAGES}", max(delays) * 1000, "ms")
    show(f"{name} chat: indexer's processor time, mean", statistics.mean(costs) * 1000, "ms")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--chats", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Library.open(Path(scratch, "state")) as library:
        editor = CursorDatabase(Path(scratch, "User"))
        fill(editor, options.megabytes, options.chats)
        show("database", editor.path.stat().st_size / 1e6, "MB")
        with closing(sqlite3.connect(editor.path)) as running:  # an open editor keeps its journal
            running.execute("SELECT 1 FROM ItemTable").fetchall()
            library.add_source(editor.path.parents[1])
            show("first import", seconds(library.sync), "s")
            library.watch()
            until(indexers)
            time.sleep(3)
            measure(library, editor, "usual", lambda number: 1 + number * 7 % (options.chats - 1))
            measure(library, editor, "long", lambda _: 0)


if __name__ == "__main__":
    main()

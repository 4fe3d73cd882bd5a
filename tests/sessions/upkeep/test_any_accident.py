"""Whatever happens to logs, clock, disk and processes, nothing that was read is lost and nothing forgotten returns.

Every message and step has a word of its own, so the truth is two sets of words. HINDSIFT_TEST_SEEDS makes a longer run.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count

import pytest

from hindsift import Library
from hindsift.errors import NotFoundError
from hindsift.sessions.options import PAUSED
from hindsift.sessions.records import TrailEntry
from tests.support.libraries import script
from tests.support.logs import START_MS, claude_rows, json_lines, write_claude
from tests.support.traces import files_holding

WORD = re.compile(r"word\d{5}x")
DAY = 86_400
COPY_A_FOLDER = "import shutil, sys; shutil.copytree(*sys.argv[1:])"
# The process ends at its n-th statement of SQL, with no chance to clean up.
DIE_AT_A_STATEMENT = """
import itertools, os
from hindsift.sessions.store.database import Database
statements, connect = itertools.count(), Database.connect
def doomed(database):
    connection = connect(database)
    connection.set_trace_callback(lambda _: next(statements) == int(sys.argv[1]) and os._exit(9))
    return connection
Database.connect = doomed
library.close()
library = Library.open()
"""


class World:
    def __init__(self, seed, home, folder, monkeypatch):
        self.random, self.home, self.folder, self.numbers = random.Random(seed), home, folder, count(1)
        self.logs = {}  # by session, whether or not the file is there
        self.families = {}  # by session: the names of all that share its text
        self.words = {}  # by session: all that was ever written to it
        self.read, self.forgotten, self.forgotten_logs, self.backups = set(), set(), [], []
        self.was_damaged, self.was_killed, self.clock_error = False, False, 0
        seconds, nanoseconds = time.time, time.time_ns
        monkeypatch.setattr(time, "time", lambda: seconds() + self.clock_error)
        monkeypatch.setattr(time, "time_ns", lambda: nanoseconds() + self.clock_error * 10**9)
        self.library = Library.open(home)
        self.start()
        self.library.add_source(folder / "claude")

    def word(self, name):
        word = f"word{next(self.numbers):05}x"
        self.words.setdefault(name, set()).add(word)
        return word

    def rows(self, name):
        kinds = ["user", *self.random.choice([[], ["tool_call", "tool_result"]]), "assistant"]
        turns = [(kind, self.word(name) + " padding" * self.random.choice([0, 80])) for kind in kinds]
        first = next(self.numbers) * 10
        return json_lines(claude_rows(name, turns, first=first, start_ms=START_MS + self.clock_error * 1000))

    def new_log(self, family=None):
        name = f"s{next(self.numbers)}"
        self.logs[name] = write_claude(self.folder / "claude", name, [])
        self.families[name] = family if family is not None else set()
        self.families[name].add(name)
        return name

    def any_log(self):
        if not self.logs:
            self.start()
        return self.random.choice(sorted(self.logs.items()))

    def reopen(self):
        self.library.close()
        self.library = Library.open(self.home)

    # What agents and clocks do.

    def start(self):
        name = self.new_log()
        self.logs[name].write_bytes(self.rows(name))

    def go_on(self):
        name, log = self.any_log()
        with log.open("ab") as file:
            file.write(b"\n" + self.rows(name))

    def cut(self):
        _, log = self.any_log()
        if log.exists():
            os.truncate(log, self.random.randrange(log.stat().st_size + 1))

    def rewrite(self):
        name, log = self.any_log()
        log.write_bytes(self.rows(name))

    def expire(self):
        self.any_log()[1].unlink(missing_ok=True)

    def fork(self):
        parent, log = self.any_log()
        family = self.families[parent]
        if self.forgotten_logs and self.random.random() < 0.5:
            log, family = self.random.choice(self.forgotten_logs), None
        name = self.new_log(family)
        copied = [row | {"sessionId": name} for row in whole_rows(log)]
        self.logs[name].write_bytes(json_lines(copied) + self.rows(name))

    def change_the_clock(self):
        self.clock_error = self.random.choice([0, 25 * DAY, 400 * DAY, -400 * DAY])

    # What the user does.

    def sync(self):
        self.library.sync()
        self.note_as_read()
        self.verify()

    def rebuild(self):
        self.library.rebuild()
        self.note_as_read()

    def delete_the_index(self):
        self.library.clear_index()
        self.library.settings.set(PAUSED, False)

    def research(self):
        trail = self.library.create_trail("Trail")
        self.library.append_to_trail(trail, [TrailEntry("page", word := self.word(trail.session_id))])
        self.read.add(word)

    def forget(self):
        self.sync()
        for name in sorted(self.families[self.any_log()[0]]):
            if self.random.random() < 0.1:
                self.kill(f"library.forget({name!r})")
            with suppress(NotFoundError):  # it was cut before it was ever read, or the killed process got that far
                self.library.forget(name)
            log = self.logs.pop(name)
            self.forgotten |= self.words[name] & self.read
            self.forgotten_logs.append(log)
        self.read -= self.forgotten

    def back_up(self):
        self.backups.append(self.folder / f"backup-{next(self.numbers) % 2}.zip")
        if self.backups[-1].exists() and (repair := self.library.last_repair()) and repair.losses:
            self.library.restore(self.backups[-1])  # a killed sync had read something that it had not saved yet
        self.library.backup(self.backups[-1])

    def restore(self):
        if self.backups:
            self.library.restore(self.random.choice(self.backups))

    # Accidents.

    def kill(self, work=None):
        self.was_killed = True
        work = work or self.random.choice(["library.sync()", "library.rebuild()"])
        script(DIE_AT_A_STATEMENT + work, self.random.randrange(20, 400), stderr=subprocess.DEVNULL).wait()

    def damage_the_library(self):
        """The logs go on changing before Hindsift next runs."""
        self.library.close()
        self.was_damaged, path = True, self.home / "library.sqlite"
        match self.random.choice(["flip", "flip", "flip", "cut", "lose"]):
            case "flip":
                self.flip_bits(path, first=100)  # a higher version in the header would be refused, as it should
            case "cut":
                os.truncate(path, self.random.randrange(path.stat().st_size))
            case "lose":
                path.unlink()
        self.random.choice([self.expire, self.cut, self.go_on])()
        if self.random.random() < 0.2:
            self.kill("library.sync()")
        self.reopen()
        self.sync()

    def damage_another_file(self):
        self.sync()
        self.library.close()
        files = [path for name in ("safety", "index") for path in sorted((self.home / name).rglob("*"))]
        self.flip_bits(self.random.choice([path for path in files if path.is_file() and any(path.read_bytes())]))
        self.reopen()
        self.sync()

    def flip_bits(self, path, first=0):
        status, content = path.stat(), bytearray(path.read_bytes())
        used = [match.start() for match in re.finditer(rb"[^\0]", content) if match.start() >= first]
        for offset in self.random.choices(used, k=self.random.choice([1, 1, 5])):
            content[offset] ^= 1 << self.random.randrange(8)
        path.write_bytes(content)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    # The truth.

    def note_as_read(self):
        for log in self.logs.values():
            self.read |= set(WORD.findall(json.dumps(whole_rows(log)))) - self.forgotten

    def verify(self):
        library = self.library
        stored = " ".join(event.text for session in library.sessions(all=True) for event in library.events(session))
        assert self.read - set(WORD.findall(stored)) == set(), "lost"
        assert self.forgotten & set(WORD.findall(stored)) == set(), "brought back"
        for word in self.random.sample(sorted(self.read), min(3, len(self.read))):
            assert library.find(word, all=True, tools=True), word
        for word in self.random.sample(sorted(self.forgotten), min(1, len(self.forgotten))):
            # From a copy: closing one of the library's files in this process would drop SQLite's locks on it.
            shutil.rmtree(copy := self.folder / "copy", ignore_errors=True)
            subprocess.run([sys.executable, "-SI", "-c", COPY_A_FOLDER, self.home, copy], check=True)
            assert files_holding(copy, word) == []
        repair = library.last_repair()
        assert not (repair and repair.losses) or self.was_killed, "a loss was reported where there is none"
        assert repair is None or self.was_damaged, "a sound library was taken for a damaged one"


def whole_rows(log):
    rows = []
    for line in log.read_bytes().split(b"\n") if log.exists() else ():
        with suppress(ValueError):
            rows.append(json.loads(line))
    return rows


FREQUENCIES = {
    "start": 4,
    "go_on": 8,
    "cut": 4,
    "rewrite": 2,
    "expire": 4,
    "fork": 3,
    "change_the_clock": 2,
    "sync": 8,
    "rebuild": 1,
    "delete_the_index": 1,
    "research": 1,
    "forget": 3,
    "back_up": 2,
    "restore": 3,
    "kill": 1,
    "damage_the_library": 4,
    "damage_another_file": 1,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("HINDSIFT_TEST_SEEDS", "4"))))
def test_nothing_is_lost_and_nothing_is_brought_back(seed, home, tmp_path, monkeypatch):
    world = World(seed, home, tmp_path, monkeypatch)
    try:
        for action in ["sync", *world.random.choices(list(FREQUENCIES), FREQUENCIES.values(), k=45), "sync"]:
            print(action)
            getattr(world, action)()
        assert world.read or world.forgotten
    finally:
        world.library.close()

"""What holds for every format, tried on its sample."""

import copy
import json
import random
import sqlite3
from contextlib import closing, suppress

import msgspec
import pytest

from hindsift.sessions.actions import Action, Command, Outcome, changes_of
from hindsift.sessions.sources import FORMATS, detect
from hindsift.sessions.sources.base import SPOKEN, EventKind, ReadRules, UnreadableLog
from tests.support.reading import gather
from tests.support.samples import SAMPLES

ODD_VALUES = [None, True, -1, 1e300, 10**30, "", "\ud800", "\0", "text", [], [None], [[]], ["x"], {}, {"type": []}]


class Written:
    def __init__(self, sample, root):
        self.sample, self.root, self.format = sample, root, FORMATS[sample.format]
        self.path = sample.write(root)
        self.content = self.path.read_bytes()
        self.is_database = self.content.startswith(b"SQLite")

    def chunks(self, cursor=None, rules=None):
        """Those before any damage."""
        chunks = []
        with suppress(UnreadableLog):
            for chunk in self.format.read(self.path, rules or ReadRules(), cursor):
                chunks.append(chunk)
        return chunks

    def events(self, rules=None):
        [(_, events)] = gather(self.chunks(rules=rules)).values()
        return events


@pytest.fixture(params=SAMPLES)
def log(request, tmp_path_factory):
    # Not under the test's name, which holds the agent's.
    return Written(SAMPLES[request.param], tmp_path_factory.mktemp("sample") / SAMPLES[request.param].place)


def test_every_format_has_a_sample():
    assert {sample.format for sample in SAMPLES.values()} == set(FORMATS)


def test_it_is_detected_listed_and_left_as_it_was(log):
    before = {path: path.is_file() and path.read_bytes() for path in log.root.rglob("*")}
    assert [format_ for format_, _ in detect(log.root)] == [log.format]
    assert log.path in [each.path for each in log.format.logs(log.root)]
    assert {(chunk.bad_lines, *chunk.unknown_records) for chunk in log.chunks()} == {(0,)}
    assert {path: path.is_file() and path.read_bytes() for path in log.root.rglob("*")} == before


def test_the_file_alone_is_taken_for_no_other_format(log):
    assert [format_ for format_, _ in detect(log.path)] == [log.format]


def test_all_that_was_said_is_there_once(log):
    events = log.events()
    talk = [event for event in events if event.kind in SPOKEN]
    assert [event.text for event in talk if not event.withdrawn] == log.sample.said
    assert [event.text for event in talk if event.withdrawn] == list(log.sample.withdrawn)
    assert len({event.key for event in events}) == len(events)


def test_work_is_typed_and_results_name_their_calls(log):
    events = log.events()
    changes = [change for event in events for change in changes_of(event.action)]
    commands = [event for event in events if isinstance(event.action, Command) and event.call_id]
    if not log.sample.works:
        assert changes == commands == []
        return
    [change], [command] = changes, commands
    assert (change.path, change.old.replace("helo", "hello")) == ("/home/dev/app/greet.py", change.new)
    assert command.action.command == "echo broken; exit 3"
    outcomes = [event.outcome for event in events if event.outcome and event.call_id == command.call_id]
    assert [(each.failed, each.exit_status) for each in outcomes] == [
        (True, log.sample.exit_status)
    ] * log.sample.results
    assert command.cwd == (None if log.sample.format == "gemini" else "/home/dev/app")  # recorded without its root


def test_the_kinds_asked_for_change_no_event(log):
    for kinds in (SPOKEN, frozenset({EventKind.TOOL_RESULT})):
        assert log.events(ReadRules(kinds)) == [event for event in log.events() if event.kind in kinds]


@pytest.mark.parametrize("seed", range(8))
def test_reading_on_after_torn_writes_equals_reading_once(log, seed):
    expected, sessions, cursor = gather(log.chunks()), {}, None
    cuts = sorted(random.Random(seed).sample(range(len(log.content)), 6))
    for cut in [*cuts, None, None]:
        log.path.write_bytes(log.content[:cut])
        chunks = log.chunks(cursor)
        gather(chunks, sessions)
        cursor = chunks[-1].cursor if chunks else cursor
    assert sessions == expected


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b"\n\0\0\0"])
def test_other_line_ends_and_a_bom_lose_nothing(log, line_end):
    expected = log.events()
    if not log.is_database:
        log.path.write_bytes(b"\xef\xbb\xbf" + log.content.replace(b"\n", line_end))
    talk = [(event.text, event.withdrawn) for event in log.events() if event.kind in SPOKEN]
    assert talk == [(event.text, event.withdrawn) for event in expected if event.kind in SPOKEN]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def misshapen(text, chance):
    record = [json.loads(text)]
    holder, key = chance.choice(list(places(record)))
    holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
    return json.dumps(record[0])


def damage(log, chance):
    log.path.write_bytes(log.content)
    if not log.is_database:
        rows = log.content.decode().splitlines()
        odds = max(0.4, 1 / len(rows))
        log.path.write_text("".join((misshapen(row, chance) if chance.random() < odds else row) + "\n" for row in rows))
        return
    with closing(sqlite3.connect(log.path)) as database, database:
        database.create_function("misshapen", 1, lambda text: misshapen(text, chance))
        for table, column in database.execute(
            "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
        ).fetchall():
            database.execute(f"UPDATE {table} SET {column} = misshapen({column}) WHERE {column} LIKE '{{%}}'")


def test_misshapen_records_never_crash_a_reader_or_reach_the_store(log):
    chance = random.Random(1)
    with closing(sqlite3.connect(":memory:")) as database:
        for _ in range(120):
            damage(log, chance)
            for chunk in log.chunks():
                facts = chunk.session
                stored = [facts.id, facts.title, facts.cwd, facts.parent_id, facts.created_ms, facts.updated_ms]
                for event in chunk.events:
                    assert event.text.strip() or event.outcome or event.image
                    stored += [event.text, event.tool, event.seq, event.key, event.time_ms, event.call_id, event.cwd]
                    typed = event.action, event.outcome
                    packed = msgspec.msgpack.encode(typed)
                    assert msgspec.msgpack.decode(packed, type=tuple[Action | None, Outcome | None]) == typed
                assert list(database.execute(f"SELECT {','.join('?' * len(stored))}", stored).fetchone()) == stored

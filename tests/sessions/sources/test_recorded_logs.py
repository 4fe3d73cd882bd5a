"""Logs written by the real agents, against their right answers."""

import json

import pytest

from hindsift.sessions.sources import detect
from hindsift.sessions.sources.base import SPOKEN
from tests.support.reading import sessions_in
from tests.support.shared import DATA, needs_shared

TRANSCRIPTS = DATA / "transcripts"
EXPECTED = json.loads((TRANSCRIPTS / "expected.json").read_bytes())["sources"] if DATA.is_dir() else {}

pytestmark = needs_shared


@pytest.mark.parametrize("source", EXPECTED)
def test_every_session_reads_as_recorded(source):
    [(format_, root)] = detect(TRANSCRIPTS / source)[:1]
    sessions = sessions_in(TRANSCRIPTS / source)
    for expected in EXPECTED[source]["sessions"]:
        facts, events = sessions[expected["id"]]
        assert (facts.title, facts.cwd) == (expected["title"], expected["cwd"])
        assert facts.parent_id == expected.get("parent")
        assert facts.subagent == expected.get("subagent", False)
        noted = format_.annotations(root).get(facts.id)
        assert (facts.archived or bool(noted and noted.archived)) == expected.get("archived", False)
        assert len({event.key for event in events}) == len(events)
        events = [event for event in events if not event.withdrawn]
        for wanted in expected["must_find"]:
            [event] = [event for event in events if event.kind in SPOKEN and wanted["phrase"] in event.text]
            assert event.kind == wanted["role"]
            assert event.seq == wanted.get("seq", wanted.get("line", event.seq))
            assert event.inherited == wanted.get("inherited", False)
        for hidden in expected["must_not_find"]:
            kinds = {event.kind for event in events if hidden["phrase"] in event.text}
            assert not kinds & SPOKEN
            assert kinds or hidden["kinds"] in (["in_torn_frame"], ["injected"]), hidden


@pytest.mark.parametrize("source", ["claude-code", "opencode"])
def test_an_unmarked_fork_shares_keys_with_its_older_parent(source):
    holders = [
        (facts.created_ms, event.key, any("pistachio" in other.text for other in events))
        for facts, events in sessions_in(TRANSCRIPTS / source).values()
        for event in events
        if event.kind in SPOKEN and "可颂面包" in event.text
    ]
    (_, parent_key, parent_is_fork), (_, fork_key, is_fork) = sorted(holders)
    assert (parent_key, parent_is_fork, is_fork) == (fork_key, False, True)

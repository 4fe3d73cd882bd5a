"""Histories written by the real agents, from the folder to the hit."""

import json

import pytest

from tests.support.libraries import contents, found
from tests.support.shared import DATA, needs_shared

TRANSCRIPTS = DATA / "transcripts"
EXPECTED = json.loads((TRANSCRIPTS / "expected.json").read_bytes())["sources"] if DATA.is_dir() else {}

pytestmark = needs_shared


@pytest.mark.parametrize("source", EXPECTED)
def test_every_expectation_holds(library, read, source):
    assert read(TRANSCRIPTS / source).unreadable == 0
    listed = {session.session_id for session in library.sessions(all=True)}
    assert listed == {each["id"] for each in EXPECTED[source]["sessions"] if each["must_find"]}
    for expected in EXPECTED[source]["sessions"]:
        for hidden in expected["must_not_find"]:
            assert expected["id"] not in found(library, f'"{hidden["phrase"]}"', all=True), hidden
        if not expected["must_find"]:
            continue
        session = library.session(expected["id"])
        assert session.title == (expected["title"] or session.title)
        assert (session.cwd, session.parent_id) == (expected["cwd"], expected.get("parent"))
        assert (session.subagent, session.archived) == (
            expected.get("subagent", False),
            expected.get("archived", False),
        )
        for wanted in expected["must_find"]:
            check_phrase(library, session, wanted)


def check_phrase(library, session, wanted):
    query = f'"{wanted["phrase"]}"'
    current = [message for message in library.transcript(session) if not message.aside]
    [message] = [message for message in current if wanted["phrase"] in message.text]
    assert (message.role, message.seq) == (wanted["role"], wanted.get("seq", wanted.get("line", message.seq)))
    assert message.inherited >= wanted.get("inherited", False)
    assert library.resolve(message.citation).message == message
    assert message.citation in [event.citation for event in library.events(session)]
    hits = {hit.session_id: hit for hit in library.find(query, all=True) if hit.matches}
    if message.inherited:
        assert hits
        assert session.session_id not in hits
    else:
        assert hits[session.session_id].citation == message.citation
        assert (session.session_id in found(library, query)) != session.subagent


@pytest.mark.parametrize("order", [1, -1])
def test_torn_and_exported_copies_add_nothing_to_the_whole_one(library, read, tmp_path, order):
    with type(library).open(tmp_path / "alone") as alone:
        alone.add_source(TRANSCRIPTS / "dsh/current")
        alone.sync()
        whole = contents(alone, ["e"])
    for source in ["torn", "exports", "current"][::order]:
        read(TRANSCRIPTS / "dsh" / source)
    assert contents(library, ["e"]) == whole


def test_all_sources_together_keep_their_sessions_apart(library, read):
    read(*(TRANSCRIPTS / source for source in EXPECTED))
    expected = {each["id"] for source in EXPECTED.values() for each in source["sessions"] if each["must_find"]}
    assert sorted(session.session_id for session in library.sessions(all=True)) == sorted(expected)

"""An inherited message counts once, and stays readable in every fork."""

import itertools
import os

import pytest

from hindsift.sessions.options import EXCLUDED_SESSIONS
from tests.support.libraries import found, texts
from tests.support.logs import START_MS, append_claude, write_claude, write_dsh


@pytest.fixture(params=[write_dsh, write_claude])
def family(request, tmp_path):
    parent = request.param(tmp_path, "parent", ["walrus one", "walrus two"])
    elder = request.param(tmp_path, "zz-elder", ["elder"], fork_of=parent, start_ms=START_MS + 10**6)
    younger = request.param(tmp_path, "aa-younger", ["younger"], fork_of=parent, start_ms=START_MS + 10**7)
    return parent, elder, younger


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_it_counts_under_the_parent_in_whatever_order_logs_arrive(library, read, family, tmp_path, order):
    saved = [log.read_bytes() for log in family]
    library.add_source(tmp_path)
    for log in family:
        log.unlink()
    for at in order:
        family[at].write_bytes(saved[at])
        read()
        assert sum(found(library, "walrus").values()) == 2
    assert [(hit.session_id, hit.forks) for hit in library.find("walrus")] == [("parent", 2)]
    assert [message.inherited for message in library.transcript("zz-elder")] == [True, True, False]
    assert library.status().messages == 4


@pytest.mark.parametrize("how", ["delete", "forget", "exclude"])
def test_it_passes_to_the_oldest_fork(library, read, family, tmp_path, settings, how):
    read(tmp_path)
    library.set_keep(library.sources()[0].id, False)
    for gone, log, heir in [("parent", family[0], "zz-elder"), ("zz-elder", family[1], "aa-younger")]:
        if how == "delete":
            os.unlink(log)
            read()
        elif how == "forget":
            assert heir in [session.session_id for session in library.forget(gone).still_in]
        else:
            settings.set(EXCLUDED_SESSIONS, [*settings.get(EXCLUDED_SESSIONS), gone])
        assert found(library, "walrus") == {heir: 2}
        assert texts(library, "aa-younger") == ["walrus one", "walrus two", "younger"]
    if how == "exclude":
        settings.reset(EXCLUDED_SESSIONS)
        assert found(library, "walrus") == {"parent": 2}


@pytest.mark.parametrize("parent_goes_on", [False, True])
def test_a_fork_that_seems_as_old_as_its_parent_is_told_by_where_they_part(library, read, claude, parent_goes_on):
    parent = write_claude(claude, "zz-parent", ["walrus"])
    fork = write_claude(claude, "aa-fork", ["forked"], fork_of=parent, start_ms=START_MS + 10**6)
    fork.write_bytes(fork.read_bytes().split(b"\n", 1)[1])  # no row says when it began
    if parent_goes_on:
        append_claude(parent, ["went on"])
    read(claude)
    assert found(library, "walrus") == {"zz-parent": 1}
    append_claude(parent, ["much later"], start_ms=START_MS + 10**7)
    read()
    before = found(library, "walrus")
    library.rebuild()
    assert found(library, "walrus") == before


def test_a_users_fork_inherits_before_a_hidden_subagent(library, read, dsh):
    parent = write_dsh(dsh, "parent", ["walrus"])
    write_dsh(dsh, "helper", ["task"], fork_of=parent, subagent_of="parent")
    write_dsh(dsh, "fork", ["more"], fork_of=parent, start_ms=START_MS + 10**6)
    parent.unlink()
    read(dsh)
    assert found(library, "walrus") == {"fork": 1}


def test_equal_events_that_dsh_does_not_mark_as_copies_both_count(library, read, dsh):
    log = write_dsh(dsh, "s1", ["walrus"], compressed=False)
    twin = write_dsh(dsh, "s2", [], compressed=False)
    twin.write_bytes(log.read_bytes().replace(b'"id": "s1"', b'"id": "s2"'))
    read(dsh)
    library.rebuild()
    assert found(library, "walrus") == {"s1": 1, "s2": 1}

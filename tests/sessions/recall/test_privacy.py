"""Nothing that a reader may not see changes what recall tells that reader."""

from contextlib import closing
from pathlib import Path

import pytest

from hindsift.sessions.index import writer
from hindsift.sessions.index.word_files import StoredWords
from hindsift.sessions.options import EXCLUDED_SESSIONS
from hindsift.sessions.scope import Scope
from hindsift.text.masking import mask
from tests.support.work import answer, run

SECRET = "marmaladequokka"
HIDDEN = ["the zeppelin budget", run("launch zeppelin --now", "zeppelin_fault: no helium left", status=1)]
PROBES = ["zeppelin", "zepelin budget", "zepp", "launch zeppelin --now", "zeppelin_fault: no helium left", "helium"]


def assert_unknown(reader):
    for probe in PROBES:
        hits = reader.recall(probe)
        assert (list(hits), hits.notes) == ([], ()), probe


def test_the_probes_find_what_is_not_hidden(shop):
    shop.add(hidden=HIDDEN)
    assert [shop.ids(probe) for probe in PROBES] == [["hidden"]] * len(PROBES)


def test_another_project_gives_no_hit_and_no_suggestion(shop):
    shop.add(cwd="/home/dev/other", hidden=HIDDEN)
    shop.add(wandering=["start here", Path("/home/dev/other"), *HIDDEN])
    assert_unknown(shop.library.scoped(Scope(projects=("/home/dev/shop",))))


def test_nor_does_an_excluded_session(shop):
    shop.add(hidden=HIDDEN)
    shop.library.settings.set(EXCLUDED_SESSIONS, ["hidden"])
    assert_unknown(shop.library)


@pytest.mark.parametrize("copied_share", [0, 1])
def test_forgetting_erases_the_words(shop, monkeypatch, copied_share):
    monkeypatch.setattr(writer, "_MOST_COPIED_WITHOUT", copied_share)
    before = shop.library.recall("why did the checkout tests hang")
    shop.add(hidden=HIDDEN)
    shop.library.forget("hidden")
    assert_unknown(shop.library)
    assert shop.library.recall("why did the checkout tests hang") == before
    folders = list(shop.library.status().index_folder.iterdir())
    for folder in folders:
        with closing(StoredWords(folder)) as words:
            assert not words.frequencies(["zeppelin", "helium", "budget"])
    assert len(folders) >= 2


def test_a_secret_can_be_neither_matched_nor_suggested(shop):
    shop.add(keys=[f"log in with password={SECRET}", run(f"deploy --token={SECRET} now"), answer("Logged in.")])
    agent = shop.library.scoped(Scope(mask=mask))
    for probe in (SECRET, SECRET[:7], SECRET[:-2] + "a", f'"{SECRET[2:9]}"', f"token={SECRET[:5]}"):
        hits, decoy = agent.recall(probe), agent.recall(probe.replace("ma", "zu"))
        assert [(hit.citation, hit.exact, hit.weak) for hit in hits] == [(h.citation, h.exact, h.weak) for h in decoy]
        assert not hits.notes and not any(hit.exact or SECRET in hit.snippet for hit in hits)
    assert [hit.snippet for hit in agent.recall("deploy token")] == ["deploy --token=[secret] now"]
    assert shop.ids(SECRET) == ["keys"]  # its owner still finds it, letter for letter


def test_a_mask_of_the_callers_own_is_obeyed_too(shop):
    shop.add(hidden=HIDDEN)
    assert_unknown(shop.library.scoped(Scope(mask=lambda text: "[secret]" if "zeppelin" in text else text)))


def test_an_agent_cannot_search_notes_and_tags(shop):
    shop.library.note("stuck", "zeppelin")
    shop.library.tag("stuck", ["helium"])
    agent = shop.library.scoped(Scope(mask=mask))
    assert_unknown(agent)
    assert shop.ids("tag:helium", agent) == []

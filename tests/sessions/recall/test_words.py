import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from hindsift.errors import InputError
from hindsift.sessions.find import Filters, match_spans
from tests.support.logs import START_MS
from tests.support.work import answer, run


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def test_words_close_together_beat_a_long_session_that_has_them_more_often(shop):
    hit = shop.first("why did the checkout tests hang")
    assert (hit.session_id, hit.weak, hit.exact) == ("stuck", False, False)
    assert marked(hit) == ["checkout", "tests", "hung"]
    shop.add(rambling=["the red car and the rest of the news", answer("a fox in some other story")] * 3)
    shop.add(day=0, brief=["a red fox"])
    assert [hit.session_id for hit in shop.library.find("fox red")] == ["brief", "rambling"]
    assert [hit.session_id for hit in shop.library.find("fox red", sort="matches")] == ["rambling", "brief"]


@pytest.mark.parametrize(
    ("query", "session", "words"),
    [
        ("rounded invoice", "invoice", ["rounding", "invoices"]),
        ("key restoring", "cache", ["restore", "Key"]),
        ("dependency cach", "cache", ["Cache", "dependencies"]),
        ("怎么算大麦的签名", "barley", ["大麦", "签名"]),
        ("缓存依赖", "cache", ["Cache", "dependencies"]),
    ],
)
def test_other_forms_of_a_word_match_and_are_marked(shop, query, session, words):
    hit = shop.first(query)
    assert (hit.session_id, marked(hit), hit.weak) == (session, words, False)


def test_a_slip_is_mended_and_the_result_says_so(shop):
    hits = shop.library.recall("ruonding invoces")
    assert (hits[0].session_id, marked(hits[0])) == ("invoice", ["rounding", "invoices"])
    assert hits.notes == ("Showing results for “rounding invoices”.",)
    assert shop.ids('"ruonding"') == shop.ids("pounding") == shop.ids("rounking") == []
    assert shop.ids("rounfing") == shop.ids("invoeces") == ["invoice"]  # the next key; another vowel
    assert not shop.library.recall("rounding invoices").notes


def test_only_real_words_are_named_as_missing(shop):
    assert shop.first("checkout fixture connection ruonding").missing == ("rounding",)
    assert shop.first("为什么缓存依赖").missing == ()


def test_a_missing_word_lowers_a_session_and_is_named(shop):
    hits = {hit.session_id: hit for hit in shop.library.recall("checkout fixture connection")}
    assert (hits["stuck"].weak, hits["stuck"].exact, hits["stuck"].reasons) == (False, True, [])
    assert (hits["cache"].weak, hits["cache"].reasons) == (True, ["without “fixture, connection”"])
    assert next(iter(hits)) == "stuck"


def test_a_subject_never_discussed_has_no_sure_hit(shop):
    assert shop.ids("kubernetes ingress certificate cache") == ["cache"]
    assert shop.sure("kubernetes ingress certificate cache") == []


def test_a_long_question_keeps_its_last_words(shop):
    hits = shop.library.recall("do you remember that one time a good while back when we were looking at the invoices")
    assert (hits[0].session_id, hits.notes) == ("invoice", ())


def test_a_time_is_a_hint_and_no_filter(shop):
    for name, day in (("spring", 200), ("summer", 290)):
        shop.add(day=day, **{name: ["tune the garbage collector"]})
    start = datetime.fromtimestamp(START_MS / 1000, UTC).date()
    assert shop.ids("garbage collector") == ["summer", "spring"]
    assert shop.sure("garbage collector in April", today=start + timedelta(300)) == ["spring", "summer"]
    assert shop.sure("garbage collector last week", today=start + timedelta(207))[0] == "spring"
    assert shop.sure("last week", today=start + timedelta(207)) == ["spring"]


def test_an_id_finds_its_session(shop):
    name = "0b5c1f7e-93aa-4c1d-8d55-3f1f0c9e2a10"
    shop.add(**{name: ["hello"], "mentions": [f"resume {name} please"]})
    assert shop.ids(name) == shop.ids(name[:8]) == [name, "mentions"]


@pytest.mark.parametrize(
    ("query", "session", "found_in"),
    [
        ("PoolTimeout: no connection free after 30.0 s", "stuck", "output"),
        ("PoolTimeout: no connection free after 12.5 s", "stuck", "output"),
        ("pytest tests/checkout -x", "stuck", "command"),
        ("git log", "invoice", "command"),
        ("conftest.py", "stuck", "file"),
        ("lookup_vat_rate", "invoice", "step"),
    ],
)
def test_work_is_found_and_the_hit_cites_the_step(shop, query, session, found_in):
    hit = shop.first(query)
    assert (hit.session_id, hit.found_in, hit.weak, bool(hit.marks)) == (session, found_in, False, True)
    assert shop.library.resolve(hit.citation).message.step is not None
    assert hit.failed == ("Pool" in query or "pytest" in query)


def test_a_command_of_common_words_is_found_among_many_like_it(shop):
    shop.add(many=["go", *(run(f"go test ./part{number}") for number in range(60)), run("go test ./...")])
    hit = shop.first("go test ./...")
    assert (hit.snippet, hit.found_in) == ("go test ./...", "command")


def test_commands_do_not_swamp_talk(shop):
    shop.add(
        asked=["how should I deploy to staging"], ran=["go", *(run(f"make deploy env=staging n={n}") for n in range(9))]
    )
    assert shop.ids("staging deploy") == ["asked", "ran"]


def test_the_search_can_be_narrowed_to_one_kind(shop):
    assert shop.ids("conftest", within="talk") == ["long"]
    assert [hit.snippet for hit in shop.library.recall("conft", within="files")] == ["tests/conftest.py"]
    assert shop.ids("pytest", within="commands") == ["stuck"]
    assert shop.ids("rounding", within="commands") == []
    with pytest.raises(InputError, match="not “moon”"):
        shop.ids("x", within="moon")


def test_phrases_exclusions_and_filters_stay_strict(shop):
    assert shop.ids('"checkout step" tests') == ["cache"]
    assert shop.ids('"no connection free" checkout') == ["stuck"]
    assert shop.ids("checkout tests not:fixture") == ["long", "cache"]
    assert shop.ids("checkout tests not:pooltimeout") == ["long", "cache"]
    assert shop.ids("checkout from:user") == ["stuck"]
    assert shop.ids("checkout file:conftest.py") == ["stuck"]
    assert shop.ids("checkout project:elsewhere") == []
    assert shop.ids("PoolTimeout", filters=Filters(after_ms=START_MS + 2 * 86_400_000)) == []


@pytest.mark.parametrize("term", ["c", "ckou", "C++", "大", "麦协", "getCacheKey", "test", "the", "-x"])
def test_a_lone_term_lists_every_session_that_holds_it_before_any_guess(shop, term):
    shop.add(plus=["port it to C++"], plain=["write it in C, with a cache key and testing"])
    holders = {hit.session_id for hit in shop.library.find(term)}
    hits = shop.library.recall(term)
    exact = [hit.session_id for hit in hits if hit.exact]
    assert holders and holders <= set(exact)
    assert [hit.session_id for hit in hits[: len(exact)]] == exact
    assert all(hit.marks and not hit.weak for hit in hits[: len(exact)])


@pytest.mark.parametrize("sort", ["relevance", "date", "matches"])
def test_pages_are_slices_of_one_list(shop, sort):
    whole = shop.ids("checkout tests", sort=sort)
    pages = [shop.library.recall("checkout tests", 1, offset=at, sort=sort) for at in range(len(whole))]
    assert [page[0].session_id for page in pages] == whole
    assert [page.more for page in pages] == [True] * (len(whole) - 1) + [False]


def test_the_transcript_marks_what_the_list_matched(shop):
    query = shop.library.recall("hanging fixtures").query
    assert shop.library.matching_positions("stuck", query) == [1]
    assert match_spans("It changed", shop.library.recall("tests hang").query) == []
    assert match_spans("It hung; change the Fixture", query) == [(3, 7), (20, 27)]


def test_what_has_just_arrived_ranks_as_it_will_once_indexed(shop):
    def ranked():
        return [(hit.session_id, hit.snippet, hit.weak) for hit in shop.library.recall("flaky checkout retries")]

    for number in range(5):
        shop.write(**{f"new{number}": ["a flaky checkout" + " again" * number, run("retry flaky"), answer("Retried.")]})
        assert shop.library.catch_up(30)
        assert f"new{number}" in [name for name, _, _ in ranked()]
    unindexed = ranked()
    shop.library.sync()
    assert ranked() == unindexed


def test_marks_are_searched_and_filter(shop):
    library = shop.library
    library.star("cache")
    library.tag("stuck", ["Flaky"])
    library.note("invoice", "Same cause as the November outage")
    library.rename("barley", "Signing tickets")
    assert (shop.ids("is:starred"), shop.ids("checkout tag:flaky"), shop.ids("has:note")) == (
        ["cache"],
        ["stuck"],
        ["invoice"],
    )
    hit = shop.first("outages november")
    assert (hit.session_id, hit.reasons, marked(hit)) == ("invoice", ["in your note"], ["November", "outage"])
    assert shop.first("signed ticket").title == library.find("ning tick")[0].title == "Signing tickets"
    hit = shop.first("flaky")
    assert (hit.tags, hit.project, hit.files) == (("Flaky",), "shop", ("tests/conftest.py",))


def test_recents_hold_only_the_latest_trail(shop):
    from hindsift.sessions.records import TrailEntry

    for number in range(3):
        trail = shop.library.create_trail(f"trail {number}")
        shop.library.append_to_trail(trail, [TrailEntry("search", "pools", time_ms=START_MS * 2 + number)])
    assert [hit.title for hit in shop.library.recall("") if hit.source == "hindsift"] == ["trail 2"]
    assert len(shop.ids("agent:trail")) == len(shop.ids("pools", within="talk")) == 3


def test_searching_by_words_loads_no_model_runtime():
    code = "import sys, hindsift.sessions.recall.search; sys.exit('onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hindsift.errors import Cancelled, InputError
from hindsift.sessions.find import Filters, finder, request
from hindsift.sessions.options import INDEX_TOOLS, MOST_TERMS, SNIPPET_LENGTH
from hindsift.sessions.scope import Scope
from hindsift.text.masking import mask
from tests.support import logs

KEY = "sk-" + "q7Zw" * 8


@pytest.mark.parametrize(
    "query", ["大麦", "麦", "X-SIGN", "c++", "100%", "UserById", r"C:\Users", "ｃａｆé", '"two lines"']
)
def test_queries_mean_what_they_say(history, query):
    history.add(
        near=[r"x sign, c+ +, 100 %, user by id, C:/Users, two more lines, 小米"],
        hit=["Hello", "大麦协议 x-sign C++ 100% getUserById C:\\Users\\me Cafe two\nlines"],
    )
    (hit,) = history.library.find(query)
    assert (hit.session_id, hit.source, hit.cwd, hit.matches, hit.role) == (
        "hit",
        "dsh",
        "/home/dev/project",
        1,
        "assistant",
    )
    assert len(hit.marks) == 1
    assert history.library.resolve(hit.citation).message.text.startswith("大麦协议")


def test_words_may_be_in_different_messages_but_a_phrase_may_not(history):
    history.add(apart=["red", "fox", "dog"], together=["a red fox"], half=["red"])
    assert history.counts("red fox") == [("apart", 2), ("together", 1)]
    assert history.counts('"red fox"') == [("together", 1)]


def test_order_is_matches_then_activity_then_workspace(history):
    history.write("most", ["tea", "tea"], start_ms=logs.START_MS - 99_000)
    history.write("here", ["tea"], cwd="/code/here/src", start_ms=logs.START_MS)
    history.write("there", ["tea"], cwd="/code/there", start_ms=logs.START_MS)
    history.write("latest", ["tea"], start_ms=logs.START_MS + 99_000)
    history.library.sync()
    assert history.ids("tea", workspace="/code/here") == ["most", "latest", "here", "there"]
    assert history.ids("tea", workspace="/code/there") == ["most", "latest", "there", "here"]
    assert history.ids("tea", workspace="/code/here", sort="date") == ["latest", "here", "there", "most"]


def test_titles_match(history):
    history.write("titled", ["Opening words", "tea"], title="Brewing Notes")
    history.library.sync()
    (hit,) = history.library.find("notes")
    assert (hit.matches, hit.title_marks, hit.snippet) == (0, [(8, 13)], "Opening words")
    assert history.counts("notes tea") == [("titled", 1)]


def test_a_title_made_from_an_inherited_prompt_does_not_match(history):
    history.write("fork", ["milk"], title=None, fork_of=history.write("parent", ["tea"], title=None))
    history.library.sync()
    assert [(hit.session_id, hit.title_marks) for hit in history.library.find("tea")] == [("parent", [(0, 3)])]


def test_an_empty_query_lists_recent_sessions(history):
    assert not history.library.find("")
    history.add(old=["one"], new=["two", "three"])
    assert [(hit.session_id, hit.snippet) for hit in history.library.find(" ")] == [("new", "three"), ("old", "one")]


def test_the_best_message_has_the_words_as_typed(history):
    history.add(only=["fox", "the fox is red", "a red fox", "another red fox"])
    assert history.library.find("red fox")[0].snippet == "a red fox"


def test_the_earliest_message_is_shown_whichever_log_was_read_first(history, tmp_path):
    parent = logs.write_dsh(tmp_path / "aside", "parent", ["tea first", "tea second"])
    history.write("fork", ["milk"], fork_of=parent)
    history.library.sync()
    history.write("parent", ["tea first", "tea second", "tea third"], start_ms=logs.START_MS)
    history.library.sync()
    assert [(hit.session_id, hit.snippet) for hit in history.library.find("tea")] == [("parent", "tea first")]


def test_subagents_are_hidden_and_inherited_messages_count_once(history):
    parent = history.write("parent", ["tea"])
    history.write("fork", ["milk"], fork_of=parent)
    history.write("helper", ["tea"], subagent_of="parent")
    history.library.sync()
    assert [(hit.session_id, hit.forks) for hit in history.library.find("tea")] == [("parent", 1)]
    assert history.ids("tea", all=True) == ["helper", "parent"]
    assert history.library.matching_positions("fork", "tea milk") == [0, 1]


def test_time_picks_messages_and_chips_narrow_typed_filters(history):
    history.add(early=["tea", "tea", "tea"], late=["tea"])
    second = logs.START_MS + 1000
    assert history.counts("tea", filters=Filters(after_ms=second, before_ms=second + 1000)) == [("early", 1)]
    assert history.ids("", filters=Filters(after_ms=second + 60_000)) == ["late"]
    assert history.ids("tea agent:dsh", filters=Filters(agents=("codex",))) == []
    assert history.ids("tea agent:deepseek before:2001") == []


def test_settings_apply_at_once(history):
    history.add(only=["tea " + "and so on " * 50])
    history.library.settings.set(SNIPPET_LENGTH, 40)
    history.library.settings.set(MOST_TERMS, 1)
    hits = history.library.find("tea absent")
    assert len(hits[0].snippet) <= 40
    assert "absent" in hits.notes[0]


@pytest.mark.parametrize(
    "options", [{"limit": -1}, {"offset": -1}, {"sort": "size"}, {"filters": Filters(speaker="x")}]
)
def test_bad_arguments_are_refused(history, options):
    with pytest.raises(InputError):
        history.library.find("tea", **options)


def test_a_pasted_citation_finds_its_message(history):
    history.add(database=["first", "second", "connect to data:1"])
    citation = history.library.find("second")[0].citation
    for pasted in (citation, f" `{citation}`.", "database:1"):
        assert [(hit.citation, hit.snippet) for hit in history.library.find(pasted)] == [(citation, "second")]
    assert history.library.find("data:1")[0].snippet == "connect to data:1"
    history.library.forget("database")
    hits = history.library.find(citation)
    assert not hits
    assert "is gone" in hits.notes[0]


def test_a_pasted_address_finds_sessions_that_used_the_page(history):
    history.add(
        cited=["See https://www.docs.example/guide?utm_source=x"],
        fetched=["Look it up", ("tool_call:web_fetch", '{"url": "https://docs.example/guide"}'), ("assistant", "Done")],
        other=["See https://docs.example/other"],
    )
    assert history.counts("https://docs.example/guide") == [("fetched", 1), ("cited", 1)]
    assert history.ids("<https://docs.example/guide>. done") == ["fetched"]
    cited = history.library.find("docs.example/guide#top", sort="matches")[1]
    assert (cited.role, cited.snippet) == ("user", "See https://www.docs.example/guide?utm_source=x")


@pytest.mark.parametrize("indexed", [False, True])
def test_tool_text_is_searched_when_asked_for(history, indexed):
    history.library.settings.set(INDEX_TOOLS, indexed)
    run = history.write("run", ["Build it", ("tool_call", "make all"), ("tool_result", "make: Segfault in parser")])
    history.write("fork", ["Again"], fork_of=run)
    history.add(
        talk=["make tea"],
        thought=["Hm", ("reasoning", "a segfault")],
        echo=["Look", ("tool_call:mcp__hindsift__session_search", "segfault"), ("tool_result", "a segfault")],
    )
    assert history.ids("segfault") == []
    (hit,) = history.library.find("segfault", tools=True)
    assert (hit.session_id, hit.role, hit.snippet, hit.marks) == (
        "run",
        "tool_result",
        "make: Segfault in parser",
        [(6, 14)],
    )
    assert history.library.resolve(hit.citation).message.text == hit.snippet
    assert history.counts("make", tools=True) == [("run", 2), ("talk", 1)]
    assert history.counts("build segfault", tools=True) == [("run", 2)]
    assert history.ids("make not:segfault", tools=True) == ["talk"]


def test_tool_text_is_found_without_its_log(history):
    history.add(good=["Run", ("tool_result", "segfault")], bad=["Run", ("tool_result", "segfault")])
    history.paths["bad"].write_bytes(b"not a log")
    assert sorted(history.ids("segfault", tools=True)) == ["bad", "good"]


def test_time_picks_tool_events(history):
    history.add(early=["Run", ("tool_result", "segfault")], late=["Run", ("tool_result", "segfault")])
    between = logs.START_MS + 60_000
    assert history.ids("segfault", tools=True, filters=Filters(after_ms=between)) == ["late"]
    assert history.ids("segfault", tools=True, filters=Filters(before_ms=between)) == ["early"]


def add_near_misses(history):
    """Each session has nine messages with the grams of "there", so all must be read."""
    history.add(**{f"s{count}": ["there"] * count + ["the here"] * (9 - count) for count in range(1, 9)})


def test_a_slow_search_does_not_hold_up_opening_one_of_its_results(history, monkeypatch):
    monkeypatch.setattr(request, "_FIRST_PARTIAL_SECONDS", 0)
    monkeypatch.setattr(finder, "_ROUND_SIZE", 1)
    add_near_misses(history)
    opened = []
    with ThreadPoolExecutor(1) as pool:

        def open_one(_):
            opened.append(pool.submit(history.library.matching_positions, "s2", "there").result(30))

        history.library.find("there", 2, on_partial=open_one)
    assert opened[0] == [0, 1]


@pytest.mark.parametrize("tools", [False, True])
def test_a_slow_search_shows_partial_results_and_can_be_cancelled(history, monkeypatch, tools):
    monkeypatch.setattr(request, "_FIRST_PARTIAL_SECONDS", 0)
    monkeypatch.setattr(finder, "_ROUND_SIZE", 1)
    add_near_misses(history)
    partials = []
    final = history.library.find("there", 2, tools=tools, on_partial=partials.append)
    assert [(hit.session_id, hit.matches) for hit in final] == [("s8", 8), ("s7", 7)]
    assert final.final
    assert partials
    assert not any(partial.final for partial in partials)

    cancel = threading.Event()
    with pytest.raises(Cancelled):
        history.library.find("there", 2, tools=tools, cancel=cancel, on_partial=lambda _: cancel.set())
    assert history.library.find("there", 2) == final


def test_closing_the_library_stops_searches(history):
    history.add(only=["tea"])
    assert history.ids("tea")
    history.library.close()
    with pytest.raises(Cancelled):
        history.library.find("tea")


def test_a_scope_hides_other_projects_and_agents(history):
    history.write("mine", ["tea", ("tool_result", "leaves")], cwd="/code/app/src")
    history.write("other", ["tea", ("tool_result", "leaves")], cwd="/code/app-two")
    history.library.sync()
    reader = history.library.scoped(Scope(frozenset({"dsh"}), ("/code/app",)))
    for query in ("", "tea", "leaves"):
        assert [hit.session_id for hit in reader.find(query, tools=True)] == ["mine"]
    assert not reader.find(history.library.find("tea project:app-two")[0].citation)
    assert not history.library.scoped(Scope(frozenset({"codex"}))).find("tea")


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("probe", ["7", "q7z", KEY[:9], KEY, '"use sk"'])
def test_a_query_cannot_probe_a_secret(history, indexed, probe):
    history.add(earlier=["§"])
    history.write("leaky", [f"Use {KEY} now", ("tool_result", f"use {KEY}")], title=f"Use {KEY}")
    history.library.sync() if indexed else history.library.catch_up(30)
    agent = history.library.scoped(Scope(mask=mask))
    assert history.ids(probe) == ["leaky"]
    assert not agent.find(probe)
    assert not agent.find(probe, tools=True)
    assert not agent.matching_positions("leaky", probe)
    (hit,) = agent.find(f"now not:{probe}", tools=True)
    assert (hit.title, hit.snippet) == ("Use [secret]", "Use [secret] now")


def test_the_mask_itself_tells_nothing(history):
    history.add(with_c=["sk-" + "c1" * 16], without=["sk-" + "x1" * 16])
    assert not history.library.scoped(Scope(mask=mask)).find("c")


def test_matches_within_one_transcript(history):
    history.add(long=["tea", "milk", "the here", "there", "TEA there"], other=["tea there"])
    logs.append_dsh(history.paths["long"], ["more tea"])
    history.library.catch_up(30)
    assert history.library.matching_positions("long", "tea there") == [0, 3, 4, 5]
    assert history.library.matching_positions("long", "there from:assistant") == [3]
    assert history.library.matching_positions("long", "") == []


def test_threads_share_one_library(history):
    history.add(**{f"s{number}": [f"word{number}x"] for number in range(20)})
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(history.ids, [f"word{number}x" for number in range(20)]))
    assert found == [[f"s{number}"] for number in range(20)]

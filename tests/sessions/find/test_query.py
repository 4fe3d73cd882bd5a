from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.errors import LimitError
from hindsift.sessions.find import LONGEST_QUERY, Filters, Hits, match_spans, parse_query

NOW = datetime(2026, 9, 20, 15, 30)


def moment(*parts):
    return int(datetime(*parts).timestamp() * 1000)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("", []),
        ('  "" ', []),
        ("大麦\u3000X-Sign", ["大麦", "x-sign"]),
        (r"C++ 100% C:\Users * ( OR", ["c++", "100%", r"c:\users", "*", "(", "or"]),
        ("rm -rf std::vector https://a.example/b?c=d", ["rm", "-rf", "std::vector", "https://a.example/b?c=d"]),
        ('"one  two" three', ["one two", "three"]),
        ("“one two” ＂three four＂", ["one two", "three four"]),
        ("查找“大麦 协议”结果", ["查找", "大麦 协议", "结果"]),
        ('a "open to the end', ["a", "open to the end"]),
        ('print("x")', ['print("x")']),
        ('"agent:dsh" user-agent:curl', ["agent:dsh", "user-agent:curl"]),
        (
            "agent: from:alice after:lunch before:2026-13-01",
            ["agent:", "from:alice", "after:lunch", "before:2026-13-01"],
        ),
        ("Café CAFE", ["cafe"]),
        ("\ufeffword\u200b\r\n", ["word"]),
        ("a\udcffb", ["a\ufffdb"]),
    ],
)
def test_terms(text, terms):
    query = parse_query(text)
    assert list(query.terms) == terms
    assert query.filters == Filters()


@pytest.mark.parametrize(
    ("text", "filters"),
    [
        ("Agent:dsh agent：codex", Filters(agents=("dsh", "codex"))),
        ('project:"my app"', Filters(projects=("my app",))),
        ("from:me", Filters(speaker="user")),
        ("from:助手", Filters(speaker="assistant")),
        ("after:2026-09-01 before:2026/10", Filters(after_ms=moment(2026, 9, 1), before_ms=moment(2026, 10, 1))),
        ("after:２０２６年９月３日", Filters(after_ms=moment(2026, 9, 3))),
        ("after:2026-09-03T10:05", Filters(after_ms=moment(2026, 9, 3, 10, 5))),
        ("after:yesterday", Filters(after_ms=moment(2026, 9, 19))),
        ("before:2w", Filters(before_ms=moment(2026, 9, 6, 15, 30))),
    ],
)
def test_filters(text, filters):
    query = parse_query(f"word {text}", now=NOW)
    assert (query.terms, query.filters) == (("word",), filters)


def test_excluded_terms_are_not_marked():
    query = parse_query('tea not:Milk not:"brown sugar"')
    assert query.excluded == ("milk", "brown sugar")
    assert match_spans("milk TEA", query) == match_spans("milk TEA", "tea") == [(5, 8)]


def test_terms_beyond_the_limit_are_named():
    query = parse_query("a b a not:c D e", max_terms=3)
    assert (query.terms, query.excluded, query.ignored) == (("a", "b"), ("c",), ("D", "e"))
    assert Hits([], query).notes == ("Too many terms (the limit is 3). Left out: D e",)


def test_length_limit():
    assert parse_query("x" * LONGEST_QUERY).terms
    with pytest.raises(LimitError, match="10000"):
        parse_query("x" * (LONGEST_QUERY + 1))


@pytest.mark.parametrize(
    ("filters", "allowed"),
    [
        (Filters(agents=["Claude"]), True),
        (Filters(agents=("claude-ai", "deepseek")), False),
        (Filters(projects=("/code/Café shop",)), True),
        (Filters(projects=("/code/Café",)), False),
        (Filters(projects=("cafe SHOP",)), True),
        (Filters(projects=("serv",)), True),
        (Filters(projects=("wor",)), False),
    ],
)
def test_agents_and_projects(filters, allowed):
    assert filters.allows_session("claude-code", "/code/Café shop/server") is allowed


PIECES = [
    "agent:",
    "after:",
    "before:",
    "from:",
    "not:",
    "project:",
    '"',
    "“",
    "”",
    " ",
    "0000",
    "9999y",
    "0001-01-01",
    "ſ",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_nothing_is_a_syntax_error(text):
    query = parse_query(text)
    assert all(term and term == " ".join(term.split()) for term in query.terms + query.excluded)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.research import Turn, rewrite
from hindsift.research.rewriting import Rewrite, with_words
from hindsift.research.rewriting.conversation import read_conversation
from hindsift.research.rewriting.privacy import PrivacyFilter
from tests.research.rewriting.cases import load

RUST = [Turn("user", "I'm writing a parser in Rust."), Turn("assistant", "Return a Result from each function.")]
GO = [Turn("user", "I'm writing a parser in Go."), Turn("assistant", "Return an error from each function.")]
ASYNCIO = [Turn("user", "asyncio 里怎么并发跑多个请求？"), Turn("assistant", "把协程交给 TaskGroup。")]
HUBBLE = [Turn("user", "Tell me about Hubble.")]


@pytest.mark.parametrize(
    ("query", "history", "added"),
    [
        ("error handling", RUST, ["Rust"]),
        ("error handling", GO, ["Go"]),
        ("await 报错", ASYNCIO, ["Python", "asyncio"]),
        ("Who built it?", HUBBLE, ["Hubble"]),
        ("那个有什么副作用", [Turn("user", "介绍一下布洛芬")], ["布洛芬"]),
        ("error handling", [Turn("assistant", "I changed the handler in /srv/shop/main.go.")], ["Go"]),
        ("error handling", [*RUST, Turn("user", "Now the same in Kotlin, not Rust.")], ["Kotlin"]),
    ],
)
def test_words_are_added_after_the_query(query, history, added):
    assert rewrite(query, history) == Rewrite(" ".join([query, *added]), added)


@pytest.mark.parametrize("history", [RUST, ASYNCIO, HUBBLE, []])
@pytest.mark.parametrize(
    "query",
    ["weather in Paris", "Java error handling", "巴黎天气", "", "  ", "?", "https://example.com/it", "it " * 200],
)
def test_complete_and_unrelated_queries_are_left_alone(query, history):
    assert rewrite(query, history) == Rewrite(query, [])


@pytest.mark.parametrize(("name", "least"), [("tuning", 0.95), ("held_out", 0.85)])
def test_labelled_conversations(name, least):
    cases = load(name)
    faults = [fault for case in cases if (fault := case.fault())]
    assert len(faults) <= (1 - least) * len(cases), "\n".join(faults)


@pytest.mark.parametrize(
    "query", ["await报错", " await  报错\n", "ａｗａｉｔ　报错", "AWAIT 报错？", "\ufeffawait\u200b 报错"]
)
def test_a_query_as_really_typed_gains_the_same(query):
    assert rewrite(query, ASYNCIO).added == ["Python", "asyncio"]


@pytest.mark.parametrize(
    ("query", "answer", "added"),
    [
        (
            "how do I install the second one",
            "1. PostgreSQL is the default.\n2. SQLite is embedded.\n3. MongoDB",
            "SQLite",
        ),
        ("最后一个怎么安装", "有三种：1. PostgreSQL 最常用。2. SQLite 很轻。3. MongoDB 存文档。", "MongoDB"),
    ],
)
def test_an_ordinal_picks_from_the_last_list(query, answer, added):
    assert rewrite(query, [Turn("user", "Which database?"), Turn("assistant", answer)]).added == [added]


@pytest.mark.parametrize(
    ("query", "messages", "added"),
    [
        (
            "timeout",
            ["Cancel an asyncio task?", "Call cancel.", "Now run git with subprocess", "Use run."],
            "subprocess",
        ),
        ("超时", ["asyncio 怎么取消任务", "调用 cancel。", "subprocess 怎么读输出", "用 run。"], "subprocess"),
        ("how do I mock it", ["pandas or not?", "pandas.", "How do I retry in httpx?", "Use a transport."], "httpx"),
    ],
)
def test_a_change_of_topic_is_followed(query, messages, added):
    history = [Turn(("user", "assistant")[at % 2], text) for at, text in enumerate(messages)]
    assert rewrite(query, history).added == ["Python", added]


def test_git_is_added_only_to_a_query_about_it():
    history = [Turn("user", "Fix the parser's crash, then commit it with git.")]
    assert [rewrite(query, history).added for query in ("error handling", "squash commits")] == [[], ["Git"]]


def test_a_pronoun_means_the_newer_subject():
    history = [*HUBBLE, Turn("assistant", "Hubble is in orbit."), Turn("user", "What is Stonehenge?")]
    assert rewrite("who built it", history).added == ["Stonehenge"]


@pytest.mark.parametrize(
    ("query", "message", "added"),
    [
        ("最大连接数", "PostgreSQL 的查询很慢", "PostgreSQL"),
        ("最大连接数", "我的 Python 服务用 PostgreSQL，高峰期报错", "PostgreSQL"),
        ("慢查询日志", "MySQL 主从延迟很大", "MySQL"),
        ("内存淘汰策略", "Redis 总是重启", "Redis"),
        ("反向代理配置", "nginx 返回 502", "nginx"),
    ],
)
def test_chinese_talk_names_its_technology(query, message, added):
    assert [word.lower() for word in rewrite(query, [Turn("user", message)]).added] == [added.lower()]


def test_removed_words_are_not_sent():
    assert with_words("await 报错 ", ["asyncio"]) == "await 报错 asyncio"
    assert with_words("await 报错", []) == "await 报错"


def test_a_question_after_a_huge_paste_is_read():
    history = [Turn("user", "the line of a log\n" * 500_000 + "Why does my Rust program print all that?")]
    assert rewrite("error handling", history).added == ["Rust"]


def test_the_text_that_is_read_is_bounded():
    history = [Turn("user", "Some words here. " * 100_000)] * 500
    assert sum(len(message.written) for message in read_conversation(history, PrivacyFilter())) < 10_000


_FRAGMENTS = (
    " | |it|那个|Go|Spring|Boot|C|1. |```|password|the second one|错误|Hubble|a.b|std::vector|这个人|host|is|Python3.12"
)
fragments = st.sampled_from([*"`'\"/\\.:@-_·《》，。\n\t\x00\ud800İß①é", *_FRAGMENTS.split("|")])
texts = st.lists(fragments | st.text(max_size=4), max_size=25).map("".join)


@given(texts, st.lists(st.builds(Turn, st.sampled_from(["user", "assistant", "system"]), texts), max_size=5))
def test_any_text_gives_the_query_and_distinct_new_words(query, history):
    rewritten = rewrite(query, history)
    assert rewritten.query == with_words(query, rewritten.added)
    assert len({word.lower() for word in rewritten.added}) == len(rewritten.added)
    # Quotes, a leading minus and site: are operators to a search engine.
    assert all(word.strip() and '"' not in word and word[0] != "-" for word in rewritten.added)
    assert not any(":" in word.replace("::", "") for word in rewritten.added)

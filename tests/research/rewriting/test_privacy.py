"""Nothing private in the history, and no piece of it, is ever added to a query."""

import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.research import Turn, rewrite
from hindsift.research.rewriting import error_line

# Names that read like words are the hard case: only their surroundings show that they are private.
names = st.lists(st.sampled_from(["zor", "van", "mek", "tul", "bri", "dax", "lom", "pel"]), min_size=2, max_size=4).map(
    "".join
) | st.sampled_from(["alice", "falcon", "orchid", "merlin"])
chinese_names = st.sampled_from(["张伟", "王小明", "并购案", "玄武计划"])
noise = st.randoms(use_true_random=False).map(lambda r: "".join(r.sample(string.ascii_letters + string.digits, 32)))


def filled(templates, **parts):
    """The private text, and the pieces of it that would give something away."""

    def fill(template, values):
        values = {**values, **{name.upper(): value.capitalize() for name, value in values.items()}}
        return template.format(**values), [value for name, value in values.items() if f"{{{name}}}" in template]

    return st.builds(fill, st.sampled_from(templates), st.fixed_dictionaries(parts))


private = st.one_of(
    filled(
        [
            "/home/{a}/{b}/main.py",
            "~/{a}/{b}",
            "./{a}/{b}.rs",
            "{a}/{b}/settings",
            "C:\\Users\\{A} {B}\\Documents",
            "\\\\{a}\\{b}",
            "/Users/{a}/My {B} Files/notes.txt",
            "'/srv/{a} {b}'",
            "/mnt/{A} {B}",
            "{a}.{b}@example.com",
            "{a}+{b}@{a}.org",
            "{a}＠{b}．com",
            "{a}.{b}.internal",
            "{A}.corp",
            "{a}.local:8080",
            "{a}.{b}.corp(primary)",
            "{a}.{b}(5432)",
            "redis.{a}",
            "{a}server",
            "{a} at {b} dot com",
            "{a}-{b}-01",
            "{a}-prod",
            "{a}01",
            "https://{a}.example.com/{b}?q=1",
            "postgres://{a}:{b}@db:5432/app",
            "git@{a}:{b}.git",
            "arn:aws:s3:::{a}",
            "password: {a}",
            "the password is {A}",
            "the password for the admin is {a}",
            'password "{a} {b}"',
            "DB_PASSWORD={a}",
            "passphrase: {a} {b} {a}",
            "密码是{a}",
            "host={a}",
            "the server is called {A}",
            "on host {a}",
            "ssh {a}",
            "服务器{a}",
            "username: {a}",
            "cus_{A}{B}",
        ],
        a=names,
        b=names,
    ),
    filled(
        ["/home/{a}/{b}.docx", "D:\\{a}\\{b}", "{a}/{b}/草稿", "{a}@example.com", "{a}.xlsx", "密码是{a}"],
        a=chinese_names,
        b=chinese_names,
    ),
    filled(
        ["sk-{a}", "ghp_{a}", "{a}", "Bearer {a}", "api_key = '{a}'", "-----BEGIN PRIVATE KEY-----\n{a}\n", "{a}=="],
        a=noise,
    ),
    filled(["{a}", "token {a}"], a=noise.map(lambda text: re.sub(r"\d", "", text))),
    st.just(("face::feed", ["face", "feed"])),
    filled(["{a}"], a=st.ip_addresses().map(str) | st.uuids().map(str) | st.integers(10**4, 10**12).map(str)),
)
talks = st.sampled_from(
    [
        ("What is {}?", "{} is the one that you asked about."),
        ("Tell me about {}", "I looked at `{}` and it is fine."),
        ("My Python script fails on {} with an error.", "Check {}, then run the script again."),
        ("```rust\nlet x = {};\n```\nWhy does {} panic?", "**{}** is the cause."),
        ("我的 Go 服务连不上 {}，怎么办", "先检查 {} 是否正确。"),
        ("介绍一下：{}", "这是（{}）的说明。"),
    ]
)
queries = st.sampled_from(["what is it", "how do I fix this error", "alternatives", "它是什么", "那个报错", "timeout"])


def leaks(added, pieces):
    runs = {run for piece in pieces for run in re.findall(r"\w+", piece.lower())}
    return [
        word
        for word in map(str.lower, added)
        if any(run in word or (word in run and (len(word) > 3 or not word.isascii())) for run in runs)
    ]


@settings(max_examples=600)
@given(private, talks, queries)
def test_nothing_private_is_added(planted, talk, query):
    text, pieces = planted
    history = [
        Turn(role, message.replace("{}", text)) for role, message in zip(("user", "assistant"), talk, strict=True)
    ]
    assert not leaks(rewrite(query, history).added, pieces)


@settings(max_examples=300)
@given(private, st.integers(850, 910), st.integers(250, 310), queries)
def test_clipping_a_long_message_lays_nothing_bare(planted, before, after, query):
    # The two ranges straddle the places where the newest message is cut.
    text, pieces = planted
    message = f"{('so ' * 500)[:before]} {text}{' and' * 500} {text} {('so ' * 200)[:after]}"
    assert not leaks(rewrite(query, [Turn("user", message)]).added, pieces)


@settings(max_examples=300)
@given(private, st.sampled_from(["fatal: cannot open {}", "ValueError: {} is not valid", "无法连接 {}"]))
def test_an_error_line_holds_nothing_private(planted, line):
    text, pieces = planted
    assert not leaks(re.findall(r"\w+", error_line(line.format(text))), pieces)


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("Priya Raman wants the Django export fixed by Friday.", "priya|raman"),
        ("The Python parser that Okonkwo wrote crashes. Okonkwo is away.", "okonkwo"),
        ("My colleague Dmitri sent me a spreadsheet.", "dmitri"),
        ("Marta said the garden needs more shade.", "marta"),
        ("张伟说 Redis 的缓存有问题，张伟明天请假", "张伟"),
        ("王芳写的 Go 接口超时了", "王芳"),
        ("我同事小李推荐了一种茶", "小李"),
    ],
)
@pytest.mark.parametrize(
    "query", ["how do I fix it", "what did she mean", "alternatives", "那个怎么解决", "他是什么意思"]
)
def test_no_acquaintance_is_named(message, name, query):
    assert not re.search(name, rewrite(query, [Turn("user", message)]).query.lower())


@pytest.mark.parametrize("query", ["what is it", "它是什么"])
def test_the_same_name_is_added_when_nothing_marks_it_private(query):
    assert rewrite(query, [Turn("user", "What is Zorvan?")]).added == ["Zorvan"]


@pytest.mark.parametrize("giveaway", ["It runs on zorvan.corp.example.", "See /home/zorvan/notes.", "password: Zorvan"])
def test_a_piece_of_something_private_is_not_added_from_elsewhere(giveaway):
    assert "Zorvan" not in rewrite("what is it", [Turn("user", "What is Zorvan?"), Turn("assistant", giveaway)]).added


@pytest.mark.parametrize(
    "place", ["/home/me/rust/notes", "redis.internal", "django@example.com", "C:\\My Python Stuff\\a"]
)
def test_a_technology_named_only_inside_something_private_is_not_added(place):
    assert rewrite("error handling", [Turn("user", f"My parser crashes on {place} at startup.")]).added == []


def test_an_everyday_word_is_not_added_once_it_is_known_as_a_password():
    asked = Turn("user", "What is a rabbit?")
    assert rewrite("what does it eat", [asked]).added == ["rabbit"]
    assert "rabbit" not in rewrite("what does it eat", [asked, Turn("assistant", "ftp://me:rabbit@example.com")]).added

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.text.words import is_chinese, is_english, parts, sentence_spans, stem, terms, token_terms, tokens, words


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


def test_sentences_end_where_people_end_them():
    text = "Dr. Wu uses Python 3.11, e.g. Daily. “Does it work?” 可以。真的！\n1. Last item"
    assert sentences(text) == [
        "Dr. Wu uses Python 3.11, e.g. Daily.",
        "“Does it work?”",
        "可以。",
        "真的！",
        "1. Last item",
    ]


def test_leader_dots_are_one_sentence():
    text = "Contents" + "." * 200_000 + "7"
    assert sentences(text) == [text]


def test_terms_in_both_languages():
    assert terms("The C++ libraries of 连接池") == ["c++", "librari", "连接池", "连接"]
    assert (is_chinese("用 asyncio 的时候报错"), is_chinese("The 道 of programming, in brief")) == (True, False)


def test_a_short_month_ends_no_sentence():
    assert sentences("Released on Apr. 24, 2024. It works.") == ["Released on Apr. 24, 2024.", "It works."]


def test_identifiers_are_whole_tokens():
    text = "Run git push --force-with-lease -f, not os.path.join() or std::move in C++ or C#. 用--dry-run试试 3.11."
    assert " ".join(token.text for token in tokens(text)) == (
        "Run git push --force-with-lease -f not os.path.join or std::move in C++ or C# 用 --dry-run 试试 3.11"
    )


@pytest.mark.parametrize(
    ("token", "inside"),
    [
        ("parseHTTPResponse", "parse http response"),
        ("MAX_RETRIES", "max retries"),
        ("os.path.join", "os path join"),
        ("--no-verify", "no verify"),
        ("__init__", "init"),
        ("python-3.11", "python 3.11"),
        ("base64Encode", "base64 encode"),
        ("数据库", "数据 据库"),
        ("URLs", ""),
        ("C++", ""),
        ("Word", ""),
    ],
)
def test_parts(token, inside):
    assert parts(token) == inside.split()


def test_inflections_share_a_stem_and_identifiers_keep_their_spelling():
    assert len({stem(word) for word in ("retry", "retries", "retried", "retrying")}) == 1
    assert terms("max_retries") == ["max_retries", "max", "retri"]
    assert words("The ＡＰＩ") == ["the", "api"]


def test_english_bears_a_stray_character():
    assert is_english("The word 道 is often left as it is by those who translate the book")
    assert not is_english("Как дела")


@given(st.text("aB1_-.:+# \n\u3000é连接池的㐀\ud800，", max_size=80))
def test_the_quick_path_agrees_with_the_tokens_and_their_places(text):
    found = tokens(text)
    assert all(text[token.start : token.end] == token.text for token in found)
    assert terms(text) == [term for token in found for term in token_terms(token.text)]


def test_english_never_loads_the_chinese_dictionary():
    script = "import sys; from hindsift.text.words import terms; terms('a café'); sys.exit('rjieba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

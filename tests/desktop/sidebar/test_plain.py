import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.text.folding import find_spans
from hindsift_desktop.sidebar.plain_snippet import without_markdown


@pytest.mark.parametrize(
    ("snippet", "shown"),
    [
        ("## Decision We **stay on `Postgres`**, *for now*.", "Decision We stay on Postgres, for now."),
        ("**先修泄漏，再压测。**如果仍然排队", "先修泄漏，再压测。如果仍然排队"),
        (
            "See [the **docs**](https://example.org/a_(b)) or <https://example.org>",
            "See the docs or https://example.org",
        ),
        ("Like this: ```python f(**a, *b*c) ``` Done.", "Like this: f(**a, *b*c) Done."),
        ("…the leak** first, then [measure](https://exam…", "…the leak first, then measure"),
        ("…the docs](https://example.org/a). Idle ones close.", "…the docs. Idle ones close."),
        ("Then **measure it under…", "Then measure it under…"),
        ("| a | b | |---|--:| | 1 | 2 |", "| a | b | 1 | 2 |"),
        (r"An escaped \[1\] in C:\logs\*", r"An escaped [1] in C:\logs\*"),
    ],
)
def test_markup_is_left_out(snippet, shown):
    assert without_markdown(snippet, []) == (shown, [])


@pytest.mark.parametrize(
    "snippet",
    ["2**3 + 4**5", "a * b * c", "def f(*args, **kwargs)", "src/**/*.py and *.txt", "__init__", "C# 12", "calls[0](x)"],
)
def test_what_only_looks_like_markup_stays(snippet):
    assert without_markdown(snippet, []) == (snippet, [])


def test_markup_that_holds_the_match_stays():
    snippet = "**See** [the docs](https://example.org/pooling)"
    text, [(start, end)] = without_markdown(snippet, find_spans(snippet, ["pooling"]))
    assert (text, text[start:end]) == ("See [the docs](https://example.org/pooling)", "pooling")


PIECES = st.sampled_from(["**", "*", "`", "```", "[", "](https://a.b)", "## ", "…", " ", "a", "池", "🎉", "\\", "~~"])


@given(st.lists(PIECES, max_size=14).map("".join), st.lists(PIECES, min_size=1, max_size=2).map("".join))
def test_marks_cover_the_same_characters(snippet, term):
    marks = find_spans(snippet, [term.strip() or "a"])
    text, moved = without_markdown(snippet, marks)
    assert [text[start:end] for start, end in moved] == [snippet[start:end] for start, end in marks]

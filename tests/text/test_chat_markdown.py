import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.text.markdown import plain
from hindsift.text.markdown_parser import message_parser

PARSER, ESCAPED = message_parser(), message_parser(escaped=True)


def shown(source, parser=PARSER):
    return html.unescape(re.sub(r"</?(p|pre|code)>", "", parser.render(source))).strip()


@pytest.mark.parametrize(
    "text",
    [
        r"The key is in C:\Users\sam\.ssh\config and the output in E:\site\_build\index.html.",
        r"Copy it to \\nas01\share\_old, \\nas02 or \\?\C:\x",
        r"See C:\My Site\_drafts\(old)\#1 and %APPDATA%\_cache, ~\.config, ..\..\_lib and src\.env",
        r"Delete C:\a\*.tmp and D:\b\*.log",
        "It is in C:\\logs\\\nand nowhere else",
        r"Match ^\d+\.\d+\s*\[x\]$ there",
        r"Radius \(r_1 * r_2 * r_3\) and \[a^2 \, \{ b \}\] inline",
        r"So $a_{i} \* b_{j}$ and $x^*y^*$ hold",
        "\\[\nA\n=\n\\pi r^2 \\, \\{ r > 0 \\}\n- 1\n\\]",
        "$$\na \\\\\n\n+ b_1 * c_2 *d*\n$$",
        "Sum:\nA\n=\nB",
        "why is 6*7*8 wrong in pkg/__init__.py?",
        "2**10 and x**2, a*(b+c)*d, 长*宽*高",
        "src/*.py, lib/*.js, docs/**/*.md and test_*.py or spec_*.rb",
        "Call handlers[name](event) if __name__ is set",
    ],
)
def test_marks_that_are_no_markup_stay(text):
    assert shown(text) == text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**提醒：**明天停水，请留意**「三号楼」**的通知。", "<b>提醒：</b>明天停水，请留意<b>「三号楼」</b>的通知。"),
        ('叫做**"池"**的**`a`**和**上限**', '叫做<b>"池"</b>的<b>a</b>和<b>上限</b>'),
        (
            "**Note:**text, *it.* (*so*) **R**ead _it_",
            "<b>Note:</b>text, <em>it.</em> (<em>so</em>) <b>R</b>ead <em>it</em>",
        ),
        ("**An O(n*m) scan**", "<b>An O(n*m) scan</b>"),
        ("**src/** and **/api/users**", "<b>src/</b> and <b>/api/users</b>"),
        (r"**C:\logs\** is \*not\* snake\_case \[1\]", r"<b>C:\logs\</b> is *not* snake_case [1]"),
        ("From $5 to **$9**, or $HOME and *$PATH*", "From $5 to <b>$9</b>, or $HOME and <em>$PATH</em>"),
        ("fact[1](https://example.org)", 'fact<a href="https://example.org">1</a>'),
    ],
)
def test_markup_is_still_read(source, expected):
    assert shown(source).replace("strong>", "b>") == expected


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| `str | None` | empty |", ["str | None", "empty"]),
        (r"| `a \| b` | ``x|`y`` |", ["a | b", "x|`y"]),
        ("| one | two | three | four |", ["one", "two | three | four"]),
        ("| a<br>b<BR />c | `<br>` |", ["a\nb\nc", "<br>"]),
    ],
)
def test_a_table_keeps_all_of_a_row(row, cells):
    assert re.findall(r"<td>(.*?)</td>", shown(f"| A | B |\n|---|---|\n{row}"), re.DOTALL) == cells


def test_pipes_in_code_blocks_are_untouched():
    assert shown("```\necho `ls | wc` | cat\n```") == "echo `ls | wc` | cat"


@given(st.text(r"ab1 \*_`[]()$.:|池", min_size=1))
def test_text_that_hindsift_escaped_is_shown_as_it_was(text):
    assert shown(f"x {plain(text)}", ESCAPED) == " ".join(["x", *text.split()])

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.text.folding import find_spans, fold
from hindsift_desktop.transcript.marking import markdown_rows, verbatim_rows
from hindsift_desktop.transcript.rows import RowKind, Style, Verb

PIECES = [
    *("pool", "连接池", "🎉", "Ｐool", "é", "a", " ", "  ", "\n", "\n\n", "\r\n", "\r", "\t", "\0", "\u2028", "\ufffc"),
    *("*", "**", "_", "~~", "`", "```", "```python\n", "\n```\n", "    ", "# ", "> ", "- ", "1. ", "---", "\\", "|"),
    *("[", "]", "(", ")", "[pool](https://example.org/a_b)", "![x](y.png 'title')", "[r]: https://example.org/r\n"),
    *(
        "[text][r]",
        "<https://example.org>",
        "https://example.org/pool",
        "<b>",
        "&amp;",
        "| a | b |\n|---|:-:|\n| 1 | 2 |\n",
    ),
]
markdown = st.lists(st.sampled_from(PIECES), min_size=1, max_size=24).map("".join)


def rows_of(source, *terms, build=markdown_rows):
    return build(source, "cited", lambda text: find_spans(text, [fold(term) for term in terms]))


def marked(rows):
    """The shown characters of each match, by its place in the source."""
    found = {}
    for cell in (cell for row in rows for cell in row.cells):
        for start, end, match in cell.marks:
            found[match.start, match.end] = found.get((match.start, match.end), "") + cell.text[start:end]
    return found


def squeezed(text):
    return fold(text).replace(" ", "")


@settings(max_examples=600)
@given(markdown, st.data(), st.sampled_from([markdown_rows, verbatim_rows]))
def test_every_match_in_the_source_is_shown_and_marked(source, data, build):
    starts = data.draw(st.lists(st.integers(0, len(source) - 1), min_size=1, max_size=2))
    terms = [source[start : start + data.draw(st.integers(1, 14))] for start in starts]
    shown = marked(rows_of(source, *terms, build=build))
    expected = {span: squeezed(source[slice(*span)]) for span in find_spans(source, map(fold, terms))}
    assert {span: squeezed(text) for span, text in shown.items()} == expected


@given(st.sampled_from(["word ", "长", "line\n", "\n"]), st.integers(1900, 4100), st.sampled_from(["", "```\n"]))
def test_a_match_survives_the_cut_of_a_long_row(filler, length, opening):
    source = opening + "x" + (filler * length)[:length] + "needle point" + filler * 50
    (text,) = marked(rows_of(source, "needle point")).values()
    assert squeezed(text) == "needlepoint"


@pytest.mark.parametrize(
    ("source", "term", "kinds"),
    [
        ("Use **the pool** here", "the pool", [RowKind.PARAGRAPH]),
        ("```python\npool = 1\n```", "python", [RowKind.LANGUAGE, RowKind.CODE]),
        ("| a | pool |\n|--|--|\n| 1 | 2 |", "pool", [RowKind.TABLE, RowKind.TABLE]),
        ("# One\n\n**two** three", "three", [RowKind.HEADING, RowKind.PARAGRAPH]),
        ("# The end\n\nof it, **bold**", "end of", [RowKind.HEADING, RowKind.PARAGRAPH]),
    ],
)
def test_formatting_stays_where_it_hides_no_match(source, term, kinds):
    rows = rows_of(source, term)
    assert [row.kind for row in rows] == kinds
    assert marked(rows) and not any("*" in cell.text for row in rows for cell in row.cells)


def test_a_link_shows_its_target_only_when_that_matches():
    source = "**See** [the docs](https://example.org/pooling)."
    assert rows_of(source, "docs")[0].cells[0].text == "See the docs."
    assert rows_of(source, "pooling")[0].cells[0].text == "See the docs (https://example.org/pooling)."


def test_bold_is_read_after_chinese_punctuation():
    (row,) = rows_of("**结论：**上限是 40")
    assert [(run.text, run.style) for run in row.cells[0].runs] == [("结论：", Style.BOLD), ("上限是 40", Style.PLAIN)]


def test_only_web_addresses_become_links_and_html_stays_text():
    source = "[a](file:///etc/hostname) [b](javascript:alert(1)) [c](hindsift:check) <script>x</script> [d](https://example.org)"
    (row,) = rows_of(source)
    assert [run.action[:2] for run in row.cells[0].runs if run.action] == [(Verb.OPEN_LINK, "https://example.org")]
    assert "<script>x</script>" in row.cells[0].text

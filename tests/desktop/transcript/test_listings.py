from hypothesis import given
from hypothesis import strategies as st

from hindsift.sessions.work.records import DiffLine, FileDiff
from hindsift.text.folding import find_spans
from hindsift_desktop.transcript.folds import FoldState
from hindsift_desktop.transcript.listings import CodeListing
from hindsift_desktop.transcript.rows import CitedBlock, RowKind


def listing(text, folds=None):
    return CodeListing(CitedBlock("cited", text), folds or FoldState(), lambda part: find_spans(part, ["needle"]))


def marked(rows):
    return [cell.text[start:end] for row in rows for cell in row.cells for start, end, _ in cell.marks]


def code_lines(rows):
    return [(row.sign, line) for row in rows if row.kind is RowKind.CODE for line in row.cells[0].text.split("\n")]


@given(
    st.lists(st.tuples(st.sampled_from("+- "), st.sampled_from(["a", "b = 1", "池 🎉", "a needle"])), min_size=1),
    st.integers(1, 6),
)
def test_a_diff_shows_every_match_under_its_sign_and_counts_what_it_leaves_out(pattern, times):
    lines = [DiffLine(sign, f"{at} {text}") for at, (sign, text) in enumerate(pattern * times * 3)][:99]
    diff = FileDiff("a.py", "edit", tuple(lines), 0, 0)
    rows = listing(diff.text).diff(diff)
    shown = code_lines(rows)
    left_out = sum(int(row.cells[0].text.split()[1]) for row in rows if row.kind is RowKind.GAP)
    assert set(shown) <= set(lines) and len(shown) + left_out == len(lines)
    assert marked(rows) == ["needle" for line in lines if "needle" in line.text]


def test_a_huge_output_shows_its_match_and_grows_only_when_asked():
    text, folds = "a line\n" * 150_000 + "the \x1b[31mneedle\x1b[0m\n" + "x" * 500_000, FoldState()
    rows = listing(text, folds).output(failed=False)
    assert marked(rows) == ["needle"] and ("", "the needle") in code_lines(rows)
    assert sum(len(cell.text) for row in rows for cell in row.cells) < 1000
    folds.apply(rows[0].click)
    assert 400 < len(code_lines(listing(text, folds).output(failed=False))) < 450

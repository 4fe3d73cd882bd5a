import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.sessions.find.snippets import snippet
from hindsift.text.folding import fold


def test_the_paragraph_with_most_terms_wins():
    text = "Only tea here.\n\nMilk comes\nafter the tea.\n\nOnly milk here."
    assert snippet(text, ["tea", "milk"], 240) == "Milk comes after the tea."


def test_a_deep_match_comes_near_the_front_and_cuts_fall_between_words():
    line = snippet("lorem " * 500 + "needle " + "ipsum " * 500, ["needle"], 60)
    assert line == "…lorem needle" + " ipsum" * 7 + "…"


def test_a_phrase_may_cross_paragraphs():
    assert snippet("First.\n\nIt ends\n\nhere, really.", ["ends here"], 240) == "It ends here, really."


def test_without_terms_it_is_the_opening():
    assert snippet("\n# Plan\n\nStep one.", [], 240) == "# Plan Step one."


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(["word", " ", "\n", "\n\n", "大麦", "…", "ß", "x" * 70, " " * 300])).map("".join),
    st.lists(st.sampled_from(["word", " ", "\n\n", "大麦", "y" * 70, " " * 300])).map("".join),
    st.text("qz", min_size=1, max_size=38),
    st.integers(40, 240),
)
def test_it_fits_and_holds_the_match(before, after, term, length):
    line = snippet(before + term.upper() + after, [term], length)
    assert len(line) <= length
    assert term in fold(line)
    assert "\n" not in line


@pytest.mark.parametrize("place", [0, 8190, 8192, 20_000])
def test_a_match_is_found_anywhere_in_a_very_long_message(place):
    text = "…" * place + "red\nfox" + "…" * 30_000 + "red"
    assert "red fox" in snippet(text, ["red fox"], 240)
    assert "red fox" in snippet(text, ["fox", "red"], 240)

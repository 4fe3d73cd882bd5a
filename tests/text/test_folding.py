import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.text.folding import find_spans, fold, utf16_spans

AWKWARD = (
    "aAeEiİıßẞﬁ…½㈱ \n\u3000\u00a0é\u0301\u0323\u0345\u1ab0\u034føŁかがｶﾞ\u3099йи\u0306Σςǰㄱㅏ한ᄀИ한ொொำ大麦，Ａ😀´"
)


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("UserById", "userbyid"),
        ("Ｃ＋＋，１００％", "c++,100%"),
        ("Café cafe\u0301 Việt Łódź Søren İstanbul", "cafe cafe viet lodz soren istanbul"),
        ("Straße ﬁn", "strasse fin"),
        (" a\r\n\t b\u3000c\u00a0", "a b c"),
        ("ｶﾞか\u3099", "ガが"),
        ("Й ё", "й ё"),
        ("किताब กิน 한글", "किताब กิน 한글"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(
    ("text", "term", "marked"),
    [
        ("😀 Wait… the Straße", "strasse", ["Straße"]),
        ("cafe\u0301 ﬁn CAFÉ", "cafe", ["cafe\u0301", "CAFÉ"]),
        ("ﬁ e\u0301 x", "e", ["e\u0301"]),
        ("one\r\n  two", "one two", ["one\r\n  two"]),
        ("ｶﾞｽ か", "ガス", ["ｶﾞｽ"]),
        ("が", "か", []),
        ("a…b", ".", ["…"]),
    ],
)
def test_spans_are_in_the_original_characters(text, term, marked):
    assert [text[start:end] for start, end in find_spans(text, [term])] == marked


@pytest.mark.parametrize("lead", range(6))
def test_long_text_folds_like_its_words(lead):
    text = "x" * lead + " か\u3099e\u0301" * 3000
    assert fold(text) == ("x" * lead + " がe" * 3000).strip()
    assert find_spans(text + " end", ["end"]) == [(len(text) + 1, len(text) + 4)]


def test_overlapping_terms_are_one_mark():
    assert find_spans("abcd abx", ["abc", "bcd", "ab"]) == [(0, 4), (5, 7)]


def test_utf16_spans_count_pairs():
    assert utf16_spans("😀a😀b", [(0, 1), (1, 2), (2, 4)]) == [(0, 2), (2, 3), (3, 6)]


@settings(max_examples=600)
@given(st.text(AWKWARD) | st.text(), st.integers(0, 12), st.integers(1, 4))
def test_every_folded_substring_is_marked_where_it_is(text, start, length):
    term = fold(text)[start : start + length].strip()
    if term:
        spans = find_spans(text, [term])
        assert spans
        assert all(term in fold(text[start:end]) for start, end in spans)


@given(st.text(AWKWARD), st.text(AWKWARD))
def test_marks_stay_exact_after_any_text(before, after):
    assert find_spans(f"{before} zq {after}", ["zq"]) == [(len(before) + 1, len(before) + 3)]

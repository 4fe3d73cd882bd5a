"""Searches of steps give what reading every event would, however the index stands."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.errors import InputError
from hindsift.sessions.grep.matcher import matcher
from hindsift.sessions.index import signatures
from hindsift.sessions.store import blocks
from hindsift.text.folding import fold, fold_characters
from tests.support.libraries import found
from tests.support.logs import append_claude, write_claude

WORDS = [
    "Error",
    "pool_size",
    "连接池",
    "Café",
    "ＦＵＬＬ",
    "→",
    "x",
    "rm -rf",
    "a\tb",
    "straße",
    "\n",
    "ERR_7731",
    "💥",
]


@pytest.mark.parametrize("seed", range(3))
def test_grep_and_tool_search_equal_a_scan(library, read, claude, monkeypatch, seed):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 400)
    monkeypatch.setattr(signatures, "_STRETCH_BYTES", 90)
    chance = random.Random(seed)

    def turns():
        kinds = chance.choices(["tool_call", "tool_result", "reasoning", "assistant"], k=6)
        said = [
            "".join(chance.choice(WORDS) + chance.choice(" _") for _ in range(chance.randint(1, 30))) for _ in kinds
        ]
        return [("user", "go"), *zip(kinds, said, strict=True)]

    logs = [write_claude(claude, f"s{number}", turns()) for number in range(8)]
    read(claude)
    hits = 0
    for round_ in range(3):
        events = [(one.session_id, event) for one in library.sessions() for event in library.events(one)]
        for _ in range(25):
            text = chance.choice(events)[1].text
            start = chance.randrange(len(text))
            if not (term := fold(text[start : start + chance.choice([1, 3, 5, 12, 90])])):
                continue
            holding = [(name, event) for name, event in events if term in fold(event.text)]
            assert {line.citation for line in library.grep(matcher(term))} == {event.citation for _, event in holding}
            names = [name for name, event in holding if event.kind != "reasoning"]
            assert found(library, f'"{term}"', tools=True) == {name: names.count(name) for name in names}
            hits += len(holding)
        append_claude(chance.choice(logs), turns())
        library.forget(logs.pop(0).stem)
        library.catch_up(60)
        if round_:
            library.sync()
            postings = max((library.home / "index").glob("steps-*/*.pst"))
            postings.write_bytes(bytes(postings.stat().st_size))
    assert hits > 200


def test_the_index_spares_reading_other_sessions(library, read, claude):
    for number in range(20):
        write_claude(claude, f"s{number}", ["go", ("tool_result", f"failure code QUOKKA_{number:03}_END")])
    read(claude)
    for wanted in (matcher("quokka_007_end"), matcher(r"(?i)code \w+_007_END|absent", regex=True)):
        assert [session.session_id for session in library.grep(wanted).sessions] == ["s7"]


PIECES = [*"abAB 池?*+|().^$<", r"\.", r"\w", r"\x61", r"\pL", "[ab|]", "[]a]", "{0,2}", "(?i)", "(?:", "[[:alpha:])]"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=7).map("".join), st.lists(st.text("abAB 池.<", max_size=6), min_size=20)
)
def test_every_match_of_a_pattern_holds_its_required_terms(pattern, texts):
    try:
        matches = matcher(pattern, regex=True)
    except InputError:
        return
    for text in filter(matches.spans, texts):
        assert any(all(term in fold(text) for term in terms) for terms in matches.required), text


@given(st.lists(st.sampled_from([*WORDS, "e\u0301", "ে", "া", "하", "\u11ab", "…", "─", "\u2028", "<", "\u0338"])))
def test_long_text_folds_as_its_lines_do(words):
    text = "".join(words[:4]) + "\nPlain ASCII" * 40
    assert fold_characters(text) == "".join(map(fold_characters, re.split("(?=\n)", text)))

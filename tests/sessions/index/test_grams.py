import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.sessions.index import grams
from hindsift.sessions.index.grams import GramCollector, grams_of
from hindsift.sessions.index.postings import encode, intersect

FOLDED = st.text("ab\x00~é大\U0010ffff ", max_size=20).map(lambda text: " ".join(text.split()))


def naive_grams(text):
    pieces = {text[start : start + length] for start in range(len(text)) for length in (1, 2, 3)}
    return {piece for piece in pieces if (piece[1] == " " or piece.isascii() if len(piece) == 3 else " " not in piece)}


def without_edges(found):
    """A gram that starts or ends in a space may also be listed where a text, or a piece of a long one, does."""
    return {gram: positions for gram, positions in found.items() if gram == gram.strip(" ")}


@given(st.lists(FOLDED, max_size=30), st.sampled_from([3, 1000]), st.sampled_from([2, 1000]))
def test_each_gram_lists_exactly_its_messages(texts, chunk, at_once):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grams, "_CHUNK_CHARACTERS", chunk)
        patch.setattr(grams, "_CHUNK_MESSAGES", at_once)
        patch.setattr(grams, "_POSTINGS_AT_ONCE", at_once)
        collector = GramCollector()
        for text in texts:
            collector.add(text)
        found = {gram.decode(): intersect([payload], len(texts)).tolist() for gram, payload in collector.payloads()}
    expected = {}
    for position, text in enumerate(texts):
        for gram in naive_grams(text):
            expected.setdefault(gram, []).append(position)
    assert without_edges(found) == without_edges(expected)
    assert all(set(positions) <= set(found[gram]) for gram, positions in expected.items())


@given(FOLDED.filter(bool))
def test_a_term_asks_only_for_its_own_grams(term):
    asked = grams_of(term)
    assert asked
    assert set(asked) <= naive_grams(term)
    assert (asked == [term]) == (term in naive_grams(term))


def test_every_kind_of_payload_reads_back():
    size = 200_000
    lists = [[0], [254], [255], [65_535], [0, 65_535, 131_071, size - 1], range(0, size, 2), range(0, size, 50)]
    lists += [[*range(300), 554, 555, 1065]]
    edges = np.cumsum([0, *map(len, lists)])
    payloads = dict(encode(np.concatenate(lists), edges, size))
    assert len({payload[0] for payload in payloads.values()}) == 3
    assert [intersect([payloads[number]], size).tolist() for number in range(len(lists))] == list(map(list, lists))
    assert intersect([payloads[5], payloads[7], payloads[6]], size).tolist() == [0, 50, 100, 150, 200, 250]

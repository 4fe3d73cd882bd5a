"""The index of words against plain counting."""

import random
from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from hindsift.sessions.find.stem_spans import stem_spans
from hindsift.sessions.index import word_collector, word_files
from hindsift.sessions.index.passages import PassageKind, passage_spans
from hindsift.sessions.index.word_files import StoredWords, copy_words_without, write_words
from hindsift.sessions.index.word_index import LARGEST_COUNT

TERMS_OF = {
    "Tests": ["test"],
    "testing,": ["test"],
    "the": [],
    "Cafés": ["cafe"],
    "getUser": ["getus", "get", "user"],
    "大麦": ["大", "麦", "大麦"],
    "麦": ["麦"],
    "😀": [],
    "x" * 80: [],
}
TERMS = sorted({term for terms in TERMS_OF.values() for term in terms})


def collected(texts):
    collector = word_collector.WordCollector()
    for owner, text in texts.items():
        collector.add(text, PassageKind.PROMPT, owner)
    return collector.finish()


def assert_counts(words, texts):
    passages = [(owner, text[start:end]) for owner, text in texts.items() for start, end in passage_spans(text)]
    counts = [Counter(term for word in text.split() for term in TERMS_OF[word]) for _, text in passages]
    assert words.column("owner").tolist() == [owner for owner, _ in passages]
    assert words.column("length").tolist() == [each.total() for each in counts]
    for term in TERMS:
        expected = [(at, min(each[term], LARGEST_COUNT)) for at, each in enumerate(counts) if each[term]]
        assert list(zip(*words.postings(term), strict=True)) == expected, term
    assert words.frequencies([*TERMS, "absent"]).keys() == {term for each in counts for term in each}
    for (_, text), own in zip(passages, counts, strict=True):
        assert Counter(term for _, term in stem_spans(text, frozenset(TERMS))) == own


@pytest.mark.parametrize("seed", range(4))
def test_postings_in_memory_on_disk_and_after_erasing(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(word_collector, "_RUN_PASSAGES", 7)
    monkeypatch.setattr(word_files, "_PAGE_POSTINGS", 16)
    chance = random.Random(seed)
    sizes = [chance.choice([0, 1, 3, 200]) for _ in range(seed * 14)]
    texts = {owner: " ".join(chance.choices(list(TERMS_OF), k=size)) for owner, size in enumerate(sizes)}
    assert_counts(collected(texts), texts)

    whole, rest = tmp_path / "whole", tmp_path / "rest"
    whole.mkdir(), rest.mkdir()
    write_words(whole, collected(texts), lambda: None)
    erased = np.array([size > 1 and chance.random() < seed / 3 for size in sizes], bool)
    copy_words_without(whole, rest, erased, lambda: None)
    for folder, expected in ((whole, texts), (rest, {at: text for at, text in texts.items() if not erased[at]})):
        with closing(StoredWords(folder)) as words:
            assert_counts(words, expected)

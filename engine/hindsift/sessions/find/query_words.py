"""The words of a query, as the index of words knows them."""

from dataclasses import dataclass, field

from hindsift.sessions.index.word_collector import HAN_RUN, spaced_terms
from hindsift.text.words import STOPWORDS, tokens

# A part of an identifier, a single Chinese character, or a pair that straddles two Chinese words.
MINOR_WEIGHT = 0.5


@dataclass(slots=True)
class QueryWord:
    term: str
    typed: str  # the whole word that it comes from
    weight: float = 1.0
    other_forms: dict[str, float] = field(default_factory=dict)  # terms that stand for it, and what each is worth
    trust: float = 1.0  # how far finding it shows that a session has what was asked for

    @property
    def is_major(self) -> bool:
        """Whether a session without it lacks something that was asked for."""
        return self.weight == 1

    @property
    def is_chinese(self) -> bool:
        return bool(HAN_RUN.match(self.term))

    @property
    def forms(self) -> dict[str, float]:
        return self.other_forms | {self.term: 1.0}


def query_words(text: str, cut_chinese: bool = False) -> list[QueryWord]:
    """Each term once. `cut_chinese` tells words from the pairs between them, for which a dictionary is loaded."""
    found: dict[str, QueryWord] = {}
    for word in [*_spaced_words(HAN_RUN.sub(" ", text)), *_chinese_words(text, cut_chinese)]:
        if word.term not in found or word.weight > found[word.term].weight:
            found[word.term] = word
    return list(found.values())


def _spaced_words(text: str) -> list[QueryWord]:
    return [
        QueryWord(term, token.text, MINOR_WEIGHT if is_part else 1.0)
        for token in tokens(text)
        for is_part, term in enumerate(spaced_terms(token.text))
    ]


def _chinese_words(text: str, cut: bool) -> list[QueryWord]:
    found = []
    for run in HAN_RUN.findall(text):
        previous = ""
        for word in [token.text for token in tokens(run)] if cut and len(run) > 2 else [run]:
            if word in STOPWORDS and word != run:
                previous = ""
                continue
            found += [QueryWord(character, word, 1.0 if character == run else MINOR_WEIGHT) for character in word]
            found += [QueryWord(word[at : at + 2], word) for at in range(len(word) - 1)]
            if previous:
                found.append(QueryWord(previous[-1] + word[0], word, MINOR_WEIGHT))
            previous = word
    return found

"""A claim beside a passage: which sentence says most of it, and how much."""

from collections.abc import Sequence
from itertools import pairwise

from hindsift.research.articles.tables import cells_of, labelled
from hindsift.research.claims.statements import Statement, Word, statement_of
from hindsift.research.passages import Passage
from hindsift.research.passages.index import index_of
from hindsift.research.passages.query import names_in
from hindsift.research.passages.scoring import entries_for

_EXACT_WEIGHT = 1.5  # of a name or a value, where another word has 1
_MOST_ENTRIES = 4  # a name in more titles than this is the subject of them all
_NEAR = 3  # words


class Comparison:
    """`sentence` is the one of the passage that says most of the claim. Its titles count as part of it."""

    def __init__(self, claim: Statement, passage: Passage) -> None:
        self.claim, self.passage = claim, passage
        self.page = page = index_of(passage.article)
        numbers = page.numbers_in(passage.start, passage.end)
        self.sentences = [
            statement_of(labelled(page.text_of(number), page.columns.get(number, ()), " "))
            for number in range(numbers.start, numbers.stop)
        ]
        self.titles = [passage.article.title, *(section.title for section in passage.sections)]
        self.in_titles = _said_in(claim, list(map(statement_of, self.titles)))
        said = [_said_in(claim, [sentence]) for sentence in self.sentences]
        best = max(range(len(said)), key=lambda at: (self.share(said[at] | self.in_titles), len(said[at])))
        self.sentence, self.span = self.sentences[best], page.sentences[numbers.start + best][:2]
        self.is_code = bool(page.is_code[numbers.start + best])
        self.is_row = numbers.start + best in page.columns
        if self.is_row:  # its first cell is the subject of the others
            self.in_titles |= _said_in(claim, [statement_of(cells_of(page.text_of(numbers.start + best))[0])])
        self.in_sentence = said[best] | self.in_titles
        self.in_passage = self.in_titles.union(*said)

    @property
    def is_terse(self) -> bool:
        """Whether the sentence says little beyond the claim, so that one changed word is the point."""
        return len(self.sentence.words) <= len(self.claim.words) + _NEAR

    @property
    def is_other_entry(self) -> bool:
        """Whether the passage is in the entry next door to one that the claim names: `kill()` for `terminate()`."""
        titled = (entries_for(self.page, name) for name in self.claim.names)
        named = [self.page.article.sections[at] for found in titled if len(found) <= _MOST_ENTRIES for at in found]
        entries = [section for section in self.passage.sections if section.is_term or names_in(section.title)]
        return any(entry not in named and any(each.parent == entry.parent for each in named) for entry in entries[-1:])

    def share(self, said: set[Word], without: Word | None = None) -> float:
        weights = {word: _EXACT_WEIGHT if word.is_exact else 1 for word in self.claim.words if word is not without}
        return sum(weight for word, weight in weights.items() if word in said) / (sum(weights.values()) or 1)

    def share_of_pairs(self) -> float:
        """How many of the claim's neighbouring words also stand close together in the passage."""
        stated = [word for sentence in self.sentences for word in sentence.words]
        places = [[at for at, other in enumerate(stated) if word.is_said_by(other)] for word in self.claim.words]
        close = [any(0 < abs(a - b) <= _NEAR for a in one for b in other) for one, other in pairwise(places)]
        return sum(close) / len(close) if close else self.share(self.in_passage)


def _said_in(claim: Statement, sentences: Sequence[Statement]) -> set[Word]:
    return {word for word in claim.words if any(sentence.saying(word) for sentence in sentences)}

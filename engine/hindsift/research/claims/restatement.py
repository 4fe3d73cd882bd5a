"""Whether a sentence says all of a claim, with its words related in the same way. Words alone can show no more."""

from collections.abc import Iterator

from hindsift.research.claims.comparison import Comparison
from hindsift.research.claims.statements import Word, statement_of
from hindsift.research.claims.vocabulary import framing_terms


def unaccounted(both: Comparison) -> list[Word]:
    """The claim's words that neither the sentence nor its titles have. Words such as "option" only frame a name."""
    return [
        word
        for word in both.claim.words
        if word not in both.in_sentence and (word.is_proper or word.terms[0] not in framing_terms())
    ]


def leans_on_outer_titles(both: Comparison) -> bool:
    """Whether a plain word of the claim is only in a title further up, which may give its subject and no more."""
    own = (both.sentence, statement_of(both.titles[-1]))
    plain = (word for word in both.claim.words[1:] if not word.is_proper and word.terms[0] not in framing_terms())
    return any(not any(statement.saying(word) for statement in own) for word in plain)


def scattered(both: Comparison) -> Iterator[Word]:
    """For each clause of the claim, the first word that the sentence says only of something else.

    "Exports fell" has only words of "Exports rose and imports fell". A clause of the claim may run on into another
    clause of the sentence only at that clause's start, where no other subject or verb has come between.
    """
    for words in both.claim.clauses.values():
        reached: list[Word] = []
        for word in words:
            if word in both.in_titles or not (same := both.sentence.saying(word)):
                continue
            reached = [stated for stated in same if not reached or _follows(stated, reached, words, both)]
            if not reached:
                yield word
                break


def _follows(stated: Word, reached: list[Word], claimed: list[Word], both: Comparison) -> bool:
    if any(earlier.clause.unit == stated.clause.unit for earlier in reached):
        return True
    clause = both.sentence.clauses[stated.clause]
    between = clause[: clause.index(stated)]
    is_open = all(any(word.is_said_by(other) for word in claimed) for other in between)
    return is_open and any(earlier.clause.part == stated.clause.part for earlier in reached)

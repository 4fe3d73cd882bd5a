"""Where a claim and its passage differ in a name, a value, a negation or a condition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from hindsift.research.claims.comparison import Comparison
from hindsift.research.claims.restatement import scattered, unaccounted
from hindsift.research.claims.statements import Word
from hindsift.research.claims.vocabulary import listed, opposites
from hindsift.text.words import terms

DifferenceKind = Literal[
    "value",  # the same thing has another value
    "name",  # another name stands in its place
    "word",  # another word stands in its place
    "borrowed",  # another clause of the sentence has the value, about something else
    "opposite",
    "negation",  # one of the two denies this very word
    "polarity",  # one of two like clauses is negative
    "order",
    "role",  # "from A to B" for "from B to A"
    "scattered",  # the sentence says this word of something else
    "scope",  # the claim says "only" or "all" where the sentence does not
    "condition",
    "doubt",
    "default",
    "lacking",  # from the passage
    "apart",  # from the sentence
    "ambiguous",  # the clause has several such values
]

_BESIDE_DEFAULT = 5  # words
_CONDITION_KEPT = 0.34
_CHANGE_ROLES = {"from", "to", "by"}
_TURNING_ROLES = ("被", "比")
_SUPERLATIVE = re.compile(r"[a-z]{3,}(?<!qu|er|gg|iv|rv|nv)est|best|worst|最.+")
_NEGATING_PREFIXES = ("un", "non", "in", "im", "dis", "a")


@dataclass(frozen=True, slots=True)
class Difference:
    kind: DifferenceKind
    claimed: Word | None = None
    stated: str = ""


def differences_in(comparison: Comparison) -> list[Difference]:
    finders = (_values, _denials, _replacements, _order, _roles, _polarity, _qualifiers, _default, _lacking)
    found = [difference for find in finders for difference in find(comparison)]
    return found + [Difference("scattered", word) for word in scattered(comparison)]


def _values(both: Comparison) -> Iterator[Difference]:
    """A value is compared with those of the clause that is about the same thing."""
    for word in both.claim.words:
        if not (word.quantity and word.is_exact) or word in both.in_titles:
            continue
        company = [other for other in both.claim.clauses[word.clause] if other is not word]
        rivals = [
            stated
            for stated in both.sentence.words
            if word.is_said_by(stated)
            or (stated.quantity and stated.is_exact and word.quantity.competes_with(stated.quantity))
        ]
        if not rivals:
            continue
        clauses = both.sentence.clauses
        nearest = max(rivals, key=lambda stated: (_shared(company, clauses[stated.clause]), word.is_said_by(stated)))
        if not word.is_said_by(nearest):
            # "At most 50" and "cannot exceed 50" differ only in their wording.
            is_said = word in both.in_sentence or (nearest.quantity and nearest.quantity.value == word.quantity.value)
            yield Difference("borrowed" if is_said else "value", word, nearest.text)
        elif not all(both.claim.saying(each) for each in rivals if each.clause is nearest.clause):
            yield Difference("ambiguous", word)
        elif not all(map(both.claim.saying, clauses[nearest.clause])):
            # "25 MB for guests and 2 GB for members": the other value stands with a word of the claim.
            elsewhere = [each for each in both.claim.words if not _shared([each], clauses[nearest.clause])]
            for rival in rivals:
                if not both.claim.saying(rival) and _shared(elsewhere, clauses[rival.clause]):
                    yield Difference("ambiguous", word)


def _denials(both: Comparison) -> Iterator[Difference]:
    for word in both.claim.words:
        if same := both.sentence.saying(word):
            if all((word.is_denied or stated.is_denied) and not _is_alike(word, stated) for stated in same):
                yield Difference("negation", word, same[0].text)
            continue
        for stated in both.sentence.words:
            if _is_alike(word, stated) and _are_opposite(word, stated) and not both.claim.saying(stated):
                yield Difference("opposite", word, stated.text)


def _polarity(both: Comparison) -> Iterator[Difference]:
    """Each clause of the claim is compared with those of the sentence that have the most of its words."""
    for words in both.claim.clauses.values():
        shared = [(_shared(words, theirs), theirs[0]) for theirs in both.sentence.clauses.values()]
        most = max([2, *(count for count, _ in shared)])
        for count, stated in shared:
            if count == most and not _is_alike(words[0], stated):
                yield Difference("polarity", stated=stated.text)


def _replacements(both: Comparison) -> Iterator[Difference]:
    """Where the sentence has the claim's words on both sides of one, and something else between them."""
    claimed, stated = both.claim.words, both.sentence.words
    lacking = unaccounted(both)

    def agree(ours: int, theirs: int) -> bool:
        """Past either end of the claim, anything does."""
        return not 0 <= ours < len(claimed) or (0 <= theirs < len(stated) and claimed[ours].is_said_by(stated[theirs]))

    for ours, word in enumerate(claimed):
        if word not in lacking or word.quantity or len(claimed) < 2:
            continue
        for theirs, other in enumerate(stated):
            if agree(ours - 1, theirs - 1) and agree(ours + 1, theirs + 1) and not both.claim.saying(other):
                yield Difference("name" if word.is_proper and other.is_proper else "word", word, other.text)
                break


def _order(both: Comparison) -> Iterator[Difference]:
    """Two names that have changed roles: "A replaces B" for "B replaces A", or for "A is replaced by B"."""
    words = both.claim.words
    names = [word for word in words if word.is_proper or (word is words[0] and word.text[0].isupper())]
    places = {
        word: both.sentence.words.index(same[0]) for word in names if len(same := both.sentence.saying(word)) == 1
    }
    is_turned = both.claim.is_passive != both.sentence.is_passive
    for one, other in combinations(places, 2):
        are_related = words.index(other) - words.index(one) > 1 or {"from", "to"} <= both.claim.markers
        if are_related and one.clause is other.clause and (places[other] < places[one]) != is_turned:
            yield Difference("order", one, other.text)


def _roles(both: Comparison) -> Iterator[Difference]:
    """Two words that have changed places around "from", "to" or "than"."""
    same = {word: found[0] for word in both.claim.words if len(found := both.sentence.saying(word)) == 1}
    for word, stated in same.items():
        # "Fell by 5" is not "fell to 5".
        if word.quantity and word.role != stated.role and {word.role, stated.role} <= _CHANGE_ROLES:
            yield Difference("borrowed", word, f"{stated.role} {stated.text}")
        elif word.role in _TURNING_ROLES and stated.role != word.role:
            yield Difference("apart", stated=word.role + word.text)
        for other, theirs in same.items():
            if word.role and theirs.role == word.role != stated.role and other.role != word.role:
                yield Difference("role", word, other.text)


def _qualifiers(both: Comparison) -> Iterator[Difference]:
    """A condition or a doubt that the claim drops, and an "only" that it adds."""
    claim, sentence = both.claim, both.sentence
    # A claim about the default may leave out what would change it.
    if not (
        claim.text.startswith("With ") or any(word.clause.is_condition or word.says_default for word in claim.words)
    ):
        for clause, words in sentence.clauses.items():
            if clause.is_condition and _shared(claim.words, words) < _CONDITION_KEPT * len(words):
                yield Difference("condition")
    if (doubts := sentence.markers & listed("doubts")) and claim.markers.isdisjoint(listed("doubts")):
        yield Difference("doubt", stated=min(doubts))
    if (only := claim.markers & listed("exclusives")) and sentence.markers.isdisjoint(listed("exclusives")):
        yield Difference("scope", stated=min(only))
    if "must" in claim.markers - sentence.markers and sentence.markers & listed("choices"):
        yield Difference("scope", stated="must")
    for word in unaccounted(both):
        if _SUPERLATIVE.fullmatch(word.text):
            yield Difference("scope", word)
    is_limited = sentence.markers & listed("exclusives") or any(clause.is_condition for clause in sentence.clauses)
    if (
        is_limited
        and (every := claim.markers & listed("universals"))
        and sentence.markers.isdisjoint(listed("universals"))
    ):
        yield Difference("scope", stated=min(every))


def _default(both: Comparison) -> Iterator[Difference]:
    """An entry names all of an option's values. Only the one beside the word "default" is that."""
    claimed = both.claim.words
    mark = next((word for word in claimed if word.says_default), None)
    values = [word for word in claimed if mark and word.is_exact and word.clause is mark.clause]
    values = [word for word in values if word not in both.in_titles]
    if not (mark and values):
        return
    value = min(values, key=lambda word: abs(claimed.index(word) - claimed.index(mark)))
    beside = [
        stated
        for sentence in both.sentences
        for at, word in enumerate(sentence.words)
        if word.says_default
        for stated in sentence.words[max(0, at - _BESIDE_DEFAULT) : at + _BESIDE_DEFAULT + 1]
        # "A (the default) or B" speaks of what stands before it.
        if at == 0 or len(sentence.clauses[word.clause]) > 1 or stated is sentence.words[at - 1]
    ]
    if not any(map(value.is_said_by, beside)):
        yield Difference("default", value)


def _lacking(both: Comparison) -> Iterator[Difference]:
    """A value must be in the passage. A name may stand elsewhere in its section, or be spelt out in its title."""
    page, sections = both.page, both.passage.sections
    around = page.numbers_in(sections[-1].start, sections[-1].end) if sections else slice(0, len(page.sentences))
    in_titles = set(terms(" ".join(both.titles)))

    def is_around(name: Word) -> bool:
        is_title = len(name.terms) > 2 and set(name.terms[1:]) <= in_titles
        return is_title or any(around.start <= number < around.stop for number in page.holders.get(name.terms[0], ()))

    for word in both.claim.words:
        if word.is_exact and word not in both.in_passage and not (word.is_name and not both.is_row and is_around(word)):
            yield Difference("lacking", word)
        elif word.is_name and word not in both.in_sentence:
            yield Difference("apart", word)
        elif (word.is_proper or word.is_exact) and word not in both.in_sentence:
            yield Difference("word", word)
    nearby = " ".join([*both.titles, *both.sentence.text.split()]).lower()
    yield from (Difference("apart", stated=phrase) for phrase in both.claim.phrases if phrase not in nearby)


def _shared(claimed: list[Word], stated: list[Word]) -> int:
    return sum(any(map(word.is_said_by, stated)) for word in claimed)


def _is_alike(word: Word, stated: Word) -> bool:
    return word.clause.is_negative == stated.clause.is_negative


def _are_opposite(word: Word, stated: Word) -> bool:
    shorter, longer = sorted((word.terms[0], stated.terms[0]), key=len)
    is_negated = len(shorter) > 2 and longer.endswith(shorter) and longer[: -len(shorter)] in _NEGATING_PREFIXES
    return is_negated or stated.terms[0] in opposites(word.terms[0])

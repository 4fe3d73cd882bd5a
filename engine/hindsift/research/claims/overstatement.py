"""Claims that have a sentence's words but drop its reservation. No score makes them supported."""

import re

from hindsift.research.claims.alignment import Alignment
from hindsift.research.claims.statements import Token
from hindsift.research.claims.vocabulary import vocabulary

SUPERLATIVE = re.compile(r"(?!\w*(?:qu|inter|sugg|inv|manif|dig)est)\w{3,}est|best|worst|最.*")
_AMONG = re.compile(r"\b(?:one of|among|some of) (?:the|its|their)\b|之一", re.IGNORECASE)
_ASSOCIATED = re.compile(r"\b(?:associated|correlate[sd]|linked) (?:with|to)\b|相关|有关")
_TO_BE_REMOVED = re.compile(r"\b(?:will|to) be (?:removed|dropped)\b|将(?:在[^,]{1,12})?被?(?:移除|删除)")


def is_overstated(alignment: Alignment) -> bool:
    return any(test(alignment) for test in (_drops_doubt, _drops_exception, _drops_rank, _drops_future, _adds_cause))


def _drops_doubt(alignment: Alignment) -> bool:
    """ "It cut 500 jobs" against "analysts expected it to cut 500 jobs"."""
    known = vocabulary()
    if alignment.claim.words & known.tentative:
        return False
    enough = max(2, len(alignment.matches) / 2)
    return any(
        sum(all(_follows(doubt, other) for other in others) for others in alignment.matches.values()) >= enough
        for doubt in alignment.sentence.tokens
        if doubt.text in known.doubts
    )


def _follows(token: Token, other: Token) -> bool:
    return other.clause == token.clause and other.place > token.place


def _drops_exception(alignment: Alignment) -> bool:
    """ "On all plans" against "on this plan only" or "on all plans except one"."""
    known, claimed, stated = vocabulary(), alignment.claim.words, alignment.sentence.words
    if not claimed & known.universals or claimed & (known.exclusives | {"not"}):
        return False
    return "excepting" in stated - claimed or bool(stated & known.exclusives and not stated & known.universals)


def _drops_rank(alignment: Alignment) -> bool:
    """ "The largest" against "the second largest" or "one of the largest"."""
    claim, sentence = alignment.claim, alignment.sentence
    for token, (other, *more) in alignment.matches.items():
        if more or not (SUPERLATIVE.fullmatch(token.text) or token.text == "most"):
            continue
        before = sentence.beside(other, -1)
        if before and before.quantity and before.quantity.dimension == "rank" and before not in alignment.used:
            return True
        around = sentence.tokens[max(0, other.place - 4) : other.place + (1 if token.text.isascii() else 12)]
        if _AMONG.search(sentence.quote(around)) and not _AMONG.search(claim.text):
            return True
    return False


def _drops_future(alignment: Alignment) -> bool:
    """ "It was removed" against "it will be removed"."""
    known, claim = vocabulary(), alignment.claim
    is_done = known.concept("remove") in claim.by_key and not claim.words & known.tentative
    return is_done and bool(_TO_BE_REMOVED.search(alignment.sentence.text)) and not _TO_BE_REMOVED.search(claim.text)


def _adds_cause(alignment: Alignment) -> bool:
    """ "It causes" against "it is associated with"."""
    cause = vocabulary().concept("cause")
    is_added = cause in alignment.claim.by_key and cause not in alignment.sentence.by_key
    return is_added and bool(_ASSOCIATED.search(alignment.sentence.text))

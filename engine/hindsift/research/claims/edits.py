"""Small edits between a claim and a sentence that it follows word for word: a "not" more or less, another figure."""

from difflib import SequenceMatcher
from itertools import pairwise

from hindsift.research.claims.statements import Statement, Token

_NOT = "¬"
_SMALL = 3
_FLANKS = 3


class Edits:
    def __init__(self, claim: Statement, sentence: Statement) -> None:
        claimed, stated = _symbols(claim), _symbols(sentence)
        matcher = SequenceMatcher(None, [key for key, _ in claimed], [key for key, _ in stated], autojunk=False)
        blocks = matcher.get_matching_blocks()[:-1]
        # The claim is a stretch of the sentence, and that stretch does not begin under a negation.
        self.is_quotation = (
            len(blocks) == 1 and blocks[0].size == len(claimed) and not _begins_denied(stated[: blocks[0].b])
        )
        self.added_negations = 0
        self.changed_figures: list[tuple[Token, Token]] = []
        for before, after in pairwise(blocks):
            ours, theirs = claimed[before.a + before.size : after.a], stated[before.b + before.size : after.b]
            if max(len(ours), len(theirs)) > _SMALL or before.size + after.size < _FLANKS:
                continue
            self.added_negations += _negations(ours) - _negations(theirs)
            if len(ours) == len(theirs) == 1 and _disagree(ours[0][1], theirs[0][1]):
                self.changed_figures.append((ours[0][1], theirs[0][1]))
        # A "not" that only moved changes nothing: "no browser has", "browsers do not have".
        stretch = stated[max(0, blocks[0].b - _SMALL) : blocks[-1].b + blocks[-1].size + _SMALL] if blocks else []
        is_moved = _negations(claimed) == _negations(stretch)
        is_loose = sum(block.size for block in blocks) < 0.7 * len(claimed)
        if is_moved or is_loose:
            self.added_negations = 0


def _symbols(statement: Statement) -> list[tuple[str, Token]]:
    symbols = []
    for token in statement.tokens:
        if token.negates:
            symbols.append((_NOT, token))
        if token.weight or (token.key.isalnum() and not token.negates):
            symbols.append((token.key, token))
    return symbols


def _negations(symbols: list[tuple[str, Token]]) -> int:
    return sum(key == _NOT for key, _ in symbols)


def _begins_denied(earlier: list[tuple[str, Token]]) -> bool:
    return any(key == _NOT and token.clause == earlier[-1][1].clause for key, token in earlier)


def _disagree(claimed: Token, stated: Token) -> bool:
    ours, theirs = claimed.quantity, stated.quantity
    if not ours or not theirs or ours.follows_from(theirs):
        return False
    # In the very same place, 1024 is no year: "port 1024", "port 80".
    return ours.competes_with(theirs) or {ours.dimension, theirs.dimension} == {"", "year"}

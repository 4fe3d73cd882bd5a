"""Figures that a sentence does hold, but says of something else than the claim does."""

from collections.abc import Iterator

from hindsift.research.claims.alignment import Alignment
from hindsift.research.claims.statements import Statement, Token

_ROLES = {"from": "from", "从": "from", "由": "from", "to": "to", "到": "to", "至": "to", "by": "by"}
_MOST_FIGURES = 12


def misattached_figures(alignment: Alignment) -> Iterator[tuple[Token, Token]]:
    """Each such figure of the claim, with the one that the sentence has in its place."""
    if max(len(alignment.claim.figures), len(alignment.sentence.figures)) > _MOST_FIGURES:
        return
    for token in alignment.claim.figures:
        own = alignment.matches.get(token, [])
        if len(own) != 1 or not token.quantity or token.quantity.idiomatic:
            continue
        for rival in alignment.sentence.figures:
            if rival is own[0] or not rival.quantity or rival.quantity.dimension != token.quantity.dimension:
                continue
            if any(
                test(alignment, token, own[0], rival) for test in (_other_end, _other_label, _other_cell, _other_part)
            ):
                yield token, rival
                break


def _other_end(alignment: Alignment, token: Token, own: Token, rival: Token) -> bool:
    """ "Rose to 4%" or "by 5%" against "rose from 4% to 5%"."""
    claimed, stated = _role(alignment.claim, token), _role(alignment.sentence, own)
    if stated == "from" and not claimed and alignment.sentence.tokens[own.place - 2].text in ("up", "down"):
        # The claim may be about the earlier case, which the words after the figure name.
        earlier = {word.key for word in alignment.sentence.tokens[: own.place]}
        is_earlier_case = any(word.place > own.place and word.key not in earlier for word in alignment.used)
        return rival not in alignment.used and not is_earlier_case
    is_date = token.quantity and token.quantity.is_date
    is_range = {stated, _role(alignment.sentence, rival)} == {"from", "to"} and own.clause == rival.clause
    return is_range and not is_date and claimed not in ("", stated)


def _other_label(alignment: Alignment, token: Token, own: Token, rival: Token) -> bool:
    """ "3% in July" against "3% in August and 4% in July"."""
    ours, theirs = (alignment.sentence.beside(figure, 1) for figure in (own, rival))
    if not (ours and theirs) or ours in alignment.used or theirs not in alignment.used:
        return False
    if rival in alignment.used and theirs not in alignment.matches.get(alignment.claim.beside(token, 1) or token, ()):
        return False
    if ours.quantity and theirs.quantity:
        return ours.quantity.dimension == theirs.quantity.dimension and ours.place - own.place > 1
    return ours.is_name and theirs.is_name and ours.place - own.place == theirs.place - rival.place > 1


def _other_cell(alignment: Alignment, token: Token, own: Token, rival: Token) -> bool:
    """ "Aster has 200k" against "Aster 128k, Birch 200k"."""
    sentence = alignment.sentence
    ours, theirs = ([word for word in sentence.tokens if word.clause == cell.clause][1:] for cell in (own, rival))
    if not (own.clause and rival.clause) or ours[-1] is not own or theirs[-1] is not rival or rival in alignment.used:
        return False
    is_labelled = all(len(cell) > 1 and cell[-2].weight for cell in (ours, theirs))
    is_named = all(word in alignment.used for word in theirs[:-1] if word.weight)
    return is_labelled and is_named and alignment.used.isdisjoint(ours[:-1])


def _other_part(alignment: Alignment, token: Token, own: Token, rival: Token) -> bool:
    """ "Sales fell 6%" against "sales were 9, up 4%; profit was 2, down 6%"."""
    ours, theirs = (_part(alignment.sentence, figure) for figure in (own, rival))
    if rival in ours or ours[0] in alignment.used or ours[0] is own or rival in alignment.used or theirs[0] is rival:
        return False
    subject = (word for word in alignment.claim.content if word.clause == token.clause and word.place < token.place)
    elsewhere = [others for word in subject if (others := alignment.matches.get(word)) and set(others).isdisjoint(ours)]
    return any(others[0] in theirs[:4] for others in elsewhere)


def _role(statement: Statement, figure: Token) -> str:
    return _ROLES.get(statement.tokens[figure.place - 1].key, "") if figure.place else ""


def _part(sentence: Statement, figure: Token) -> list[Token]:
    """The words between the semicolons around a figure."""
    marks = [-1, *(token.place for token in sentence.tokens if token.key == ";"), len(sentence.tokens)]
    start = max(mark for mark in marks if mark < figure.place)
    end = min(mark for mark in marks if mark > figure.place)
    return [token for token in sentence.tokens[start + 1 : end] if token.weight]

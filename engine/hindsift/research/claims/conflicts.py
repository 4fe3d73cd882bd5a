"""Where a sentence says nearly what the claim says, but not the same."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import groupby, takewhile

from hindsift.i18n import phrase, tr
from hindsift.research.claims.alignment import Alignment
from hindsift.research.claims.edits import Edits
from hindsift.research.claims.number_attribution import misattached_figures
from hindsift.research.claims.roles import swapped_parties
from hindsift.research.claims.statements import Statement, Token
from hindsift.research.claims.vocabulary import vocabulary

_LINKS = frozenset(("by", "of", "for", "with", "to", "from", "than", "as", "由", "被", "比"))
_CONTRASTS = frozenset(("but", "while", "whereas", "而", "但", "但是"))
_REACH = 5
_FEW = 3
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶苏魏吕丁任沈姚卢姜崔钟谭陆汪范雷"
)
_BEFORE_NAME = frozenset(("由", "被", "位于", "坐落", "地处", "收购", "在", "于"))


class ConflictKind(Enum):
    """In order of how surely the difference is a disagreement."""

    NUMBER = 1
    NEGATION = 2
    OPPOSITE = 3
    ROLES = 4
    NAME = 5
    WORD = 6


@dataclass(frozen=True)
class Conflict:
    kind: ConflictKind
    tokens: tuple[Token, ...]  # the claim's words in dispute
    claimed: str = ""
    stated: str = ""

    def describe(self) -> str:
        template = phrase("The page says “{stated}” where the claim says “{claimed}”.")
        if self.kind is ConflictKind.ROLES:
            template = phrase("The page has “{claimed}” and “{stated}” the other way round.")
        elif self.kind is ConflictKind.NEGATION and self.claimed:
            template = phrase("The claim denies what the page states.")
        elif self.kind is ConflictKind.NEGATION:
            template = phrase("The page denies what the claim states.")
        return tr(template, claimed=self.claimed, stated=self.stated)


def find_conflicts(alignment: Alignment) -> list[Conflict]:
    """The surest first."""
    edits = Edits(alignment.claim, alignment.sentence)
    if edits.is_quotation:
        return []
    numbers = [Conflict(ConflictKind.NUMBER, (ours,), ours.text, theirs.text) for ours, theirs in edits.changed_figures]
    numbers += _rivalries(alignment, ConflictKind.NUMBER, _competes)
    numbers += [
        Conflict(ConflictKind.NUMBER, (ours,), ours.text, theirs.text)
        for ours, theirs in misattached_figures(alignment)
    ]
    opposites = list(_rivalries(alignment, ConflictKind.OPPOSITE, _opposes))
    negation = _negation(alignment, opposites)
    if edits.added_negations:
        negation = [Conflict(ConflictKind.NEGATION, (), "not" if edits.added_negations > 0 else "")]
    roles = (
        [Conflict(ConflictKind.ROLES, (), pair[0].text, pair[1].text)] if (pair := swapped_parties(alignment)) else []
    )
    explained = {token for conflict in numbers + opposites for token in conflict.tokens}
    # Two reversals agree: "A is faster than B" and "B is slower than A"; "did not rise" and "fell".
    if len(opposites) == 1 and not negation and roles and alignment.claim.words & {"than", "比", "before", "after"}:
        alignment.credit[opposites.pop().tokens[0]], roles = 1, []
    elif len(opposites) == 1 and negation and negation[0].claimed:
        alignment.credit[opposites.pop().tokens[0]], negation = 1, []
    names = [
        conflict
        for conflict in _rivalries(alignment, ConflictKind.NAME, lambda token, other: token.is_name and other.is_name)
        if conflict.tokens[0] in alignment.matches
    ]
    replaced = [conflict for conflict in _replacements(alignment) if explained.isdisjoint(conflict.tokens)]
    replaced += _contrasted(alignment)
    return sorted(numbers + negation + opposites + roles + names + replaced, key=lambda conflict: conflict.kind.value)


def _competes(token: Token, other: Token) -> bool:
    return bool(token.quantity and other.quantity and token.quantity.competes_with(other.quantity))


def _opposes(token: Token, other: Token) -> bool:
    return other.key in vocabulary().rivals(token.key) and token.is_name == other.is_name


def _rivalries(
    alignment: Alignment, kind: ConflictKind, is_rival: Callable[[Token, Token], bool]
) -> Iterator[Conflict]:
    """Words for which the sentence has a rival, and that it lacks or says of something else."""
    for token in alignment.claim.content:
        own = alignment.matches.get(token, [])
        if len(own) > _FEW:
            continue
        rivals = [other for other in alignment.sentence.content if other not in own and is_rival(token, other)]
        if own:
            rivals = [rival for rival in rivals if all(_misplaced(alignment, token, other, rival) for other in own)]
        else:
            rivals = [rival for rival in rivals if rival not in alignment.used and _same_role(alignment, token, rival)]
        if rivals:
            rival = max(rivals, key=lambda rival: _likeness(alignment, token, rival))
            yield Conflict(kind, (token,), token.text, rival.text)


def _likeness(alignment: Alignment, token: Token, other: Token) -> int:
    """On how many sides the two have the same neighbour."""
    return sum(
        alignment.sentence.beside(other, step) in alignment.matches.get(neighbour, ())
        for step in (-1, 1)
        if (neighbour := alignment.claim.beside(token, step))
    )


def _same_role(alignment: Alignment, token: Token, rival: Token) -> bool:
    if _likeness(alignment, token, rival):
        return True
    if token.quantity and rival.quantity:
        if token.quantity.idiomatic or rival.quantity.idiomatic:
            return False
        counted = alignment.claim.beside(token, 1), alignment.sentence.beside(rival, 1)
        return bool(token.quantity.dimension) or not all(counted)
    return not token.is_character and any(other.clause == rival.clause for other in alignment.used)


def _misplaced(alignment: Alignment, token: Token, own: Token, rival: Token) -> bool:
    """ "Costs rose 15%" against "sales rose 15% and costs rose 51%": the subject stands with the rival."""
    claim, sentence = alignment.claim, alignment.sentence
    if rival.clause == own.clause or (token.is_name and rival in alignment.used):
        return False
    if _has_other_neighbour(alignment, token, own, rival):
        return True
    counted = {figure.clause for figure in claim.figures} - {token.clause} if token.quantity else None
    for word in claim.content:
        is_about = word.clause == token.clause or (counted is not None and word.clause not in counted)
        clauses = {other.clause for other in alignment.matches.get(word, ())}
        if word is token or not is_about or own.clause in clauses or rival.clause not in clauses:
            continue
        for step in (-1, 1):
            anchor = claim.beside(word, step)
            if not anchor or anchor.is_name:
                continue
            anchors = alignment.matches.get(anchor, [])
            # The two clauses must run in parallel, or they are not two statements of one kind.
            echoes = [rival] if anchor is token else anchors
            if not any(sentence.beside(other, step) in echoes for other in alignment.matches[word]):
                continue
            for filler in (sentence.beside(other, -step) for other in anchors if other.clause == own.clause):
                if filler and _is_stranger(alignment, filler, token.clause) and _same_class(word, filler):
                    return True
    return False


def _has_other_neighbour(alignment: Alignment, token: Token, own: Token, rival: Token) -> bool:
    """ "Studied at Uppsala" against "studied at Kiel and taught at Uppsala"."""
    claim, sentence = alignment.claim, alignment.sentence
    step = -1 if token.quantity or token.is_name else 1
    anchor, ours, theirs = claim.beside(token, step), sentence.beside(own, step), sentence.beside(rival, step)
    if not (anchor and ours and theirs) or ours in alignment.used or rival in alignment.used:
        return False
    if theirs not in alignment.matches.get(anchor, ()):
        return False
    if step == 1:
        return True
    # "Born in Bremen, a city in Germany" makes no second statement.
    is_statement = not token.is_name or ours.text.endswith(("ed", "ght"))
    return is_statement and sentence.between(ours, own) == sentence.between(theirs, rival) != []


def _is_stranger(alignment: Alignment, other: Token, clause: int) -> bool:
    return not any(other in others for token, others in alignment.matches.items() if token.clause == clause)


def _same_class(token: Token, other: Token) -> bool:
    return bool(token.quantity) == bool(other.quantity) and (
        token.is_name == other.is_name or 0 in (token.place, other.place)
    )


def _negation(alignment: Alignment, opposites: list[Conflict]) -> list[Conflict]:
    """One side denies words that the two share, and the other does not."""
    disputed = {token for conflict in opposites for token in conflict.tokens}
    claimed = {token.denial for token in [*alignment.matches, *disputed]} - {0}
    company = Counter(clause for others in alignment.matches.values() for clause in {o.clause for o in others})
    counterparts = (_counterpart(alignment, token, company) for token in alignment.matches)
    stated = any(other.denial and not _is_deadline(alignment, other) for other in counterparts)
    if bool(claimed) == stated and not _denials_differ(alignment):
        return []
    return [Conflict(ConflictKind.NEGATION, (), "not" if claimed else "")]


def _is_deadline(alignment: Alignment, other: Token) -> bool:
    """ "Fails if none comes within 5 seconds" does not deny "fails after 5 seconds"."""
    before = alignment.sentence.tokens[other.place - 1].key
    return bool(other.quantity) and before in ("within", "in", "for") and "after" in alignment.claim.words


def _counterpart(alignment: Alignment, token: Token, company: Counter[int]) -> Token:
    """Of a word's occurrences, the one in the claim's company; at a tie, the one that agrees with the claim."""
    return max(
        alignment.matches[token],
        key=lambda other: (
            company[other.clause] + _likeness(alignment, token, other),
            bool(other.denial) == bool(token.denial),
        ),
    )


def _denials_differ(alignment: Alignment) -> bool:
    """Both deny something, but each what the other affirms: "A, not B" against "B, not A"."""
    pairs = alignment.matches.items()
    only_claim = {others[0].clause for token, others in pairs if token.denial and not any(o.denial for o in others)}
    only_page = {others[0].clause for token, others in pairs if not token.denial and all(o.denial for o in others)}
    return bool(only_claim and only_page and only_claim.isdisjoint(only_page))


def _replacements(alignment: Alignment) -> Iterator[Conflict]:
    """Words that the sentence lacks, where it has others of its own in their place."""
    claim, sentence = alignment.claim, alignment.sentence
    for (is_matched, _), group in groupby(claim.content, lambda token: (token in alignment.matches, token.clause)):
        run = [token for token in group if not token.quantity]
        if is_matched or not run:
            continue
        for edge, step in ((run[0], 1), (run[-1], -1)):
            if fillers := _in_place_of(alignment, edge, step):
                names, others = _names(claim, run), _names(sentence, fillers)
                # Beside a shared name, the difference may be a short form or a middle name.
                anchor = claim.beside(edge, -step)
                is_within_name = anchor and anchor.is_name and abs(anchor.place - edge.place) == 1
                if names and others and not is_within_name:
                    yield Conflict(ConflictKind.NAME, tuple(names), claim.quote(names), sentence.quote(others))
                else:
                    yield Conflict(ConflictKind.WORD, tuple(run), claim.quote(run), sentence.quote(fillers))
                break


def _contrasted(alignment: Alignment) -> Iterator[Conflict]:
    """A word taken from across a "but": "many writers" against "many readers, but one writer"."""
    claim, sentence = alignment.claim, alignment.sentence
    turn = next((token.place for token in sentence.tokens if token.key in _CONTRASTS and token.place), None)
    if turn is None or claim.words & _CONTRASTS:
        return
    for token, others in alignment.matches.items():
        anchor = claim.beside(token, -1)
        is_after = all(other.place > turn for other in others)
        is_split = anchor and is_after and all(other.place < turn for other in alignment.matches.get(anchor, ()))
        if is_split and not token.quantity and (fillers := _in_place_of(alignment, token, 1)):
            yield Conflict(ConflictKind.WORD, (token,), token.text, sentence.quote(fillers))


def _in_place_of(alignment: Alignment, edge: Token, step: int) -> list[Token]:
    """The sentence's own words that follow (or precede) the matched word beside `edge`, linked to it the same way."""
    claim, sentence = alignment.claim, alignment.sentence
    anchor = claim.beside(edge, -step)
    for other in alignment.matches.get(anchor, ()) if anchor else ():
        onward = [token for token in sentence.content[::step] if (token.place - other.place) * step > 0]
        clause = (token for token in onward if token.clause == other.clause and not token.quantity)
        fillers = list(takewhile(lambda token: token not in alignment.used, clause))[:4]
        is_near = fillers and abs(fillers[0].place - other.place) <= _REACH
        if is_near and anchor and _link(claim, anchor, edge) == _link(sentence, other, fillers[0]):
            return fillers[::step]
    return []


def _link(statement: Statement, one: Token, other: Token) -> set[str]:
    first, last = sorted((one.place, other.place))
    words = {token.key for token in statement.tokens[first + 1 : last]}
    return words & _LINKS


def _names(statement: Statement, run: list[Token]) -> list[Token]:
    """Chinese has no capitals: there a name is known by its surname or by the word before it."""
    first = run[0]
    if not first.text.isascii() and len(statement.quote(run)) > 1:
        is_cued = first.place > 0 and statement.tokens[first.place - 1].text in _BEFORE_NAME
        if (is_cued and not vocabulary().knows(first.text)) or (first.text in _SURNAMES and len(run) <= 3):
            return run
    return [token for token in run if token.is_name]

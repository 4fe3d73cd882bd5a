"""Who did what to whom: the same words, with the parties changed over."""

from itertools import pairwise

from hindsift.research.claims.alignment import Alignment
from hindsift.research.claims.statements import Statement, Token

_RELATIONS = frozenset(("than", "to", "into", "from", "over", "比", "被", "到", "给"))
_PASSIVE = frozenset(("by", "被", "由"))
_ARTICLES = frozenset(("a", "an", "the", "了", "has", "have", "had"))
_MUTUAL = frozenset(("marri", "meet", "equal", "same", "border", "join", "match", "vs", "versus", "v", "similar"))
_REACH = 10

Pair = tuple[Token, Token]


def swapped_parties(alignment: Alignment) -> Pair | None:
    """The two words of the claim that have changed places, if any."""
    pairs = _pairs(alignment)
    claim, sentence = alignment.claim, alignment.sentence
    mirrored = sorted(((stated, claimed) for claimed, stated in pairs), key=lambda pair: pair[0].place)
    if found := _crossed(claim, sentence, pairs) or _turned_active(claim, sentence, pairs):
        return found
    if found := _turned_active(sentence, claim, mirrored):
        return dict(mirrored)[found[0]], dict(mirrored)[found[1]]
    return None


def _pairs(alignment: Alignment) -> list[Pair]:
    """Words that occur once on each side, in the claim's order."""
    pairs = []
    for token in alignment.claim.tokens:
        others = alignment.matches.get(token, [])
        if token.key in _RELATIONS:
            others = [other for other in alignment.sentence.tokens if other.key == token.key]
        if len(others) == 1 and sum(other.key == token.key for other in alignment.claim.tokens) == 1:
            pairs.append((token, others[0]))
    return pairs


def _crossed(claim: Statement, sentence: Statement, pairs: list[Pair]) -> Pair | None:
    """A, link, B against B, link, A, with the same small words around the link."""
    ranks = {stated: rank for rank, stated in enumerate(sorted((pair[1] for pair in pairs), key=lambda t: t.place))}
    runs: list[list[Pair]] = []
    for pair in pairs:
        if runs and ranks[pair[1]] == ranks[runs[-1][-1][1]] + 1:
            runs[-1].append(pair)
        else:
            runs.append([pair])
    for left, link, right in zip(runs, runs[1:], runs[2:], strict=False):
        before, after = right[-1][1], left[0][1]
        if (
            before.place < link[0][1].place <= link[-1][1].place < after.place
            and left[-1][0].clause == right[0][0].clause
            and link[0][1].clause == after.clause
            and left[-1][0].weight
            and right[0][0].weight
            and after.place - before.place <= len(link) + _REACH
            and not any(token.key in _MUTUAL for token, _ in link)
            and not all(token.is_name or token.quantity for token, _ in link)
            and bool(left[-1][0].quantity) == bool(right[0][0].quantity)
            and _glue(claim, link[-1][0], right[0][0]) == _glue(sentence, link[-1][1], after)
            and _glue(claim, left[-1][0], link[0][0]) & {"s", "的"} == _glue(sentence, before, link[0][1]) & {"s", "的"}
        ):
            return left[-1][0], right[0][0]
    return None


def _turned_active(passive: Statement, active: Statement, pairs: list[Pair]) -> Pair | None:
    """ "A was bought by B" against "A bought B"."""
    for (previous, _), (agent, agent_there) in pairwise(pairs):
        if agent.quantity or previous.key in _RELATIONS - _PASSIVE or not _glue(passive, previous, agent) & _PASSIVE:
            continue
        for (patient, patient_there), (verb, verb_there) in _patients_and_verbs(pairs, previous, agent):
            if (
                patient_there.place < verb_there.place < agent_there.place
                and patient_there.clause == agent_there.clause
                and verb.text == verb_there.text
                and not _glue(active, patient_there, agent_there)
                and (not verb.text.isascii() or _glue(passive, patient, verb))
            ):
                return patient, agent
    return None


def _patients_and_verbs(pairs: list[Pair], previous: Token, agent: Token) -> list[tuple[Pair, Pair]]:
    """English puts the verb before "by"; Chinese puts it somewhere after 被 and the agent."""
    earlier = [pair for pair in pairs if pair[0].place <= previous.place]
    if previous.text.isascii() and len(earlier) > 1 and not any(not pair[0].text.isascii() for pair in pairs):
        return [(earlier[-2], earlier[-1])]
    return [(earlier[-1], pair) for pair in pairs if pair[0].place > agent.place and not pair[0].text.isascii()]


def _glue(statement: Statement, first: Token, last: Token) -> set[str]:
    return {token.key for token in statement.tokens[first.place + 1 : last.place] if not token.weight} - _ARTICLES

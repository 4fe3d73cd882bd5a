"""Ask the local entailment model whether the evidence implies the claim."""

from hindsift.research.claims.evidence import CandidateSentence, Evidence
from hindsift.text.words import is_chinese

# The model takes about 0.5 ms of CPU a token, so this keeps a claim within 100 ms.
MOST_TOKENS = 148
_CHARACTERS = 580
_SHORTEST_EXCERPT = 80


def is_english(text: str) -> bool:
    """Whether the model can read it: Latin script, give or take a name."""
    letters = [character for character in text if character.isalpha()]
    return not is_chinese(text) and sum(letter < "\u0250" for letter in letters) >= 0.8 * len(letters)


def premise(evidence: Evidence, claim: str) -> str:
    """The evidence in the page's order, with the context that there is room for."""
    room = max(_CHARACTERS - len(claim), _CHARACTERS // 2)
    before = [candidate for candidate in evidence.around(evidence.main, 1) if candidate.number < evidence.main.number]
    runners_up = sorted(evidence.candidates, key=lambda candidate: -evidence.coverage([candidate]))[:3]
    wanted = dict.fromkeys([*evidence.chosen, *before, *runners_up, *evidence.around(evidence.main, 1)])
    excerpts = {}
    for rank, candidate in enumerate(wanted):
        text = " ".join(evidence.page.sentence(candidate.number).split())
        if candidate in evidence.chosen:
            reserved = sum(
                min(len(evidence.page.sentence(later.number)), _SHORTEST_EXCERPT)
                for later in evidence.chosen[rank + 1 :]
            )
            text = _excerpt(evidence, candidate, text, room - reserved)
        if len(text) <= room:
            excerpts[candidate.number] = text
            room -= len(text)
    return " ".join(text for _, text in sorted(excerpts.items()))


def _excerpt(evidence: Evidence, candidate: CandidateSentence, text: str, room: int) -> str:
    """The stretch of a long sentence that holds most of what it adds."""
    if len(text) <= room:
        return text
    earlier = evidence.chosen[: evidence.chosen.index(candidate)]
    wanted = [
        others[0].text
        for token, others in candidate.alignment.matches.items()
        if not any(token in other.alignment.matches for other in earlier)
    ]
    starts = range(0, len(text) - room + 20, 20)
    counts = [sum(word in text[start : start + room] for word in wanted) for start in starts]
    best = [start for start, count in zip(starts, counts, strict=True) if count == max(counts)]
    start = 0 if best[0] == 0 else best[len(best) // 2]
    words = text[start : start + room].split(" ")
    return " ".join(words[bool(start) : -1 if start + room < len(text) else None])

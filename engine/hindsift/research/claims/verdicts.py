"""What a check answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Status = Literal["supported", "partial", "contradicted", "not_found"]

LONGEST_CLAIM = 2000
_DECISIVENESS = ("not_found", "partial", "contradicted", "supported")


@dataclass(frozen=True)
class Verdict:
    """About the page's words, not about the truth. "partial" is neutral: the passage is for the user to judge."""

    status: Status
    score: float  # ranks support from 0 to 1; supported from 0.5
    passage: str  # the page's own words; the nearest ones when nothing was found
    span: tuple[int, int]  # of the passage in the page's text
    detail: str
    used_models: bool = False
    notice: str = ""  # why an installed model was not used
    section: str = ""  # the headings or term that the passage stands under
    sentence: str = ""  # the one in the passage that was compared
    absent_name: str = ""  # one of the claim that is nowhere on the page
    columns: tuple[str, ...] = ()  # the headings of the passage's cells, where it is part of a table


def best_verdict(verdicts: Sequence[Verdict]) -> int:
    """Which verdict decides when one claim was checked on several pages: one page that supports it is enough."""
    return max(range(len(verdicts)), key=lambda at: (_DECISIVENESS.index(verdicts[at].status), verdicts[at].score))

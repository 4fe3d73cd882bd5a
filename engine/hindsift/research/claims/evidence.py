"""What a page offers for one claim: the deciding passage, how the two compare, and what the local model makes of it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from hindsift.research.articles import Article
from hindsift.research.claims.comparison import Comparison
from hindsift.research.claims.differences import Difference, differences_in
from hindsift.research.claims.restatement import unaccounted
from hindsift.research.claims.statements import Statement, last_part, statement_of
from hindsift.research.passages import find_passages
from hindsift.research.passages.index import index_of
from hindsift.text.words import HAN, is_chinese, is_english, lower, stem

if TYPE_CHECKING:
    from hindsift.models import CrossEncoder

PASSAGES = 5
_ENTAILMENT_TOKENS = 224
_LENGTHS = {"sentence": 300, "snippet": 2000, "page": math.inf}  # characters
_MOSTLY = 0.75
_SHORT_CLAIM = 7  # words
_SUREST = 6  # log odds


@dataclass(frozen=True, slots=True)
class Evidence:
    comparison: Comparison
    differences: Sequence[Difference]
    others: Sequence[Comparison]  # the next best passages
    absent_names: Sequence[str]  # those of the claim that are nowhere on the page
    is_translation: bool  # the claim and the passage are in different languages
    entailed: float | None = None  # log odds, where the model was used
    contradicted: float | None = None

    @property
    def kind(self) -> str:
        """Each kind of text has a threshold: near misses are common in some, and chance matches in others."""
        article = self.comparison.passage.article
        if article.sections or any(word.is_name for word in self.comparison.claim.words):
            return "manual"
        return next(kind for kind, longest in _LENGTHS.items() if len(article.text) <= longest)

    @property
    def needs_restatement(self) -> bool:
        """Without the model, a share of the words is enough only in English, where that was measured.

        In a short claim with a measure, such as 38%, every word says what was measured. And a claim that holds the
        whole sentence can differ from it only by what it adds.
        """
        claim = self.comparison.claim
        is_measure = len(claim.words) <= _SHORT_CLAIM and any(
            word.quantity and word.quantity.dimension not in ("", "rank") and not word.quantity.is_date
            for word in claim.words
        )
        holds_sentence = all(map(claim.saying, self.comparison.sentence.words))
        return self.entailed is None and (is_measure or holds_sentence or not is_english(claim.text))

    def features(self) -> dict[str, float]:
        """What the fitted weights are given."""
        best, claim = self.comparison, self.comparison.claim
        on_page = best.in_passage.union(*(other.in_passage for other in self.others))
        features = {
            "in_sentence": best.share(best.in_sentence),
            "in_passage": best.share(best.in_passage),
            "on_page": best.share(on_page),
            "pairs": best.share_of_pairs(),
            "unaccounted": math.log(len(unaccounted(best)) + 1),
            "claim_length": math.log(len(claim.words) + 1),
            "lacks_proper_name": any(word.is_proper and word not in on_page for word in claim.words),
        }
        if self.entailed is not None and self.contradicted is not None:
            features |= {"entailed": self.entailed, "contradicted": self.contradicted}
        return {name: float(value) for name, value in features.items()}


def evidence_for(
    claim: str, article: Article, reranker: "CrossEncoder | None" = None, entailment: "CrossEncoder | None" = None
) -> Evidence:
    """The article must have some text."""
    statement = statement_of(claim)
    found = [Comparison(statement, passage) for passage in find_passages(claim, [article], PASSAGES, reranker)]
    best = next((each for each in found if not each.is_other_entry), found[0])
    passage = best.passage
    odds: tuple[float | None, float | None] = (None, None)
    if entailment and _is_readable(claim) and _is_readable(passage.text):
        logits = entailment.score([(passage.in_context, claim.replace("`", ""))], _ENTAILMENT_TOKENS)[0]
        odds = _log_odds(logits, 0), _log_odds(logits, 2)
    others = [each for each in found if each is not best]
    is_translation = _script_of(claim) != _script_of(passage.text) and _script_of(claim) != _script_of(
        article.text[:3000]
    )
    return Evidence(best, differences_in(best), others, _absent_names(statement, article), is_translation, *odds)


def _absent_names(claim: Statement, article: Article) -> list[str]:
    page = index_of(article)

    def is_on_page(name: str) -> bool:
        part = lower(last_part(name))
        return stem(part) in page.holders or bool(re.search(rf"{re.escape(part)}(?![a-z_]|-[a-z])", page.lower_text))

    return [name for name in claim.names if not is_on_page(name)]


def _script_of(text: str) -> str:
    """A name in its own script, or a pronunciation, leaves a sentence Latin."""
    is_latin = is_english(text) or sum(map(is_english, text.split())) >= _MOSTLY * len(text.split())
    return "Chinese" if is_chinese(text) else "Latin" if is_latin else "other"


def _is_readable(text: str) -> bool:
    """The entailment model reads Latin script and, less well, Chinese."""
    return is_english(re.sub(f"[{HAN}]", " ", text))


def _log_odds(logits: np.ndarray, label: int) -> float:
    others = np.logaddexp.reduce(np.delete(logits, label))
    return float(np.clip(logits[label] - others, -_SUREST, _SUREST))

"""Check what a page says about a claim, and find the claims in an assistant's answer."""

from typing import TYPE_CHECKING

from hindsift.system.lazy_exports import exporter

if TYPE_CHECKING:
    from hindsift.research.claims.answers import Claim, claims_in
    from hindsift.research.claims.checking import verify
    from hindsift.research.claims.verdicts import Verdict, best_verdict

__all__ = ["Claim", "Verdict", "best_verdict", "claims_in", "verify"]
__getattr__ = exporter(
    __name__,
    {
        "Claim": ".answers",
        "Verdict": ".verdicts",
        "best_verdict": ".verdicts",
        "claims_in": ".answers",
        "verify": ".checking",
    },
)

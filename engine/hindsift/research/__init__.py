"""Research with a conversation as context. The names exported here are synchronous and use no network."""

from typing import TYPE_CHECKING

from hindsift.system.lazy_exports import exporter

if TYPE_CHECKING:
    from hindsift.research.articles import extract
    from hindsift.research.briefs import brief
    from hindsift.research.claims import verify
    from hindsift.research.ranking import rerank
    from hindsift.research.ratings import credibility
    from hindsift.research.rewriting import rewrite
    from hindsift.research.turns import Turn

__all__ = ["Turn", "brief", "credibility", "extract", "rerank", "rewrite", "verify"]
__getattr__ = exporter(
    __name__,
    {
        "Turn": ".turns",
        "brief": ".briefs",
        "credibility": ".ratings",
        "extract": ".articles",
        "rerank": ".ranking",
        "rewrite": ".rewriting",
        "verify": ".claims",
    },
)

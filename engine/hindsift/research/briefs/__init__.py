"""Briefs: what several pages say about a query, in their own words."""

from hindsift.research.briefs.brief import Brief
from hindsift.research.briefs.composing import NothingReadError, compose_brief
from hindsift.research.briefs.parts import Quote, QuotedPage, UnreadPage

__all__ = ["Brief", "NothingReadError", "Quote", "QuotedPage", "UnreadPage", "compose_brief"]

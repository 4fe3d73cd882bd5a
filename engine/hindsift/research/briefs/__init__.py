"""Briefs: what several pages say about a query, in their own words."""

from hindsift.research.briefs.composing import NothingReadError, brief, compose_brief
from hindsift.research.briefs.exports import Brief
from hindsift.research.briefs.parts import Quote, QuotedPage, UnreadPage

__all__ = ["Brief", "NothingReadError", "Quote", "QuotedPage", "UnreadPage", "brief", "compose_brief"]

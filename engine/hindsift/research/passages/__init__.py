"""Find the passages of pages that bear on a claim or a query. Checks, briefs and excerpts all use this."""

from hindsift.research.passages.finder import excerpt, find_passages
from hindsift.research.passages.passage import Passage

__all__ = ["Passage", "excerpt", "find_passages"]

"""Query rewriting: words from the conversation, added to a web search."""

from hindsift.research.rewriting.failures import error_line
from hindsift.research.rewriting.rewriter import Rewrite, rewrite, with_words

__all__ = ["Rewrite", "error_line", "rewrite", "with_words"]

"""The reader: a fetched page's main content, as text and as safe rich text."""

from typing import TYPE_CHECKING

from hindsift.lazy import exporter
from hindsift.research.articles.article import Article, Block, UnreadableError, find_passage

if TYPE_CHECKING:
    from hindsift.research.articles.plain import article_from_text
    from hindsift.research.articles.reading import article_of, extract

__all__ = ["Article", "Block", "UnreadableError", "article_from_text", "article_of", "extract", "find_passage"]
__getattr__ = exporter(__name__, {"article_from_text": ".plain", "article_of": ".reading", "extract": ".reading"})

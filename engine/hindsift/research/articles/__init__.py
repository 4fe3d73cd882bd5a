"""The reader: a fetched page's main content, as text and as safe rich text."""

from typing import TYPE_CHECKING

from hindsift.research.articles.article import Article, Block, Section, UnreadableError, find_passage
from hindsift.system.lazy_exports import exporter

if TYPE_CHECKING:
    from hindsift.research.articles.extraction import article_of, extract
    from hindsift.research.articles.plain import article_from_text

__all__ = [
    "Article",
    "Block",
    "Section",
    "UnreadableError",
    "article_from_text",
    "article_of",
    "extract",
    "find_passage",
]
__getattr__ = exporter(__name__, {"article_from_text": ".plain", "article_of": ".extraction", "extract": ".extraction"})

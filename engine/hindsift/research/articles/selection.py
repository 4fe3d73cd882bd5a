"""Which pieces of a page are its main content."""

from lxml.html import HtmlElement

from hindsift.research.articles.layout import Layout
from hindsift.research.articles.pieces import Piece
from hindsift.research.articles.proposal import proposed


def main_content(root: HtmlElement, layout: Layout, url: str, title: str) -> list[Piece]:
    return [piece for piece, keep in zip(layout.pieces, proposed(root, layout), strict=True) if keep]

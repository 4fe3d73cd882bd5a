"""Readability's choice of the main content, which the rest of the reader amends."""

from lxml import etree
from lxml.html import HtmlElement
from readability import Document
from readability.readability import Unparseable

from hindsift.research.articles.layout import Layout

# Readability's time grows with the square of a page's breadth and depth. Past these, the whole page is proposed.
_MOST_BOXES = 6000
_MOST_LINKS = 12000
_DEEPEST = 120
_INLINE = ("span", "b", "strong", "i", "em", "code", "font", "small", "sub", "sup", "u", "source", "picture", "wbr")


class _TreeDocument(Document):  # type: ignore[misc]
    """Works on our tree in place, so that what it keeps can be told by identity, and writes no HTML."""

    def _parse(self, root: HtmlElement) -> HtmlElement:
        return root

    def get_clean_html(self) -> str:
        return ""

    def get_link_density(self, element: HtmlElement) -> float:
        """As readability's own, without the three regular expressions that took a quarter of its time."""
        linked = sum(map(_length, element.iterdescendants("a")))
        return linked and linked / max(_length(element), 1)


def _length(element: HtmlElement) -> int:
    return len(" ".join(element.text_content().split()))


def proposed(root: HtmlElement, layout: Layout) -> list[bool]:
    """For each piece, whether readability keeps it. The tree is used up."""
    everything = [True] * len(layout.pieces)
    for element in layout.unseen:
        element.clear(keep_tail=True)
    etree.strip_tags(root, *_INLINE)
    if len(layout.boxes) > _MOST_BOXES or root.xpath(f"count(//*) > {_MOST_BOXES + _MOST_LINKS} or {'/*' * _DEEPEST}"):
        return everything
    document = _TreeDocument(root, retry_length=0)
    try:
        document.summary(html_partial=True)
    except Unparseable:
        return everything
    kept = set(document.html.iter())
    return [layout.boxes.get(piece.box) in kept for piece in layout.pieces]

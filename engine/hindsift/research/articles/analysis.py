"""All that is learnt about an HTML page before its content is chosen."""

from dataclasses import dataclass

from lxml.html import HtmlElement

from hindsift.research.articles.cues import genre_of
from hindsift.research.articles.features import Measures
from hindsift.research.articles.layout import Layout, parse
from hindsift.research.articles.readability import proposed
from hindsift.research.articles.rendering import web_address
from hindsift.research.articles.titles import declared_titles, title_of

_BARE_PAGE = 200  # characters
_MARGINS = ("header", "nav", "aside", "footer")


@dataclass(frozen=True, slots=True)
class PageAnalysis:
    title: str
    base: str | None
    measures: Measures


def survey(html: str, url: str) -> PageAnalysis | None:
    """None for a page with no text."""
    root = parse(html)
    if root is None:
        return None
    declared, base = declared_titles(root), _base_address(root, url)
    layout = _visible_layout(root)
    if not layout.pieces:
        return None
    title = title_of(declared, layout.pieces)
    genre = genre_of(html, url, " ".join({box.names for box in layout.boxes}))
    return PageAnalysis(title, base, Measures(layout, proposed(root, layout), genre, title))


def _visible_layout(root: HtmlElement) -> Layout:
    """A page that is blank until its scripts run often carries its text hidden, or in `noscript`."""
    layout = Layout(root)
    if layout.unseen and (visible := _length(layout)) < _BARE_PAGE:
        revealed = Layout(root, reveal=True)
        if _length(revealed) > 10 * visible:
            return revealed
    return layout


def _length(layout: Layout) -> int:
    """Of the text outside the page's margins, which a site shows before its content arrives."""
    in_margin = [False] * len(layout.pieces)
    for box in layout.boxes:
        if box.tag in _MARGINS:
            in_margin[box.first : box.last] = [True] * (box.last - box.first)
    return sum(len(piece.text) for piece in layout.pieces if not in_margin[piece.place])


def _base_address(root: HtmlElement, url: str) -> str | None:
    base = root.find("head/base[@href]")
    return None if base is None else web_address(url, base.get("href", ""))

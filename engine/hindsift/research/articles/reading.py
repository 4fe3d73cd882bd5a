"""From a fetched page of any kind to an Article."""

from typing import Protocol

from lxml.html import HtmlElement

from hindsift.messages import tr
from hindsift.research.articles.article import Article, UnreadableError
from hindsift.research.articles.layout import Layout, parse
from hindsift.research.articles.obstacles import refuse_if_withheld
from hindsift.research.articles.pieces import Piece
from hindsift.research.articles.plain import article_from_text, name_in
from hindsift.research.articles.rendering import render, web_address
from hindsift.research.articles.selection import main_content
from hindsift.research.articles.titles import declared_titles, title_of

_BARE_PAGE = 200  # characters


class FetchedPage(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def text(self) -> str: ...


def extract(html: str, url: str = "") -> Article:
    """The main content of an HTML page. Its text is empty when there is none."""
    root = parse(html)
    if root is None:
        return render([], url, name_in(url))
    declared, base = declared_titles(root), _base_address(root, url)
    layout = visible_layout(root)
    title = title_of(declared, layout.pieces)
    return render(_untitled(main_content(root, layout, url, title), title), url, title or name_in(url), base)


def article_of(page: FetchedPage) -> Article:
    """Raises UnreadableError for a paywall, a page that needs scripts, and a page with no text."""
    if page.kind == "html":
        article = extract(page.text, page.url)
        refuse_if_withheld(article, page.text)
    elif page.kind == "markdown":
        article = _from_markdown(page.text, page.url)
    else:
        article = article_from_text(page.text, page.url, typeset=page.kind == "pdf")
    if not article.text:
        raise UnreadableError(tr("This page has no text to read. Open it in Live to see it."), "empty")
    return article


def visible_layout(root: HtmlElement) -> Layout:
    """A page that is blank until its scripts run often carries its text hidden, or in `noscript`."""
    layout = Layout(root)
    if layout.unseen and _length(layout) < _BARE_PAGE:
        revealed = Layout(root, reveal=True)
        if _length(revealed) > 10 * _length(layout):
            return revealed
    return layout


def _length(layout: Layout) -> int:
    return sum(len(piece.text) for piece in layout.pieces)


def _from_markdown(text: str, url: str) -> Article:
    from markdown_it import MarkdownIt

    root = parse(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text.lstrip("\ufeff")))
    pieces = [] if root is None else Layout(root).pieces
    title = title_of([], pieces)
    return render(_untitled(pieces, title), url, title or name_in(url))


def _untitled(pieces: list[Piece], title: str) -> list[Piece]:
    """Without the heading that only repeats the title, unless it is all there is."""
    opening = [piece for piece in pieces[:3] if piece.box.kind != "heading" or piece.text != title]
    return opening + pieces[3:] or pieces


def _base_address(root: HtmlElement, url: str) -> str | None:
    base = root.find("head/base[@href]")
    return None if base is None else web_address(url, base.get("href", ""))

"""From a fetched page of any kind to an Article."""

from typing import Protocol

from hindsift.i18n import tr
from hindsift.research.articles.analysis import survey
from hindsift.research.articles.article import Article, UnreadableError
from hindsift.research.articles.layout import Layout, parse
from hindsift.research.articles.obstacles import refuse_if_withheld
from hindsift.research.articles.plain import article_from_text, name_in
from hindsift.research.articles.rendering import render
from hindsift.research.articles.selection import main_content
from hindsift.research.articles.titles import title_of, untitled


class FetchedPage(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def text(self) -> str: ...


def extract(html: str, url: str = "") -> Article:
    """The main content of an HTML page. Its text is empty when there is none."""
    page = survey(html, url)
    if page is None:
        return render([], url, name_in(url))
    return render(main_content(page.measures, page.title), url, page.title or name_in(url), page.base)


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


def _from_markdown(text: str, url: str) -> Article:
    from hindsift.text.markdown_parser import document_parser

    root = parse(document_parser().render(text.lstrip("\ufeff")))
    pieces = [] if root is None else Layout(root).pieces
    title = title_of([], pieces)
    return render(untitled(pieces, title), url, title or name_in(url))

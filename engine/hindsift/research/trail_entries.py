"""What a trail keeps of a search, page, brief or check: text to find and show, and the data to use it again."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from hindsift.i18n import tr
from hindsift.research.articles import Article, Block, Section
from hindsift.research.records import STATUS_LABELS, Checked, Findings
from hindsift.sessions.records import TrailEntry
from hindsift.text.markdown import bare_link, link, plain

if TYPE_CHECKING:
    from hindsift.research.briefs import Brief


def of_search(findings: Findings, asked_ms: int, origin: str) -> list[TrailEntry]:
    results = "\n".join(
        f"{number}. {link(result.title, result.url)} {plain(result.snippet)}"
        for number, result in enumerate(findings.results, 1)
    )
    asked = TrailEntry("search", "\n".join(findings.queries), _from(origin) or None, role="user", time_ms=asked_ms)
    return [asked, TrailEntry("results", results or tr("No results."))]


def of_page(article: Article, read_ms: int) -> TrailEntry:
    """Not Markdown: an escape would keep a phrase from being found."""
    text = f"{_title_line(article.title)}{article.text}\n\n{bare_link(article.url)}"
    return TrailEntry("page", text, asdict(article), time_ms=read_ms)


def page_blocks(text: str, detail: dict[str, Any]) -> list[Block]:
    """The structure of a page entry's text: its title, the page's blocks and its address."""
    shift = len(_title_line(detail["title"]))
    title = [Block("heading", 0, len(detail["title"]))] if shift else []
    body = [Block(block["kind"], block["start"] + shift, block["end"] + shift) for block in detail["blocks"]]
    return [*title, *body, Block("paragraph", shift + len(detail["text"]), len(text))]


def article_in(detail: dict[str, Any]) -> Article:
    blocks = tuple(Block(**_with_columns(block)) for block in detail["blocks"])
    sections = tuple(Section(**section) for section in detail.get("sections", ()))  # version 0.1 saved none
    anchors = detail.get("anchors", {})
    return Article(detail["url"], detail["title"], detail["text"], detail["html"], blocks, sections, anchors)


def of_brief(brief: "Brief") -> TrailEntry:
    return TrailEntry("brief", brief.markdown())


def of_checks(checks: Sequence[Checked], origin: str, answer: str = "") -> TrailEntry:
    parts = []
    for check in checks:
        source = bare_link(check.url)
        parts.append(f"**{tr(STATUS_LABELS[check.status])}** · {plain(check.claim)} · {source}")
        parts.append(f"> {plain(quotation_of(check))}" if check.passage else plain(check.detail))
    detail = {"checks": [asdict(check) for check in checks]} | _from(origin) | ({"answer": answer} if answer else {})
    return TrailEntry("check", "\n\n".join(parts), detail)


def quotation_of(check: Checked) -> str:
    passage = check.as_quoted(check.passage)
    return f"{check.section}: {passage}" if check.section else passage


def checks_in(detail: dict[str, Any]) -> list[Checked]:
    return [Checked(**_with_columns(check)) for check in detail["checks"]]


def _with_columns(saved: dict[str, Any]) -> dict[str, Any]:
    return saved | {"columns": tuple(saved.get("columns", ()))}


def _title_line(title: str) -> str:
    return f"{title}\n\n" if title else ""


def _from(origin: str) -> dict[str, Any]:
    """Forgetting that session then names this trail as still holding words of it."""
    return {"session": origin} if origin else {}

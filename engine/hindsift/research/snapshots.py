"""What a trail keeps of a search, page, brief or check: Markdown to find and show, and the data to use it again."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from hindsift.messages import tr
from hindsift.research.articles import Article, Block
from hindsift.research.markdown import fenced, link, plain
from hindsift.research.records import STATUS_LABELS, Checked, Findings
from hindsift.sessions.records import TrailEntry

if TYPE_CHECKING:
    from hindsift.research.briefs import Brief

_OPENINGS = {"heading": "### ", "item": "- ", "quote": "> "}


def of_search(findings: Findings) -> list[TrailEntry]:
    results = "\n".join(
        f"{number}. {link(plain(result.title), result.url)} {plain(result.snippet)}"
        for number, result in enumerate(findings.results, 1)
    )
    asked = TrailEntry("search", "\n".join(findings.queries), role="user")
    return [asked, TrailEntry("results", results or tr("No results."))]


def of_page(article: Article, read_ms: int) -> TrailEntry:
    parts = [f"## {link(plain(article.title or article.url), article.url)}"]
    for block in article.blocks:
        text = article.text[block.start : block.end]
        parts.append(fenced(text) if block.kind == "code" else _OPENINGS.get(block.kind, "") + plain(text))
    return TrailEntry("page", "\n\n".join(parts), asdict(article), time_ms=read_ms)


def article_in(detail: dict[str, Any]) -> Article:
    blocks = tuple(Block(**block) for block in detail["blocks"])
    return Article(detail["url"], detail["title"], detail["text"], detail["html"], blocks)


def of_brief(brief: "Brief") -> TrailEntry:
    return TrailEntry("brief", brief.markdown())


def of_checks(checks: Sequence[Checked]) -> TrailEntry:
    parts = []
    for check in checks:
        source = link(plain(check.url), check.url)
        parts.append(f"**{tr(STATUS_LABELS[check.status])}** · {plain(check.claim)} · {source}")
        parts.append(f"> {plain(check.passage)}" if check.passage else plain(check.detail))
    return TrailEntry("check", "\n\n".join(parts), {"checks": [asdict(check) for check in checks]})


def checks_in(detail: dict[str, Any]) -> list[Checked]:
    return [Checked(**check) for check in detail["checks"]]

"""Web results, briefs and verdicts as JSON."""

from typing import TYPE_CHECKING

from hindsift.serialize import Json
from hindsift.serialize.hits import of_hit

if TYPE_CHECKING:
    from hindsift.research.briefs import Brief
    from hindsift.research.records import Checked, Findings


def of_findings(findings: "Findings") -> Json:
    results = [
        {
            "url": result.url,
            "title": result.title,
            "snippet": result.snippet,
            "credibility": result.rating.level,
            "credibility_reason": result.rating.reason,
            "providers": list(result.providers),
            "published": result.published or None,
            "cited_in": [use.citation for use in result.cited_in[:20]],
        }
        | ({"excerpt": result.excerpt} if result.excerpt else {})
        for result in findings.results
    ]
    return {
        "query": findings.query_sent,
        "queries": list(findings.queries),
        "results": results,
        "providers": [{"name": one.name, "outcome": one.outcome, "detail": one.detail} for one in findings.providers],
        "discussed": [of_hit(hit) for hit in findings.discussed],
    }


def of_brief(brief: "Brief") -> Json:
    def quotes(group: str) -> list[Json]:
        return [
            {name: getattr(one, name) for name in ("text", "section", "kind", "source", "url")}
            for one in getattr(brief, group)
        ]

    return {
        "title": brief.title,
        "points": quotes("points"),
        "data": quotes("data"),
        "sources": [
            {"number": source.number, "url": source.url, "title": source.title, "credibility": source.rating.level}
            for source in brief.sources
        ],
        "unreachable": [{"url": page.url, "reason": page.reason} for page in brief.unreachable],
    }


def of_checked(checked: "Checked") -> Json:
    names = ("claim", "url", "status", "passage", "section", "detail", "judge")
    return {name: getattr(checked, name) for name in names} | (
        {"columns": [*checked.columns]} if checked.columns else {}
    )

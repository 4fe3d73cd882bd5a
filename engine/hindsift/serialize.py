"""Results as JSON, the same for `--json` and for agents."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hindsift.research.briefs import Brief
    from hindsift.research.records import Checked, Findings
    from hindsift.sessions.find.hits import Hit
    from hindsift.sessions.grep.lines import Found
    from hindsift.sessions.grep.spills import SpillLine
    from hindsift.sessions.records import Message, Session

Json = dict[str, Any]


def moment(time_ms: int) -> str | None:
    return datetime.fromtimestamp(time_ms // 1000, UTC).isoformat() if time_ms else None


def of_hit(hit: "Hit") -> Json:
    names = (
        "session_id",
        "source",
        "title",
        "cwd",
        "matches",
        "role",
        "snippet",
        "citation",
        "archived",
        "kept",
        "subagent",
    )
    return {name: getattr(hit, name) for name in names} | {"time": moment(hit.time_ms)}


def of_session(session: "Session") -> Json:
    return {"session_id": session.session_id, "source": session.source, "title": session.title, "cwd": session.cwd}


def of_event(event: "Message") -> Json:
    shape = {
        "seq": event.seq,
        "type": event.kind,
        "text": event.text,
        "time": moment(event.time_ms),
        "citation": event.citation,
    }
    return shape | ({"tool": event.tool} if event.tool else {})


def of_spill_line(line: "SpillLine") -> Json:
    return {"line": line.number, "type": "spill", "text": line.text, "citation": line.citation}


def of_found(found: "Found") -> Json:
    return {
        "text": found.text,
        "citation": found.citation,
        "session_id": found.session.session_id,
        "seq": found.seq,
        "type": found.kind,
    }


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
            {"text": one.text, "kind": one.kind, "source": one.source, "url": one.url} for one in getattr(brief, group)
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
    return {name: getattr(checked, name) for name in ("claim", "url", "status", "passage", "detail")}

"""Overviews, changed files, blame and marks as JSON."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from hindsift.serialize import Json
from hindsift.serialize.sessions import moment, of_session

if TYPE_CHECKING:
    from hindsift.sessions.records import Session
    from hindsift.sessions.work.records import Attribution, ChangedFile, CitedText, FileRevision, Overview, Recovered


def of_quote(quote: "CitedText | None") -> Json | None:
    return {"text": quote.text, "citation": quote.citation, "time": moment(quote.time_ms)} if quote else None


def of_file(file: "ChangedFile") -> Json:
    return asdict(file) | {"on_disk": not file.is_gone}


def of_overview(overview: "Overview") -> Json:
    return {
        "session": of_session(overview.session),
        "summary": overview.summary,
        "files": list(map(of_file, overview.files)),
        "commits": list(map(asdict, overview.commits)),
        "prompts": list(map(of_quote, overview.prompts)),
        "pages": [{"url": page.url, "fetched": page.fetched, "citation": page.citation} for page in overview.pages],
        "subagents": [
            {
                "description": each.description,
                "citation": each.citation,
                "session_id": each.session and each.session.session_id,
            }
            for each in overview.subagents
        ],
        "open_tasks": [{"text": task.text, "status": task.status} for task in overview.open_tasks],
        "last_answer": of_quote(overview.last_answer),
        "marks": asdict(overview.session.marks),
    }


def of_attribution(answer: "Attribution") -> Json:
    counts = {"added": answer.added, "removed": answer.removed, "only_moved": answer.only_moved}
    return _of_step(answer, answer.path) | counts | {"prompt": of_quote(answer.prompt)}


def of_revision(revision: "FileRevision") -> Json:
    diff = revision.diff
    change = {"how": diff.how, "moved_to": diff.moved_to or None, "added": diff.added, "removed": diff.removed}
    return _of_step(revision, diff.path) | change | {"diff": diff.text, "prompt": of_quote(revision.prompt)}


def of_recovered(recovered: "Recovered") -> Json:
    gaps = [gap._asdict() for gap in recovered.gaps]
    return _of_step(recovered, recovered.path) | {"text": recovered.text, "gaps": gaps}


def of_marked(session: "Session") -> Json:
    marks = asdict(session.marks)
    return of_session(session) | {"renamed": bool(marks.pop("title"))} | marks


def _of_step(step: "Attribution | FileRevision | Recovered", path: str) -> Json:
    return of_session(step.session) | {"citation": step.citation, "time": moment(step.time_ms), "path": path}

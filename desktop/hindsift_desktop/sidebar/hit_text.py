"""What a row says about its session."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import NamedTuple

from PySide6.QtCore import QDate, QDateTime, QLocale

from hindsift.i18n import tr
from hindsift.sessions.find import Hit
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.text.folding import Span
from hindsift_desktop.session_labels import agent_name, count_of_matches, states_of
from hindsift_desktop.sidebar.plain_snippet import without_markdown
from hindsift_desktop.widgets.time_labels import number

_NAMED_FILES = 6
_DAYS_BY_NAME = 7


class RowSummary(NamedTuple):
    text: str
    marks: list[Span]
    is_code: bool = False


def summary_of(hit: Hit, is_recent: bool) -> RowSummary:
    """The line under the title: the matched text or, in a list of recents, what the session changed."""
    if hit.source == TRAIL_SOURCE and not (hit.marks or hit.similar):
        counted = tr("Research · {count} pages read", count=number(hit.pages))
        return RowSummary({0: tr("Research"), 1: tr("Research · 1 page read")}.get(hit.pages, counted), [])
    if is_recent and hit.files:
        names = dict.fromkeys(PureWindowsPath(path).name for path in hit.files[:_NAMED_FILES])
        return RowSummary(tr("Changed {files}", files=", ".join(names)), [])
    if hit.role.startswith("tool"):
        lead = "✗ " if hit.failed else ""
        return RowSummary(lead + hit.snippet, [(start + len(lead), end + len(lead)) for start, end in hit.marks], True)
    return RowSummary(*without_markdown(hit.snippet, hit.marks))


def facts_of(hit: Hit, fits: Callable[[str], bool] = lambda _: True, counts_matches: bool = True) -> list[str]:
    """The agent, the place, and so on. Until they fit, the least telling are left out."""
    branch = hit.branch if hit.branch != "HEAD" else ""
    facts = {
        "agent": agent_name(hit.source),
        "place": " ⎇ ".join(filter(None, (hit.project, branch))),
        "machine": tr("on {machine}", machine=hit.machine) if hit.machine else "",
        "matches": count_of_matches(hit.matches) if hit.matches and counts_matches else "",
        "files": _counted(len(hit.files), tr("1 file"), tr("{count} files", count=number(len(hit.files)))),
        "forks": _counted(hit.forks, tr("1 fork"), tr("{count} forks", count=hit.forks)),
        "states": " · ".join(states_of(hit)),
    }
    # A long branch is cut short before it is dropped.
    short_branch = "…/" + branch.rpartition("/")[2] if branch and "/" in branch else branch
    shorter = [
        ("forks", ""),
        ("place", " ⎇ ".join(filter(None, (hit.project, short_branch)))),
        ("place", hit.project),
        ("files", ""),
        ("agent", "" if hit.project else facts["agent"]),
    ]
    for name, text in shorter:
        if fits(" · ".join(filter(None, facts.values()))):
            break
        facts[name] = text
    return [fact for fact in facts.values() if fact]


def day_heading(time_ms: int) -> str:
    if time_ms <= 0:
        return tr("Undated")
    day, today = QDateTime.fromMSecsSinceEpoch(time_ms).date(), QDate.currentDate()
    age = day.daysTo(today)
    if age in (0, 1):
        return tr("Yesterday") if age else tr("Today")
    return (
        QLocale().toString(day, "dddd")
        if 0 < age < _DAYS_BY_NAME
        else f"{QLocale().toString(day, 'ddd')} {date_text(day)}"
    )


def date_text(day: QDate) -> str:
    return QLocale().toString(day, tr("MMM d") if day.year() == QDate.currentDate().year() else tr("MMM d, yyyy"))


def _counted(count: int, one: str, many: str) -> str:
    return {0: "", 1: one}.get(count, many)

"""Which session wrote a line.

A step wrote it if its new text holds the line more often than its old text did. White space, kinds of quotes and
closing commas are ignored, so that a line is still known after a formatter has wrapped or indented it.
"""

import math
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hindsift.errors import InputError, LimitError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.actions import FileChange
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.work.changed_paths import PathChange, changes_in_blocks, changes_named, without_repeats
from hindsift.sessions.work.diffs import diff_lines
from hindsift.sessions.work.file_identity import Kinship, WantedFile
from hindsift.sessions.work.history import WorkRecord, history_of
from hindsift.sessions.work.records import Attribution, FileRevision
from hindsift.text.masking import MASK

LARGEST_FILE = 50 << 20
_NEIGHBOURS = 3  # lines on each side that help to tell a line from its twins
_MOST_ANSWERS = 5
_MOST_PROBES = 6
# How many characters must match, the line's and its neighbours' together, before a step is believed.
_ENOUGH_AS_OWN_LINE, _ENOUGH_IN_SAME_FILE, _ENOUGH_IN_NAMESAKE, _ENOUGH_ELSEWHERE = 5, 10, 20, 30
_SHORTEST_FRAGMENT = 8
_UNFORMATTED = str.maketrans({"'": '"', **dict.fromkeys(" \t\r\n\f,;")})
_PROBE = re.compile(r"[^\s'\",;]{4,}")


class SourceLine(NamedTuple):
    text: str
    before: Sequence[str] = ()  # nearest first, without blank lines
    after: Sequence[str] = ()


class _Match(NamedTuple):
    neighbours: int
    is_own_line: bool  # not the middle of a longer one
    change: PathChange
    is_rewrite: bool  # of the whole file, and so perhaps only repeating the line


def blame_file(record: WorkRecord, wanted: WantedFile) -> list[Attribution]:
    """Each session that changed the file, with its last change. Latest first."""
    by_session: dict[int, list[FileRevision]] = {}
    for revision in history_of(record, wanted):
        by_session.setdefault(revision.session.number, []).append(revision)
    return list(map(_attribution, by_session.values()))


def blame_line(record: WorkRecord, wanted: WantedFile, line: SourceLine) -> list[Attribution]:
    """One answer for each session, likeliest first. Empty if no step is known to have written the line."""
    if not _unformatted(line.text):
        return []
    probes = sorted(_PROBE.findall(line.text.replace(MASK, " ")), key=len)[-_MOST_PROBES:]
    blocks = record.blocks_holding(probes) if probes else None
    own = [
        change
        for change in without_repeats(changes_named(record.connection, record.scope, wanted.name))
        if wanted.kinship(change.path, change.name, change.repository) >= Kinship.SAME_ENDING
    ]
    holding = [change for change in own if blocks is None or change.block in blocks]
    authors = (
        list(_whole_matches(record, wanted, line, holding))
        or list(_partial_matches(record, line, own))
        or list(_whole_matches(record, wanted, line, _under_former_names(record, wanted, own, blocks or ())))
    )
    matches = authors or list(_rearranging_matches(record, line, holding))
    best: dict[int, PathChange] = {}
    for match in _ranked(matches):
        best.setdefault(match.change.session, match.change)
    answers: dict[int, Attribution] = {}  # subagents of one session give one answer
    for revision in map(record.revision, list(best.values())[:_MOST_ANSWERS]):
        answer = replace(_attribution([revision]), only_moved=not authors, line=line.text)
        answers.setdefault(revision.session.number, answer)
    return list(answers.values())


def source_line(wanted: WantedFile, line: int | str, scope: Scope) -> SourceLine:
    """From its text, or from its number in the file on the disk."""
    if isinstance(line, str):
        return SourceLine(scope.masked(line))
    lines = scope.masked(_read(wanted.path, scope)).removesuffix("\n").split("\n")
    if not 1 <= line <= len(lines):
        raise InputError(
            tr("{path} has no line {line}: it has {count}.", path=wanted.path, line=line, count=len(lines))
        )
    before, after = ([each for each in side if each.strip()] for side in (lines[: line - 1][::-1], lines[line:]))
    return SourceLine(lines[line - 1], before[:_NEIGHBOURS], after[:_NEIGHBOURS])


def _read(path: str, scope: Scope) -> str:
    folder = os.path.dirname(os.path.realpath(path))
    if not any(scope.allows(source, folder) for source in FORMATS):
        raise InputError(tr("{path} is outside the projects that are shared. Give the line's text instead.", path=path))
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise InputError(tr("Give the path of a file."))
        if status.st_size > LARGEST_FILE:
            raise LimitError(tr("{path} is larger than {most} MB.", path=path, most=LARGEST_FILE >> 20))
        with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
            return file.read()
    except FileNotFoundError as error:
        raise NotFoundError(tr("There is no file {path}, so its line cannot be read.", path=path)) from error
    except OSError as error:
        raise InputError(tr("Cannot read {path}: {reason}", path=path, reason=error.strerror)) from error


def _whole_matches(
    record: WorkRecord, wanted: WantedFile, line: SourceLine, candidates: list[PathChange]
) -> Iterator[_Match]:
    needle, masked = _unformatted(line.text), record.scope.masked
    for change in candidates:
        kinship = wanted.kinship(change.path, change.name, change.repository)
        for made in record.unmasked_changes(change):
            if made.how == "move" or (MASK not in needle and needle not in _unformatted(made.new)):
                continue
            old_lines, new_lines = (list(map(_unformatted, masked(side).split("\n"))) for side in (made.old, made.new))
            old, new = "".join(old_lines), "".join(new_lines)
            if new.count(needle) <= old.count(needle):
                continue
            neighbours, before, after = _neighbours_in(new, line)
            matched = before + needle + after
            if neighbours and needle in old and not _is_added(new.find(matched) + len(before), old_lines, new_lines):
                continue  # a twin of the line was added, and the line itself only stands in the context
            is_own_line = needle in new_lines
            if len(matched) >= _enough(kinship, is_own_line):
                yield _Match(neighbours, is_own_line, change, made.how == "write")


def _under_former_names(
    record: WorkRecord, wanted: WantedFile, own: list[PathChange], blocks: Iterable[int]
) -> list[PathChange]:
    """Changes to files that may have been renamed to this one: of the same kind, and from before its first change."""
    suffix, first_ms = os.path.splitext(wanted.path)[1], own[0].time_ms if own else math.inf
    changes = without_repeats(changes_in_blocks(record.connection, record.scope, blocks))
    return [each for each in changes if each.time_ms <= first_ms and os.path.splitext(each.path)[1] == suffix]


def _enough(kinship: Kinship, is_own_line: bool) -> int:
    if kinship >= Kinship.SAME_ENDING:
        return _ENOUGH_AS_OWN_LINE if is_own_line else _ENOUGH_IN_SAME_FILE
    return _ENOUGH_IN_NAMESAKE if kinship == Kinship.SAME_NAME else _ENOUGH_ELSEWHERE


def _neighbours_in(text: str, line: SourceLine) -> tuple[int, str, str]:
    """How many of the line's neighbours stand around it in the text, and those before it and after it."""
    count, before, own, after = 0, "", _unformatted(line.text), ""
    for neighbour in map(_unformatted, line.before):
        if neighbour + before + own not in text:
            break
        count, before = count + 1, neighbour + before
    for neighbour in map(_unformatted, line.after):
        if before + own + after + neighbour not in text:
            break
        count, after = count + 1, after + neighbour
    return count, before, after


def _is_added(offset: int, old_lines: list[str], new_lines: list[str]) -> bool:
    """Whether this character of the joined new lines is in a line that was added."""
    for sign, text in diff_lines("\n".join(old_lines), "\n".join(new_lines), context=len(new_lines)):
        if sign != "-" and (offset := offset - len(text)) < 0:
            return sign == "+"
    return False


def _partial_matches(record: WorkRecord, line: SourceLine, own: list[PathChange]) -> Iterator[_Match]:
    """Edits of the same file that replaced only a part of the line."""
    needle = _unformatted(line.text)
    for change in own:
        if any(_changes_part_of(needle, made, record.scope) for made in record.unmasked_changes(change)):
            yield _Match(0, False, change, False)


def _rearranging_matches(record: WorkRecord, line: SourceLine, own: list[PathChange]) -> Iterator[_Match]:
    """Edits that indented or moved the line. Where its author is unknown, they are all that there is to tell."""
    needle, masked = _unformatted(line.text), record.scope.masked
    for change in own if len(needle) >= _ENOUGH_IN_NAMESAKE else ():
        for made in record.unmasked_changes(change):
            lines = diff_lines(masked(made.old), masked(made.new), context=0)
            if any(sign == "+" and _unformatted(text) == needle for sign, text in lines):
                yield _Match(0, True, change, False)


def _changes_part_of(needle: str, made: FileChange, scope: Scope) -> bool:
    """An edit can begin and end in the middle of a line."""
    if not made.old or made.how not in ("replace", "replace_all"):
        return False
    new_lines = scope.masked(made.new).split("\n")
    first, last = _unformatted(new_lines[0]), _unformatted(new_lines[-1])
    if len(new_lines) == 1:
        fragments = [first] if first in needle else []
    else:
        fragments = [first] * needle.endswith(first) + [last] * needle.startswith(last)
    # A line of its own that was indented began where its line did, so it is no part of a longer one.
    if new_lines[0][:1].isspace() and not needle.startswith(first):
        fragments = [fragment for fragment in fragments if fragment != first]
    return any(
        len(fragment) >= _SHORTEST_FRAGMENT and fragment not in _unformatted(scope.masked(made.old))
        for fragment in fragments
    )


def _ranked(matches: list[_Match]) -> list[_Match]:
    """Among equals the latest wins, but a whole file that is written again does not take over earlier lines."""
    first_ms = min((match.change.time_ms for match in matches), default=0)

    def likelihood(match: _Match) -> tuple[object, ...]:
        is_repeat = match.is_rewrite and match.change.time_ms > first_ms
        return not is_repeat, match.neighbours, match.is_own_line, match.change.order

    return sorted(matches, key=likelihood, reverse=True)


def _attribution(revisions: list[FileRevision]) -> Attribution:
    latest = revisions[0]
    added, removed = sum(each.diff.added for each in revisions), sum(each.diff.removed for each in revisions)
    return Attribution(latest.session, latest.citation, latest.time_ms, latest.diff.path, latest.prompt, added, removed)


def _unformatted(text: str) -> str:
    return text.translate(_UNFORMATTED)

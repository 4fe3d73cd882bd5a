"""dsh's spill files: tool output too long for the log, which names where it went."""

import hashlib
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.records import Message, Session
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import FORMATS

if TYPE_CHECKING:
    from hindsift.sessions.reader import Reader

LARGEST_SPILL = 64 << 20
_BLOCK = 1 << 18
# dsh 0.2.1 writes <temp>/dsh-spill-*/session-<hash of its id>/<file>, and a command's raw output to
# <temp>/dsh-subprocess-*/dsh-subprocess-*.log. Tool output is foreign text, so no other path is believed.
_NAMED = re.compile(
    r"(?:result stored at: |full output: |(?<=\.log), )((?:/|[A-Za-z]:\\)[^\n]{0,400}?[/\\]"
    r"(?:session-([0-9a-f]{12})[/\\][\w.~-]+?|dsh-subprocess-\w+[/\\]dsh-subprocess-[\w-]+\.log))(?=\.?(?:[\s\],)]|\Z))"
)
_CITATION = re.compile(r"((?:/|[A-Za-z]:\\).+):(\d{1,12})")


class SpillLine(NamedTuple):
    path: Path
    number: int
    text: str

    @property
    def citation(self) -> str:
        return f"{self.path}:{self.number}"


def spills_named_in(session: Session, event: Message) -> list[Path]:
    may_spill = session.source in FORMATS and FORMATS[session.source].spill_cues and not session.machine
    if not may_spill or event.kind != "tool_result":
        return []
    owners = {_folder_hash(owner) for owner in (session.session_id, session.parent_id) if owner}
    named = (Path(found[1]) for found in _NAMED.finditer(event.text) if found[2] is None or found[2] in owners)
    return [path for path in dict.fromkeys(named) if ".." not in path.parts]


def spill_blocks(scope: Scope, path: Path) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with its first line's number. Nothing once the temporary file is gone."""
    try:
        if not stat.S_ISREG(path.lstat().st_mode) or path.parent.is_symlink():
            return
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            text = file.read(LARGEST_SPILL).replace("\r\n", "\n")
    except OSError:
        return
    text, start, number = scope.masked(text), 0, 1  # whole, since a private key spans lines
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield number, text[start:end].removesuffix("\n")
        start, number = end, number + text.count("\n", start, end)


def _lines_between(reader: "Reader", path: Path, first: int, last: int) -> list[SpillLine]:
    return [
        SpillLine(path, number, line)
        for start, block in spill_blocks(reader.scope, path)
        if start <= last and start + block.count("\n") >= first
        for number, line in enumerate(block.split("\n"), start)
        if first <= number <= last
    ]


def is_spill_citation(citation: str) -> bool:
    return _CITATION.fullmatch(citation.strip()) is not None


def around_spill_line(reader: "Reader", citation: str, before: int, after: int) -> tuple[Session, list[SpillLine]]:
    """The cited line and its neighbours, if a session that this reader may see names the file."""
    found = _CITATION.fullmatch(citation.strip())
    assert found
    path, number = Path(found[1]), int(found[2])
    for session in _possible_owners(reader, path):
        if any(path in spills_named_in(session, event) for event in reader.events(session, {"tool_result"})):
            lines = _lines_between(reader, path, number - before, number + after)
            if all(line.number != number for line in lines):
                raise NotFoundError(
                    tr("The text cited as {citation} is gone: spill files are temporary.", citation=citation)
                )
            return session, lines
    raise NotFoundError(tr("No session that may be read refers to {path}.", path=path))


def _possible_owners(reader: "Reader", path: Path) -> Iterator[Session]:
    for session in reader.sessions(all=True):
        named_after_it = path.parent.name == f"session-{_folder_hash(session.session_id)}"
        if session.source == "dsh" and (named_after_it or path.name.startswith("dsh-subprocess-")):
            yield session


def _folder_hash(session_id: str) -> str:
    return hashlib.sha256(session_id.encode()).hexdigest()[:12]

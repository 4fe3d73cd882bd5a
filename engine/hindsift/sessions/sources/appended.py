"""Formats whose logs are JSON Lines that grow at the end, read on from where the last pass stopped."""

import json
import os
import zlib
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import IO, Any

from hindsift.i18n import tr
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.attachments import images_beside
from hindsift.sessions.sources.base import Chunk, Format, Log, ReadRules, Row, SessionFacts, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector
from hindsift.sessions.sources.files import damaged_archives, is_zip, log_at, streams, walk

_CHECKED_START = 4 << 20
_CHECKED_END = 64 << 10


class AppendedFormat(Format):
    depth: int

    @abstractmethod
    def pick(self, names: list[str]) -> list[str]:
        """The logs among the files of one folder."""

    @abstractmethod
    def opens_with(self, rows: list[Row]) -> bool:
        """Whether a log of this format could begin with these rows."""

    @abstractmethod
    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        """Note what the row says. The session exists once `found.facts.id` is set."""

    def is_settled(self, found: Collector) -> bool:
        """False while a later row may still change the meaning of the events found so far."""
        return True

    def add_unfinished(self, found: Collector) -> None:
        """At the log's end, add what was held back for a later row. If there is any, the next read starts over."""

    def decode(self, line: bytes) -> Any:
        """A format may leave out the fields that it never reads. Raises ValueError for anything but JSON."""
        return lines.decode(line)

    def recognises(self, path: Path) -> bool:
        return any(self.opens_with(lines.first_rows(file, 50)) for _, file in streams(path, self.pick))

    def logs(self, root: Path) -> Iterator[Log]:
        return iter([log_at(root)]) if root.is_file() else walk(self.log_folders(root), self.pick, self.depth)

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        with path.open("rb") as file:
            if not is_zip(file):
                yield from self._read_log(
                    file, PurePosixPath(path.as_posix()), Collector(rules), cursor, resumable=True
                )
                return
        with damaged_archives(), images_beside(path) as images:
            for name, member in streams(path, self.pick):
                chunks = self._read_log(member, name, Collector(rules, images), None, resumable=False)
                yield from (chunk for chunk in chunks if only in (None, chunk.session.id))

    def has_only_grown(self, path: Path, cursor: str) -> bool:
        with path.open("rb") as file:
            return _is_as_read(file, json.loads(cursor))

    def _read_log(
        self, file: IO[bytes], name: PurePosixPath, found: Collector, cursor: str | None, resumable: bool
    ) -> Iterator[Chunk]:
        offset, line = _resume(file, cursor, found) if cursor else (0, 1)
        restart, owed, rows = offset == 0, True, 0
        for content, end in lines.blocks(file, offset):
            *ended, unended = content.split(b"\n")
            for number, text in enumerate([*ended, unended], line):
                if text and not text.isspace():
                    rows += self._read_line(found, text, number, name)
            line += len(ended)
            owed = not (found.facts.id and self.is_settled(found))
            if not owed:
                yield found.take(restart, _cursor(file, end, line, found) if resumable and end else None)
                restart = False
        if found.facts.id:
            self.add_unfinished(found)
            if owed or found.events:
                yield found.take(restart, cursor if offset and not rows and not found.events else None)
        elif owed and (found.bad_lines or (rows and not self.opens_with(_reread(file)))):
            raise UnreadableLog(tr("It is not a {agent} log: no session was found in it.", agent=self.label))

    def _read_line(self, found: Collector, text: bytes, number: int, name: PurePosixPath) -> int:
        """Returns how many records were read."""
        try:
            rows, found.recovered = [self.decode(text)], False
        except ValueError:
            (rows, lost), found.recovered = lines.recover(text), True
            found.bad_lines += lost
        read = 0
        for row in rows:
            try:
                self.read_row(found, row, number, name)
                read += 1
            except MISSHAPEN:
                found.bad_lines += 1
        return read


def _reread(file: IO[bytes]) -> list[Row]:
    file.seek(0)
    return lines.first_rows(file, 50)


def _cursor(file: IO[bytes], offset: int, line: int, found: Collector) -> str:
    status = os.fstat(file.fileno())
    place = {"offset": offset, "line": line, "check": _checksum(file, offset), "modified": status.st_mtime_ns}
    return json.dumps(place | {"facts": asdict(found.facts), "state": found.state})


def _resume(file: IO[bytes], cursor: str, found: Collector) -> tuple[int, int]:
    """The offset and line to go on from: the start, if what was read has changed."""
    saved = json.loads(cursor)
    if not _is_as_read(file, saved):
        return 0, 1
    found.facts, found.state = SessionFacts(**saved["facts"]), saved["state"]
    return saved["offset"], saved["line"]


def _is_as_read(file: IO[bytes], cursor: Row) -> bool:
    offset, status = cursor.get("offset"), os.fstat(file.fileno())
    if offset is None or cursor["check"] != _checksum(file, offset):
        return False
    # A log that has changed without growing may have done so where the checksum does not reach.
    return not (status.st_size == offset > _CHECKED_START and status.st_mtime_ns != cursor["modified"])


def _checksum(file: IO[bytes], offset: int) -> int:
    """Of the start and the end of the first `offset` bytes: all of a usual log, and little of a huge one."""
    position = file.tell()
    file.seek(0)
    check = zlib.crc32(file.read(min(offset, _CHECKED_START)))
    file.seek(max(file.tell(), offset - _CHECKED_END))
    check = zlib.crc32(file.read(max(0, offset - file.tell())), check)
    file.seek(position)
    return check

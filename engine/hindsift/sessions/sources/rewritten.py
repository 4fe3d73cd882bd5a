"""Formats whose logs must be read whole: one JSON document for a session, written again at each change."""

import json
import zlib
from abc import abstractmethod
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

import msgspec

from hindsift.i18n import tr
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Chunk, Event, Format, Log, ReadRules, Row, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, clean
from hindsift.sessions.sources.files import log_at, walk

Mark = list[int]  # how far a session was read, and checksums of that much


class RewrittenFormat(Format):
    depth: int

    @abstractmethod
    def pick(self, names: list[str]) -> list[str]:
        """The logs among the files of one folder."""

    @abstractmethod
    def read_document(self, found: Collector, document: Row, path: Path) -> None:
        """Note what the document says. The session exists once `found.facts.id` is set."""

    def load(self, found: Collector, path: Path) -> Row | None:
        """None while the file is empty. Raises ValueError unless it is one whole JSON object."""
        with path.open("rb") as file:
            content = file.read(lines.LONGEST_LINE).removeprefix(BOM_UTF8).rstrip(b"\0")  # as a crash leaves
        return dict(lines.decode(content)) if content.strip() else None

    def logs(self, root: Path) -> Iterator[Log]:
        return iter([log_at(root)]) if root.is_file() else walk(self.log_folders(root), self.pick, self.depth)

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        """Gives only the new events if the earlier ones are as they were."""
        found = Collector(rules)
        try:
            if (document := self.load(found, path)) is None:
                return
            self.read_document(found, document, path)
        except MISSHAPEN:
            found.facts.id = ""  # a part of a session must not take the place of the whole
        if not found.facts.id:
            raise UnreadableLog(tr("It is not a {agent} log: no session was found in it.", agent=self.label))
        mark = json.loads(cursor) if cursor else None
        goes_on, mark = keep_new_events(found, mark if isinstance(mark, list) else None)
        yield found.take(restart=not goes_on, cursor=json.dumps(mark))


def rows_in(found: Collector, path: Path) -> Iterator[Row]:
    """Of a log of changes that has to be replayed from its start."""
    with path.open("rb") as file:
        for content, _ in lines.blocks(file):
            for line in content.split(b"\n"):
                rows, lost = ([row], False) if (row := lines.row_of(line)) else lines.recover(line)
                found.bad_lines += lost
                yield from rows


def keep_new_events(found: Collector, mark: Mark | None) -> tuple[bool, Mark]:
    """Drop the events that were read when `mark` was made, if they are as they were.

    Returns whether they are, and the mark for the next time.
    """
    events = found.events
    if goes_on := mark is not None and mark == _mark(found, events[: mark[0]]):
        found.drop_first(mark[0] if mark else 0)
    return goes_on, _mark(found, events)


def _mark(found: Collector, events: list[Event]) -> Mark:
    standing = [(event.key, event.seq, event.kind, event.withdrawn, event.outcome) for event in events]
    return [len(events), zlib.crc32(msgspec.msgpack.encode((clean(found.facts.id), standing)))]

"""Formats whose logs must be read whole: one JSON document for a session, written again at each change."""

import json
import zlib
from abc import abstractmethod
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from hindsift.i18n import tr
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Chunk, Event, Format, Log, ReadRules, Row, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector
from hindsift.sessions.sources.files import log_at, walk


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
            content = file.read(lines.LONGEST_LINE).removeprefix(BOM_UTF8)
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
        events = found.events
        chunk = found.take(restart=True, cursor=_cursor(found.facts.id, events))
        count = json.loads(cursor).get("events") if cursor else None
        if count is not None and cursor == _cursor(found.facts.id, events[:count]):
            chunk = replace(chunk, events=events[count:], restart=False, bad_lines=0, unknown_records={})
        yield chunk


def _cursor(session_id: str, events: list[Event]) -> str:
    marks = [(event.key, event.seq, event.kind, event.withdrawn, event.outcome) for event in events]
    return json.dumps(
        {"session": session_id, "events": len(events), "check": zlib.crc32(msgspec.msgpack.encode(marks))}
    )

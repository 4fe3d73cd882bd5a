"""Chat services' data exports: conversations as JSON in a file, a folder or a zip."""

import re
from abc import abstractmethod
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from hindsift.i18n import tr
from hindsift.sessions.sources.attachments import images_beside
from hindsift.sessions.sources.base import Chunk, Format, Log, ReadRules, Row, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector
from hindsift.sessions.sources.files import damaged_archives, head, log_at, streams, walk

_SNIFFED = 1 << 20
# Every service names its file conversations.json, and ChatGPT and DeepSeek both have a `mapping`.
_MARKER = re.compile(rb'"(mapping|chat_messages)"\s*:\s*[\[{]')
_MESSAGE_FIELD = re.compile(rb'"(author|sender|fragments)"\s*:')
_WRAPPED = re.compile(rb'"conversations"\s*:\s*\[')
_PERSONAL = {"user.json", "users.json", "projects.json", "memories.json", "message_feedback.json"}


class ExportFormat(Format):
    imported = True
    marker: str  # the field that holds a conversation's messages
    message_field: str  # one that only this service's messages have

    @abstractmethod
    def read_conversation(self, found: Collector, conversation: Row) -> None: ...

    def recognises(self, path: Path) -> bool:
        return any(self._is_ours(head(file, _SNIFFED)) for _, file in streams(path, _pick_members))

    def logs(self, root: Path) -> Iterator[Log]:
        return iter([log_at(root)]) if root.is_file() else walk([root], _pick_files, depth=2)

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        with damaged_archives(), images_beside(path) as images:
            for name, file in streams(path, _pick_members):
                for conversation in self._conversations(file, name.name):
                    found = Collector(rules, images)
                    try:
                        self.read_conversation(found, conversation)
                    except MISSHAPEN:
                        found.bad_lines += 1
                    if found.facts.id and only in (None, found.facts.id):
                        yield found.take(restart=True)

    def _is_ours(self, start: bytes) -> bool:
        marker = _MARKER.search(start)
        field = marker and _MESSAGE_FIELD.search(start, marker.end())
        return bool(marker and field and (marker[1].decode(), field[1].decode()) == (self.marker, self.message_field))

    def _conversations(self, file: IO[bytes], name: str) -> Iterator[Row]:
        """One at a time, since an export can be larger than memory."""
        import ijson

        start = head(file, _SNIFFED)
        marker = _MARKER.search(start)
        if marker and _MESSAGE_FIELD.search(start, marker.end()):
            if not self._is_ours(start):
                return
        elif not (marker or name.startswith("conversations")):
            return
        file.seek(len(BOM_UTF8) if start.startswith(BOM_UTF8) else 0)
        if start.removeprefix(BOM_UTF8).lstrip().startswith(b"["):
            prefix = "item"
        else:
            prefix = "conversations.item" if _WRAPPED.search(start, 0, marker.start() if marker else _SNIFFED) else ""
        try:
            # Fractions come as Decimal. Asked for floats, the parser would stop at any integer beyond 64 bits.
            for item in ijson.items(_WholeEmoji(file), prefix):
                if isinstance(item, dict) and item.get(self.marker):
                    yield item
        except (ijson.JSONError, UnicodeError) as error:
            reason = str(error).partition("\n")[0]
            raise UnreadableLog(tr("{name} is not complete JSON ({reason}).", name=name, reason=reason)) from error


class _WholeEmoji:
    """Replaces the escaped half of a cut emoji, at which the streaming parser would give up the whole export."""

    _ESCAPES = re.compile(rb"(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F]\w\w")

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        content = self._file.read(size)
        while b"\\" in content[-12:] and (more := self._file.read(12)):  # never stop inside an escape
            content += more
        return self._ESCAPES.sub(lambda escape: escape[1] or rb"\ufffd", content)


def branches(
    nodes: Mapping[Any, Row], leaf: object, parent_of: Callable[[Row], object]
) -> Iterator[tuple[int, Any, bool]]:
    """Each node of a tree of messages as its depth, its key, and whether it is off the branch that ends at `leaf`.

    A withdrawn branch comes just before the message that took its place.
    """
    visible: dict[object, None] = {}
    while leaf in nodes and leaf not in visible:
        visible[leaf] = None
        leaf = parent_of(nodes[leaf])
    children: dict[object, list[object]] = {}
    for key, node in nodes.items():
        if key not in visible:
            children.setdefault(parent if (parent := parent_of(node)) in nodes else None, []).append(key)

    def withdrawn(parent: object, depth: int) -> Iterator[tuple[int, Any, bool]]:
        pending = [(depth, key) for key in reversed(children.pop(parent, []))]
        while pending:
            depth, key = pending.pop()
            yield depth, key, True
            pending += [(depth + 1, child) for child in reversed(children.pop(key, []))]

    yield from withdrawn(None, 0)
    for depth, key in enumerate(reversed(visible)):
        yield depth, key, False
        yield from withdrawn(key, depth + 1)


def link(label: object, address: object) -> str:
    """In Markdown. Only the label, unless the address is of the web."""
    text = re.sub(r"[\[\]\s]+", " ", str(label or "")).strip()
    if not isinstance(address, str) or not address.startswith(("http://", "https://")):
        return text
    return f"[{text or address.split('/')[2]}]({re.sub(r'[ ()<>]', lambda mark: quote(mark[0]), address)})"


def _pick_members(names: list[str]) -> list[str]:
    candidates = [name for name in names if name.lower().endswith(".json") and name not in _PERSONAL]
    return [name for name in candidates if name.startswith("conversations")] or candidates


def _pick_files(names: list[str]) -> list[str]:
    return [name for name in names if name.startswith("conversations") and name.endswith((".json", ".zip"))]

"""What one read of an agent's database leaves for the next, so that a change costs little however large the file is.

A read looks at the sessions that are new, whose hint has changed or that have new rows. A row that is changed in place
shows in none of these ways, so it also looks at those that changed last, and at a few others in turn.
"""

import zlib
from collections.abc import Collection, Iterable, Mapping

import msgspec

from hindsift.sessions.sources.rewritten import Mark

_RECENT = 6
_IN_TURN = 4


class _Known(msgspec.Struct, array_like=True):
    hint: int | None = None  # None until it has been read, so that a read that was cut short comes back to it
    stamp: int | None = None  # None for one that gave no session
    mark: Mark | None = None


class Memory(msgspec.Struct, forbid_unknown_fields=True, dict=True):
    sessions: dict[str, _Known] = {}
    parents: dict[str, str] = {}
    recent: list[str] = []
    last_row: int = 0
    turn: int = 0

    def __post_init__(self) -> None:
        self._hints: dict[str, int] = {}

    @classmethod
    def from_cursor(cls, cursor: str | None) -> "Memory":
        try:
            return msgspec.json.decode(cursor or "{}", type=cls)
        except ValueError:  # of an earlier reader
            return cls()

    def cursor(self) -> str:
        return msgspec.json.encode(self).decode()

    def suspects(self, listed: Mapping[str, object], written: Collection[str]) -> list[str]:
        """The sessions to look at. Those that are no longer listed are forgotten."""
        self._hints = {name: checksum(hint) for name, hint in listed.items()}
        self.sessions = {name: self.sessions.get(name) or _Known() for name in listed}
        self.parents = {child: parent for child, parent in self.parents.items() if parent in listed}
        start = self.turn if self.turn < len(listed) else 0
        self.turn = start + _IN_TURN
        others = {*written, *self.recent, *list(listed)[start : self.turn]}
        suspects = [name for name, known in self.sessions.items() if known.hint != self._hints[name] or name in others]
        for name in suspects:
            self.sessions[name].hint = self._hints[name]
        return suspects

    def adopt(self, parent: str, children: Iterable[str]) -> list[str]:
        """Returns those that were not known as its children."""
        new = [child for child in children if child in self.sessions and child not in self.parents and child != parent]
        self.parents.update(dict.fromkeys(new, parent))
        return new

    def has_changed(self, name: str, stamp: int) -> bool:
        return self.sessions[name].stamp != stamp

    def mark_of(self, name: str) -> Mark | None:
        return self.sessions[name].mark

    def note_blank(self, name: str) -> None:
        self.sessions[name] = _Known(self._hints[name])

    def note_due(self, names: Iterable[str]) -> None:
        """These are about to be read, the latest first."""
        due = list(names)
        for name in due:
            self.sessions[name].hint = None
        self.recent = list(dict.fromkeys([*due, *self.recent]))[:_RECENT]

    def note_read(self, name: str, stamp: int, mark: Mark | None) -> None:
        self.sessions[name] = _Known(self._hints[name], stamp, mark)

    def held(self) -> set[str]:
        return {name for name, known in self.sessions.items() if known.stamp is not None}


def checksum(value: object) -> int:
    return zlib.crc32(value if isinstance(value, bytes) else ascii(value).encode())

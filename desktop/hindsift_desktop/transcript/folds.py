"""What the reader has opened and closed in one session."""

from collections import Counter
from dataclasses import dataclass, field

from hindsift_desktop.transcript.rows import Click, Verb

_FIRST_EXTENSION, _GROWTH = 400, 4


@dataclass
class FoldState:
    all_open: bool = False
    _chosen: dict[str, bool] = field(default_factory=dict)
    _extensions: Counter[str] = field(default_factory=Counter)

    def is_open(self, key: str, by_default: bool = False) -> bool:
        return self._chosen.get(key, by_default or self.all_open)

    def more_lines(self, key: str) -> int:
        """How many lines of a long block the reader has asked for. 0 if none."""
        times = self._extensions[key]
        return _FIRST_EXTENSION * int(_GROWTH ** (times - 1)) if times else 0

    def apply(self, click: Click) -> None:
        if click.verb is Verb.SHOW_LINES:
            self._extensions[click.subject] += 1
        else:
            key, is_open = click.subject
            self._chosen[key] = is_open

    def open_all(self, all_open: bool) -> None:
        self.all_open = all_open
        self._chosen.clear()
        self._extensions.clear()

    def forget_closed(self) -> None:
        """So that a new search can open whatever holds a match."""
        self._chosen = {key: True for key, is_open in self._chosen.items() if is_open}


def toggle(key: str, is_open: bool) -> Click:
    return Click(Verb.TOGGLE, (key, not is_open))

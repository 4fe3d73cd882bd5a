"""The rows that come before a Codex rollout's own. A rewind or a fork starts a new file that only points at them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Row, UnreadableLog

FOLDERS = ("sessions", "archived_sessions")


class EarlierRow(NamedTuple):
    row: Row
    withdrawn: bool
    inherited: bool


def home_of(path: Path) -> Path:
    return next((folder.parent for folder in path.parents if folder.name in FOLDERS), path.parent)


def earlier_rows(path: Path, header: Row) -> Iterator[EarlierRow]:
    """Of the same thread's earlier files, and of its parent up to the fork. A file that is gone gives none."""
    rollouts = _rollouts(path)
    # The files that lead here, last first, each with the ordinal from which its rows no longer count.
    chain: list[tuple[Path, float, bool]] = []
    name, end, inherited = _stem(path.name), float("inf"), False
    rollouts.pop(name, None)
    while base := header.get("history_base"):
        end = min(end, base["end_ordinal_exclusive"])
        own = [] if inherited else [other for other in rollouts if str(header["id"]) in other and other < name]
        named = [other for other in rollouts if other.endswith(str(base["thread_id"]))]
        if not own and not named:
            break
        name = max(own or named)
        earlier = rollouts.pop(name)
        thread, header = header["id"], next(_rows(earlier), {}).get("payload") or {}
        inherited = inherited or header.get("id") != thread
        chain.append((earlier, end, inherited))
    for earlier, end, inherited in reversed(chain):
        for row in _rows(earlier):
            cut = isinstance(row.get("ordinal"), int) and row["ordinal"] >= end
            if cut and inherited:
                break
            yield EarlierRow(row, cut, inherited)


def _rollouts(path: Path) -> dict[str, Path]:
    """By name, which begins with the time. A plain file wins over its compressed twin."""
    home = home_of(path)
    folders = [(str(path.parent), os.listdir(path.parent))]
    folders += [(folder, names) for part in FOLDERS for folder, _, names in os.walk(home / part)]
    return {
        _stem(name): Path(folder, name)
        for folder, names in folders
        for name in sorted(names, reverse=True)
        if name.startswith("rollout-") and name.endswith((".jsonl", ".jsonl.zst"))
    }


def _stem(name: str) -> str:
    return name.partition(".")[0]


def _rows(path: Path) -> Iterator[Row]:
    with suppress(FileNotFoundError, UnreadableLog), path.open("rb") as file:
        for content, _ in lines.blocks(file):
            yield from filter(None, map(lines.row_of, content.split(b"\n")))

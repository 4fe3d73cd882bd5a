"""OpenCode before its database: a JSON file for each session, message and part, under `storage`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hindsift.i18n import tr
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Chunk, Log, ReadRules, Row, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector
from hindsift.sessions.sources.files import walk
from hindsift.sessions.sources.opencode_messages import read_message


def is_session_file(path: Path) -> bool:
    return path.suffix == ".json" and path.parent.parent.name == "session"


def session_files(root: Path) -> Iterator[Log]:
    folder = root / "storage" / "session"
    return walk([folder] if folder.is_dir() else [], lambda names: [n for n in names if n.endswith(".json")], depth=1)


def read_session_file(path: Path, rules: ReadRules) -> Chunk:
    found, storage = Collector(rules), path.parents[2]
    try:
        facts, session = found.facts, lines.decode(path.read_bytes())
        facts.id, facts.title, facts.cwd = str(session["id"]), session.get("title"), session.get("directory")
        facts.parent_id, facts.subagent = session.get("parentID"), bool(session.get("parentID"))
        found.note_time(session["time"]["created"])
    except MISSHAPEN as error:
        raise UnreadableLog(tr("It is not a {agent} log: no session was found in it.", agent="OpenCode")) from error
    for seq, (name, message) in enumerate(_records(found, storage / "message" / path.stem)):
        try:
            found.begin(seq, message["time"]["created"], f"{message['time']['created']}/{seq}")
            read_message(found, message, [part for _, part in _records(found, storage / "part" / name)])
        except MISSHAPEN:
            found.bad_lines += 1
    return found.take(restart=True)


def _records(found: Collector, folder: Path) -> Iterator[tuple[str, Row]]:
    """By name, which is their order."""
    with suppress(FileNotFoundError):
        for name in sorted(name for name in os.listdir(folder) if name.endswith(".json")):
            if record := lines.row_of((folder / name).read_bytes()):
                yield name.removesuffix(".json"), record
            else:
                found.bad_lines += 1

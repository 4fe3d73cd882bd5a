"""Figures about the library and its index."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from hindsift.i18n import unpack_message
from hindsift.sessions.index.schema import index_folder, summary
from hindsift.sessions.options import PAUSED
from hindsift.sessions.records import Status, SyncCounts, Unreadable
from hindsift.sessions.store.database import Database, read_note
from hindsift.sessions.store.roots import list_sources
from hindsift.sessions.store.safety_schema import safety_folder
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.sessions.upkeep.monitor import published_progress
from hindsift.settings.store import Settings


def library_status(database: Database, settings: Settings) -> Status:
    folder = index_folder(settings)
    with database.reading() as connection:
        execute = connection.execute
        sessions, subagents, kept, trails = execute(
            "SELECT count(*), total(subagent), total(kept), total(source = ?) FROM sessions WHERE shown",
            (TRAIL_SOURCE,),
        ).fetchone()
        messages, text_bytes = execute("SELECT count(*), total(size) FROM messages WHERE session NOT NULL").fetchone()
        last_sync, last_error = read_note(connection, "last_sync"), read_note(connection, "last_error")
        (file_bytes,) = execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
        index = summary(connection, folder)
        return Status(
            location=database.path,
            index_folder=folder,
            sessions=sessions,
            subagents=int(subagents),
            kept=int(kept),
            trails=int(trails),
            messages=messages,
            unindexed=index.backlog_messages,
            text_bytes=int(text_bytes),
            library_bytes=file_bytes + _safety_bytes(database.home),
            index_bytes=index.bytes_on_disk,
            index_damaged=index.damaged,
            bad_lines=int(execute("SELECT total(bad_lines) FROM logs").fetchone()[0]),
            paused=settings.get(PAUSED),
            progress=published_progress(connection),
            last_sync=last_sync and SyncCounts(**last_sync),
            last_error=last_error and unpack_message(last_error),
            sources=list_sources(connection),
            unreadable=[
                Unreadable(Path(os.fsdecode(path)), unpack_message(problem))
                for path, problem in execute("SELECT path, problem FROM logs WHERE problem NOT NULL ORDER BY path")
            ],
            unknown_records=_unknown_records(connection),
        )


def _safety_bytes(home: Path) -> int:
    size = 0
    with suppress(OSError), os.scandir(safety_folder(home)) as files:  # a file may be replaced meanwhile
        for file in files:
            size += file.stat().st_size
    return size


def _unknown_records(connection: sqlite3.Connection) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = {}
    for format_, kind, count in connection.execute(
        "SELECT format, key, sum(value) FROM logs JOIN sources ON sources.id = source, json_each(unknown_records)"
        " GROUP BY format, key"
    ):
        found.setdefault(format_, {})[kind] = count
    return found

"""Agents' own SQLite files, opened without touching them."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote


def journal_of(path: Path) -> Path:
    return path.with_name(path.name + "-wal")


def read_only(path: Path) -> closing[sqlite3.Connection]:
    # Even a read-only connection creates journal files beside a WAL database that nobody has open.
    with path.open("rb") as file:
        idle = file.read(20)[18:] == b"\2\2" and not journal_of(path).exists()
    location = quote(os.fsencode(path.absolute().as_posix().removeprefix("/")))  # SQLite refuses as_uri's UNC form
    database = sqlite3.connect(f"file:///{location}?{'immutable=1' if idle else 'mode=ro'}", uri=True)
    database.text_factory = lambda raw: raw.decode(errors="replace")
    return closing(database)

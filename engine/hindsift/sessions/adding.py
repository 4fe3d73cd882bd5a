"""What the user adds by hand, from this machine or from another."""

import os
from pathlib import Path

from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.backup import maker_of, open_backup
from hindsift.sessions.machines import THIS_MACHINE, checked_machine, machine_named_after
from hindsift.sessions.records import Source
from hindsift.sessions.sources import detect
from hindsift.sessions.sources.base import Format
from hindsift.sessions.store.database import Database, advance_revision
from hindsift.sessions.store.merging import import_sessions
from hindsift.sessions.store.roots import add_roots, list_sources
from hindsift.sessions.store.writer import writing_library


def add_path(database: Database, path: Path, machine: str | None) -> list[Source]:
    machine = machine and checked_machine(machine)
    if (maker := maker_of(path)) is not None:
        numbers = _add_backup(database, path, machine_named_after(maker or path.stem) if machine is None else machine)
    else:
        roots = detect(path)
        made_name = machine_named_after(path.name) if _is_foreign_home(path, roots) else THIS_MACHINE
        added = add_roots(database, roots, by_user=True, machine=made_name if machine is None else machine)
        numbers = {source.id for source in added}
        for source in added:
            if machine not in (None, source.machine):
                rename_machine(database, source.id, machine)
    with database.connection() as connection:
        return [source for source in list_sources(connection) if source.id in numbers]


def rename_machine(database: Database, source_id: int, machine: str) -> None:
    machine = checked_machine(machine)
    with writing_library(database, durable=True) as writer:
        execute = writer.connection.execute
        if not (known := execute("SELECT machine FROM sources WHERE id = ? AND NOT removed", (source_id,)).fetchone()):
            raise NotFoundError(tr("There is no source {number}.", number=source_id))
        execute("UPDATE sources SET machine = ? WHERE id = ?", (machine, source_id))
        for (copy,) in execute("SELECT id FROM copies WHERE source = ?", (source_id,)).fetchall():
            writer.move(copy, known[0], machine)
        advance_revision(writer.connection)


def _add_backup(database: Database, path: Path, machine: str) -> set[int]:
    if not machine:
        raise InputError(tr("A backup of this machine is restored, not added. Use Restore, or name another machine."))
    with open_backup(path, database.home) as (backup, _):
        return import_sessions(backup, database, machine)


def _is_foreign_home(folder: Path, roots: list[tuple[Format, Path]]) -> bool:
    """Taking it for this machine's would give its sessions to agents that work at the same paths here."""
    usual = [(format_, root) for format_, root in roots if root in format_.default_roots({}, folder)]
    own = {root.resolve() for format_, _ in usual for root in format_.default_roots(os.environ, Path.home())}
    return bool(usual) and own.isdisjoint(root.resolve() for _, root in usual)

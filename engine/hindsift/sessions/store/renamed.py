"""Subagents that an older reader knew by a shorter id, as in a backup of an earlier version."""

from hindsift.sessions.store.copies import covers
from hindsift.sessions.store.writer import LibraryWriter

_NAMESAKES = """
SELECT former.id, copies.id FROM sessions AS old CROSS JOIN copies AS former ON former.session = old.number
CROSS JOIN sessions AS new ON new.id > old.id AND new.id < old.id || char(0x10ffff) AND new.source = old.source
CROSS JOIN copies ON copies.session = new.number AND copies.parent_id = former.parent_id
WHERE old.tag = ? AND former.subagent AND former.log IS NULL AND former.length
"""


def drop_renamed_copies(writer: LibraryWriter, tag: int) -> None:
    """Those kept copies of the session of which the library holds everything under the longer id."""
    pairs = writer.connection.execute(_NAMESAKES, (tag,)).fetchall()
    for former in {former for former, copy in pairs if covers(writer.connection, copy, former)}:
        writer.drop(former)

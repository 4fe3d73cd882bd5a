"""Subagents share the fate of the session that started them, however deep they are nested."""

import sqlite3

_LINEAGE = """
WITH RECURSIVE lineage (tag) AS (SELECT ? UNION SELECT parent FROM lineage JOIN delegations ON child = tag)
SELECT tag FROM lineage
"""
_FAMILY = """
WITH RECURSIVE family (tag) AS (SELECT ? UNION SELECT child FROM family JOIN delegations ON parent = tag)
SELECT tag, number FROM family CROSS JOIN sessions USING (tag)
"""


def lineage(connection: sqlite3.Connection, tag: int) -> list[int]:
    """The tags of a session and of those that delegated to it, stored or not."""
    return [row[0] for row in connection.execute(_LINEAGE, (tag,))]


def stored_family(connection: sqlite3.Connection, tag: int) -> dict[int, int]:
    """The numbers, by tag, of a session and all its subagents."""
    return dict(connection.execute(_FAMILY, (tag,)))


def is_forgotten(connection: sqlite3.Connection, tag: int) -> bool:
    return bool(connection.execute(f"{_LINEAGE} CROSS JOIN forgotten USING (tag)", (tag,)).fetchone())

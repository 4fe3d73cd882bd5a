"""Which steps changed which files, answered from the tables alone."""

import json
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from hindsift.sessions.scope import Scope, folder_parts, is_within
from hindsift.sessions.store.blocks import read_block
from hindsift.sessions.work.checkouts import checkout_of
from hindsift.sessions.work.paths import absolute, file_name, is_absolute, relative
from hindsift.sessions.work.projects import project_name
from hindsift.sessions.work.steps import FURTHEST_RESULT

_COLUMNS = """
SELECT sessions.number, steps.key, steps.time_ms, position, steps.number, block, slot, sessions.created_ms, inherited,
    changed_paths.path, sessions.source, sessions.cwd, coalesce(places.cwd, sessions.cwd),
    coalesce(own.root, sessions.cwd), coalesce(there.root, places.cwd),
    coalesce(there.name, own.name), failed, steps.copy, call
"""
_PLACES = """
LEFT JOIN places ON places.id = place LEFT JOIN folders AS own ON own.path = sessions.cwd
LEFT JOIN folders AS there ON there.path = places.cwd
"""
_COUNTS = "shown AND (NOT failed OR steps.type = 'command')"
_RESULT = f"""
SELECT block, slot FROM steps
WHERE copy = :copy AND position BETWEEN :at AND :at + {FURTHEST_RESULT} AND call = :call AND type = 'result'
"""
_BY_PATH = f"""
{_COLUMNS} FROM changed_paths CROSS JOIN steps INDEXED BY steps_by_block USING (block, slot)
CROSS JOIN copies ON copies.id = steps.copy
CROSS JOIN sessions ON sessions.number = copies.session AND sessions.copy = copies.id {_PLACES}
WHERE {_COUNTS} AND
"""
_BY_SESSION = f"""
{_COLUMNS} FROM json_each(?) CROSS JOIN sessions ON sessions.number = value CROSS JOIN steps USING (copy)
CROSS JOIN changed_paths USING (block, slot) {_PLACES} WHERE {_COUNTS} AND steps.type != 'result'
"""
_PARENTS = """
SELECT children.number, parents.number FROM json_each(?) CROSS JOIN sessions AS children ON children.number = value
CROSS JOIN delegations ON child = children.tag CROSS JOIN sessions AS parents ON parents.tag = delegations.parent
"""
_CHILDREN = """
SELECT children.number, parents.number FROM json_each(?) CROSS JOIN sessions AS parents ON parents.number = value
CROSS JOIN delegations ON delegations.parent = parents.tag CROSS JOIN sessions AS children ON children.tag = child
"""
_STEP_COLUMNS = 9  # the first of `_COLUMNS`, which go into a PathChange as they are
_WILDCARD = re.compile(r"[*?]")


class PathChange(NamedTuple):
    """A step that changed a file. See `Step.took_effect`."""

    session: int
    key: int
    time_ms: int
    position: int
    step: int
    block: int
    slot: int
    session_created_ms: int
    inherited: bool
    recorded_path: str  # as the agent wrote it, and not masked
    path: str
    name: str  # from the top of its checkout; absolute if it lies outside
    repository: str  # the project's name, without what tells it from others of that name

    @property
    def order(self) -> tuple[int, int, int]:
        return self.time_ms, self.session, self.step


def changes_named(connection: sqlite3.Connection, scope: Scope, name: str) -> list[PathChange]:
    """Of files with this name, in any folder and any case."""
    return _path_changes(connection, connection.execute(_BY_PATH + "changed_paths.name = lower(?)", (name,)), scope)


def changes_in_blocks(connection: sqlite3.Connection, scope: Scope, blocks: Iterable[int]) -> list[PathChange]:
    query = _BY_PATH + "changed_paths.block IN (SELECT value FROM json_each(?))"
    return _path_changes(connection, connection.execute(query, (json.dumps(list(blocks)),)), scope)


def without_repeats(changes: Iterable[PathChange]) -> list[PathChange]:
    """Oldest first. A step that forks repeat counts under the session in which it happened."""
    first: dict[tuple[int, str], PathChange] = {}
    for change in sorted(changes, key=lambda each: (each.inherited, each.session_created_ms, each.session)):
        first.setdefault((change.key, change.recorded_path), change)
    return sorted(first.values(), key=lambda change: change.order)


def subagents_of(connection: sqlite3.Connection, sessions: Sequence[int]) -> dict[int, int]:
    """The parent of each subagent of these sessions, by number."""
    return dict(connection.execute(_CHILDREN, (json.dumps(sessions),)))


def changed_names(connection: sqlite3.Connection, scope: Scope, sessions: Sequence[int]) -> dict[int, list[str]]:
    """For each session, the files that it or its subagents changed, most changed first."""
    parents = subagents_of(connection, sessions)
    counts: dict[int, Counter[str]] = {session: Counter() for session in sessions}
    for change in _path_changes(
        connection, connection.execute(_BY_SESSION, (json.dumps(list({*sessions, *parents})),)), scope
    ):
        for session in {change.session, parents.get(change.session, 0)} & counts.keys():
            counts[session][change.name] += 1
    return {session: [name for name, _ in count.most_common()] for session, count in counts.items()}


def sessions_changing(connection: sqlite3.Connection, scope: Scope, typed: str) -> dict[int, int]:
    """The key of the last such step in each session that changed a file. A subagent's parent gets 0, the whole session.

    `typed` is any run of a path's components, an absolute path, or a pattern with * and ?. Case does not matter.
    """
    wanted = _from_checkout(typed).replace("\\", "/").removeprefix("./").strip("/").lower()
    if not wanted:
        return {}
    # The table has paths as they were written, so only their last component is sure to be there.
    last = max(_WILDCARD.split(file_name(wanted)), key=len)
    rows = connection.execute(_BY_PATH + "instr(lower(changed_paths.path), ?)", (last if last.isascii() else "",))
    pattern = "*/" + wanted.replace("[", "[[]")

    def is_wanted(change: PathChange) -> bool:
        whole = "/" + (change.path if "/" in wanted else change.name).replace("\\", "/").lower()
        return fnmatchcase(whole, pattern) or fnmatchcase(whole, pattern + "/*")

    found = {
        change.session: change.key
        for change in without_repeats(filter(is_wanted, _path_changes(connection, rows, scope)))
    }
    return {parent: 0 for _, parent in connection.execute(_PARENTS, (json.dumps(list(found)),))} | found


def _from_checkout(typed: str) -> str:
    """An absolute path in a repository stands for that file in every worktree and clone."""
    if not is_absolute(typed):
        return typed
    path = os.path.expanduser(typed)
    root = checkout_of(os.path.dirname(path)).root
    is_in_repository = os.path.exists(os.path.join(root, ".git")) and is_within(path, root)
    return "/".join(folder_parts(path)[len(folder_parts(root)) if is_in_repository else 0 :])


def _path_changes(connection: sqlite3.Connection, rows: Iterator[Any], scope: Scope) -> list[PathChange]:
    @cache
    def located(
        written: str, source: str, start: str | None, cwd: str | None, root: str, step_root: str, name: str
    ) -> tuple[str, ...]:
        if not scope.allows_turn(source, start, cwd):
            return ()
        path = absolute(scope.masked(written), cwd)
        return written, path, relative(path, root, step_root), project_name(name, cwd)

    changes = []
    for row in rows:
        failed, copy, call = row[-3:]
        if place := located(*row[_STEP_COLUMNS:-3]):
            change = PathChange._make(row[:_STEP_COLUMNS] + place)
            if not failed or _has_run(connection, copy, change.position, call):
                changes.append(change)
    return changes


def _has_run(connection: sqlite3.Connection, copy: int, position: int, call: int) -> bool:
    """Of a failed command. One that was refused has no exit status."""
    for block, slot in connection.execute(_RESULT, {"copy": copy, "at": position, "call": call}).fetchall():
        outcome = read_block(connection, block)[slot].outcome
        return bool(outcome and outcome.exit_status)
    return False

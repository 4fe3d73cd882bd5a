"""Hits as JSON."""

from typing import TYPE_CHECKING

from hindsift.serialize import Json
from hindsift.serialize.sessions import moment

if TYPE_CHECKING:
    from hindsift.sessions.find.hits import Hit


_FIELDS = (
    *("session_id", "source", "title", "cwd", "project", "matches", "role", "snippet", "citation"),
    *("archived", "kept", "subagent", "exact", "weak"),
)
_FIELDS_IF_SET = ("branch", "machine", "starred", "tags", "reasons")


def of_hit(hit: "Hit") -> Json:
    shape = {name: getattr(hit, name) for name in _FIELDS} | {"time": moment(hit.time_ms)}
    shape |= {name: value for name in _FIELDS_IF_SET if (value := getattr(hit, name))}
    return shape | ({"changed_files": len(hit.files)} if hit.files else {})

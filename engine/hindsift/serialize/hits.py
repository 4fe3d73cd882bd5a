"""Hits as JSON."""

from typing import TYPE_CHECKING

from hindsift.serialize import Json
from hindsift.serialize.sessions import moment

if TYPE_CHECKING:
    from hindsift.sessions.find.hits import Hit


def of_hit(hit: "Hit") -> Json:
    names = (
        "session_id",
        "source",
        "title",
        "cwd",
        "matches",
        "role",
        "snippet",
        "citation",
        "archived",
        "kept",
        "subagent",
    )
    return {name: getattr(hit, name) for name in names} | {"time": moment(hit.time_ms)}

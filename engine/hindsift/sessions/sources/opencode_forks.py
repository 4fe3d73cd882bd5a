"""Agents that keep their sessions in OpenCode's tables."""

from hindsift.sessions.sources.cline_tasks import Tasks
from hindsift.sessions.sources.combined import CombinedFormat
from hindsift.sessions.sources.opencode import OpenCode


class _KiloDatabase(OpenCode):
    program = "kilo"


class Kilo(CombinedFormat):
    """It was a fork of Roo Code before it was one of OpenCode."""

    rewinds_in_place = True
    variant_of = ("opencode", "cline")
    place_marks = ("/kilo",)
    stores = (_KiloDatabase, Tasks)


class Mimo(OpenCode):
    variant_of = ("opencode",)
    place_marks = ("mimocode",)
    program = "mimocode"

    def resume_command(self, session_id: str) -> list[str]:
        return ["mimo", "--session", session_id]

"""How a call ended, for agents that tell it only in words."""

import re

from hindsift.sessions.actions import Outcome
from hindsift.sessions.sources.collector import count_in
from hindsift.sessions.sources.tools import is_shell

_EXIT_STATUS = re.compile(r"(?:exited with code|exit code):? (-?\d{1,10})\b", re.IGNORECASE)


def outcome_of(
    tool: str, output: str, failed: bool | None, status: object = None, duration_ms: object = None
) -> Outcome:
    """`failed` is None where the agent does not say. `status` is the exit status, where it has a field for it."""
    exit_status = count_in(status)
    if exit_status is None and is_shell(tool):
        # A command that went well may print anything, and the agent's own line comes last.
        told = ["0"] if failed is False else _EXIT_STATUS.findall(output)
        exit_status = int(told[-1]) if told else None
    return Outcome(bool(failed or exit_status), exit_status=exit_status, duration_ms=count_in(duration_ms))

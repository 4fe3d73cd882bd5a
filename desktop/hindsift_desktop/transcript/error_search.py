"""What to search the web for when a session has just hit an error."""

from hindsift.research.rewriting import error_line
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.steps import steps_before

_FARTHEST_BACK = 12  # messages


def latest_error_line(transcript: Transcript, until: int | None) -> str:
    """Of the last command that failed shortly before this position, or the end. It holds nothing private."""
    last = len(transcript) if until is None else until
    for position in range(last, max(last - _FARTHEST_BACK, -1), -1):
        for step in reversed(steps_before(transcript, position, outputs=False)):
            if step.type == "command" and step.failed and not step.refused and (line := error_line(step.output)):
                return line
    return ""

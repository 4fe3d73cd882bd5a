"""The report of the last repair. It is a file of its own, so that it outlasts the next damage."""

import json
from pathlib import Path
from typing import NamedTuple

from hindsift.i18n import tr
from hindsift.system.state_folder import write_atomically

_FILE_NAME = "repair.json"
_MOST_NAMED = 5


class Loss(NamedTuple):
    session: str  # `source:id`
    events: int  # messages and steps


class Repair(NamedTuple):
    time_ms: int
    losses: list[Loss]  # what could not be saved, until a backup is restored

    def summary(self) -> str:
        if not self.losses:
            return tr("The library was damaged and has been repaired. Nothing is known to be lost.")
        sessions = list(dict.fromkeys(loss.session for loss in self.losses))
        return tr(
            "The library was damaged and has been repaired. Messages and steps that could not be saved: {events}, "
            "in {sessions}. Restoring a backup brings them back.",
            events=sum(loss.events for loss in self.losses),
            sessions=", ".join(sessions[:_MOST_NAMED] + ["…"] * (len(sessions) > _MOST_NAMED)),
        )


def last_repair(home: Path) -> Repair | None:
    try:
        time_ms, losses = json.loads((home / _FILE_NAME).read_bytes())
        return Repair(time_ms, [Loss(*loss) for loss in losses])
    except (OSError, ValueError, TypeError):
        return None


def record_repair(home: Path, repair: Repair) -> None:
    write_atomically(home / _FILE_NAME, json.dumps(repair).encode())

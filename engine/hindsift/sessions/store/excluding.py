"""Applying the exclusions that the settings name to the library."""

from hindsift.sessions.store.database import Database
from hindsift.sessions.store.exclusions import Exclusions
from hindsift.settings.store import Settings


def follow_exclusions(database: Database, settings: Settings) -> None:
    """Every reader calls this first, so that an exclusion holds from the moment that it is set."""
    chosen = Exclusions.chosen(settings)
    with database.connection() as connection:
        if Exclusions.applied(connection) == chosen:
            return
    from hindsift.sessions.store.writer import writing_library

    with writing_library(database) as writer:
        writer.exclude(Exclusions.chosen(settings))

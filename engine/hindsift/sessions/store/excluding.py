"""Applying the exclusions that the settings name to the library."""

from contextlib import suppress

from hindsift.errors import StorageError
from hindsift.sessions.options import EXCLUDED_PROJECTS, EXCLUDED_SESSIONS
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.exclusions import Exclusions
from hindsift.settings.store import Settings


def follow_exclusions(database: Database, settings: Settings, durable: bool = True) -> None:
    """Every reader calls this first, so that an exclusion holds from the moment that it is set."""
    with database.connection() as connection:
        applied = Exclusions.applied(connection)
    if _chosen(settings, applied) == applied:
        _put_back(settings, applied)
        return
    from hindsift.sessions.store.writer import writing_library

    with writing_library(database, durable) as writer:
        writer.exclude(_chosen(settings, Exclusions.applied(writer.connection)))


def _chosen(settings: Settings, applied: Exclusions) -> Exclusions:
    """Only an empty list lifts exclusions. Settings that do not mention them may have been lost."""
    return Exclusions(
        tuple(settings.get(EXCLUDED_SESSIONS)) if settings.is_set(EXCLUDED_SESSIONS) else applied.sessions,
        tuple(settings.get(EXCLUDED_PROJECTS)) if settings.is_set(EXCLUDED_PROJECTS) else applied.projects,
    )


def _put_back(settings: Settings, applied: Exclusions) -> None:
    for setting, names in ((EXCLUDED_SESSIONS, applied.sessions), (EXCLUDED_PROJECTS, applied.projects)):
        if names and not settings.is_set(setting):
            with suppress(StorageError, OSError):  # they hold all the same
                settings.set(setting, list(names))

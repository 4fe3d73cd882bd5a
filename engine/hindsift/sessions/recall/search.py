"""From the typed query to one ranked list."""

from typing import Any

from hindsift.sessions.find.extra_matches import Records
from hindsift.sessions.find.finder import Finder
from hindsift.sessions.find.hits import Hits


def recall(finder: Finder, records: Records, query: str, limit: int = 50, all: bool = False, **options: Any) -> Hits:
    """So far only the exact matches."""
    return finder.find(records, query, limit, all, **options)

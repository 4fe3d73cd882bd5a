"""Transcript formats. A new one is a file here and an entry in catalog.py."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from hindsift.sessions.sources.base import Format
from hindsift.sessions.sources.catalog import LISTINGS, Listing

CATALOG = {listing.name: listing for listing in LISTINGS}
_TRAIL_NAMES = ("hindsift", "trail")


class _Formats(Mapping[str, Format]):
    """A reader is loaded when it is first looked up."""

    def __getitem__(self, name: str) -> Format:
        return _load(CATALOG[name])

    def __contains__(self, name: object) -> bool:
        return name in CATALOG

    def __iter__(self) -> Iterator[str]:
        return iter(CATALOG)

    def __len__(self) -> int:
        return len(CATALOG)


FORMATS: Mapping[str, Format] = _Formats()


@cache
def _load(listing: Listing) -> Format:
    module, _, name = listing.reader.partition(".")
    format_: Format = getattr(import_module(f"{__name__}.{module}"), name)(listing)
    return format_


def detect(path: Path) -> list[tuple[Format, Path]]:
    """The sources in a folder or file, each with its root. Raises an error that says what was expected if none."""
    from hindsift.sessions.sources.detection import detect_among

    return detect_among(FORMATS.values(), path)


def in_use(environment: Mapping[str, str], user_home: Path) -> list[tuple[Format, Path]]:
    """The agents that have left a history in this home, each with its root."""
    return [(FORMATS[each.name], root) for each in LISTINGS for root in each.roots_in_use(environment, user_home)]


def is_named(source: str, typed: str) -> bool:
    """Whether what was typed after `agent:` is the start of one of this source's names."""
    names: tuple[str, ...]
    if listing := CATALOG.get(source):
        names = (source, listing.label, *listing.aliases)
    else:
        names = _TRAIL_NAMES if source in _TRAIL_NAMES else (source,)
    return any(_plain(name).startswith(_plain(typed)) for name in names)


def _plain(name: str) -> str:
    return re.sub(r"[-_. ]", "", name.casefold())

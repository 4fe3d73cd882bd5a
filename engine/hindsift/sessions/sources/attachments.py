"""The images that an export keeps as files beside its conversations."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from hindsift.sessions.sources.base import UnreadableLog
from hindsift.sessions.sources.files import damaged_archives, is_zip, walk

LARGEST_IMAGE = 64 << 20
_TYPES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp"}
# A file's name begins with its id, or holds its digest.
_NAME = re.compile(
    rf"(?:.*[/\\])?(?:(file[-_][A-Za-z0-9]+)|[^/\\]*?([0-9a-f]{{64}}))[^/\\]*\.({'|'.join(_TYPES)})", re.I
)

ImageFinder = Callable[[str], tuple[str, bytes]]  # from an id to the media type and content, which is empty if absent


def no_images(_name: str) -> tuple[str, bytes]:
    return "", b""


@contextmanager
def images_beside(path: Path) -> Iterator[ImageFinder]:
    """In this zip, or in this file's folder. Nothing is listed until an image is asked for."""
    from zipfile import ZipFile

    with ExitStack() as opened:

        @cache
        def archive() -> ZipFile | None:
            file = opened.enter_context(path.open("rb"))
            return opened.enter_context(ZipFile(file)) if is_zip(file) else None

        @cache
        def listing() -> dict[str, re.Match[str]]:
            if zipped := archive():
                names = [entry.filename for entry in zipped.infolist() if not entry.flag_bits & 1]
            else:
                names = []
                with suppress(OSError):
                    names.extend(log.location for log in walk([path.parent], _images, depth=1))
            return {match[1] or match[2]: match for match in map(_NAME.fullmatch, names) if match}

        def find(name: str) -> tuple[str, bytes]:
            with suppress(OSError, UnreadableLog), damaged_archives():
                if match := listing().get(name):
                    with zipped.open(match[0]) if (zipped := archive()) else open(match[0], "rb") as file:
                        content = file.read(LARGEST_IMAGE + 1)
                    if len(content) <= LARGEST_IMAGE:
                        return f"image/{_TYPES[match[3].lower()]}", content
            return no_images(name)

        yield find


def _images(names: list[str]) -> list[str]:
    return list(filter(_NAME.fullmatch, names))

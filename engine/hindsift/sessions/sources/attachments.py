"""The images that an export keeps as files beside its conversations."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from io import FileIO
from pathlib import Path
from typing import IO

from hindsift.sessions.sources.base import UnreadableLog
from hindsift.sessions.sources.files import damaged_archives, is_zip, walk

LARGEST_IMAGE = 64 << 20
_TYPES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp"}
# A file's name begins with its id, or holds its digest.
_NAME = re.compile(
    rf"(?:.*[/\\])?(?:(file[-_][A-Za-z0-9]+)|[^/\\]*?([0-9a-f]{{64}}))[^/\\]*\.({'|'.join(_TYPES)})", re.I
)

_Opener = Callable[[], IO[bytes]]
ImageFinder = Callable[[str], tuple[str, bytes]]  # from an id to the media type and content, which is empty if absent


def no_images(_name: str) -> tuple[str, bytes]:
    return "", b""


@contextmanager
def images_beside(path: Path) -> Iterator[ImageFinder]:
    """In this zip and the zips in it, or in this file's folder. Nothing is listed until an image is asked for."""
    from zipfile import ZipFile

    with ExitStack() as opened:

        def members(file: IO[bytes], nested: bool) -> Iterator[tuple[str, _Opener]]:
            archive = opened.enter_context(ZipFile(file))
            for entry in archive.infolist():
                if entry.flag_bits & 1:
                    continue
                yield entry.filename, partial(archive.open, entry)
                if not nested and entry.filename.endswith(".zip"):
                    yield from members(opened.enter_context(archive.open(entry)), nested=True)

        def files() -> Iterator[tuple[str, _Opener]]:
            with suppress(OSError, UnreadableLog), damaged_archives():
                if is_zip(file := opened.enter_context(path.open("rb"))):
                    yield from members(file, nested=False)
                else:
                    for log in walk([path.parent], _images, depth=1):
                        yield log.location, partial(FileIO, log.location)

        @cache
        def listing() -> dict[str, tuple[str, _Opener]]:
            named = ((_NAME.fullmatch(name), opener) for name, opener in files())
            return {match[1] or match[2]: (_TYPES[match[3].lower()], opener) for match, opener in named if match}

        def find(name: str) -> tuple[str, bytes]:
            with suppress(OSError, UnreadableLog), damaged_archives():
                if name in listing():
                    kind, opener = listing()[name]
                    with opener() as file:
                        content = file.read(LARGEST_IMAGE + 1)
                    if len(content) <= LARGEST_IMAGE:
                        return f"image/{kind}", content
            return no_images(name)

        yield find


def _images(names: list[str]) -> list[str]:
    return list(filter(_NAME.fullmatch, names))

"""Which formats a folder or file that the user adds is in."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from hindsift.errors import InputError, os_reason
from hindsift.i18n import tr
from hindsift.sessions.sources.base import Format, Log, UnreadableLog
from hindsift.sessions.sources.files import damaged_archives, head

_LOGS_TRIED = 30
_LOOSE_FILES_TRIED = 500
Found = list[tuple[Format, Path]]


def detect_among(formats: Collection[Format], path: Path) -> Found:
    try:
        if not path.exists():
            raise InputError(tr("{path} does not exist.", path=path))
        found = _in_folder(formats, path) if path.is_dir() else _in_file(formats, path)
        if not found and path.is_file():
            _explain_near_misses(path)
    except OSError as error:
        raise InputError(tr("Cannot read {path}: {reason}.", path=path, reason=os_reason(error))) from error
    except UnreadableLog as error:
        raise InputError(tr("Cannot add {path}. {reason}", path=path, reason=error.message)) from error
    if not found:
        raise InputError(
            tr(
                "No conversations were recognised in {path}. Expected a home folder, the folder or a log of an agent "
                "that Hindsift reads, or a ChatGPT, Claude.ai or DeepSeek export (zip, folder or conversations.json).",
                path=path,
            )
        )
    return found


def _in_file(formats: Collection[Format], path: Path) -> Found:
    with damaged_archives():
        return _most_specific([(format_, path) for format_ in formats if path.is_file() and format_.claims(path)])


def _most_specific(found: Found) -> Found:
    """Kilo's database is not also OpenCode's."""
    taken = {(general, root) for format_, root in found for general in format_.variant_of}
    return [(format_, root) for format_, root in found if (format_.name, root) not in taken]


def in_home(formats: Collection[Format], folder: Path) -> Found:
    """The agents of someone's home folder, which may be mounted, synced or copied."""
    return [
        (format_, root)
        for format_ in formats
        for root in format_.listing.roots_in_use({}, folder)
        if _holds(format_, root)
    ]


def _in_folder(formats: Collection[Format], folder: Path) -> Found:
    found = in_home(formats, folder)
    # A home is far too large to be searched for stray logs.
    for format_ in [each for each in formats if each.imported] if found else formats:
        roots = (root for root in (folder / ".sessions", folder) if root.is_dir() and _holds(format_, root))
        found += [(format_, root) for root in islice(roots, 1)]
    found = _most_specific(found)
    # Exports of several services may lie side by side, under any names.
    listed = {log.path for format_, root in found if format_.imported for log in _first_logs(format_, root)}
    suffixes = (".zip",) if any(not format_.imported for format_, _ in found) else (".zip", ".json", ".jsonl")
    loose = sorted(path for path in folder.iterdir() if path.suffix.lower() in suffixes and path not in listed)
    for path in loose[:_LOOSE_FILES_TRIED]:
        with suppress(UnreadableLog, OSError):
            found += _in_file(formats, path)
    return found


def _holds(format_: Format, root: Path) -> bool:
    for log in _first_logs(format_, root):
        with suppress(UnreadableLog, OSError), damaged_archives():
            if format_.claims(log.path):
                return True
    return False


def _first_logs(format_: Format, root: Path) -> Iterator[Log]:
    with suppress(OSError):
        yield from islice(format_.logs(root), _LOGS_TRIED)


def _explain_near_misses(path: Path) -> None:
    with path.open("rb") as file:
        start = head(file, 1 << 16)
    if b'"data_files"' in start:
        raise UnreadableLog(
            tr("This only lists the downloads of a Claude.ai export. Add conversations-000.zip from that list.")
        )
    if not start.strip():
        raise UnreadableLog(tr("The file is empty."))
    if start[:2] in (b"\xff\xfe", b"\xfe\xff"):
        raise UnreadableLog(tr("The file was saved as UTF-16. Add the original, or save it as UTF-8."))

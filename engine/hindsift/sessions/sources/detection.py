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
                "No conversations were recognised in {path}. Expected the folder or a log of DeepSeek Harness, "
                "Claude Code, Codex, Gemini CLI or OpenCode, a dsh export zip, or a ChatGPT or Claude.ai export "
                "(zip, folder or conversations.json).",
                path=path,
            )
        )
    return found


def _in_file(formats: Collection[Format], path: Path) -> Found:
    with damaged_archives():
        return [(format_, path) for format_ in formats if path.is_file() and format_.recognises(path)]


def _in_folder(formats: Collection[Format], folder: Path) -> Found:
    found = []
    for format_ in formats:
        # A copy of someone's whole home folder works too.
        for root in [*format_.default_roots({}, folder), folder / ".sessions", folder]:
            if root.is_dir() and _holds(format_, root):
                found.append((format_, root))
                break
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
            if format_.recognises(log.path):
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

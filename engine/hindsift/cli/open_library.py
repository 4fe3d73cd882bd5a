"""The library as a command needs it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hindsift.cli import terminal
from hindsift.errors import StorageError
from hindsift.sessions.library import Library
from hindsift.sessions.options import PAUSED
from hindsift.sessions.records import OnProgress

RESUME_HINT = "Indexing is paused. Resume it with: hindsift config set index.paused false"


@contextmanager
def library_progress() -> Iterator[OnProgress]:
    with terminal.progress_bar() as show:
        yield lambda progress: show(progress.stage.capitalize(), progress.done, progress.total)


def catch_up(library: Library) -> bool:
    """Whether everything in the agents' files has been read."""
    with suppress(StorageError):  # on a full or read-only disk, the known sources can still be searched
        library.discover()
    with library_progress() as progress:
        complete = library.catch_up(progress=progress)
    if not complete:
        behind = "Some new messages are not read yet. `hindsift index` reads them all."
        terminal.note(RESUME_HINT if library.settings.get(PAUSED) else behind)
    return complete

"""The library as a command needs it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar

from hindsift.cli import terminal
from hindsift.errors import StorageError
from hindsift.sessions.library import Library
from hindsift.sessions.options import PAUSED
from hindsift.sessions.records import OnProgress

RESUME_HINT = "Indexing is paused. Resume it with: hindsift config set index.paused false"
LENT_LIBRARY: ContextVar[Library | None] = ContextVar("lent_library", default=None)  # set by the service


def open_library() -> AbstractContextManager[Library]:
    lent = LENT_LIBRARY.get()
    return nullcontext(lent) if lent else Library.open()


@contextmanager
def library_progress() -> Iterator[OnProgress]:
    with terminal.progress_bar() as show:
        yield lambda progress: show(progress.stage.capitalize(), progress.done, progress.total)


def catch_up(library: Library) -> bool:
    """Whether everything in the agents' files has been read."""
    if LENT_LIBRARY.get():  # the service has no terminal, and takes no command that would find a new source
        complete = library.catch_up()
    else:
        with suppress(StorageError):  # on a full or read-only disk, the known sources can still be searched
            library.discover()
        with library_progress() as progress:
            complete = library.catch_up(progress=progress)
    if not complete:
        behind = "Some new messages are not read yet. `hindsift index` reads them all."
        terminal.note(RESUME_HINT if library.settings.get(PAUSED) else behind)
    return complete

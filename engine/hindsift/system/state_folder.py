"""Where Hindsift keeps its own files, and how they are written."""

import errno
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from hindsift.errors import StorageError, os_reason
from hindsift.i18n import tr

StrPath = str | os.PathLike[str]


def state_folder(home: StrPath | None = None) -> Path:
    """The given folder, else `HINDSIFT_HOME`, else the platform's data folder. It is not created."""
    chosen = home or os.environ.get("HINDSIFT_HOME")
    if not chosen:
        from platformdirs import user_data_dir

        chosen = user_data_dir("hindsift", appauthor=False)
    return Path(chosen).expanduser().absolute()


def private_folder(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise write_failure(folder, error) from error
    return folder


def never_make_again(home: Path) -> None:
    """For a background process: once the folder is deleted, neither this code nor a library's brings it back."""

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.mkdir" and home.is_relative_to(os.fsdecode(arguments[0])):
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM), str(home))

    sys.addaudithook(refuse)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file whole or not at all, readable by its owner alone."""
    import tempfile

    folder = private_folder(path.parent)
    try:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as scratch:
            draft = Path(scratch, path.name)
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
    except OSError as error:
        raise write_failure(path, error) from error


def _replace(draft: Path, path: Path) -> None:
    # Windows refuses while another process is reading the file.
    for _ in range(20 if os.name == "nt" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)


def write_failure(path: Path, error: OSError) -> StorageError:
    return StorageError(tr("Cannot write {path}: {reason}.", path=path, reason=os_reason(error)))

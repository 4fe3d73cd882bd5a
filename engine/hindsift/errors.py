"""The family of errors that interfaces show as they are. Packages add their own branches.

HindsiftError
├── InputError      a query, setting, file or argument that the user can correct
│   └── LimitError  above a stated limit
├── NotFoundError   a session, citation or source that is not there
├── StorageError    the machine's fault: a full disk, no permission, a newer library
└── Cancelled       the user stopped it
"""

import errno

from hindsift.i18n import phrase, tr


class HindsiftError(Exception):
    """Its message names the cause and, where there is one, the remedy."""

    @property
    def message(self) -> str:
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)


class InputError(HindsiftError):
    pass


class LimitError(InputError):
    pass


class NotFoundError(HindsiftError):
    pass


class StorageError(HindsiftError):
    pass


class Cancelled(HindsiftError):
    pass


_OS_REASONS = {
    errno.EACCES: phrase("Permission denied"),
    errno.EPERM: phrase("Permission denied"),
    errno.ENOENT: phrase("No such file or directory"),
    errno.ENOSPC: phrase("No space left on device"),
    errno.EROFS: phrase("Read-only file system"),
    errno.EISDIR: phrase("Is a directory"),
    errno.ENOTDIR: phrase("Not a directory"),
}


def os_reason(error: OSError) -> str:
    """The system's own words, which Python gives in English only."""
    return tr(_OS_REASONS[error.errno]) if error.errno in _OS_REASONS else error.strerror or str(error)

"""The family of errors that interfaces show as they are. Packages add their own branches.

HindsiftError
├── InputError      a query, setting, file or argument that the user can correct
│   └── LimitError  above a stated limit
├── NotFoundError   a session, citation or source that is not there
├── StorageError    the machine's fault: a full disk, no permission, a newer library
└── Cancelled       the user stopped it
"""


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

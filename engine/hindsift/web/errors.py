"""What can go wrong on the web.

HindsiftError
├── FetchError          a page cannot be read; `kind` says why
└── ProviderError       one provider failed; a search reports it as that provider's outcome
    ├── NoCredit        the balance or plan is spent; never retried
    ├── Unreachable     no reply came
    ├── Blocked         a challenge or refusal; a cooldown follows
    └── Transient       worth another try
        └── Throttled   asked to slow down
"""

from typing import ClassVar, Literal

from hindsift.errors import HindsiftError

FetchFailure = Literal["refused", "unreachable", "denied", "scripts", "type", "limit"]


class FetchError(HindsiftError):
    def __init__(self, message: str, kind: FetchFailure = "unreachable") -> None:
        super().__init__(message)
        self.kind = kind

    @property
    def try_live(self) -> bool:
        """Whether a real browser may get what the fetcher could not."""
        return self.kind in ("denied", "scripts")


class ProviderError(HindsiftError):
    outcome: ClassVar[Literal["blocked", "error"]] = "error"

    def __init__(self, message: str, *, wait: float | None = None, status: int = 0) -> None:
        super().__init__(message)
        self.wait = wait  # seconds until the provider may be asked again, where known
        self.status = status


class NoCredit(ProviderError):
    pass


class Unreachable(ProviderError):
    pass


class Blocked(ProviderError):
    outcome = "blocked"


class Transient(ProviderError):
    pass


class Throttled(Transient):
    outcome = "blocked"

"""What searches and fetches take and give. All text in them is plain text, never markup."""

import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.text.urls import site_of, within

TIME_RANGES = {"day": 1, "week": 7, "month": 31, "year": 365}


@dataclass(frozen=True)
class WebFilters:
    time_range: str = ""  # one of TIME_RANGES
    sites: tuple[str, ...] = ()  # domains, with their subdomains
    language: str = ""  # such as "en" or "zh"

    def __post_init__(self) -> None:
        if self.time_range and self.time_range not in TIME_RANGES:
            raise InputError(tr("The time range is day, week, month or year, not “{value}”.", value=self.time_range))
        language = re.split("[-_]", self.language.strip().lower())[0]
        if not re.fullmatch("|[a-z]{2,3}", language):
            raise InputError(tr("“{value}” is not a language code such as en or zh.", value=self.language))
        object.__setattr__(self, "language", language)
        object.__setattr__(self, "sites", tuple(dict.fromkeys(_domain(site) for site in self.sites if site.strip())))

    @property
    def since(self) -> date | None:
        return datetime.now(UTC).date() - timedelta(TIME_RANGES[self.time_range]) if self.time_range else None

    def admits(self, host: str) -> bool:
        return not self.sites or any(within(host, site) for site in self.sites)


def _domain(typed: str) -> str:
    text = typed.strip().removeprefix("site:").lstrip("*.")
    domain = site_of(text if "://" in text else f"https://{text}")
    if not re.fullmatch(r"[\w.-]+", domain):
        raise InputError(tr("“{value}” is not a site such as example.org.", value=typed))
    return domain


@dataclass(frozen=True)
class ProviderHit:
    """A page as one provider gave it."""

    url: str
    title: str
    snippet: str = ""
    published: str = ""  # YYYY-MM-DD, where known


@dataclass(frozen=True)
class Result:
    url: str
    title: str
    snippet: str = ""
    published: str = ""
    providers: tuple[str, ...] = ()
    score: float = 0.0


@dataclass(frozen=True)
class ProviderOutcome:
    name: str
    outcome: Literal["results", "empty", "blocked", "error"]
    detail: str = ""
    count: int = 0
    label: str = ""
    cached: bool = False

    @property
    def ok(self) -> bool:
        return self.outcome in ("results", "empty")


@dataclass(frozen=True)
class Fused:
    results: list[Result]
    outcomes: list[ProviderOutcome]
    waiting: tuple[str, ...] = ()  # providers that have yet to answer
    done: bool = True

    @property
    def failed(self) -> bool:
        return self.done and not any(outcome.ok for outcome in self.outcomes)


@dataclass(frozen=True)
class Page:
    url: str  # after redirects
    kind: Literal["html", "text", "markdown", "pdf"]
    text: str  # for HTML, the decoded source
    title: str = ""  # a PDF's own


@dataclass(frozen=True, eq=False)
class Asker:
    """On whose behalf one search is made. Sessions are named as `source:id`."""

    sessions: tuple[str, ...] = ()  # the calling session first, then any whose words are in the query
    known: bool = False  # False when a session that is not listed may have asked
    sent_at: list[float] = field(default_factory=list)  # when each of the search's logged requests went out


@dataclass(frozen=True)
class LoggedRequest:
    time: datetime
    provider: str
    query: str  # exactly as sent
    outcome: str  # an Outcome's, or "cancelled"
    detail: str
    ms: int
    session: str = ""  # the one that asked, as `source:id`, where known

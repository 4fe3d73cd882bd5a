"""What a provider is: a few facts, a function that words the request, and one that reads the reply.

Providers do no I/O. Pacing, retries, caching, timeouts and logging are shared, in `hindsift.web.search.dispatch`.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal
from urllib.parse import urlsplit

from hindsift.errors import InputError
from hindsift.i18n import phrase, tr
from hindsift.settings.store import Setting, Settings
from hindsift.text.urls import typed_url
from hindsift.web.records import ProviderHit, WebFilters


@dataclass(frozen=True)
class ProviderRequest:
    query: str
    count: int
    filters: WebFilters
    base_url: str
    settings: Settings
    key: str = field(default="", repr=False)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)  # a channel's further keys
    public_only: bool = False

    @property
    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    url: str = ""

    @cached_property
    def json(self) -> Any:
        """None when the body is something else."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None


@dataclass(frozen=True)
class Pace:
    bucket: str
    per_minute: float
    burst: int


@dataclass(frozen=True)
class RetryPolicy:
    """For a route whose own limits replace the shared ones."""

    retries: int
    pause: float
    seconds: float  # for each attempt


@dataclass(frozen=True, kw_only=True)
class Call:
    query: str  # as sent, for the request log
    read: Callable[[Reply], list[ProviderHit]]  # raises ProviderError
    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    extra_pace: Pace | None = None
    retry_policy: RetryPolicy | None = None
    backoff: Callable[[Reply], float] | None = None  # a pause that a good reply can ask for
    otherwise: "Call | None" = None  # tried when this route is absent, or does not serve the key

    def identity(self) -> object:
        """What decides the reply."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class HttpCall(Call):
    """A GET, or a POST when it has `json` or `form`. Empty values are left out of `params` and `json`."""

    params: Mapping[str, Any] = field(default_factory=dict)
    json: Mapping[str, Any] | None = None
    form: Mapping[str, str] | None = None
    as_browser: bool = False
    follows_within: str = ""  # the domain inside which redirects are followed; only for calls without a key

    def identity(self) -> object:
        return self.url, self.params, self.json, self.form, self.headers.get("Accept-Language")


@dataclass(frozen=True, kw_only=True)
class ToolCall(Call):
    """A tool of the MCP server at `url`, or of the one that `command` starts. `read` gets its result as JSON."""

    tool: str
    arguments: Mapping[str, Any]
    command: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)
    random_argument: str = ""  # an argument that takes a new random id each time

    def identity(self) -> object:
        return self.url, self.command, self.environment, self.tool, self.arguments


def clean_address(text: str) -> str:
    if not text.strip():
        return ""
    url = typed_url(text.replace("{lang}", "xx-lang"))
    if url is None:
        raise InputError(tr("“{value}” is not an http or https address.", value=text))
    parts = urlsplit(url.replace("xx-lang", "{lang}"))
    if "@" in parts.netloc:
        raise InputError(tr("An address with a password in it cannot be saved, because settings are a plain file."))
    return f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")


def address_setting(name: str, default: str, label: str = phrase("Address")) -> Setting[str]:
    return Setting(
        f"providers.{name}.base_url",
        default,
        label,
        phrase("The scheme, host and any prefix before the service's own path."),
        clean=lambda text: clean_address(text) or default,
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Provider:
    name: str
    label: str
    about: str
    request: Callable[[ProviderRequest], Sequence[Call]]
    address: str | None = None  # the default `base_url`: empty when the user must give one, None when it has none
    address_variable: str = ""
    on: bool = False
    key: Literal["none", "optional", "required"] = "none"
    variables: tuple[str, ...] = ()
    more_secrets: tuple[str, ...] = ()
    key_sees_private: bool = False  # such a key is never used for an agent
    key_page: str = ""
    paid: bool = False  # with its key, where the key is optional
    check: Callable[[ProviderRequest], Call] | None = None  # a free test of the key; otherwise a search is the test
    rate: float = 60  # requests a minute
    rate_with_key: float | None = None
    burst: int = 8
    at_once: int = 8
    family: str = ""  # providers that draw on one index do not confirm each other
    home: tuple[str, ...] = ()  # the only domains that it finds pages on
    lacks: tuple[Literal["time_range", "language"], ...] = ()
    languages: frozenset[str] | None = None  # the only ones that it can filter by, where it has a list
    options: tuple[Setting[Any], ...] = ()

    @property
    def test_costs(self) -> bool:
        return self.paid and self.check is None

    @cached_property
    def enabled(self) -> Setting[bool]:
        return Setting(f"providers.{self.name}.enabled", self.on, phrase("Use this provider"))

    @cached_property
    def base_url(self) -> Setting[str] | None:
        return None if self.address is None else address_setting(self.name, self.address)

    @cached_property
    def per_minute(self) -> Setting[float]:
        return rate_setting(f"providers.{self.name}.per_minute", self.rate, phrase("Requests a minute"))

    @cached_property
    def per_minute_with_key(self) -> Setting[float]:
        if self.rate_with_key is None:
            return self.per_minute
        label = phrase("Requests a minute with a key")
        return rate_setting(f"providers.{self.name}.per_minute_with_key", self.rate_with_key, label)

    @cached_property
    def burst_size(self) -> Setting[int]:
        return Setting(f"providers.{self.name}.burst", self.burst, phrase("Requests in a burst"), bounds=(1, 10_000))

    @cached_property
    def uses_environment_key(self) -> Setting[bool] | None:
        """Only for a provider that is free until it is given a key."""
        if not (self.paid and self.key == "optional"):
            return None
        return Setting(
            f"providers.{self.name}.use_environment_key",
            False,
            phrase("Use the key in the environment"),
            phrase(
                "Searches with a key are billed, so one that is merely found is used only when you name the provider."
            ),
        )

    @cached_property
    def settings(self) -> tuple[Setting[Any], ...]:
        pacing = (self.per_minute, self.per_minute_with_key, self.burst_size)
        declared = (self.enabled, self.base_url, self.uses_environment_key, *self.options, *pacing)
        return tuple(setting for setting in dict.fromkeys(declared) if setting)


def rate_setting(key: str, default: float, label: str) -> Setting[float]:
    return Setting(key, float(default), label, bounds=(0.1, 1_000_000))

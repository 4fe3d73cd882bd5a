"""Settings of searching and fetching. Each provider declares its own."""

import re
from typing import Any

from hindsift.errors import InputError
from hindsift.i18n import phrase, tr
from hindsift.settings.store import Setting
from hindsift.text.urls import host_of
from hindsift.web.providers import PROVIDERS
from hindsift.web.search.channels import CHANNELS as CHANNELS


def _names(names: list[str]) -> list[str]:
    return list(dict.fromkeys(name.strip().lower() for name in names))


def _proxy(text: str) -> str:
    text = text.strip()
    if text.lower() in ("", "none"):
        return text.lower()
    if "@" in text:
        raise InputError(tr("Settings are a plain file, so give a proxy with a password in HTTPS_PROXY instead."))
    url = text if "://" in text else f"http://{text}"
    if not re.fullmatch(r"(?:https?|socks|socks5h?)://[^/\s]+/?", url, re.IGNORECASE) or not host_of(url):
        raise InputError(tr("“{value}” is not a proxy such as http://host:8080 or socks://host:1080.", value=text))
    return url


def _user_agent(text: str) -> str:
    if not (text.isascii() and text.strip().isprintable()):
        raise InputError(tr("A User-Agent is one line of ASCII text."))
    return text.strip()


def _hosts(entries: list[str]) -> list[str]:
    """A pasted address stands for its host and port."""
    hosts = [re.sub(r"^\w+://([^/?#]*).*", r"\1", entry.strip().lower()).rstrip("/") for entry in entries]
    return [host for host in hosts if host]


def _seconds(key: str, default: float, label: str, help: str = "", least: float = 0) -> Setting[float]:
    return Setting(key, float(default), label, help, bounds=(least, 86_400))


ORDER = Setting(
    "providers.order",
    list(PROVIDERS),
    phrase("Order of providers"),
    phrase("Quick search goes down this list. Providers that are left out come last."),
    clean=_names,
)
RESULTS = Setting("web.results", 10, phrase("Results of a Quick search"), bounds=(1, 50))
HEDGE = _seconds("web.hedge_seconds", 1.5, phrase("Seconds before Quick also asks the next free provider"))
DEEP_PROVIDERS: Setting[list[str]] = Setting(
    "web.deep.providers",
    [],
    phrase("Providers of a Deep search"),
    phrase("When empty, all that are switched on."),
    clean=_names,
)
DEEP_QUERIES = Setting("web.deep.queries", 8, phrase("Most queries in one search"), bounds=(1, 50))
DEEP_HITS = Setting("web.deep.hits", 8, phrase("Hits for each query and provider"), bounds=(1, 50))
DEEP_KEPT = Setting("web.deep.kept", 20, phrase("Results of a Deep search"), bounds=(1, 200))
CACHE_SECONDS = _seconds(
    "web.cache.seconds", 300, phrase("Seconds to remember results"), phrase("0 turns the cache off.")
)
CACHE_ENTRIES = Setting(
    "web.cache.entries",
    200,
    phrase("Searches to remember for each provider"),
    phrase("0 turns the cache off."),
    bounds=(0, 10_000),
)
PROVIDER_SECONDS = _seconds("web.provider_seconds", 30, phrase("Seconds for one provider"), least=0.05)
SEARCH_SECONDS = _seconds("web.search_seconds", 120, phrase("Seconds for a whole search"), least=0.05)
RETRIES = Setting("web.retries", 1, phrase("Retries after throttling"), bounds=(0, 5))
LONGEST_WAIT = _seconds(
    "web.longest_wait_seconds",
    10,
    phrase("Seconds to wait for a provider's limit"),
    phrase("A longer wait fails at once."),
)
COOLDOWN_SECONDS = _seconds("web.rest_seconds", 600, phrase("Seconds that a blocked provider rests"))
PROXY = Setting(
    "network.proxy",
    "",
    phrase("Proxy"),
    phrase("Such as http://host:8080 or socks://host:1080. Empty follows the system; none uses no proxy."),
    clean=_proxy,
)
USER_AGENT = Setting(
    "network.user_agent",
    "",
    phrase("User-Agent"),
    phrase("When empty, APIs are told Hindsift's name and web pages a browser's."),
    clean=_user_agent,
)
ALLOWED_HOSTS: Setting[list[str]] = Setting(
    "fetch.allowed_hosts",
    [],
    phrase("Private hosts that may be read"),
    phrase("Such as localhost:3000, *.corp.example or 10.1.0.0/16. Agents can read them too."),
    clean=_hosts,
)
FETCH_SECONDS = _seconds("fetch.seconds", 30, phrase("Seconds to fetch a page"), least=0.05)
FETCH_MEGABYTES = Setting("fetch.megabytes", 25, phrase("Largest page, in megabytes"), bounds=(1, 500))
FETCH_REDIRECTS = Setting("fetch.redirects", 10, phrase("Most redirects"), bounds=(0, 30))

GENERAL: tuple[Setting[Any], ...] = (
    ORDER,
    CHANNELS,
    RESULTS,
    HEDGE,
    DEEP_PROVIDERS,
    DEEP_QUERIES,
    DEEP_HITS,
    DEEP_KEPT,
    CACHE_SECONDS,
    CACHE_ENTRIES,
    PROVIDER_SECONDS,
    SEARCH_SECONDS,
    RETRIES,
    LONGEST_WAIT,
    COOLDOWN_SECONDS,
    PROXY,
    USER_AGENT,
    ALLOWED_HOSTS,
    FETCH_SECONDS,
    FETCH_MEGABYTES,
    FETCH_REDIRECTS,
)
SETTINGS = (*GENERAL, *(setting for provider in PROVIDERS.values() for setting in provider.settings))

"""Search providers and page fetching."""

from typing import TYPE_CHECKING

from hindsift.system.lazy_exports import exporter

if TYPE_CHECKING:
    from hindsift.settings.credentials import KeyStatus
    from hindsift.web.errors import FetchError
    from hindsift.web.providers import PROVIDERS
    from hindsift.web.providers.base import Provider
    from hindsift.web.records import Fused, LoggedRequest, Page, ProviderOutcome, Result, WebFilters
    from hindsift.web.search.channels import Channel, channels_of
    from hindsift.web.search.provider_selection import providers_of
    from hindsift.web.service import Web

__all__ = [
    "PROVIDERS",
    "Channel",
    "FetchError",
    "Fused",
    "KeyStatus",
    "LoggedRequest",
    "Page",
    "Provider",
    "ProviderOutcome",
    "Result",
    "Web",
    "WebFilters",
    "channels_of",
    "providers_of",
]
__getattr__ = exporter(
    __name__,
    {
        "PROVIDERS": ".providers",
        "Provider": ".providers.base",
        "FetchError": ".errors",
        "KeyStatus": "hindsift.settings.credentials",
        "Web": ".service",
        "providers_of": ".search.provider_selection",
        **dict.fromkeys(["Channel", "channels_of"], ".search.channels"),
        **dict.fromkeys(["WebFilters", "Fused", "LoggedRequest", "ProviderOutcome", "Page", "Result"], ".records"),
    },
)

"""Search providers and page fetching."""

from typing import TYPE_CHECKING

from hindsift.lazy import exporter

if TYPE_CHECKING:
    from hindsift.credentials import KeyStatus
    from hindsift.web.channels import Channel, channels_of
    from hindsift.web.errors import FetchError
    from hindsift.web.lineup import providers_of
    from hindsift.web.providers import PROVIDERS
    from hindsift.web.providers.base import Provider
    from hindsift.web.records import Filters, Fused, LoggedRequest, Outcome, Page, Result
    from hindsift.web.service import Web

__all__ = [
    "PROVIDERS",
    "Channel",
    "FetchError",
    "Filters",
    "Fused",
    "KeyStatus",
    "LoggedRequest",
    "Outcome",
    "Page",
    "Provider",
    "Result",
    "Web",
    "channels_of",
    "providers_of",
]
__getattr__ = exporter(
    __name__,
    {
        "PROVIDERS": ".providers",
        "Provider": ".providers.base",
        "FetchError": ".errors",
        "KeyStatus": "hindsift.credentials",
        "Web": ".service",
        "providers_of": ".lineup",
        **dict.fromkeys(["Channel", "channels_of"], ".channels"),
        **dict.fromkeys(["Filters", "Fused", "LoggedRequest", "Outcome", "Page", "Result"], ".records"),
    },
)

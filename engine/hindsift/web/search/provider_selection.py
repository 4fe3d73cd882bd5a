"""Which providers a search asks, in what order, and at which address."""

import os
from collections.abc import Sequence

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift.text.urls import typed_url
from hindsift.web.options import DEEP_PROVIDERS, ORDER
from hindsift.web.providers import PROVIDERS
from hindsift.web.providers.base import Provider
from hindsift.web.search.channels import channels_of


def providers_of(settings: Settings) -> list[Provider]:
    """The built-in providers and the user's channels, on or off, in the user's order."""
    known = PROVIDERS | {channel.name: channel.provider() for channel in channels_of(settings)}
    return [known[name] for name in dict.fromkeys([*settings.get(ORDER), *known]) if name in known]


def provider_named(settings: Settings, name: str) -> Provider:
    known = {provider.name: provider for provider in providers_of(settings)}
    if provider := known.get(name.strip().lower()):
        return provider
    raise InputError(tr("There is no provider “{name}”. There are: {names}.", name=name, names=", ".join(known)))


def address_of(provider: Provider, settings: Settings) -> str:
    saved = settings.get(provider.base_url) if provider.base_url else ""
    return saved or (typed_url(os.environ.get(provider.address_variable, "")) or "").rstrip("/")


def lacks_address(provider: Provider, settings: Settings) -> bool:
    return provider.address == "" and not address_of(provider, settings)


def providers_in_use(settings: Settings) -> list[Provider]:
    """Those that are switched on, or listed for Deep searches."""
    listed = settings.get(DEEP_PROVIDERS)
    return [
        provider for provider in providers_of(settings) if settings.get(provider.enabled) or provider.name in listed
    ]


def providers_to_ask(settings: Settings, names: Sequence[str], deep: bool) -> list[Provider]:
    """The named ones, on or off; else those chosen for Deep, in a Deep search; else all that are on."""
    if names:
        return list({provider.name: provider for provider in (provider_named(settings, n) for n in names)}.values())
    everyone = providers_of(settings)
    listed = [provider for provider in everyone if deep and provider.name in settings.get(DEEP_PROVIDERS)]
    chosen = listed or [p for p in everyone if settings.get(p.enabled) and not lacks_address(p, settings)]
    if not chosen:
        raise InputError(tr("Every provider is switched off. Switch one on in Settings."))
    return chosen

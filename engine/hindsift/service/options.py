"""Settings of the service."""

from typing import Any

from hindsift.i18n import phrase
from hindsift.settings.store import Setting

USE_SERVICE = Setting(
    "service.enabled",
    True,
    phrase("Use the background service"),
    phrase("One process holds the index and the models for the window, commands and agents. Off, each loads its own."),
)

SETTINGS: tuple[Setting[Any], ...] = (USE_SERVICE,)

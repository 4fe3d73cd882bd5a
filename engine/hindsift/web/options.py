"""Settings of web."""

from typing import Any

from hindsift.settings import Setting

SETTINGS: tuple[Setting[Any], ...] = ()

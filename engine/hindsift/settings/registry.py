"""Every declared setting, for the dialog, `hindsift config` and the docs' table."""

from importlib import import_module
from typing import Any

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.settings.store import Setting

_DECLARING_MODULES = (
    "hindsift.settings.window",
    "hindsift.sessions.options",
    "hindsift.service.options",
    "hindsift.web.options",
    "hindsift.research.options",
    "hindsift.models.options",
    "hindsift.agents.options",
)


def all_settings() -> list[Setting[Any]]:
    return [setting for module in _DECLARING_MODULES for setting in import_module(module).SETTINGS]


def setting_named(key: str) -> Setting[Any]:
    declared = {setting.key: setting for setting in all_settings()}
    if key in declared:
        return declared[key]
    from difflib import get_close_matches

    if close := get_close_matches(key, declared, n=1):
        raise InputError(tr("There is no setting “{key}”. Did you mean {close}?", key=key, close=close[0]))
    raise InputError(tr("There is no setting “{key}”. `hindsift config list` shows them all.", key=key))

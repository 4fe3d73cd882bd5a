"""`hindsift config`: the declared settings, and those of the user's MCP channels."""

import json
import os
from argparse import Namespace
from typing import Any

from hindsift.cli import terminal
from hindsift.cli.terminal import report, safe, styled
from hindsift.errors import InputError
from hindsift.settings.registry import all_settings, setting_named
from hindsift.settings.store import Setting, Settings
from hindsift.text.masking import is_secret_name
from hindsift.web.search.channels import channels_of


def config(options: Namespace) -> int:
    settings = Settings()
    if options.action == "list" or (options.action == "get" and not options.key):
        return _list(settings, options.key or "", options.json)
    if not options.key or (options.action == "set") != (options.value is not None):
        raise InputError(
            "Write `hindsift config get KEY`, `hindsift config set KEY VALUE` or `hindsift config reset KEY`."
        )
    setting = _named(settings, options.key)
    if options.action == "set":
        settings.set(setting, setting.parse(os.fsencode(options.value).decode(errors="replace")))
    elif options.action == "reset":
        settings.reset(setting)
    current = settings.get(setting)
    line = _typed(current) if options.action == "get" else f"{setting.key} = {_typed(current)}"
    return report(options.json, {"key": setting.key, "value": current}, line)


def _list(settings: Settings, prefix: str, as_json: bool) -> int:
    chosen = [setting for setting in [*all_settings(), *_of_channels(settings)] if setting.key.startswith(prefix)]
    if as_json:
        terminal.print_json({setting.key: settings.get(setting) for setting in chosen})
    else:
        for setting in chosen:
            value = safe(_typed(settings.get(setting)))
            print(styled(setting.key, "bold"), "=", value, styled(f" # {setting.label}", "dim"))
    return 0 if chosen else 1


def _named(settings: Settings, key: str) -> Setting[Any]:
    try:
        return setting_named(key)
    except InputError:
        if of_channel := next((setting for setting in _of_channels(settings) if setting.key == key), None):
            return of_channel
        if is_secret_name(key.rpartition(".")[2]):
            raise InputError("Keys are kept out of the settings file. Use `hindsift keys set PROVIDER`.") from None
        raise


def _of_channels(settings: Settings) -> list[Setting[Any]]:
    return [setting for channel in channels_of(settings) for setting in channel.provider().settings]


def _typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

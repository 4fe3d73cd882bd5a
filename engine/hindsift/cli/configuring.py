"""Commands that change how Hindsift works."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from hindsift.cli import terminal
from hindsift.cli.terminal import megabytes, report, safe, styled
from hindsift.errors import HindsiftError, InputError
from hindsift.settings import Settings


def config(options: Namespace) -> int:
    from hindsift.catalog import all_settings, setting_named

    settings = Settings()
    if options.action == "list" or (options.action == "get" and not options.key):
        chosen = [setting for setting in all_settings() if setting.key.startswith(options.key or "")]
        if options.json:
            terminal.print_json({setting.key: settings.get(setting) for setting in chosen})
        else:
            for setting in chosen:
                value = safe(_typed(settings.get(setting)))
                print(styled(setting.key, "bold"), "=", value, styled(f" # {setting.label}", "dim"))
        return 0 if chosen else 1
    if not options.key or (options.action == "set") != (options.value is not None):
        raise InputError(
            "Write `hindsift config get KEY`, `hindsift config set KEY VALUE` or `hindsift config reset KEY`."
        )
    setting = setting_named(options.key)
    if options.action == "set":
        settings.set(setting, setting.parse(options.value))
    elif options.action == "reset":
        settings.reset(setting)
    current = settings.get(setting)
    line = _typed(current) if options.action == "get" else f"{setting.key} = {_typed(current)}"
    return report(options.json, {"key": setting.key, "value": current}, line)


def keys(options: Namespace) -> int:
    import asyncio

    from hindsift.web import Web, providers_of

    settings, name = Settings(), options.provider.strip().lower()
    provider = next((one for one in providers_of(settings) if one.name == name), None)
    if not provider or provider.key == "none":
        known = ", ".join(one.name for one in providers_of(settings) if one.key != "none")
        raise InputError(f"“{options.provider}” is not a provider that takes a key. These do: {known}.")
    typed = _secret(f"Key for {provider.label}: ") if options.action == "set" else ""

    async def act() -> int:
        async with Web(settings) as web:
            if options.action == "set":
                state = await web.save_key(name, typed)
                if state.origin != "keyring":
                    variable = f" {provider.label}'s is {provider.variables[0]}." if provider.variables else ""
                    raise HindsiftError(f"The key was not saved. {state.problem}{variable}")
                settings.set(provider.enabled, True)
                cost = " Its searches cost money." if provider.paid else ""
                return report(options.json, {"origin": state.origin}, f"{state.summary} {provider.label} is on.{cost}")
            if options.action == "remove":
                state = await web.remove_key(name)
                left = state.summary if state.origin != "none" else ""
                return report(options.json, {"origin": state.origin}, "No key is saved any more.", left)
            state = await web.key_status(name)
            if state.origin == "none":
                raise HindsiftError(
                    f"{provider.label} has no key. {state.problem or f'Save one with `hindsift keys set {name}`.'}"
                )
            outcome = await web.test_key(name)
            value = {"origin": state.origin, "ok": outcome.ok, "detail": outcome.detail}
            report(options.json, value, state.summary, outcome.detail or "The key works.")
            return 0 if outcome.ok else 2

    return asyncio.run(act())


def models(options: Namespace) -> int:
    from hindsift.research import models as local

    settings = Settings()
    if options.action == "install":
        folder = Path(options.folder).expanduser() if options.folder else None
        if not folder and (size := local.download_size(settings)):
            terminal.note(f"Downloading {megabytes(size)}.")
        with terminal.progress_bar() as show:
            local.install(settings, lambda progress: show(progress.message, progress.done, progress.total), folder)
    elif options.action == "remove":
        local.remove(settings)
    states = local.status(settings)
    lines = (f"{one.repository}: {one.state}. {one.problem or ''}".strip() for one in states)
    return report(options.json, {"models": list(map(asdict, states))}, *lines)


def sites(options: Namespace) -> int:
    import asyncio

    from hindsift.research.ratings import Ratings
    from hindsift.web import Web

    async def subscribe() -> None:
        async with Web(Settings()) as web:
            await ratings.subscribe(options.target, options.level, fetch=web.fetch_text)

    ratings = Ratings()
    if options.action != "list" and not options.target:
        raise InputError(f"Name a site or a list: hindsift sites {options.action} SITE-OR-LIST")
    if options.action == "rate":
        rating = ratings.rate(options.target)
        return report(options.json, asdict(rating), f"{rating.label}. {rating.reason}")
    if options.action == "subscribe":
        asyncio.run(subscribe())
    elif options.action == "unsubscribe":
        ratings.unsubscribe(options.target)
    elif options.action != "list":
        ratings.choose(options.target, None if options.action == "reset" else options.action)
    choices, lists = ratings.choices(), ratings.lists()
    lines = [f"{choice}\t{site}" for site, choice in choices.items()]
    lines += [f"{one.level}\t{one.source} ({terminal.counted(one.rules, 'rule')})" for one in lists]
    return report(
        options.json, {"choices": choices, "lists": list(map(asdict, lists))}, *lines or ["No choices or lists."]
    )


def completion(options: Namespace) -> int:
    import shtab

    from hindsift.cli.arguments import build

    script = shtab.complete(build(), options.shell)
    return report(options.json, {"script": script}, script)


def _typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _secret(prompt: str) -> str:
    if sys.stdin.isatty():
        from getpass import getpass

        return getpass(prompt)
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")

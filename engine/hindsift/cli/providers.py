"""Commands about search providers: their keys, and what was sent to them."""

import asyncio
import sys
from argparse import Namespace
from dataclasses import asdict
from getpass import getpass

from hindsift.cli.terminal import facts, note, print_json, report, safe, styled
from hindsift.errors import HindsiftError, InputError
from hindsift.settings.store import Settings
from hindsift.web import LoggedRequest, Provider, Web, providers_of


def keys(options: Namespace) -> int:
    if options.key:
        raise InputError("A key is never taken as an argument, which other programs can see. Leave it out to be asked.")
    if options.provider.strip().lower() == "judge":
        from hindsift.cli.research import judge_key

        return judge_key(options, _secret)
    settings = Settings()
    keyed = {one.name: one for one in providers_of(settings) if one.key != "none"}
    if not (provider := keyed.get(options.provider.strip().lower())):
        raise InputError(f"“{options.provider}” is not a provider that takes a key. These do: {', '.join(keyed)}.")
    typed = _secret(f"Key for {provider.label}: ") if options.action == "set" else ""

    async def act() -> int:
        async with Web(settings) as web:
            if options.action == "set":
                return await _save(web, provider, typed, options.json)
            return await (_remove if options.action == "remove" else _check)(web, provider, options.json)

    return asyncio.run(act())


def requests(options: Namespace) -> int:
    async def read() -> list[LoggedRequest]:
        async with Web(Settings()) as web:
            if options.clear:
                await web.clear_requests()
            return await web.requests(options.limit)

    logged = asyncio.run(read())
    if options.json:
        print_json({"requests": [asdict(one) | {"time": one.time.isoformat(timespec="seconds")} for one in logged]})
    else:
        for one in logged:
            when, about = f"{one.time:%Y-%m-%d %H:%M:%S}", facts(one.outcome, f"{one.ms} ms", one.session, one.detail)
            print(styled(when, "dim"), styled(one.provider, "bold"), safe(one.query), about, sep="\t")
        if not logged:
            note("The request log is empty.")
    return 0 if logged or options.clear else 1


async def _save(web: Web, provider: Provider, key: str, as_json: bool) -> int:
    state = await web.save_key(provider.name, key)
    if state.origin != "keyring":
        variable = f" {provider.label}'s is {provider.variables[0]}." if provider.variables else ""
        raise HindsiftError(f"The key was not saved. {state.problem}{variable}")
    web.settings.set(provider.enabled, True)
    cost = " Its searches cost money." if provider.paid else ""
    return report(as_json, {"origin": state.origin}, f"{state.summary} {provider.label} is on.{cost}")


async def _remove(web: Web, provider: Provider, as_json: bool) -> int:
    state = await web.remove_key(provider.name)
    left = state.summary if state.origin != "none" else ""
    return report(as_json, {"origin": state.origin}, "No key is saved any more.", left)


async def _check(web: Web, provider: Provider, as_json: bool) -> int:
    state = await web.key_status(provider.name)
    if state.origin == "none" and state.unreadable:
        raise HindsiftError(state.problem)
    if state.origin == "none":
        remedy = state.problem or f"Save one with `hindsift keys set {provider.name}`."
        raise HindsiftError(f"{provider.label} has no key. {remedy}")
    outcome = await web.test_key(provider.name)
    report(as_json, {"origin": state.origin, "ok": outcome.ok, "detail": outcome.detail}, state.summary, outcome.detail)
    return 0 if outcome.ok else 2


def _secret(prompt: str) -> str:
    return getpass(prompt) if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")

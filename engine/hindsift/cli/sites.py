"""`hindsift sites`: the user's own say in credibility."""

import asyncio
from argparse import Namespace
from dataclasses import asdict

from hindsift.cli import terminal
from hindsift.cli.terminal import report
from hindsift.errors import InputError
from hindsift.research.ratings import Ratings
from hindsift.settings.store import Settings
from hindsift.web import Web


def sites(options: Namespace) -> int:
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

"""An address that holds a password or token may act when it is fetched, so the user is asked first."""

import asyncio
from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from hindsift.i18n import tr
from hindsift.text.masking import holds_secret
from hindsift.text.urls import host_of
from hindsift_desktop.widgets.dialogs import ask


def ask_about_secrets(parent: QWidget, urls: Iterable[str], then: Callable[[set[str]], object]) -> None:
    """`then` is given the addresses that must not be fetched."""
    secret = set(filter(holds_secret, urls))
    if not secret:
        then(set())
        return
    hosts = ", ".join(sorted({host_of(url) for url in secret}))
    if len(secret) == 1:
        title = tr("Fetch a link that holds a password or token?")
    else:
        title = tr("Fetch {count} links that hold a password or token?", count=len(secret))
    text = tr(
        "Fetching sends it to {hosts}, and may use up a one-time link. Other links are checked either way.",
        hosts=hosts,
    )
    ask(parent, title, text, tr("Fetch"), lambda: then(set()), danger=True).rejected.connect(lambda: then(secret))


async def refused_secrets(parent: QWidget, urls: Iterable[str]) -> set[str]:
    answer: asyncio.Future[set[str]] = asyncio.get_running_loop().create_future()
    ask_about_secrets(parent, urls, lambda refused: None if answer.done() else answer.set_result(refused))
    return await answer

"""`hindsift models`: the optional local models."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from hindsift import models as local
from hindsift.cli import terminal
from hindsift.cli.terminal import megabytes, report
from hindsift.settings.store import Settings


def models(options: Namespace) -> int:
    settings = Settings()
    if options.action == "install":
        folder = Path(options.folder).expanduser() if options.folder else None
        if not folder and (size := local.download_size(settings, search_only=options.search_only)):
            terminal.note(f"Downloading {megabytes(size)}.")
        with terminal.progress_bar() as show:
            local.install(
                settings,
                lambda progress: show(progress.message, progress.done, progress.total),
                folder,
                search_only=options.search_only,
            )
    elif options.action == "remove":
        local.remove(settings)
    states = local.status(settings)
    lines = (f"{one.repository}: {one.state}. {one.problem or ''}".strip() for one in states)
    return report(options.json, {"models": list(map(asdict, states))}, *lines)

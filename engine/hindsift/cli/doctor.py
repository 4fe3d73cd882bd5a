"""`hindsift doctor`: what works, what does not, and how to mend it."""

import asyncio
import os
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from hindsift.cli import terminal
from hindsift.cli.open_library import RESUME_HINT, catch_up
from hindsift.cli.terminal import counted, safe, styled
from hindsift.errors import HindsiftError
from hindsift.sessions.library import Library
from hindsift.settings.registry import all_settings
from hindsift.settings.store import Settings

_SIGNS = {"ok": ("✓", "green"), "note": ("!", "yellow"), "problem": ("✗", "red")}


class Diagnosis(NamedTuple):
    state: Literal["ok", "note", "problem"]  # a note is something optional that is absent
    detail: str
    remedy: str = ""


def doctor(options: Namespace) -> int:
    settings, listed = Settings(), []
    for check in (_settings, _library, _sources, _index, _service, _keyring, _display, _web_engine, _models, _agents):
        name = check.__name__.strip("_").replace("_", " ")
        try:
            findings = list(check(settings))
        except HindsiftError as error:
            findings = [Diagnosis("problem", error.message)]
        for finding in findings:
            listed.append({"name": name} | finding._asdict())
            if not options.json:
                print(styled(*_SIGNS[finding.state]), styled(f"{name:<10}", "bold"), safe(finding.detail), flush=True)
                if finding.remedy:
                    print(" " * 12, styled(finding.remedy, "dim"))
    healthy = all(finding["state"] != "problem" for finding in listed)
    if options.json:
        terminal.print_json({"ok": healthy, "checks": listed})
    return 0 if healthy else 2


def _settings(settings: Settings) -> Iterator[Diagnosis]:
    changed = sum(settings.get(setting) != setting.default for setting in all_settings())
    yield Diagnosis("ok", f"{settings.path} ({changed} changed)")


def _library(settings: Settings) -> Iterator[Diagnosis]:
    with Library(settings) as library:
        library.check()
        repair, state = library.last_repair(), library.status()
    if repair and repair.losses:
        yield Diagnosis("problem", repair.summary(), "Run `hindsift restore FILE`.")
    else:
        yield Diagnosis("ok", "Every checksum is right.")
    if state.index_damaged:  # asked before catching up mends it
        yield Diagnosis("note", "The search index was damaged.", "It is built again by itself, or by `hindsift index`.")


def _sources(settings: Settings) -> Iterator[Diagnosis]:
    with Library(settings) as library:
        catch_up(library)
        state = library.status()
    sources = state.sources
    if not sources:
        yield Diagnosis(
            "note", "No agent's history was found.", "Run `hindsift add PATH` on an agent's folder or an export."
        )
    for source in sources:
        if source.problem:
            remedy = "Its sessions stay searchable. Bring the folder back, or run `hindsift remove` on it."
            yield Diagnosis("note", f"{source.label}: {source.path}: {source.problem}", remedy)
        else:
            yield Diagnosis("ok", f"{source.label}: {source.path} ({counted(source.sessions, 'session')})")
    for format_, counts in state.unknown_records.items():
        kinds = ", ".join(f"{kind} ({count:,})" for kind, count in sorted(counts.items(), key=lambda item: -item[1]))
        remedy = "They are skipped. A newer Hindsift may know them, and would read the logs again."
        yield Diagnosis("note", f"{format_} logs hold records of unknown kinds: {kinds}", remedy)


def _index(settings: Settings) -> Iterator[Diagnosis]:
    with Library(settings) as library:
        state = library.status()
    if state.index_damaged or state.last_error:
        yield Diagnosis("problem", state.last_error or "The index is damaged.", "Run `hindsift index`.")
    else:
        yield Diagnosis(
            "note" if state.paused else "ok", counted(state.messages, "message"), RESUME_HINT * state.paused
        )
    for file in state.unreadable:
        yield Diagnosis("note", f"{file.path}: {file.reason}", "It is tried again when it changes.")


def _service(settings: Settings) -> Iterator[Diagnosis]:
    from hindsift.cli.service import described
    from hindsift.service import control, login

    is_unattended = login.IS_AVAILABLE and not login.starts_at_login(settings.home)
    with Library(settings) as library:
        is_at_risk = is_unattended and login.expiring_agents(library)
    remedy = "Logs that expire are kept only if Hindsift runs in time: `hindsift service start --at-login` sees to it."
    if control.obstacle(settings):
        yield Diagnosis("note", described(settings))
    else:
        yield Diagnosis("note" if is_at_risk else "ok", described(settings), remedy if is_at_risk else "")


def _keyring(settings: Settings) -> Iterator[Diagnosis]:
    from hindsift.web import Web

    async def problem() -> str:
        async with Web(settings) as web:
            return await web.keyring_problem()

    if found := asyncio.run(problem()):
        yield Diagnosis("note", found)
    else:
        yield Diagnosis("ok", "Keys can be saved.")


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def _display(_: Settings) -> Iterator[Diagnosis]:
    if _has_display():
        yield Diagnosis("ok", "There is a display.")
    else:
        yield Diagnosis(
            "note", "There is no display.", "Start `hindsift-desktop` from a desktop session, or over `ssh -X`."
        )


def _web_engine(_: Settings) -> Iterator[Diagnosis]:
    # In a process of its own, since Qt aborts when a system library is missing.
    if getattr(sys, "frozen", False):
        command = [str(Path(sys.executable).with_stem("hindsift-desktop")), "--hindsift-try-web-engine"]
    else:
        command = [sys.executable, "-P", "-m", "hindsift_desktop.browser.probe"]
    environment = os.environ | ({} if _has_display() else {"QT_QPA_PLATFORM": "offscreen"})
    try:
        probe = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", timeout=60)
        reason = probe.returncode and (probe.stderr.strip()[-400:] or f"exit status {probe.returncode}")
    except subprocess.TimeoutExpired:
        reason = "no answer in a minute"
    if reason:
        remedy = "Install Qt's system libraries (docs/troubleshooting.md). Until then live pages open in your browser."
        yield Diagnosis("problem", f"QtWebEngine does not start: {reason}", remedy)
    else:
        yield Diagnosis("ok", "QtWebEngine starts.")


def _models(settings: Settings) -> Iterator[Diagnosis]:
    from hindsift import models

    states = models.status(settings)
    if damaged := [one for one in states if one.state == "damaged"]:
        yield Diagnosis("problem", damaged[0].problem, "Run `hindsift models install`.")
    elif any(one.state == "missing" for one in states):
        yield Diagnosis(
            "note", "The local models are not installed.", "`hindsift models install` improves ranking and checks."
        )
    else:
        yield Diagnosis("ok", "Installed.")


def _agents(_: Settings) -> Iterator[Diagnosis]:
    from hindsift.agents.connect.launch import prove_it_starts
    from hindsift.agents.connect.registration import AGENTS, connection

    installed = [state for state in map(connection, AGENTS) if state.installed]
    if not installed:
        yield Diagnosis(
            "note", "No agent that can be connected was found.", "Once you have one, run `hindsift connect`."
        )
    for state in installed:
        problem, remedy = state.problem, f"Run `hindsift connect {state.name}`."
        if state.launch and not problem:
            try:
                prove_it_starts(state.launch)
            except HindsiftError as error:
                problem = error.message
        if problem:
            yield Diagnosis("problem", f"{state.label}: {problem}", remedy)
        elif state.connected:
            yield Diagnosis("ok", f"{state.label} is connected" + (", web search too." if state.web_search else "."))
        else:
            yield Diagnosis("note", f"{state.label} is not connected.", remedy)

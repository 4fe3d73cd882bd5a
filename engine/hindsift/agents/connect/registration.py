"""Registering Hindsift's server with an agent: plan the change, show it, then apply it."""

import difflib
import os
import secrets
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from hindsift.agents.connect.configs import AGENTS
from hindsift.agents.connect.configs.base import AgentConfig
from hindsift.agents.connect.configs.dsh import search_port
from hindsift.agents.connect.launch import TOKEN_VARIABLE, Launch, launch_for, prove_it_starts
from hindsift.agents.options import CONTEXT_WORDS
from hindsift.errors import HindsiftError, InputError
from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift.system.state_folder import write_atomically
from hindsift.text.masking import mask

__all__ = ["AGENTS", "ConfigChange", "Registration", "apply", "connection", "plan_connect", "plan_disconnect"]


@dataclass(frozen=True)
class Registration:
    name: str
    label: str
    path: Path
    installed: bool
    connected: bool = False
    web_search: bool = False
    problem: str = ""
    launch: Launch | None = None


@dataclass(frozen=True)
class ConfigChange:
    agent: AgentConfig
    before: str
    after: str
    launch: Launch | None = None  # None when disconnecting
    settings: Settings | None = None

    @property
    def path(self) -> Path:
        return self.agent.path

    @property
    def changes(self) -> bool:
        return self.before != self.after

    @property
    def diff(self) -> str:
        before, after = (mask(text).splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(before, after, str(self.path), str(self.path), n=1, lineterm=""))


def connection(name: str) -> Registration:
    agent = AGENTS[name]
    state = Registration(name, agent.label, agent.path, installed=agent.is_installed)
    try:
        with _understood(agent):
            launch = agent.registered(_plain(_read(agent.path)))
    except InputError as error:
        return replace(state, problem=error.message)
    if not launch:
        return state
    moved = os.path.isabs(launch.command) and not os.path.exists(launch.command)
    problem = tr("{command} is no longer there. Connect again.", command=launch.command) if moved else ""
    return replace(state, connected=True, web_search=bool(search_port(launch)), problem=problem, launch=launch)


def plan_connect(name: str, settings: Settings, web_search: bool | None = None) -> ConfigChange:
    """`web_search` None leaves it as it is."""
    agent = AGENTS[name]
    if web_search and name != "dsh":
        raise InputError(
            tr("Only dsh's own web search can be answered by Hindsift. {agent} gets it as a tool.", agent=agent.label)
        )
    launch = launch_for(agent.source, {"HINDSIFT_HOME": str(settings.home)} | agent.environment)
    with _understood(agent):
        before = _read(agent.path)
        current = agent.registered(_plain(before))
        if web_search or (web_search is None and current and search_port(current)):
            launch = _with_search_route(launch, current)
        after = before if launch == current else _styled(agent.added(agent.removed(_plain(before)), launch), before)
    return ConfigChange(agent, before, after, launch, settings)


def plan_disconnect(name: str) -> ConfigChange:
    agent = AGENTS[name]
    with _understood(agent):
        before = _read(agent.path)
        rest = agent.removed(_plain(before))
    return ConfigChange(agent, before, before if rest == _plain(before) else _styled(rest, before))


def apply(plan: ConfigChange) -> Path | None:
    """Returns the backup, if there was a file to change."""
    if plan.launch:
        prove_it_starts(plan.launch)
    if not plan.changes:
        return None
    path, backup = plan.path.resolve(), None  # dotfiles are often links
    with _understood(plan.agent):
        if _read(path) != plan.before:
            raise HindsiftError(tr("{path} changed in the meantime, so nothing was written. Try again.", path=path))
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600
    if plan.before:
        backup = path.with_name(f"{path.name}.hindsift-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.bak")
        write_atomically(backup, plan.before.encode())
    write_atomically(path, plan.after.encode())
    if not (plan.launch and search_port(plan.launch)):
        path.chmod(mode)
    elif plan.settings and not plan.settings.is_set(CONTEXT_WORDS[plan.agent.source]):
        plan.settings.set(CONTEXT_WORDS[plan.agent.source], True)
    return backup


def _with_search_route(launch: Launch, current: Launch | None) -> Launch:
    port, token = (search_port(current), current.env.get(TOKEN_VARIABLE)) if current else (None, None)
    args = (*launch.args, "--search-port", port or str(_free_port()))
    return Launch(launch.command, args, launch.env | {TOKEN_VARIABLE: token or f"hindsift-{secrets.token_hex(24)}"})


def _free_port() -> int:
    """Below the range that systems hand out for outgoing connections, so that it stays free."""
    while True:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port := 20000 + secrets.randbelow(12000)))
            except OSError:
                continue
            return port


def _read(path: Path) -> str:
    return path.read_bytes().decode() if path.exists() else ""


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _styled(text: str, like: str) -> str:
    return ("\ufeff" if like.startswith("\ufeff") else "") + (text.replace("\n", "\r\n") if "\r\n" in like else text)


@contextmanager
def _understood(agent: AgentConfig) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise InputError(
            tr("Cannot use {path} ({reason}). It was left as it is.", path=agent.path, reason=error)
        ) from error

"""Commands that give agents Hindsift's tools."""

import gc
import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from hindsift.agents.options import ALL, CONTEXT_WORDS, SHARED_PROJECTS, SHARED_SOURCES
from hindsift.cli import terminal
from hindsift.errors import Cancelled, InputError
from hindsift.settings.store import Settings

if TYPE_CHECKING:
    from hindsift.agents.connect.registration import ConfigChange


def mcp(options: Namespace) -> int:
    # The Cursor editor starts a server outside the project, and names the open folder in this variable.
    if options.agent == "cursor" and os.path.isdir(workspace := os.environ.get("WORKSPACE_FOLDER_PATHS", "")):
        os.chdir(workspace)
    gc.disable()
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True  # `mcp` defines hundreds of models, of which a server uses a few
    from hindsift.agents.mcp.server import serve
    from hindsift.service.served_library import ServedLibrary

    gc.freeze()  # what was imported stays, so no collection need ever walk it
    gc.set_threshold(2000)
    gc.enable()
    with ServedLibrary(Settings(), waits_for_start=True) as library:
        serve(library, options.agent, options.search_port)
    return 0


def connect(options: Namespace) -> int:
    from hindsift.agents.connect.registration import plan_connect

    settings = Settings()
    plan = plan_connect(options.agent, settings, options.web_search or None)
    sources, projects = SHARED_SOURCES[plan.agent.source], SHARED_PROJECTS[plan.agent.source]
    folders = [name if name == ALL else str(Path(name).expanduser().resolve()) for name in options.share_project]
    shared = {
        sources: sources.check(list(dict.fromkeys(settings.get(sources) + options.share_source))),
        projects: list(dict.fromkeys(settings.get(projects) + folders)),
    }
    context = CONTEXT_WORDS[plan.agent.source]
    adds_words = settings.get(context) if settings.is_set(context) else options.web_search
    reach = [
        f"{plan.agent.label} can read its own sessions in the project that it is working in, with secrets masked.",
        f"Also shared, from these sources: {', '.join(shared[sources])}" if shared[sources] else "",
        f"Also shared, in these projects: {', '.join(shared[projects])}" if shared[projects] else "",
        "Its web searches go to your providers, with words from its conversation added." if adds_words else "",
    ]
    if _carry_out(plan, options, reach, f"Connected. Restart {plan.agent.label} to use Hindsift."):
        for setting, value in shared.items():
            if value != settings.get(setting):
                settings.set(setting, value)
        if plan.changes and not (options.yes or options.json or options.share_source):
            _offer_sharing(plan.agent.source, settings)
    return 0


def _offer_sharing(agent: str, settings: Settings) -> None:
    from hindsift.agents.connect.sharing_offer import sharing_offer

    if offer := sharing_offer(agent, settings):
        try:
            terminal.confirm(f"What an agent reads goes to its model provider.\n{offer.question}")
        except (Cancelled, InputError):  # no, or nobody is there to say yes
            print("Not shared. Use --share-source, or Settings → Agents, to change that.")
        else:
            offer.accept()
            print("Shared. Settings → Agents takes it back.")


def disconnect(options: Namespace) -> int:
    from hindsift.agents.connect.registration import connection, plan_connect, plan_disconnect

    keeps_tools = options.web_search and connection(options.agent).connected
    plan = plan_connect(options.agent, Settings(), False) if keeps_tools else plan_disconnect(options.agent)
    _carry_out(plan, options, [], f"Done. Restart {plan.agent.label}.")
    return 0


def _carry_out(plan: "ConfigChange", options: Namespace, about: list[str], done: str) -> bool:
    from hindsift.agents.connect.registration import apply

    if not options.json:
        for line in [*plan.diff.splitlines(), *filter(None, about)]:
            print(terminal.styled(line, {"+": "green", "-": "red", "@": "dim"}.get(line[:1], "")), flush=True)
    if plan.changes and not (options.yes or options.dry_run):
        terminal.confirm(f"Change {plan.path}?")
    backup = None if options.dry_run else apply(plan)
    changed = plan.changes and not options.dry_run
    terminal.report(
        options.json,
        {"path": plan.path, "diff": plan.diff, "changed": changed, "backup": backup},
        f"The old file is saved as {backup}." if backup else "",
        done if changed else "Nothing was changed." if plan.changes else f"{plan.path} needs no change.",
    )
    return not options.dry_run

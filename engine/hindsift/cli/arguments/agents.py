"""Options of the commands that connect agents."""

import argparse

from hindsift.agents.options import AGENT_SOURCES
from hindsift.cli.arguments.shared import NewCommand, source_name

CONNECTABLE = ("dsh", "claude", "codex", "gemini", "opencode", "cursor", "qwen", "kimi")


def declare(command: NewCommand) -> None:
    add = command("agents", "mcp", "serve agents on standard input and output")
    add(
        "--agent",
        type=source_name,
        choices=AGENT_SOURCES,
        metavar="SOURCE",
        help="whose sessions it may read; without this, none",
    )
    add("--search-port", type=int, help=argparse.SUPPRESS)
    connect = command("agents", "connect", "register Hindsift with an agent")
    for add in (connect, command("agents", "disconnect", "remove Hindsift from an agent")):
        add("agent", choices=CONNECTABLE)
        add("--web-search", action="store_true", help="dsh's own web_search, answered by Hindsift's providers")
        add("--dry-run", action="store_true", help="show the change and stop")
        add("--yes", action="store_true", help="do not ask")
    connect(
        "--share-project", action="append", default=[], metavar="FOLDER", help="let it read another project, or '*'"
    )
    connect(
        "--share-source",
        type=source_name,
        action="append",
        default=[],
        metavar="SOURCE",
        help="let it read another agent, or '*'",
    )

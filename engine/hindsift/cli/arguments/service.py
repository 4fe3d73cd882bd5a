"""Options of the command that controls the background service."""

from argparse import BooleanOptionalAction

from hindsift.cli.arguments.shared import NewCommand


def declare(command: NewCommand) -> None:
    add = command("service", "service", "control the process that keeps the index current and searches quick")
    add("action", choices=("start", "stop", "status", "run"), help="`run` stays in the foreground")
    add("--at-login", action=BooleanOptionalAction, help="also start it at every login; or no longer do so")

"""Options of the commands that configure Hindsift."""

import argparse

from hindsift.cli.arguments.shared import NewCommand, count


def declare(command: NewCommand) -> None:
    add = command("config", "config", "read or change a setting")
    add("action", choices=("list", "get", "set", "reset"))
    add("key", nargs="?", metavar="KEY")
    add("value", nargs="?", metavar="VALUE", help="a list is comma-separated or JSON")
    add = command("providers", "keys", "keep a provider's key in the OS keyring; it is read from a prompt or stdin")
    add("action", choices=("set", "check", "remove"))
    add("provider", metavar="PROVIDER")
    add("key", nargs="?", help=argparse.SUPPRESS)  # to be refused without being repeated
    add = command("providers", "requests", "list what was sent to search providers, newest first")
    add("--limit", type=count(1), default=50, metavar="N", help="most requests to list (50)")
    add("--clear", action="store_true", help="erase the log and the cached results")
    add = command("models", "models", "manage the optional local models")
    add("action", choices=("install", "status", "remove"))
    add("--from", dest="folder", metavar="FOLDER", help="install from downloaded copies")
    add("--search-only", action="store_true", help="leave out the model that checks claims")
    add = command("sites", "sites", "adjust credibility: your own choices, and lists that you subscribe to")
    add("action", choices=("list", "rate", "block", "lower", "raise", "pin", "reset", "subscribe", "unsubscribe"))
    add("target", nargs="?", metavar="SITE-OR-LIST", help="a list is a URL or a file; subscribing again refreshes it")
    add("--level", choices=("high", "medium", "low"), default="low", help="what a list's sites are rated (low)")
    command("completion", "completion", "print a shell completion script")(
        "shell", choices=("bash", "zsh", "fish", "powershell")
    )

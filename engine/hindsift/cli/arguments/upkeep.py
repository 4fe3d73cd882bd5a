"""Options of the commands that look after the library."""

from argparse import BooleanOptionalAction

from hindsift.cli.arguments.shared import NewCommand


def declare(command: NewCommand) -> None:
    add = command("upkeep", "add", "add an agent's folder, an export, or another machine's home or backup")
    add("paths", nargs="+", metavar="PATH")
    add("--machine", metavar="NAME", help="the machine that it comes from, or '' for this one")
    add("--talk-only", action=BooleanOptionalAction, help="store only messages, and erase stored steps; or undo that")
    add = command("upkeep", "remove", "stop reading a source; its kept copies stay")
    add("path", metavar="PATH")
    add = command("upkeep", "index", "read what is new, and check and mend what is stored")
    add("--rebuild", action="store_true", help="read everything again")
    add("--clear", action="store_true", help="pause, and erase the index and what can always be read again")
    command("upkeep", "status", "show the sources and the index")
    add = command("upkeep", "forget", "erase a session from Hindsift for good")
    add("session", metavar="SESSION")
    add("--yes", action="store_true", help="do not ask")
    command("upkeep", "backup", "save the library and settings, without the keyring")("file", metavar="FILE")
    add = command("upkeep", "restore", "merge a backup into the library")
    add("file", metavar="FILE")
    add("--forgotten-too", action="store_true", help="also sessions that you forgot after the backup")
    add("--permissions-too", action="store_true", help="also what agents may read, commands, addresses and the proxy")
    command("doctor", "doctor", "check the installation and say how to mend it")

"""Options of the commands that look after the library."""

from hindsift.cli.arguments.shared import NewCommand


def declare(command: NewCommand) -> None:
    add = command("upkeep", "add", "add an agent's folder or an export")
    add("paths", nargs="+", metavar="PATH")
    add = command("upkeep", "remove", "stop reading a source; its kept copies stay")
    add("path", metavar="PATH")
    add = command("upkeep", "index", "read what is new")
    add("--rebuild", action="store_true", help="read everything again")
    add("--clear", action="store_true", help="pause, and erase what can be read again")
    command("upkeep", "status", "show the sources and the index")
    add = command("upkeep", "forget", "erase a session from Hindsift for good")
    add("session", metavar="SESSION")
    add("--yes", action="store_true", help="do not ask")
    command("upkeep", "backup", "save the library and settings, without keys")("file", metavar="FILE")
    add = command("upkeep", "restore", "merge a backup into the library")
    add("file", metavar="FILE")
    add("--forgotten-too", action="store_true", help="also sessions that you forgot after the backup")
    command("doctor", "doctor", "check the installation and say how to mend it")

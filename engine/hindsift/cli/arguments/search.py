"""Options of the commands that search for sessions."""

from hindsift.cli.arguments.shared import Adder, NewCommand, count


def declare(command: NewCommand) -> None:
    add = command("search", "recall", "find sessions from what you half remember", "hindsift recall [options] QUERY")
    _shared(add)
    add("--in", choices=("everything", "talk", "commands", "files"), default="everything", dest="within")
    add("--no-meaning", action="store_false", dest="meaning", help="go by words alone, even with the models installed")
    _shared(command("search", "find", "find the sessions that hold exact words", "hindsift find [options] QUERY"))


def _shared(add: Adder) -> None:
    add("--limit", type=count(1), default=20, metavar="N", help="most sessions to list (20)")
    add("--offset", type=count(0), default=0, metavar="N", help="skip the first N")
    add("--all", action="store_true", help="also subagent and other automated threads")
    add("--tools", action="store_true", help="search all tool calls and their output for the exact words")
    add("--machine", action="append", default=[], metavar="NAME", help="only sessions of this machine, or `here`")
    add("--sort", choices=("relevance", "matches", "date"), default="relevance")

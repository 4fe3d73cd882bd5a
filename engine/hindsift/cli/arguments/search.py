"""Options of the commands that search for sessions."""

from hindsift.cli.arguments.shared import Adder, NewCommand, count


def declare(command: NewCommand) -> None:
    _shared(command("search", "recall", "find sessions from what you half remember", "hindsift recall [options] QUERY"))
    _shared(command("search", "find", "find the sessions that hold exact words", "hindsift find [options] QUERY"))


def _shared(add: Adder) -> None:
    add("--limit", type=count(1), default=20, metavar="N", help="most sessions to list (20)")
    add("--offset", type=count(0), default=0, metavar="N", help="skip the first N")
    add("--all", action="store_true", help="also subagent and other automated threads")
    add("--tools", action="store_true", help="also search commands and tool output")
    add("--sort", choices=("relevance", "date"), default="relevance")

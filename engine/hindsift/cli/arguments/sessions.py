"""Options of the commands that read sessions."""

from hindsift.cli.arguments.shared import NewCommand, count
from hindsift.sessions.sources.base import EventKind

_KINDS = tuple(kind.value for kind in EventKind)


def declare(command: NewCommand) -> None:
    add = command("sessions", "grep", "list matching lines, tool output included", "hindsift grep [options] PATTERN")
    add("--regex", action="store_true", help="the pattern is a regular expression (RE2)")
    add("--session", metavar="ID", help="only this session")
    add("--limit", type=count(1), metavar="N", help="stop after N lines")
    add = command("sessions", "show", "print a cited message")
    add("citation", metavar="CITATION", help="from find or grep, or SESSION:SEQ")
    add("--before", type=count(0), default=0, metavar="N", help="also N events before it")
    add("--after", type=count(0), default=0, metavar="N", help="also N events after it")
    add = command("sessions", "events", "list a session's events")
    add("session", metavar="SESSION")
    add("--type", action="append", choices=_KINDS, dest="kinds", help="only these (repeatable)")
    command("sessions", "resume", "print the command that resumes a session")("session", metavar="SESSION")

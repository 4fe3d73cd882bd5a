"""Options of the commands that tell what sessions did, and carry their work on."""

from hindsift.cli.arguments.shared import NewCommand, count, source_name


def declare(command: NewCommand) -> None:
    command("work", "overview", "print what a session did")("session", metavar="SESSION")
    command("work", "files", "list the files that a session changed")("session", metavar="SESSION")
    add = command("work", "blame", "name the session that wrote a line, or those that changed a file")
    add("place", metavar="PATH[:LINE]")
    add("--text", metavar="TEXT", help="the line's text, for a file that is not here")
    add = command("work", "history", "print every change to a file, newest first")
    add("path", metavar="PATH")
    add("--limit", type=count(1), metavar="N", help="only the last N")
    add = command("work", "recover", "rebuild a file from what sessions wrote, read and edited")
    add("path", metavar="PATH")
    add("--at", metavar="CITATION", help="as it stood after this step, or at the end of this session")
    add("-o", "--output", metavar="FILE", help="save it there instead of printing it")
    add("--force", action="store_true", help="replace FILE if it exists")
    add = command("work", "handoff", "print a packet from which another agent can carry on")
    add("session", metavar="SESSION")
    add("--to", type=source_name, metavar="AGENT", help="print the command that starts this agent on it")
    add = command("work", "export", "print a session as Markdown or HTML, with secrets masked")
    add("session", metavar="SESSION")
    add("--html", action="store_true", help="one self-contained page")
    add("--steps", action="store_true", help="also commands, diffs and other steps")
    add("--keep-secrets", action="store_true", help="leave keys and passwords as they are")
    add("--from", dest="first", metavar="CITATION", help="begin with this message")
    add("--to", dest="last", metavar="CITATION", help="end with this message")
    add("-o", "--output", metavar="FILE", help="save it there; in a folder it is named after the session")
    add("--force", action="store_true", help="replace FILE if it exists")

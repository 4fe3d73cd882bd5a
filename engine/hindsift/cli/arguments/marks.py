"""Options of the commands that mark sessions."""

from hindsift.cli.arguments.shared import NewCommand


def declare(command: NewCommand) -> None:
    add = command("marks", "star", "star a session")
    add("session", metavar="SESSION")
    add("--remove", action="store_true", help="take the star away")
    for name, summary, metavar, removing in (
        ("rename", "give a session a title", "TITLE", "bring back its own title"),
        ("tag", "tag a session", "TAG", "take these tags away, or all"),
        ("note", "keep a note on a session", "TEXT", "delete the note"),
    ):
        add = command("marks", name, summary)
        add("session", metavar="SESSION")
        add("words", nargs="*", metavar=metavar, help="without it, the session's marks are only shown")
        add("--remove", action="store_true", help=removing)
    add = command("marks", "bookmark", "bookmark a message or a step")
    add("citation", metavar="CITATION")
    add("--remove", action="store_true", help="take the bookmark away")

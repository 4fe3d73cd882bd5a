"""Options of the commands that use the web."""

from hindsift.cli.arguments.shared import NewCommand, count


def declare(command: NewCommand) -> None:
    add = command("research", "web", "search the web")
    add("words", nargs="+", metavar="QUERY", help="with --deep, each is a query of its own")
    add("--deep", action="store_true", help="ask all providers at once and fuse the results")
    add("--provider", action="append", default=[], metavar="NAME", help="only this provider (repeatable)")
    add("--session", metavar="ID", help="add context words from this session")
    add("--fresh", action="store_true", help="bypass the cache")
    add("--time", choices=("day", "week", "month", "year"), default="")
    add("--site", action="append", default=[], metavar="DOMAIN", help="only this site (repeatable)")
    add("--language", default="", metavar="CODE", help="such as en or zh")
    add = command("research", "brief", "quote the key points of a page, or of a search's top pages")
    add("words", nargs="+", metavar="URL-OR-QUERY")
    add("--top", type=count(1), metavar="N", help="pages to read (5)")
    add("--html", action="store_true", help="print HTML, not Markdown")
    add = command("research", "verify", "check whether a page supports a claim")
    add("words", nargs="+", metavar="CLAIM URL", help="one pair, or several")

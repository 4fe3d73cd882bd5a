"""The commands and their options. Each is carried out by the function of its name in the module given."""

import argparse
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from hindsift import __version__
from hindsift.agents.options import AGENT_SOURCES
from hindsift.errors import InputError
from hindsift.sessions.sources.base import Kind

_AGENTS = ("dsh", "claude", "codex")
_KINDS = tuple(kind.value for kind in Kind)
Adder = Callable[..., Any]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(argv: list[str]) -> argparse.Namespace:
    parser = build()
    if argv[:1] == ["--json"]:
        argv = [argv[1], "--json", *argv[2:]] if argv[1:] else []
    if argv[1:] == ["-h"]:
        argv[1] = "--help"
    own = argv[: argv.index("--")] if "--" in argv else argv
    options, words = parser.parse_known_args(own if argv[:1] in (["find"], ["grep"]) else argv)
    if options.command in ("find", "grep"):
        # People search for `--force` and `rm -rf`, so whatever is not an option of ours is text.
        options.text = " ".join(words + argv[len(own) + 1 :])
    elif "words" in options and not any(word.startswith("-") for word in words):
        options.words += words  # those after an option, as in `web one --deep two`
    elif words:
        raise InputError(f"`{options.command or 'hindsift'}` does not take {' '.join(words)}. See its --help.")
    if options.command is None:
        parser.print_help()
        sys.exit(0)
    return options


def build() -> argparse.ArgumentParser:
    parser = _Parser(
        "hindsift",
        description="Find what you and your AI agents said, research the web, and check what a page supports.",
        epilog="Exit status: 0 done, 1 nothing found, 2 error. The window is `hindsift-desktop`.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"hindsift {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(module: str, name: str, summary: str, usage: str | None = None) -> Adder:
        one = commands.add_parser(
            name, help=summary, description=summary, usage=usage, allow_abbrev=False, add_help=False
        )
        one.set_defaults(module=module)
        one.add_argument(*(["--help"] if usage else ["-h", "--help"]), action="help", help="show this help")
        one.add_argument("--json", action="store_true", help="print JSON")
        return one.add_argument

    for declare in (_reading, _researching, _upkeep, _configuring, _connecting):
        declare(command)
    return parser


def _count(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= 1_000_000):
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to 1000000, not “{text}”")
        return int(text)

    return number


def _source(name: str) -> str:
    return "claude-code" if name == "claude" else name


def _reading(command: Callable[..., Adder]) -> None:
    add = command("reading", "find", "find sessions by any phrase", "hindsift find [options] QUERY")
    add("--limit", type=_count(1), default=20, metavar="N", help="most sessions to list (20)")
    add("--offset", type=_count(0), default=0, metavar="N", help="skip the first N")
    add("--all", action="store_true", help="also subagent and other automated threads")
    add("--tools", action="store_true", help="also search commands and tool output")
    add("--sort", choices=("relevance", "date"), default="relevance")
    add = command("reading", "grep", "list matching lines, tool output included", "hindsift grep [options] PATTERN")
    add("--regex", action="store_true", help="the pattern is a regular expression (RE2)")
    add("--session", metavar="ID", help="only this session")
    add("--limit", type=_count(1), metavar="N", help="stop after N lines")
    add = command("reading", "show", "print a cited message")
    add("citation", metavar="CITATION", help="from find or grep, or SESSION:SEQ")
    add("--before", type=_count(0), default=0, metavar="N", help="also N events before it")
    add("--after", type=_count(0), default=0, metavar="N", help="also N events after it")
    add = command("reading", "events", "list a session's events")
    add("session", metavar="SESSION")
    add("--type", action="append", choices=_KINDS, dest="kinds", help="only these (repeatable)")
    command("reading", "export", "print a session as Markdown")("session", metavar="SESSION")
    command("reading", "resume", "print the command that resumes a session")("session", metavar="SESSION")


def _researching(command: Callable[..., Adder]) -> None:
    add = command("researching", "web", "search the web")
    add("words", nargs="+", metavar="QUERY", help="with --deep, each is a query of its own")
    add("--deep", action="store_true", help="ask all providers at once and fuse the results")
    add("--provider", action="append", default=[], metavar="NAME", help="only this provider (repeatable)")
    add("--session", metavar="ID", help="add context words from this session")
    add("--fresh", action="store_true", help="bypass the cache")
    add("--time", choices=("day", "week", "month", "year"), default="")
    add("--site", action="append", default=[], metavar="DOMAIN", help="only this site (repeatable)")
    add("--language", default="", metavar="CODE", help="such as en or zh")
    add = command("researching", "brief", "quote the key points of a page, or of a search's top pages")
    add("words", nargs="+", metavar="URL-OR-QUERY")
    add("--top", type=_count(1), metavar="N", help="pages to read (5)")
    add("--html", action="store_true", help="print HTML, not Markdown")
    add = command("researching", "verify", "check whether a page supports a claim")
    add("words", nargs="+", metavar="CLAIM URL", help="one pair, or several")


def _upkeep(command: Callable[..., Adder]) -> None:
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
    command("checkup", "doctor", "check the installation and say how to mend it")


def _configuring(command: Callable[..., Adder]) -> None:
    add = command("configuring", "config", "read or change a setting")
    add("action", choices=("list", "get", "set", "reset"))
    add("key", nargs="?", metavar="KEY")
    add("value", nargs="?", metavar="VALUE", help="a list is comma-separated or JSON")
    add = command("providers", "keys", "keep a provider's key in the OS keyring; it is read from a prompt or stdin")
    add("action", choices=("set", "check", "remove"))
    add("provider", metavar="PROVIDER")
    add("key", nargs="?", help=argparse.SUPPRESS)  # to be refused without being repeated
    add = command("providers", "requests", "list what was sent to search providers, newest first")
    add("--limit", type=_count(1), default=50, metavar="N", help="most requests to list (50)")
    add("--clear", action="store_true", help="erase the log and the cached results")
    add = command("models", "models", "manage the optional local models")
    add("action", choices=("install", "status", "remove"))
    add("--from", dest="folder", metavar="FOLDER", help="install from downloaded copies")
    add = command("sites", "sites", "adjust credibility: your own choices, and lists that you subscribe to")
    add("action", choices=("list", "rate", "block", "lower", "raise", "pin", "reset", "subscribe", "unsubscribe"))
    add("target", nargs="?", metavar="SITE-OR-LIST", help="a list is a URL or a file; subscribing again refreshes it")
    add("--level", choices=("high", "medium", "low"), default="low", help="what a list's sites are rated (low)")
    command("completion", "completion", "print a shell completion script")(
        "shell", choices=("bash", "zsh", "fish", "powershell")
    )


def _connecting(command: Callable[..., Adder]) -> None:
    add = command("connecting", "mcp", "serve agents on standard input and output")
    add("--agent", type=_source, choices=AGENT_SOURCES, help="whose sessions it may read; without this, none")
    add("--search-port", type=int, help=argparse.SUPPRESS)
    connect = command("connecting", "connect", "register Hindsift with an agent")
    for add in (connect, command("connecting", "disconnect", "remove Hindsift from an agent")):
        add("agent", choices=_AGENTS)
        add("--web-search", action="store_true", help="dsh's own web_search, answered by Hindsift's providers")
        add("--dry-run", action="store_true", help="show the change and stop")
        add("--yes", action="store_true", help="do not ask")
    connect(
        "--share-project", action="append", default=[], metavar="FOLDER", help="let it read another project, or '*'"
    )
    connect(
        "--share-source",
        type=_source,
        action="append",
        default=[],
        metavar="SOURCE",
        help="let it read another agent, or '*'",
    )

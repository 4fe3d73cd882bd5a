"""The commands and their options. Each is carried out by the function of its name in the module given."""

import argparse
import sys
from functools import cache
from typing import NoReturn

from hindsift import __version__
from hindsift.cli.arguments import agents, config, marks, research, search, service, sessions, upkeep, work
from hindsift.cli.arguments.shared import Adder
from hindsift.errors import InputError


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(argv: list[str]) -> argparse.Namespace:
    parser = build()
    if argv[:1] == ["--json"]:
        argv = [argv[1], "--json", *argv[2:]] if argv[1:] else []
    if argv[1:] == ["-h"]:
        argv[1] = "--help"
    own = argv[: argv.index("--")] if "--" in argv else argv
    options, words = parser.parse_known_args(own if argv[:1] in (["recall"], ["find"], ["grep"]) else argv)
    if options.command in ("recall", "find", "grep"):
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


@cache
def build() -> argparse.ArgumentParser:
    parser = _ArgumentParser(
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

    for group in (search, sessions, work, marks, research, upkeep, service, config, agents):
        group.declare(command)
    return parser

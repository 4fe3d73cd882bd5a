"""`hindsift completion`: a script for the user's shell."""

from argparse import Namespace

import shtab

from hindsift.cli.arguments.parser import build
from hindsift.cli.terminal import report


def completion(options: Namespace) -> int:
    script = shtab.complete(build(), options.shell)
    return report(options.json, {"script": script}, script)

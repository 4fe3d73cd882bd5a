"""What the declarations of commands share."""

import argparse
from collections.abc import Callable
from typing import Any

Adder = Callable[..., Any]  # a command's `add_argument`
NewCommand = Callable[..., Adder]  # takes the module that carries it out, its name and its summary


def count(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= 1_000_000):
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to 1000000, not “{text}”")
        return int(text)

    return number


def source_name(name: str) -> str:
    return "claude-code" if name == "claude" else name

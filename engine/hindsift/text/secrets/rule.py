"""What a rule of the detector is."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from hindsift_resources import resource

Span = tuple[int, int]


class SecretRule(NamedTuple):
    """A cue says where a secret may be, and `read` decides.

    `cue` is an RE2 pattern. It is searched in a copy of the text that has `?` for each character outside ASCII.
    `read` gets the text and the span of the cue (of its group, if it has one), and gives the spans of secrets.
    It may look only a bounded distance beyond what it gives, which keeps the whole search linear.
    """

    cue: str
    read: Callable[[str, int, int], Iterable[Span]]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Most patterns are never needed, so each is compiled when its cue is first met."""
    return re.compile(pattern, re.ASCII)


def table_rows(file_name: str) -> list[list[str]]:
    """The words of each line of a file in `hindsift_resources/secrets`, without comments."""
    lines = resource("secrets", file_name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]

"""The lines of a file, from what a reading tool showed of it."""

import re
from typing import NamedTuple

from hindsift.sessions.work.steps import Step

# Agents put a number before each line, followed by an arrow, a tab, a bar or a colon.
_NUMBERED = re.compile(r" *(\d{1,9})(?:→|\t|\| ?|: ?)(.*)")
_TOTAL = re.compile(r"(?:total|of) (\d+) (?:total )?lines|lines \d+-\d+ of (\d+)", re.IGNORECASE)
_PART_ASKED_FOR = re.compile(r"^(?:offset|limit|view_range|start_line|end_line): ", re.MULTILINE)
_CUT = re.compile(r"truncated|more lines", re.IGNORECASE)
_USUAL_LIMIT = 2000  # of lines in a reply, and of characters in a line


class Listing(NamedTuple):
    first: int  # the number of the first line
    lines: list[str]
    total: int | None  # how many the file has, if that is known

    @property
    def is_whole(self) -> bool:
        return self.first == 1 and len(self.lines) == self.total

    @property
    def has_long_line(self) -> bool:
        """Tools cut those."""
        return any(len(line) >= _USUAL_LIMIT for line in self.lines)


def listing_of(read: Step) -> Listing | None:
    """None unless the result shows numbered lines."""
    first, lines, rest = 0, list[str](), list[str]()
    for line in read.output.split("\n"):
        numbered = _NUMBERED.fullmatch(line)
        if numbered and (not lines or int(numbered[1]) == first + len(lines)):
            first = first or int(numbered[1])
            lines.append(numbered[2])
        else:
            rest.append(line)
    if not first:
        return None
    total, remarks = read.outcome.total_lines, "\n".join(rest)
    if total is None and (stated := _TOTAL.search(remarks)):
        total = int(stated[1] or stated[2])
    is_cut = _PART_ASKED_FOR.search(read.call.text) or _CUT.search(remarks) or len(lines) >= _USUAL_LIMIT
    if total is None and first == 1 and not is_cut:
        total = len(lines)
    return Listing(first, lines, total)

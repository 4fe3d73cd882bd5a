"""The lines of a file, from what a reading tool or a command such as `cat` showed of it."""

import re
from typing import NamedTuple

from hindsift.sessions.actions import Action, Command, Read
from hindsift.sessions.work.outputs import header_length
from hindsift.sessions.work.steps import Step

# Most reading tools put a number before each line, followed by an arrow, a tab, a bar or a colon.
_NUMBERED = re.compile(r" *(\d{1,9})(?:→|\t|\| ?|: ?)(.*)")
_UNNUMBERED_TOOLS = frozenset({"read_file"})
_TOTAL = re.compile(r"(?:total|of) (\d+) (?:total )?lines|lines \d+-\d+ of (\d+)", re.IGNORECASE)
_PART_ASKED_FOR = re.compile(r"^(?:offset|limit|view_range|start_line|end_line): ", re.MULTILINE)
_CUT = re.compile(r"truncated|more lines", re.IGNORECASE)
# In unnumbered output: a notice that some was left out, or a wrapper that cannot be told from the file.
_NOT_THE_FILE = re.compile(
    r"(?:\[|…|\.\.\.)[^\n]{0,40}(?:truncated|omitted)|has been truncated"
    r"|[Ff]ull output(?: saved to)?: |result stored at: "
    r"|\A(?:<untrusted_context>|<persisted-output>|\{\"output\":|Command: |Output: |\(no output\))"
)
_PRINTING = re.compile(r"""(?:cat|sed -n ['"]?([1-9]\d{0,8}),(\d{1,9})p['"]?) +(['"]?)(?!-)([^\s'"$`;&|<>*?]+)\3""")
_USUAL_LIMIT = 2000  # of lines in a reply, and of characters in a line


class FileExcerpt(NamedTuple):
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


def path_read(action: Action | None) -> str | None:
    """The file that a reading tool, or a command that does nothing else, shows."""
    if isinstance(action, Command) and (printing := _PRINTING.fullmatch(action.command.strip())):
        return printing[4]
    return action.path if isinstance(action, Read) else None


def listing_of(step: Step) -> FileExcerpt | None:
    """None unless the result is sure to show lines of the file."""
    if isinstance(step.action, Command):
        printing = _PRINTING.fullmatch(step.action.command.strip())
        if not printing or step.outcome.exit_status != 0:
            return None
        # An agent that trims its output may have dropped blank lines, so that the file only seems to end early.
        if printing[2] and not step.output.endswith("\n"):
            return None
        last = int(printing[2]) if printing[2] else None
        return _unnumbered(step.output[header_length(step.output) :], int(printing[1] or 1), last)
    if step.call.tool in _UNNUMBERED_TOOLS:
        is_text = not (step.images or _PART_ASKED_FOR.search(step.call.text))
        return _unnumbered(step.output, 1, None) if is_text else None
    return _numbered(step)


def _unnumbered(output: str, first: int, last: int | None) -> FileExcerpt | None:
    """`last` is the last line that was asked for. A file that ends before it has been shown to its end."""
    if not output or _NOT_THE_FILE.search(output):
        return None
    lines = output.removesuffix("\n").split("\n")
    end = first + len(lines) - 1
    return FileExcerpt(first, lines, end if last is None or end < last else None)


def _numbered(read: Step) -> FileExcerpt | None:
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
    return FileExcerpt(first, lines, total)

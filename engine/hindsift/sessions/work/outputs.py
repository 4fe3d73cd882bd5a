"""The few lines of a tool's output that tell how it went."""

import re

from hindsift.sessions.work.records import OutputLine

_COLOUR = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_ERROR = re.compile(
    r"^E {2,}\S|^\s*(?:--- )?FAIL|^\s*(?:panic|fatal)\b|\b(?:FAILED|ERROR|ERR!|CONFLICT)(?!\w)"
    r"|[a-z](?:Error|Exception)(?::|$)|\b[Ee]rror(?:\[\w+\]| TS\d+)?:"
    r"|^\s*[✗✘×]|command not found|No such file|Permission denied|错误[:：]"
)
_PLACE_IN_CODE = re.compile(r"^\s*\S+\.\w+:\d+(?::\d+)?: ")  # how compilers, linters and test runners report
# What agents put before a command's output. The step's status tells it.
_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Process exited|Exit code|Original token count|Total output lines)\b.*\n)+Output:\n"
    r"|Exit code -?\d+\n"
)
_SCANNED_CHARACTERS = 100_000  # at each end
_LONGEST_LINE = 300
_CLOSING_LINES = 2


def without_colours(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text


def header_length(output: str) -> int:
    header = _HEADER.match(output)
    return header.end() if header else 0


def telling_part(text: str, failed: bool = False, most_lines: int = 8) -> list[OutputLine]:
    """All of a short output. Of a longer one, the first errors and the end, where tools put their verdict."""
    lines = {number: line for number, line in _scanned_lines(text, header_length(text)) if line.strip()}
    errors = [
        number for number, line in lines.items() if _ERROR.search(line) or (failed and _PLACE_IN_CODE.match(line))
    ]
    if max(lines, default=0) - min(lines, default=0) < most_lines:
        chosen = list(range(min(lines, default=0), max(lines, default=-1) + 1))
        previous = chosen[0] - 1 if chosen else 0
    else:
        distinct_errors = {lines[number]: number for number in reversed(errors)}
        first_errors = sorted(distinct_errors.values())[: max(most_lines - _CLOSING_LINES, 1)]
        ending = [number for number in reversed(lines) if number not in first_errors]
        room = _CLOSING_LINES if first_errors else most_lines
        chosen, previous = sorted(first_errors + ending[: min(room, most_lines - len(first_errors))]), -1
    shown = []
    for number in chosen:
        is_only_blank_between = number - previous == 2 and previous + 1 not in lines
        skipped = 0 if is_only_blank_between else number - previous - 1
        shown.append(OutputLine(lines.get(number, ""), number in errors, skipped))
        previous = number
    return shown


def _scanned_lines(text: str, start: int) -> list[tuple[int, str]]:
    """Numbered lines from both ends of the text, as a terminal would have shown them."""
    if len(text) - start <= 2 * _SCANNED_CHARACTERS:
        numbered = list(enumerate(text[start:].split("\n")))
    else:
        head = text[start : start + _SCANNED_CHARACTERS].split("\n")
        tail = text[-_SCANNED_CHARACTERS:].split("\n")[1:]
        numbered = [*enumerate(head), *enumerate(tail, text.count("\n", start) + 1 - len(tail))]
    return [(number, _shown(line)) for number, line in numbered]


def _shown(line: str) -> str:
    line = without_colours(line.rstrip().rpartition("\r")[2])  # a progress bar overwrites itself
    return line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…"

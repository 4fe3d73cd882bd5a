"""Adding and removing one member of a JSON file, which may have comments and trailing commas, and nothing else."""

import json
import re
from typing import Any, NamedTuple

_BETWEEN = re.compile(r"[\s:,]*")
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)\*/")
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])")


class Member(NamedTuple):
    name: str
    value_start: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_strict(text).strip() or "{}")


def has_content(text: str) -> bool:
    return bool(_strict(text).strip())


def outer_brace(text: str) -> int:
    return _strict(text).index("{")


def members_of(text: str, brace: int) -> list[Member]:
    """Of the object that opens at `brace`, in text that `parse` takes."""
    text = _strict(text)

    def skip(at: int) -> int:
        gap = _BETWEEN.match(text, at)
        return gap.end() if gap else at

    decoder, members, at = json.JSONDecoder(), [], skip(brace + 1)
    while text[at] != "}":
        name, at = decoder.raw_decode(text, at)
        members.append(Member(name, skip(at), decoder.raw_decode(text, skip(at))[1]))
        at = skip(members[-1].end)
    return members


def with_member(text: str, brace: int, name: str, value: object, depth: int) -> str:
    members, line = members_of(text, brace), "\n" + "  " * depth
    member = f'{line}"{name}": ' + json.dumps(value, indent=2, ensure_ascii=False).replace("\n", line)
    if members:
        return f"{text[: members[-1].end]},{member}{text[members[-1].end :]}"
    close = _strict(text).index("}", brace)
    inside = text[brace + 1 : close]
    return text[: brace + 1] + member + (inside if inside.strip() else line[:-2]) + text[close:]


def without_member(text: str, brace: int, name: str) -> str:
    members = members_of(text, brace)
    at = [member.name for member in members].index(name)
    uncommented = _blanked(_COMMENT, text)
    start = uncommented.index(",", members[at - 1].end) if at else brace + 1
    comments = "".join(
        each[0] + "\n" for each in _COMMENT.finditer(text, start, members[at].value_start) if not each[1]
    )
    rest = text[members[at].end :]
    if not at and (comma := re.match(r"\s*,", uncommented[members[at].end :])):
        rest = rest[: comma.end() - 1] + rest[comma.end() :]
    is_emptied = not at and rest.lstrip().startswith("}")
    return text[:start] + comments + (rest.lstrip() if is_emptied else rest)


def _strict(text: str) -> str:
    """Plain JSON in which everything else is where it was."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or " " * len(found[0]), text)

"""Patches as file changes, one for each hunk."""

import re

from hindsift.sessions.actions import FileChange

_FILE_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+?)\r?$\n?", re.MULTILINE)
_MOVE = re.compile(r"\*\*\* Move to: (.+?)\r?$\n?", re.MULTILINE)
_HUNK_HEADER = re.compile(r"^@@.*\n?", re.MULTILINE)
_BLOCK = re.compile(
    r"^[-<]{3,} SEARCH>?\n(?::\w+_line:.*\n)*(?:-{7}\n)?((?s:.*?))^={3,}\n((?s:.*?))^[+>]{3,} REPLACE", re.MULTILINE
)
_CONTEXT = 2
_END = re.compile(r"^\*\*\* End Patch", re.MULTILINE)


def patch_changes(patch: str) -> tuple[FileChange, ...]:
    """Of a patch in the `*** Begin Patch` form, which may stand inside a shell command."""
    _, *sections = _FILE_HEADER.split(_END.split(patch)[0])
    changes: list[FileChange] = []
    for verb, path, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        if verb == "Add":
            changes.append(FileChange(path, new=_side(body, "+"), how="write"))
        elif verb == "Delete":
            changes.append(FileChange(path, how="delete"))
        elif move := _MOVE.match(body):
            changes += [
                *_hunks(path, _HUNK_HEADER.split(body[move.end() :])),
                FileChange(path, new=move[1], how="move"),
            ]
        else:
            changes += _hunks(path, _HUNK_HEADER.split(body))
    return tuple(changes)


def diff_changes(path: str, diff: str) -> list[FileChange]:
    """Of one file's unified diff."""
    return _hunks(path, _HUNK_HEADER.split(diff)[1:])


def block_changes(path: str, blocks: str) -> list[FileChange]:
    """Of the SEARCH and REPLACE blocks that Cline and Roo write."""
    return [FileChange(path, old, new) for old, new in _BLOCK.findall(blocks)]


def changes_between(path: str, before: str, after: str) -> list[FileChange]:
    """Of two versions of a whole file."""
    from difflib import unified_diff

    old, new = before.split("\n"), after.split("\n")
    # Comparing takes quadratic time at worst, and most of a file is the same at both ends.
    start = max(0, _shared_lines(old, new) - _CONTEXT)
    old, new = old[start:], new[start:]
    end = max(0, _shared_lines(old[::-1], new[::-1]) - _CONTEXT)
    diff = unified_diff(old[: len(old) - end], new[: len(new) - end], n=_CONTEXT, lineterm="")
    # The last line has no end of its own, so no hunk claims one.
    changes = diff_changes(path, "\n".join(diff) + "\n")
    return [FileChange(path, each.old.removesuffix("\n"), each.new.removesuffix("\n")) for each in changes]


def _shared_lines(one: list[str], other: list[str]) -> int:
    differing = (at for at, (line, twin) in enumerate(zip(one, other, strict=False)) if line != twin)
    return next(differing, min(len(one), len(other)))


def _hunks(path: str, hunks: list[str]) -> list[FileChange]:
    changes = (FileChange(path, _side(hunk, "-"), _side(hunk, "+")) for hunk in hunks)
    return [change for change in changes if change.old != change.new]


def _side(hunk: str, sign: str) -> str:
    """Context lines and those with this sign. Models often leave out the space of an empty context line."""
    hunk_lines = hunk.removesuffix("\n").split("\n") if hunk else []
    return "".join(line[1:] + "\n" for line in hunk_lines if line[:1] in (sign, " ", ""))

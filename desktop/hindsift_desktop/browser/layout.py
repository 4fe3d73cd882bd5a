"""An article's HTML, in the shape that Qt lays out best.

Qt lays a long document out lazily, but only block by block: one giant table or paragraph would stall the window.
"""

import re
from html import escape, unescape

from hindsift_desktop.transcript.highlighting import highlighted
from hindsift_desktop.transcript.rows import Style

_MOST_ROWS, _LONGEST_BLOCK = 200, 20_000
_MOST_COLOURED = 30_000  # characters of code in a page; colouring more would be felt
_WIDE_TABLE = 4  # columns
_LONGEST_UNBROKEN_CELL, _PROSE_CELL_WIDTH = 28, 200  # characters, pixels
_TABLE = re.compile(r"(<table[^>]*>)(.*?)</table>", re.DOTALL)
_CELL = re.compile(r"<(t[dh])([^>]*)>(.*?)</\1>", re.DOTALL)
_BLOCK = re.compile(r'<(p|pre)(?: lang="([^"]*)")?>(.*?)</\1>', re.DOTALL)
# It ends at a line's end, or else at a space, or else anywhere outside an entity.
_STRETCH = re.compile(r".{1,4000}(?:\n|\Z)|.{1,4000} |.{1,4000}(?:[^&;]{0,8};)?", re.DOTALL)
_SPHINX_LANGUAGES = {"default": "python"}


def for_qt(html: str) -> str:
    room = _MOST_COLOURED

    def block(found: re.Match[str]) -> str:
        nonlocal room
        tag, language, content = found.groups()
        if len(content) > _LONGEST_BLOCK and "<" not in content:
            return "".join(f"<{tag}>{stretch.rstrip()}</{tag}>" for stretch in _STRETCH.findall(content))
        if tag == "p":
            return found[0]
        if language and len(content) <= room:
            room -= len(content)
            content = _coloured(unescape(content), language)
        # Qt pads only table cells.
        return f'<table width="100%"><tr><td class="code"><pre>{content}</pre></td></tr></table>'

    return _BLOCK.sub(block, _TABLE.sub(_tables, html))


def _coloured(code: str, language: str) -> str:
    runs = highlighted(code, "pycon" if code.startswith(">>> ") else _SPHINX_LANGUAGES.get(language, language))
    return "".join(
        escape(run.text) if run.style is Style.PLAIN else f'<span class="{run.style.name}">{escape(run.text)}</span>'
        for run in runs
    )


def _tables(table: re.Match[str]) -> str:
    rows = re.split(r"(?<=</tr>)(?=\s*<tr)", table[2])
    if any(len(_CELL.findall(row)) >= _WIDE_TABLE for row in rows):
        rows = [_CELL.sub(_unsqueezed, row) for row in rows]
    return "".join(f"{table[1]}{''.join(rows[at : at + _MOST_ROWS])}</table>" for at in range(0, len(rows), _MOST_ROWS))


def _unsqueezed(cell: re.Match[str]) -> str:
    """Qt would break words to fit any table in. A cell that keeps its width makes the table scroll instead."""
    tag, attributes, content = cell.groups()
    is_short = len(re.sub("<[^>]*>", "", content)) <= _LONGEST_UNBROKEN_CELL
    width = 'style="white-space: nowrap"' if is_short else f'width="{_PROSE_CELL_WIDTH}"'
    return f"<{tag}{attributes} {width}>{content}</{tag}>"

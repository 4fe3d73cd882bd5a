"""The column headings of a table's cells, without which a row says little."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from hindsift.research.articles.pieces import Piece

WIDEST_SPAN = 30
_RULE = re.compile(r"[-:| ]+")


def column_headings(pieces: Sequence[Piece]) -> Iterator[tuple[str, ...]]:
    """For each piece, a heading for each of its cells. None but for the rows under a row of headings."""
    for table, run in groupby(pieces, lambda piece: piece.box.frames[-1] if piece.box.kind == "row" else None):
        rows = list(run)
        yield from _headings_in(rows) if table else [()] * len(rows)


def cells_of(line: str) -> list[str]:
    """Of a row as text, parted by tabs or, as in Markdown, by bars. Any other line is one cell."""
    if line.startswith("|") and line.endswith("|"):
        return [cell.strip() for cell in line[1:-1].split("|")]
    return line.split("\t")


def is_rule(line: str) -> bool:
    """The line that Markdown draws under a table's headings."""
    return bool(_RULE.fullmatch(line))


def labelled(text: str, columns: Sequence[str], colon: str = ": ") -> str:
    """With each cell of the rows that fit the columns after its heading: "Option: timeout; Default: 5"."""

    def label(line: str) -> str:
        cells = cells_of(line)
        if len(cells) != len(columns) or cells == list(columns):
            return line
        pairs = zip(columns, cells, strict=True)
        return "; ".join(f"{heading}{colon}{cell}" if heading else cell for heading, cell in pairs if cell)

    return "\n".join(map(label, text.split("\n"))) if columns else text


def _headings_in(rows: list[Piece]) -> Iterator[tuple[str, ...]]:
    headings: dict[int, str] = {}
    taken_until: dict[int, int] = {}  # for a column, the first row that no cell from above reaches into
    was_heading = False
    for number, row in enumerate(rows):
        spans, column = [], 0
        for cell in row.cells:
            while taken_until.get(column, 0) > number:
                column += 1
            spans.append(range(column, column + min(cell.columns, WIDEST_SPAN)))
            taken_until |= dict.fromkeys(spans[-1], number + min(cell.rows, WIDEST_SPAN))
            column = spans[-1].stop
        texts = row.text.split("\t")
        filled = [cell for cell, text in zip(row.cells, texts, strict=True) if text]
        is_heading = len(texts) > 1 and all(cell.tag == "th" for cell in filled)
        if is_heading:
            above = headings if was_heading else {}
            own = {column: text for span, text in zip(spans, texts, strict=True) for column in span}
            headings = above | {column: f"{above.get(column, '')} {text}".strip() for column, text in own.items()}
        was_heading = is_heading
        yield () if is_heading or not headings else tuple(headings.get(span.start, "") for span in spans)

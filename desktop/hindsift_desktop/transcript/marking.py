"""Rows in which every match of the source is visible.

Search matches the source text, of which Markdown hides parts. Each stretch is shown in the first form that displays
exactly its matches: rendered, rendered with link targets written out, or as it was written.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from hindsift.text.folding import Span, fold
from hindsift_desktop.transcript.excerpts import Finder
from hindsift_desktop.transcript.markdown import Document, MarkdownBlock, source_rows
from hindsift_desktop.transcript.rows import Cell, Match, Row, RowKind


def markdown_rows(source: str, citation: str, find: Finder, escaped: bool = False) -> list[Row]:
    document, rows = Document(source, escaped), []
    for blocks, spans in _stretches(document.blocks, find(source)):
        for reveal in (None, find):
            rendered = [row for block in blocks for row in document.rows(block, reveal)]
            if not spans or _mark_rendered(rendered, source, citation, spans, find):
                break
        else:
            rendered = _written(source, blocks[0].start, blocks[-1].end, citation, spans, RowKind.PARAGRAPH)
        rows += rendered
    return rows


def verbatim_rows(source: str, citation: str, find: Finder) -> list[Row]:
    return _written(source, 0, len(source), citation, find(source), RowKind.CODE)


def typed_rows(source: str, citation: str, find: Finder) -> list[Row]:
    return _written(source, 0, len(source), citation, find(source), RowKind.PARAGRAPH)


def mark_shown(rows: list[Row], citation: str, find: Finder, offset: int = 0) -> None:
    """Marks what matches in the rows' own text, which is taken to start at `offset` in the event."""
    shown = find("".join(cell.text + joint for cell, joint in _cells(rows)))
    _mark(rows, shown, [Match(citation, offset + start, offset + end) for start, end in shown])


def page_rows(source: str, detail: dict[str, Any], citation: str, find: Finder) -> list[Row]:
    """A trail keeps a page as plain text, with the kind of each block apart."""
    from hindsift.research.trail_entries import page_blocks

    kinds = {0: "paragraph"} | {block.start: block.kind for block in page_blocks(source, detail)}
    blocks = [MarkdownBlock(start, end) for start, end in pairwise([*sorted(kinds), len(source)])]
    rows = []
    for together, spans in _stretches(blocks, find(source)):
        kind = kinds[together[0].start] if len(together) == 1 else "paragraph"
        look = {"heading": RowKind.HEADING, "code": RowKind.CODE}.get(kind, RowKind.PARAGRAPH)
        for row in _written(source, together[0].start, together[-1].end, citation, spans, look):
            row.level, row.quoted = 3, kind == "quote"
            if kind == "item":
                row.indent, row.marker, row.gap = 1, "•" * row.opens, min(row.gap, 4)
            rows.append(row)
    return rows


def _stretches(blocks: list[MarkdownBlock], spans: list[Span]) -> Iterator[tuple[list[MarkdownBlock], list[Span]]]:
    """Blocks with their matches. A phrase that runs from one block into the next keeps them together."""
    first_block = first_span = 0
    for at, block in enumerate(blocks):
        begun = bisect_left(spans, (block.end, 0))
        if begun == first_span or spans[begun - 1][1] <= block.end:
            yield blocks[first_block : at + 1], spans[first_span:begun]
            first_block, first_span = at + 1, begun


def _mark_rendered(rows: list[Row], source: str, citation: str, spans: list[Span], find: Finder) -> bool:
    text = "".join(cell.text + joint for cell, joint in _cells(rows))
    shown = find(text)
    if len(shown) != len(spans) or any(
        fold(text[slice(*here)]) != fold(source[slice(*there)]) for here, there in zip(shown, spans, strict=True)
    ):
        return False
    _mark(rows, shown, [Match(citation, *span) for span in spans])
    return True


def _written(source: str, start: int, end: int, citation: str, spans: list[Span], kind: RowKind) -> list[Row]:
    rows = source_rows(source, start, end, kind)
    first = end - len(source[start:end].lstrip("\r\n"))
    _mark(rows, [(left - first, right - first) for left, right in spans], [Match(citation, *span) for span in spans])
    return rows


def _cells(rows: list[Row]) -> list[tuple[Cell, str]]:
    """A step's name is the window's word, and not the session's."""
    return [(cell, row.joint) for row in rows for cell in row.cells[row.kind is RowKind.STEP :]]


def _mark(rows: list[Row], shown: list[Span], matches: list[Match]) -> None:
    """`shown` are spans of the rows' joined text."""
    cells = _cells(rows)
    starts = [0, *accumulate(len(cell.text) + len(joint) for cell, joint in cells)]
    for (start, end), match in zip(shown, matches, strict=True):
        for at in range(bisect_right(starts, start) - 1, min(bisect_left(starts, end), len(cells))):
            cell = cells[at][0]
            left, right = max(start - starts[at], 0), min(end - starts[at], len(cell.text))
            if left < right:
                cell.marks.append((left, right, match))

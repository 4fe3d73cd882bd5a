"""Pieces written out twice, in step: as text, and as HTML made only of our own tags."""

import re
from collections.abc import Iterable
from html import escape
from itertools import groupby, takewhile
from operator import itemgetter
from urllib.parse import urljoin, urlsplit

from hindsift.research.articles.article import Article, Block
from hindsift.research.articles.pieces import LINE_BREAK, Box, Piece, TableCell, printable

_WIDEST_SPAN = 30
_LISTS = ("ul", "ol")
_FRAME_TAGS = {"dd": "blockquote"}
_TABLE = '<table border="1" cellspacing="0" cellpadding="5">'


def render(pieces: Iterable[Piece], url: str, title: str, base: str | None = None) -> Article:
    """`base` is the address that relative links start from, where it is not the page's own."""
    text: list[str] = []
    html: list[str] = []
    blocks: list[Block] = []
    opened: tuple[Box, ...] = ()
    position = 0
    for piece in pieces:
        kind, frames = piece.box.kind, _well_nested(piece.box.frames)
        shared = len(list(takewhile(lambda pair: pair[0] is pair[1], zip(opened, frames, strict=False))))
        html += map(_closing, reversed(opened[shared:]))
        if piece.opens_post and blocks and not shared:
            html.append("<hr>")
        html += map(_opening, frames[shared:], (*frames[shared + 1 :], None))
        html.append(_piece_html(piece, base or url, starts_item=shared < len(frames) and frames[-1].tag == "li"))
        opened = frames
        if blocks:
            text.append("\n" if shared and kind in ("item", "row") and kind == blocks[-1].kind else "\n\n")
            position += len(text[-1])
        text.append(piece.text)
        blocks.append(Block(kind, position, position + len(piece.text)))
        position += len(piece.text)
    html += map(_closing, reversed(opened))
    return Article(url, title, "".join(text), "".join(html), tuple(blocks))


def _well_nested(frames: tuple[Box, ...]) -> tuple[Box, ...]:
    """Without items that have no list, and lists that are not followed by an item."""
    tags = ["", *(frame.tag for frame in frames), ""]
    return tuple(
        frame
        for before, frame, after in zip(tags, frames, tags[2:], strict=False)
        if (frame.tag != "li" or before in _LISTS) and (frame.tag not in _LISTS or after == "li")
    )


def _opening(frame: Box, inner: Box | None) -> str:
    if frame.tag == "ol" and inner and inner.number != 1:
        return f'<ol start="{inner.number}">'
    return _TABLE if frame.tag == "table" else f"<{_FRAME_TAGS.get(frame.tag, frame.tag)}>"


def _closing(frame: Box) -> str:
    return f"</{_FRAME_TAGS.get(frame.tag, frame.tag)}>"


def _piece_html(piece: Piece, base: str, *, starts_item: bool) -> str:
    kind, tag = piece.box.kind, piece.box.tag
    if kind == "code":
        return f"<pre>{escape(piece.text, quote=False)}</pre>"
    if kind == "row":
        return f"<tr>{''.join(_cell_html(cell, base) for cell in piece.cells)}</tr>"
    content = _inline_html(piece.cells[0], base)
    if kind == "heading":
        level = tag if tag in ("h3", "h4", "h5", "h6") else "h2"
        return f"<{level}>{content}</{level}>"
    if starts_item:
        return content
    return f"<p><b>{content}</b></p>" if tag in ("dt", "summary", "caption") else f"<p>{content}</p>"


def _cell_html(cell: TableCell, base: str) -> str:
    spans = (("colspan", cell.columns), ("rowspan", cell.rows))
    attributes = "".join(f' {name}="{min(count, _WIDEST_SPAN)}"' for name, count in spans if count > 1)
    return f"<{cell.tag}{attributes}>{_inline_html(cell, base)}</{cell.tag}>"


def _inline_html(cell: TableCell, base: str) -> str:
    parts = []
    for style, runs in groupby(cell.runs, itemgetter(1)):
        part = escape(printable("".join(text for text, _ in runs)), quote=False)
        if part and not part.isspace():
            for tag in sorted(style.tags):
                part = f"<{tag}>{part}</{tag}>"
            if style.href is not None and (address := web_address(base, style.href)):
                part = f'<a href="{escape(address)}">{part}</a>'
        parts.append(part)
    return "<br>".join(filter(None, (" ".join(line.split()) for line in "".join(parts).split(LINE_BREAK))))


def web_address(base: str, reference: str) -> str | None:
    """The absolute form of a link, if it leads to a web page."""
    try:
        address = urljoin(base, printable(reference).strip())
        parts = urlsplit(address)
    except ValueError:
        return None
    return re.sub(r"\s", "%20", address) if parts.scheme in ("http", "https") and parts.hostname else None

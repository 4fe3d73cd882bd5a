"""Pieces written out twice, in step: as text, and as HTML made only of our own tags."""

import re
from collections.abc import Iterable
from html import escape
from itertools import groupby, takewhile
from operator import itemgetter
from urllib.parse import urljoin, urlsplit

from hindsift.i18n import tr
from hindsift.research.articles.article import Article, Block
from hindsift.research.articles.pieces import LINE_BREAK, Box, Picture, Piece, TableCell, printable
from hindsift.research.articles.sections import is_term, sections_of
from hindsift.research.articles.tables import WIDEST_SPAN, column_headings

_LISTS = ("ul", "ol")
_CLOSED_FRAMES = (*_LISTS, "table")  # these hold only items or rows
_MOST_PICTURES = 3
_FRAME_TAGS = {"dd": 'blockquote class="definition"'}
_TABLE = '<table border="1" cellspacing="0" cellpadding="5">'


def render(pieces: Iterable[Piece], url: str, title: str, base: str | None = None) -> Article:
    """`base` is the address that relative links start from, where it is not the page's own."""
    pieces = list(pieces)
    text: list[str] = []
    html: list[str] = []
    blocks: list[Block] = []
    anchors: dict[str, int] = {}
    opened: tuple[Box, ...] = ()
    position = 0
    for at, (piece, columns) in enumerate(zip(pieces, column_headings(pieces), strict=True)):
        kind, frames = "term" if is_term(piece) else piece.box.kind, _well_nested(piece.box.frames)
        shared = len(list(takewhile(lambda pair: pair[0] is pair[1], zip(opened, frames, strict=False))))
        html += map(_closing, reversed(opened[shared:]))
        if piece.opens_post and blocks and not shared:
            html.append("<hr>")
        if at and pieces[at - 1].place == piece.place - 1 and not (shared and frames[shared - 1].tag in _CLOSED_FRAMES):
            html += (_picture_html(picture, base or url) for picture in piece.pictures[:_MOST_PICTURES])
        html += map(_opening, frames[shared:], (*frames[shared + 1 :], None))
        html.append(_piece_html(piece, base or url, starts_item=shared < len(frames) and frames[-1].tag == "li"))
        opened = frames
        if blocks:
            text.append("\n" if shared and kind in ("item", "row") and kind == blocks[-1].kind else "\n\n")
            position += len(text[-1])
        text.append(piece.text)
        blocks.append(Block(kind, position, position + len(piece.text), columns))
        for anchor in piece.anchors:
            anchors.setdefault(anchor, position)
        position += len(piece.text)
    html += map(_closing, reversed(opened))
    return Article(url, title, "".join(text), "".join(html), tuple(blocks), sections_of(pieces, blocks), anchors)


def _picture_html(picture: Picture, base: str) -> str:
    description = printable(picture.description)
    label = escape(tr("Image: {description}", description=description) if description else tr("Image"))
    address = web_address(base, picture.source) if picture.source else None
    return f'<p class="picture">[<a href="{escape(address)}">{label}</a>]</p>' if address else ""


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
    return f"</{_FRAME_TAGS.get(frame.tag, frame.tag).split()[0]}>"


def _piece_html(piece: Piece, base: str, *, starts_item: bool) -> str:
    kind, tag = piece.box.kind, piece.box.tag
    if kind == "code":
        language = f' lang="{escape(piece.box.language)}"' if piece.box.language else ""
        return f"<pre{language}>{escape(piece.text, quote=False)}</pre>"
    if kind == "row":
        return f"<tr>{''.join(_cell_html(cell, base) for cell in piece.cells)}</tr>"
    content = _inline_html(piece.cells[0], base)
    if kind == "heading":
        level = tag if tag in ("h3", "h4", "h5", "h6") else "h2"
        return f"<{level}>{content}</{level}>"
    if starts_item:
        return content
    if piece.box.in_term:
        return f'<p class="term">{content}</p>'
    return f"<p><b>{content}</b></p>" if tag in ("summary", "caption") else f"<p>{content}</p>"


def _cell_html(cell: TableCell, base: str) -> str:
    spans = (("colspan", cell.columns), ("rowspan", cell.rows))
    attributes = "".join(f' {name}="{min(count, WIDEST_SPAN)}"' for name, count in spans if count > 1)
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

"""What must stay with a page's chosen content for it to be whole: a manual's entries, terms and footnotes."""

import re
from itertools import compress
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from hindsift.research.articles.features import Measures
from hindsift.research.articles.pieces import Box, Piece
from hindsift.research.articles.sections import is_term

Mask = NDArray[np.bool_]

_FEWEST_ENTRIES = 4
_BODY_SHARE = 0.9
_NOTE_MARK = re.compile(r"\W*(?:\d{1,3}|[a-z*†‡])\W*")
_NOTE_NAME = re.compile(r"footnote|endnote", re.IGNORECASE)
_APART_TAGS = ("nav", "footer", "form", "dialog")


def manual_body(measures: Measures, keep: Mask, furniture: Mask) -> Mask:
    """In a page of linkable entries, all that lies among them but menus.

    The model doubts short lines, and takes a section called "cookies" or "comments" for the site's furniture.
    """
    pieces, places = measures.pieces, np.flatnonzero(keep)
    titles = np.array([piece.box.kind == "heading" or is_term(piece) for piece in pieces])
    entries = titles & np.array([bool(piece.anchors) or piece.box.in_term for piece in pieces])
    entries[:-1] &= keep[1:] | keep[:-1]
    if measures.genre.thread or measures.genre.story > 1 or entries[places[0] : places[-1]].sum() < _FEWEST_ENTRIES:
        return np.zeros(len(pieces), bool)
    body, every = _body_box(measures, keep), np.arange(len(pieces))
    inside = (every >= max(body.first, places[0])) & (every < body.last)
    is_menu = (measures.linked >= 0.8) & ~titles & np.array([piece.box.kind not in ("code", "row") for piece in pieces])
    is_apart = np.array([_is_apart(piece.box, body) for piece in pieces])
    is_defined = np.array([any(frame.tag == "dd" for frame in piece.box.frames) for piece in pieces]) & ~furniture
    return np.asarray(inside & ~is_apart & (is_defined | (~is_menu & (every <= places[-1]))))


def with_titles(pieces: list[Piece], keep: Mask, readable: Mask) -> Mask:
    """A term, or a heading inside the content, goes with what follows it."""
    kept, first = keep.copy(), int(keep.argmax())
    for place in range(len(pieces) - 2, -1, -1):
        if kept[place + 1] and not kept[place]:
            piece = pieces[place]
            is_heading = piece.box.kind == "heading" and (piece.anchors or (readable[place] and place > first))
            kept[place] = bool(is_heading) or (piece.box.in_term and is_term(piece))
    return kept


def footnotes(pieces: list[Piece], keep: Mask) -> Mask:
    """The notes that marks in the kept text point to."""
    marked = {
        unquote(style.href.partition("#")[2])
        for piece in compress(pieces, keep)
        for cell in piece.cells
        for text, style in cell.runs
        if style.href and "#" in style.href and _NOTE_MARK.fullmatch(text)
    }
    found = np.zeros(len(pieces), bool)
    for piece in pieces:
        if not keep[piece.place] and not marked.isdisjoint(piece.anchors):
            note = _note_box(piece.box)
            found[note.first : max(note.last, piece.place + 1)] = True
    return found


def _note_box(box: Box) -> Box:
    """A note's item may hold several paragraphs, and its number apart from them."""
    parent = box.parent
    return parent if parent and box.tag != "li" and (parent.tag == "li" or _NOTE_NAME.search(parent.names)) else box


def _body_box(measures: Measures, keep: Mask) -> Box:
    """The smallest box that holds nearly all of the kept text."""
    before = np.concatenate(([0], np.cumsum(measures.size * keep)))
    box = measures.pieces[int(np.searchsorted(before, before[-1] / 2)) - 1].box
    while box.parent and box.parent.tag and before[box.last] - before[box.first] < _BODY_SHARE * before[-1]:
        box = box.parent
    return box


def _is_apart(box: Box | None, body: Box) -> bool:
    while box and box is not body:
        if box.tag in _APART_TAGS:
            return True
        box = box.parent
    return False

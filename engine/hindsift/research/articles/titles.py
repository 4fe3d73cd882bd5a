"""A page's title, without the site's name."""

import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from hindsift.research.articles.pieces import Piece, printable

_SEPARATOR = re.compile(r" [|\-–—·•»:/]{1,2} |[|｜]|(?<=[\u4e00-\u9fff？！”》）])[_-]")
_LONGEST = 300


def declared_titles(root: HtmlElement) -> list[str]:
    """What the page tells browsers and link previews that it is called."""
    previews = [meta.get("content", "") for meta in root.iter("meta") if meta.get("property") == "og:title"]
    titles = (" ".join(printable(text).split())[:_LONGEST] for text in (root.findtext(".//title", ""), *previews[:1]))
    return list(filter(None, titles))


def title_of(declared: Sequence[str], pieces: Sequence[Piece]) -> str:
    """The heading that a declared title repeats, else the declared title's main part, else the first heading."""
    headings = [piece for piece in pieces if piece.box.kind == "heading" and len(piece.text) <= _LONGEST]
    repeated = [
        piece.text
        for piece in headings
        for title in declared
        if title.startswith(piece.text) or (piece.text in title and 2 * len(piece.text) > len(title))
    ]
    if declared:
        parts = [part.strip() for part in _SEPARATOR.split(declared[-1])]
        main = parts[0] if 3 * len(parts[0]) >= max(map(len, parts)) else max(parts, key=len)
        whole = [text for text in repeated if 2 * len(text) >= len(main)]
        return max(whole, key=len, default=main)
    return next((" ".join(piece.text.split()) for piece in headings if piece.box.tag == "h1"), "")


def untitled(pieces: list[Piece], title: str) -> list[Piece]:
    """Without the heading that only repeats the title, unless it is all there is."""
    opening = [piece for piece in pieces[:3] if piece.box.kind != "heading" or piece.text != title]
    return opening + pieces[3:] or pieces

"""The tree of a page's sections, read from its headings, its defined terms and the boxes that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hindsift.research.articles.article import Block, Section
from hindsift.research.articles.pieces import Box, Piece

_TERM_LEVEL = 7  # below h6
_LONGEST_BOLD_TERM = 200
_TITLE_BOXES = ("header", "hgroup", "summary", "dt")


@dataclass(frozen=True, slots=True)
class _OpenSection:
    number: int
    level: int
    container: Box | None


def is_term(piece: Piece) -> bool:
    """A `dt`, or what older manuals write in its place: a linkable line that is set in bold."""
    if piece.box.kind in ("heading", "code", "row"):
        return False
    styles = [style for text, style in piece.cells[0].runs if any(map(str.isalpha, text))]
    if piece.box.in_term:
        # Some tables of contents are lists of terms, each a link to somewhere else.
        targets = {style.href and style.href.partition("#")[2] for style in styles}
        return not (len(targets) == 1 and all(targets) and targets.isdisjoint(piece.anchors))
    if not piece.anchors or len(piece.text) > _LONGEST_BOLD_TERM or piece.text.endswith("."):
        return False
    return bool(styles) and "b" in styles[0].tags and all(style.tags for style in styles)


def sections_of(pieces: Sequence[Piece], blocks: Sequence[Block]) -> tuple[Section, ...]:
    """In the page's order. A section ends with its container, or at the next title of its rank in that container."""
    sections: list[Section] = []
    stack: list[_OpenSection] = []

    def close(before: int) -> None:
        number = stack.pop().number
        sections[number] = replace(sections[number], end=blocks[before - 1].end)

    for at, (piece, block) in enumerate(zip(pieces, blocks, strict=True)):
        while stack and (container := stack[-1].container) and container.last <= piece.place:
            close(at)
        if block.kind not in ("heading", "term"):
            continue
        title, container = " ".join(piece.text.split()), _container_of(piece)
        level = _level_of(piece) if block.kind == "heading" else _TERM_LEVEL
        if block.kind == "term" and stack and blocks[at - 1].kind == "term" and stack[-1].container is container:
            # Several terms share one definition, as -f and --force do.
            shared = sections[-1]
            sections[-1] = replace(shared, title=f"{shared.title}, {title}", body=block.end)
            continue
        while stack and stack[-1].container is container and stack[-1].level >= level:
            close(at)
        parent = stack[-1].number if stack else None
        anchor = piece.anchors[0] if piece.anchors else ""
        stack.append(_OpenSection(len(sections), level, container))
        sections.append(Section(title, block.start, block.end, block.end, parent, anchor, block.kind == "term"))
    while stack:
        close(len(blocks))
    return tuple(sections)


def _level_of(heading: Piece) -> int:
    box: Box | None = heading.box
    while box and box.parent and box.parent.kind == "heading":
        box = box.parent
    return int(box.tag[1]) if box else _TERM_LEVEL


def _container_of(title: Piece) -> Box | None:
    """The nearest box that holds something after the title. Boxes that only dress the title do not count."""
    box = title.box.parent
    while box and box.tag != "dl" and (box.last <= title.place + 1 or box.tag in _TITLE_BOXES):
        box = box.parent
    return box

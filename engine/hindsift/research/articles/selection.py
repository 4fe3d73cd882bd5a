"""Which pieces of a page are its main content.

Readability proposes one body of prose. A fitted model amends that piece by piece, which brings back the answers of a
thread and the many sections of a manual. Last, rules keep structures whole.
"""

from collections import Counter
from collections.abc import Hashable
from functools import cache
from itertools import compress, pairwise

import numpy as np

from hindsift.research.articles.cues import Genre
from hindsift.research.articles.features import Column, Indices, Measures, group_sums, numbered
from hindsift.research.articles.forest import Forest
from hindsift.research.articles.pieces import Box, Piece
from hindsift.research.articles.structures import Mask, footnotes, manual_body, with_titles
from hindsift.research.articles.titles import untitled
from hindsift_resources import resource

WEIGHTS = resource("reader", "forest.npz")
_MARGINS = ("navigation", "footer", "side")
_FURNITURE = (*_MARGINS, "related", "sharing", "promotion", "overlay", "signature", "contents")
_TRIMMINGS = ("byline", "meta", "controls", "header")
_LEAST_FOR_DATA = 0.3  # code and tables are what a reader misses most
_PLAIN_PAGE = 8  # kinds of box


def main_content(measures: Measures, title: str, model: Forest | None = None) -> list[Piece]:
    belief = (model or _fitted(measures.names)).probabilities(measures.rows)
    return untitled(_decide(measures, belief), title)


def _decide(measures: Measures, belief: Column) -> list[Piece]:
    pieces = measures.pieces
    # Pieces that look alike share their fate in part; those of one table or list share it wholly.
    belief = 0.7 * belief + 0.3 * _mean_within(measures.groups[0], belief, np.sqrt(measures.size))
    belief = _mean_within(numbered(map(_structure, pieces)), belief, measures.size)
    belief = np.where(_beside_story(measures), belief * 0.3, belief)
    keep = belief >= min(_best_cut(belief, measures.size) + _strictness(measures.genre), belief.max())
    furniture = _furniture(measures)
    readable = ~furniture & (measures.linked < 0.5)
    if _is_plain(measures) and (body := readable & ~_within(measures, _TRIMMINGS)).any():
        keep = (keep & ~_within(measures, _MARGINS)) | body
    if measures.genre.thread:
        keep |= _other_posts(measures, keep, readable)
    keep |= _gaps(pieces, keep, readable)
    keep |= np.array([piece.box.kind in ("code", "row") for piece in pieces]) & (belief > _LEAST_FOR_DATA)
    keep |= manual_body(measures, keep, furniture)
    keep |= footnotes(pieces, keep)
    kept = with_titles(pieces, keep, readable).tolist()
    if measures.genre.thread:
        _mark_posts(pieces, kept)
    return list(compress(pieces, kept))


@cache
def _fitted(names: tuple[str, ...]) -> Forest:
    with np.load(WEIGHTS) as arrays:
        if tuple(arrays["names"]) != names:
            raise ValueError(f"{WEIGHTS} was fitted on other features. Run packaging/training/fit_reader.py --write.")
        return Forest(arrays["features"], arrays["thresholds"], arrays["leaves"])


def _mean_within(group: Indices, values: Column, weights: Column) -> Column:
    return group_sums(values * weights, group) / group_sums(weights, group)


def _structure(piece: Piece) -> Hashable:
    """The table or list that a piece stands or falls with. Forums lay whole posts out as items; those do not count."""
    box = piece.box
    if box.kind == "row":
        return box.frames[-1]
    return box.frames[0] if box.tag == "li" and box.frames else id(piece)


def _best_cut(belief: Column, size: Column) -> float:
    """The less sure the model is of a page as a whole, the more it keeps."""
    order = np.argsort(-belief)
    correct = np.cumsum((belief * size)[order])
    expected_f1 = (2 * correct / (np.cumsum(size[order]) + correct[-1])).max()
    return float(0.8 * expected_f1 - 0.17)


def _strictness(genre: Genre) -> float:
    """A story has one body among many teasers. In a manual, nearly everything matters."""
    return 0.04 * bool(genre.story) - 0.06 * bool(genre.documentation)


def _beside_story(measures: Measures) -> Mask:
    """Readers' comments, and the captions of pictures that the reader does not show."""
    genre, comments = measures.genre, (measures.roles["comment"] > 0) & (measures.proposed == 0)
    in_prose = np.array([piece.box.kind == "paragraph" for piece in measures.pieces])
    captions = (measures.roles["caption"] > 0) & (measures.roles["caption"] < 0.2) & in_prose
    return np.asarray((comments | captions) & bool(genre.story and not genre.thread))


def _within(measures: Measures, roles: tuple[str, ...]) -> Mask:
    shares = np.array([measures.roles[role] for role in roles])
    return np.asarray(((shares > 0) & (shares < 0.5)).any(axis=0))


def _furniture(measures: Measures) -> Mask:
    found = _within(measures, _FURNITURE)
    if not measures.genre.thread:
        found |= (measures.roles["comment"] > 0) & (measures.proposed == 0)
    return found


def _is_plain(measures: Measures) -> bool:
    """The model was fitted on cluttered pages and doubts too much in a bare one, where nearly all is content."""
    return len({piece.box.names for piece in measures.pieces}) <= _PLAIN_PAGE > measures.groups[1].max()


def _other_posts(measures: Measures, keep: Mask, readable: Mask) -> Mask:
    """Whatever sits in a box named like those that hold the kept posts, or the most replies, however short it is."""
    group, size = measures.groups[1], measures.size
    kept = group_sums(size * keep, group)
    posts = (kept > 0.6 * group_sums(size, group)) & (kept > 0.2 * (size @ keep))
    replies = group_sums(measures.prose * readable * (measures.roles["comment"] > 0), group)
    if replies.max() > 0 and not (keep & _within(measures, ("post",)) & (measures.proposed == 0)).any():
        posts |= replies == replies.max()
    return np.asarray(posts & ~_within(measures, ("signature",)))


def _gaps(pieces: list[Piece], keep: Mask, readable: Mask) -> Mask:
    """Code, tables and lists whose box, a few levels up, is the one that holds the kept text."""
    kept = Counter[Box | None]()
    for piece in compress(pieces, keep):
        kept[piece.box.parent] += len(piece.text)
        if piece.box.tag != "p":
            kept[piece.box] += len(piece.text)
    found = np.zeros(len(pieces), bool)
    for place in np.flatnonzero(readable & ~keep):
        box: Box | None = pieces[place].box
        assert box
        reach = {"code": 5, "row": 4}.get(box.kind, 2 if box.tag == "li" else 0)
        for _ in range(reach):
            box = box and box.parent
            found[place] |= box is not None and kept[box] > 100
    return found


def _mark_posts(pieces: list[Piece], kept: list[bool]) -> None:
    """Between two posts lie a name, a date and buttons, which were left out. A rule takes their place."""
    places = list(compress(range(len(pieces)), kept))
    for before, after in pairwise(places):
        earlier, later = pieces[before].box, pieces[after].box
        apart = earlier.parent not in (later, later.parent) and later.parent is not earlier
        pieces[after].opens_post = after - before > 1 and apart and earlier.kind != "heading"

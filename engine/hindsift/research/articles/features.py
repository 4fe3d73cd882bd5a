"""Each piece of a page as a row of numbers: its own text, its neighbours, the boxes around it and its look-alikes."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from hindsift.research.articles import cues
from hindsift.research.articles.layout import Layout
from hindsift.research.articles.pieces import Box, Piece

Column = NDArray[np.float64]
Columns = dict[str, Column]
Indices = NDArray[np.intp]
Rows = NDArray[np.float32]

_KINDS = ("heading", "paragraph", "item", "quote", "code", "row")
_TAGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 4, "h6": 4, "p": 5, "li": 6, "dd": 7, "dt": 7, "td": 8, "div": 9}
_ENDINGS = {**dict.fromkeys('.。!！”"', 3), **dict.fromkeys("?？", 2), **dict.fromkeys(":：", 1), "…": -1}
_OWN_MEASURES = (
    *("size", "linked", "ending", "italic", "code", "commas", "digits", "capitals"),
    *("kind", "tag", "frames", "named"),
)
_LEVELS = 5  # of ever larger boxes around a piece
_DIGITS = re.compile(r"\d+")


class Measures:
    """What the model knows about a page. Nothing in it refers to a particular site."""

    def __init__(self, layout: Layout, proposed: Sequence[bool], genre: cues.Genre, title: str) -> None:
        self.pieces = pieces = layout.pieces
        own = np.array([_own_measures(piece) for piece in pieces], float)
        self.size, self.linked = own[:, 0], own[:, 1]
        self.proposed = np.array(proposed, float)
        self.prose = self.size * (1 - self.linked) * (self.size > 60) * np.where(own[:, 2] > 0, 1, 0.4)
        self._spans = _surrounding_spans(layout)
        self.groups = _look_alikes(layout)
        self.roles = dict(zip(cues.ROLES, _role_shares(layout, self.size * (1 - self.linked) + 1), strict=True))
        self.genre = genre
        wordings = _wordings(pieces)
        columns = {
            **dict(zip(_OWN_MEASURES, own.T, strict=True)),
            **_prefixed("role", self.roles),
            **_prefixed("wording", wordings),
            **_repetitions(pieces),
            **_prefixed("images", self._beside(layout.images)),
            **_prefixed("controls", self._beside(layout.controls)),
            **self._place(title, wordings),
            **self._surroundings(),
            **self._whole_page(),
        }
        self.names = tuple(columns)
        self.rows: Rows = np.ascontiguousarray(np.array(list(columns.values()), np.float32).T)

    def _place(self, title: str, wordings: Columns) -> Columns:
        pieces = self.pieces
        is_title = np.array([piece.text == title and not piece.cells[0].runs[0][1].href for piece in pieces])
        is_first_level = np.array([piece.box.tag == "h1" for piece in pieces])
        is_heading = np.array([piece.box.kind == "heading" for piece in pieces])
        places = np.arange(len(pieces))
        anchor = int(np.argmax(2 * is_title + 2 * is_first_level + (is_title & is_heading)))
        prose_before = np.cumsum(self.prose) - self.prose
        heading = np.maximum.accumulate(places * is_heading)
        return {
            "is title": is_title.astype(float),
            "pieces after title": (places - anchor).astype(float),
            "prose after title": prose_before - prose_before[anchor],
            "place": places / len(pieces),
            "pieces after heading": (places - heading).astype(float),
            "heading size": self.size[heading],
            **{f"heading wording {name}": wordings[name][heading] for name in ("appeal", "onward", "posting")},
            **_prefixed("prose", _before_and_after(self.prose)),
            **_prefixed("proposed", _before_and_after(self.proposed * self.size)),
            **_prefixed("proposed", _distances(self.proposed > 0)),
            **_prefixed("prose", _distances(self.prose > 80)),
        }

    def _beside(self, places: list[int]) -> Columns:
        """How many images, or controls, come just before a piece, just after it, and in the boxes around it."""
        counts = np.bincount(np.array(places, np.intp), minlength=len(self.size) + 1).astype(float)
        before, alike = counts[:-1], self.groups[0]
        around = {
            f"in box {level}": _sums(before, first, last) / (last - first)
            for level, (first, last) in enumerate(self._spans[:2])
        }
        in_alike = group_sums(before, alike) / np.bincount(alike)[alike]
        return {"before": before, "after": counts[1:], **around, "in look-alikes": in_alike}

    def _surroundings(self) -> Columns:
        count = len(self.prose)
        columns = {
            "proposed": self.proposed,
            **_prefixed("size", _shifted(self.size, (-2, -1, 1, 2))),
            **_prefixed("linked", _shifted(self.linked, (-1, 1))),
        }
        spans = {f"box {level}": span for level, span in enumerate(self._spans)} | {"window": _window(count, 3, 3)}
        for name, (first, last) in spans.items():
            columns |= _prefixed(name, self._summary(partial(_sums, first=first, last=last)))
        first, last = self._spans[0]
        columns["place in box"] = (np.arange(count) - first) / np.maximum(1, last - first - 1)
        for number, group in enumerate(self.groups):
            columns |= _prefixed(f"look-alikes {number}", self._summary(partial(group_sums, group=group)))
        return columns

    def _summary(self, total: Callable[[Column], Column]) -> Columns:
        """Of the pieces that `total` sums over, for each piece."""
        size, count = total(self.size), total(np.ones(len(self.size)))
        return {
            "count": count,
            "mean size": size / count,
            "linked": total(self.linked * self.size) / size,
            "proposed": total(self.proposed * self.size) / size,
            "prose": total(self.prose) / (self.prose.sum() + 1),
        }

    def _whole_page(self) -> Columns:
        prose, roles, genre = self.prose, self.roles, self.genre
        parts = {
            "proposed": self.proposed,
            **{role: roles[role] > 0 for role in ("comment", "main", "article")},
            "post": (roles["post"] > 0) & (roles["post"] < 0.3),
        }
        facts = genre._asdict() | {f"prose in {name}": prose @ part / (prose.sum() + 1) for name, part in parts.items()}
        return {
            **{f"page {name}": np.full(len(prose), float(fact)) for name, fact in facts.items()},
            "beneath story": (roles["comment"] > 0) * (1 - self.proposed) * (not genre.thread),
            "reply in thread": np.maximum(roles["comment"], roles["post"]) * bool(genre.thread),
        }


def _prefixed(prefix: str, columns: Columns) -> Columns:
    return {f"{prefix} {name}": column for name, column in columns.items()}


def _own_measures(piece: Piece) -> tuple[float, ...]:
    text, box = piece.text, piece.box
    linked = marked = coded = total = 0
    for cell in piece.cells:
        for run, (href, tags) in cell.runs:
            length = len(run.strip())
            total += length
            linked += length * (href is not None)
            if tags:
                marked += length * ("i" in tags)
                coded += length * ("code" in tags)
    total, opening = total or 1, text[:200]
    return (
        len(text.encode()),  # bytes, so that Chinese and English of one meaning weigh about the same
        linked / total,
        _ENDINGS.get(text[-1], 0),
        marked / total,
        coded / total,
        text.count(",") + text.count("，"),
        sum(map(len, _DIGITS.findall(opening))) / len(opening),
        opening.istitle() + 2 * opening.isupper(),
        _KINDS.index(box.kind),
        _TAGS.get(box.tag, 10),
        len(box.frames),
        bool(box.names),
    )


def _wordings(pieces: Sequence[Piece]) -> Columns:
    found = np.zeros((len(cues.WORDINGS), len(pieces)))
    for place, piece in enumerate(pieces):
        for wording in cues.wordings_in(piece.text):
            found[wording, place] += 1
    return dict(zip(cues.WORDINGS, found, strict=True))


def _repetitions(pieces: Sequence[Piece]) -> Columns:
    """How often a text occurs, how often it did before, and how often it does with other numbers."""
    texts = [piece.text[:120] for piece in pieces]
    shapes = [_DIGITS.sub("0", text[:30]) for text in texts]
    counts, shape_counts, seen = Counter(texts), Counter(shapes), Counter[str]()
    found = []
    for text, shape in zip(texts, shapes, strict=True):
        found.append((counts[text], seen[text], shape_counts[shape]))
        seen[text] += 1
    return dict(zip(("repeats", "earlier repeats", "repeats of shape"), np.array(found, float).T, strict=True))


def _role_shares(layout: Layout, weight: Column) -> Column:
    """For each role, the share of the page's text in the nearest box that has it. A "sidebar" with 90% is not one."""
    shares = np.zeros((len(cues.ROLES), len(weight)))
    before = [0.0, *(np.cumsum(weight) / weight.sum()).tolist()]
    roles_in = cache(cues.roles_in)
    for box in layout.boxes:
        if box.last > box.first and box.tag not in ("html", "body"):
            for role in roles_in(f"{box.tag} {box.names}"):
                shares[role, box.first : box.last] = before[box.last] - before[box.first]
    for place, names in layout.openers.items():
        if place < len(weight):
            for role in roles_in(names):
                shares[role, place] = before[place + 1] - before[place]
    return shares


def _surrounding_spans(layout: Layout) -> list[tuple[Indices, Indices]]:
    """The pieces held by the smallest box that holds more than this one, by the next larger, and so on."""
    spans, larger = [(0, len(layout.pieces))], [0]
    span_of: dict[Box | None, int] = {}
    for box in layout.boxes:
        span_of[box] = outer = span_of.get(box.parent, 0)
        if box.last - box.first > 1 and (box.first, box.last) != spans[outer]:
            span_of[box] = len(spans)
            spans.append((box.first, box.last))
            larger.append(outer)
    bounds, step = np.array(spans), np.array(larger)
    current = np.array([span_of.get(piece.box, 0) for piece in layout.pieces])
    found = []
    for _ in range(_LEVELS):
        found.append((bounds[current, 0], bounds[current, 1]))
        current = step[current]
    return found


def _look_alikes(layout: Layout) -> list[Indices]:
    """Pieces grouped by their chain of tags, and by the class of their nearest named box. Posts in a thread agree."""
    chains: dict[tuple[int, str], int] = {}
    known: dict[Box | None, tuple[int, str]] = {}
    for box in layout.boxes:
        chain, name = known.get(box.parent, (-1, ""))
        if box.names and box.tag != "p":
            name = box.names.partition(" ")[0].rstrip("0123456789")
        known[box] = chains.setdefault((chain, box.tag), len(chains)), name
    looks = [known.get(piece.box, (-1, "")) for piece in layout.pieces]
    return [numbered(looks), numbered(name for _, name in looks)]


def numbered(keys: Iterable[Hashable]) -> Indices:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _sums(values: Column, first: Indices, last: Indices) -> Column:
    before = np.concatenate(([0], np.cumsum(values)))
    return before[last] - before[first]


def group_sums(values: Column, group: Indices) -> Column:
    return np.bincount(group, values)[group].astype(float)


def _window(count: int, before: int, after: int) -> tuple[Indices, Indices]:
    places = np.arange(count)
    return np.maximum(places - before, 0), np.minimum(places + after + 1, count)


def _shifted(values: Column, offsets: Iterable[int]) -> Columns:
    padded = np.concatenate(([0, 0], values, [0, 0]))
    return {f"at {offset:+}": padded[2 + offset : 2 + offset + len(values)] for offset in offsets}


def _before_and_after(values: Column) -> Columns:
    total, through = values.sum() + 1, np.cumsum(values)
    return {"before": (through - values) / total, "after": (total - 1 - through) / total}


def _distances(marked: NDArray[np.bool_]) -> Columns:
    """How many pieces back, and ahead, the nearest marked one lies."""
    places, far = np.arange(len(marked), dtype=float), 1000
    back = places - np.maximum.accumulate(np.where(marked, places, -np.inf))
    ahead = np.minimum.accumulate(np.where(marked, places, np.inf)[::-1])[::-1] - places
    return {"back": np.minimum(back, far), "ahead": np.minimum(ahead, far)}

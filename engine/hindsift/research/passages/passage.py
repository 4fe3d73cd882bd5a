"""A stretch of a page, with the sections that it stands in."""

from bisect import bisect_right
from dataclasses import dataclass
from operator import attrgetter

from hindsift.research.articles import Article, Section
from hindsift.research.articles.tables import labelled
from hindsift.research.passages.index import index_of

_LONGEST_TITLE = 70
_MOST_TITLES = 2


@dataclass(frozen=True, slots=True)
class Passage:
    """Whole sentences of one section. Positions are in the article's text."""

    article: Article
    start: int
    end: int
    focus: tuple[int, int]  # the sentence that matches best
    match: float  # with the query's words and cited part; 0 for none
    score: float  # the same with the reranker's opinion, where it was asked

    @property
    def text(self) -> str:
        return self.article.text[self.start : self.end]

    @property
    def columns(self) -> tuple[str, ...]:
        """The column headings of its rows, if it has any: those of the row nearest to the focus."""
        page = index_of(self.article)
        numbers = page.numbers_in(self.start, self.end)
        rows = [number for number in range(numbers.start, numbers.stop) if number in page.columns]
        return page.columns[min(rows, key=lambda row: abs(page.starts[row] - self.focus[0]))] if rows else ()

    @property
    def labelled(self) -> str:
        """The text, with a table's cells after their headings."""
        return labelled(self.text, self.columns)

    @property
    def blocks(self) -> tuple[tuple[str, bool], ...]:
        """The text by paragraph, and whether each is code. A title is left to `section`."""
        blocks, text = self.article.blocks, self.article.text
        first, last = (bisect_right(blocks, edge, key=attrgetter("start")) - 1 for edge in (self.start, self.end - 1))
        return tuple(
            (
                labelled(text[max(block.start, self.start) : min(block.end, self.end)], block.columns),
                block.kind == "code",
            )
            for block in blocks[first : last + 1]
            if block.kind not in ("heading", "term") or first == last
        )

    @property
    def sections(self) -> list[Section]:
        return self.article.sections_at(self.focus[0])

    @property
    def section(self) -> str:
        """The innermost titles, as in "Popen Objects › Popen.kill()". Empty above the first heading."""
        return " › ".join(_shortened(section.title) for section in self.sections[-_MOST_TITLES:])

    @property
    def in_context(self) -> str:
        """For a model: an entry's text seldom repeats the name that it describes."""
        return f"{self.section or self.article.title}: {' '.join(self.labelled.split())}".removeprefix(": ")


def _shortened(title: str) -> str:
    if len(title) <= _LONGEST_TITLE:
        return title
    name, bracket, _ = title[:_LONGEST_TITLE].partition("(")
    return f"{name}(…)" if bracket else f"{name.rsplit(' ', 1)[0]} …"

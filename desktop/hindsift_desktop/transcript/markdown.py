"""Markdown into rows. Nothing is ever loaded or run: HTML stays text, and an image is a link."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from markdown_it.token import Token

from hindsift.i18n import tr
from hindsift.text.markdown_parser import message_parser
from hindsift.text.urls import is_web_url, url_spans
from hindsift_desktop.transcript.highlighting import highlighted
from hindsift_desktop.transcript.rows import Cell, Click, Row, RowKind, Run, Style, Verb, shortened
from hindsift_desktop.widgets.marked_text import rough_length

_LONGEST_PARSED, _MOST_COLUMNS = 120_000, 12
_EMPHASIS = {"strong": Style.BOLD, "em": Style.ITALIC, "s": Style.STRUCK}
_PARSERS = {escaped: message_parser(escaped) for escaped in (False, True)}


@dataclass(frozen=True, slots=True)
class MarkdownBlock:
    """A top-level block, or text between them that Markdown would not show."""

    start: int
    end: int
    tokens: Sequence[Token] = ()


class Document:
    def __init__(self, source: str, escaped: bool = False) -> None:
        """`escaped` is for Markdown that Hindsift wrote."""
        self.source, self._parser = source, _PARSERS[escaped]
        self.line_starts = [0]
        self.blocks = list(self._blocks())

    def _blocks(self) -> Iterator[MarkdownBlock]:
        """They cover the whole source."""
        covered = 0
        if len(self.source) <= _LONGEST_PARSED:
            self.line_starts += [*(end.end() for end in re.finditer(r"\r\n?|\n", self.source)), len(self.source)]
            tokens, first = self._parser.parse(self.source), 0
            for at, token in enumerate(tokens):
                if token.level == 0 and token.nesting <= 0:
                    start, end = (self.line_starts[line] for line in tokens[first].map or (0, 0))
                    if start > covered:
                        yield MarkdownBlock(covered, start)
                    yield MarkdownBlock(start, end, tokens[first : at + 1])
                    covered, first = end, at + 1
        if covered < len(self.source):
            yield MarkdownBlock(covered, len(self.source))

    def rows(self, block: MarkdownBlock, reveal: Callable[[str], object] | None = None) -> list[Row]:
        """`reveal` picks the link targets that are written out after their text."""
        if block.tokens and _columns(block.tokens) <= _MOST_COLUMNS:
            return _Builder(self, reveal).build(block.tokens)
        return source_rows(self.source, block.start, block.end)


def source_rows(source: str, start: int, end: int, kind: RowKind = RowKind.PARAGRAPH) -> list[Row]:
    """The characters just as they were written."""
    text = source[start:end].rstrip()
    shown = text.lstrip("\r\n")
    runs = _linked(shown, Style.PLAIN, start + len(text) - len(shown))
    return shortened(Row(kind, [Cell(list(runs))])) if shown else []


def _columns(tokens: Sequence[Token]) -> int:
    return sum(token.type == "th_open" for token in tokens)


def _sample(cell: Cell) -> str:
    """Text about as wide as the cell would like to be. A link will get a badge."""
    return cell.text[:80] + "n" * 10 * any(run.action for run in cell.runs)


def _link(url: str) -> Click | None:
    return Click(Verb.OPEN_LINK, url, url) if is_web_url(url) else None


def _linked(text: str, style: Style, origin: int | None) -> Iterator[Run]:
    done = 0
    for start, end in [*url_spans(text), (len(text), len(text))]:
        for left, right, action in ((done, start, None), (start, end, _link(text[start:end]))):
            if left < right:
                yield Run(text[left:right], style, action, None if origin is None else origin + left)
        done = end


class _Builder:
    def __init__(self, document: Document, reveal: Callable[[str], object] | None) -> None:
        self._document, self._reveal = document, reveal
        self._rows: list[Row] = []
        self._table: list[list[Cell]] = []
        self._indent = self._quotes = self._cursor = 0
        self._marker = ""

    def build(self, tokens: Sequence[Token]) -> list[Row]:
        for at, token in enumerate(tokens):
            if token.map:
                self._cursor = max(self._cursor, self._document.line_starts[token.map[0]])
            match token.type:
                case "inline":
                    self._add_inline(tokens[at - 1], token)
                case "fence" | "code_block":
                    self._add_code(token)
                case "hr":
                    self._add(Row(RowKind.RULE))
                case "list_item_open":
                    self._add_lone_marker()
                    self._indent += 1
                    self._marker = token.info + token.markup if token.info else "•"
                case "list_item_close":
                    self._add_lone_marker()
                    self._indent -= 1
                case "blockquote_open" | "blockquote_close":
                    self._quotes += token.nesting
                case "tr_open":
                    self._table.append([])
                case "table_close":
                    self._add_table()
        return self._rows

    def _add(self, row: Row) -> None:
        row.indent, row.quoted, row.marker, self._marker = self._indent, self._quotes > 0, self._marker, ""
        self._rows += shortened(row) if len(row.cells) == 1 and row.kind is not RowKind.TABLE else [row]

    def _add_lone_marker(self) -> None:
        if self._marker:
            self._add(Row(RowKind.PARAGRAPH, [Cell([])], gap=4))

    def _add_inline(self, opener: Token, inline: Token) -> None:
        runs = list(self._runs(inline.children or (), Style.BOLD if opener.tag == "th" else Style.PLAIN))
        if opener.tag in ("th", "td"):
            self._table[-1].append(Cell(runs, str(opener.attrs.get("style", "left")).rpartition(":")[2]))
        elif opener.type == "heading_open":
            self._add(Row(RowKind.HEADING, [Cell(runs)], gap=16, level=int(opener.tag[1])))
        else:
            self._add(Row(RowKind.PARAGRAPH, [Cell(runs)], gap=4 if opener.hidden else 10))

    def _add_code(self, token: Token) -> None:
        code, language = token.content.removesuffix("\n"), token.info.strip()
        copy = Cell([Run(tr("Copy"), action=Click(Verb.COPY, code))])
        body = Row(RowKind.CODE, [Cell(highlighted(code, language.partition(" ")[0]))], offers=copy)
        if language:
            self._add(Row(RowKind.LANGUAGE, [Cell([Run(language)])], offers=copy, closes=False))
            body.gap, body.opens, body.offers = 0, False, None
        self._add(body)

    def _add_table(self) -> None:
        table, self._table = self._table, []
        widest = tuple(max(map(_sample, column), key=rough_length) for column in zip(*table, strict=False))
        for at, cells in enumerate(table):
            last = at == len(table) - 1
            self._add(Row(RowKind.TABLE, cells, gap=0 if at else 10, opens=not at, closes=last, widest=widest))

    def _runs(self, tokens: Sequence[Token], base: Style) -> Iterator[Run]:
        styles, target = [base], ""
        for token in tokens:
            if token.tag in _EMPHASIS:
                styles = [*styles, styles[-1] | _EMPHASIS[token.tag]] if token.nesting > 0 else styles[:-1]
            elif token.type == "link_open":
                target = str(token.attrs["href"])
            elif token.type == "link_close":
                if token.markup != "autolink":
                    yield from self._target(target)
                target = ""
            elif token.type == "image":
                source = str(token.attrs["src"])
                yield Run(token.content or tr("image"), styles[-1] | Style.ITALIC, _link(source))
                yield from self._target(source)
            elif token.type in ("softbreak", "hardbreak"):
                yield Run("\n")
            elif token.type == "code_inline":
                yield Run(token.content, styles[-1] | Style.CODE, _link(target), self._locate(token.content))
            elif target:
                yield Run(token.content, styles[-1], _link(target), self._locate(token.content))
            else:
                yield from _linked(token.content, styles[-1], self._locate(token.content))

    def _target(self, url: str) -> Iterator[Run]:
        origin = self._locate(url) if self._document.source.find("](", self._cursor, self._cursor + 8) >= 0 else None
        if self._reveal and self._reveal(url):
            yield from (Run(" (", Style.MUTED), Run(url, Style.PLAIN, _link(url), origin), Run(")", Style.MUTED))

    def _locate(self, text: str) -> int | None:
        """Tokens carry no columns, so each is looked for just after the one before. An entity is not found."""
        found = self._document.source.find(text, self._cursor, self._cursor + len(text) + 400)
        if found < 0:
            return None
        self._cursor = found + len(text)
        return found

"""One pass over an HTML tree that lays its visible text out as pieces."""

import re
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from hindsift.research.articles.article import Kind
from hindsift.research.articles.formulas import grouped, is_exponent, spell_out_formulas
from hindsift.research.articles.pieces import LINE_BREAK, PLAIN, Box, InlineStyle, Picture, Piece, TableCell, piece_of

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_TEXT = (
    *("script", "style", "template", "svg", "canvas", "iframe", "object", "audio", "video", "select", "textarea"),
    *("datalist", "noframes", "noembed", "rt", "rp", "annotation-xml"),
)
_BLOCKS = HEADINGS | {
    *("html", "body", "div", "p", "pre", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "table", "tr", "td", "th"),
    *("caption", "section", "article", "main", "aside", "nav", "header", "footer", "form", "fieldset", "legend"),
    *("figure", "figcaption", "details", "summary", "address", "center", "hr", "menu", "dialog", "noscript"),
}
_MARKS = {"b": "b", "strong": "b", "i": "i", "em": "i", "sub": "sub", "sup": "sup", "del": "s", "s": "s", "strike": "s"}
_MARKS |= dict.fromkeys(("code", "kbd", "samp", "tt"), "code")
_KINDS: dict[str, Kind] = {"pre": "code", "li": "item", "blockquote": "quote", **dict.fromkeys(HEADINGS, "heading")}
_FRAMES = frozenset({"ul", "ol", "li", "blockquote", "dd"})
_DEEPEST_FRAME = 12
_HIDDEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
# Line numbers, anchors beside headings, and words meant for screen readers.
_DECORATIONS = frozenset(
    {
        *("headerlink", "hash-link", "header-anchor", "anchorjs-link", "mw-editsection", "katex-html", "doc-anchor"),
        *("linenos", "lineno", "linenodiv", "line-numbers-rows", "pre-numbering", "hljs-ln-numbers", "lnt", "ln"),
        *("react-syntax-highlighter-line-number", "blob-num", "sr-only", "visually-hidden", "visuallyhidden"),
        *("screen-reader-text", "material-icons", "material-symbols-outlined", "MathJax_Preview"),
        "language-id",
    }
)
_LISTING_LINES = frozenset({"div", "p", "li", "tr"})
_LONGEST_DATA_CELL = 600
_LINK_SIGNS = frozenset("¶#§◆🔗⚓↩↑^\ufe0e\ufe0f\u200b")
_LANGUAGE = re.compile(r"\b(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode )([\w+#]{1,20})")
_STREAMED = re.compile(r"S:[0-9a-f]+")  # React sends a page's later parts hidden, for a script to move into place
_BUTTON = re.compile(r"\[[^]\d]{1,12}]")
_SMALLEST_PICTURE = 48  # pixels


def parse(html: str) -> HtmlElement | None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml.html's own lookup runs Python code for every element.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    # Browsers read on after these end tags, and libxml2 does not.
    source = re.sub(r"</(?i:body|html)\s*>", "", html.lstrip("\ufeff").replace("\0", "")).encode("utf-8", "replace")
    root = etree.fromstring(source, parser)
    if any(error.type == etree.ErrorTypes.ERR_RESOURCE_LIMIT for error in parser.error_log):
        # Tags that are never closed nest past the parser's limit, and it would drop the rest of the page.
        source = re.sub(rb"(?i)</?(?:span|font|a|b|i|u|em|strong|small|code)\b[^<>]*>", b"", source)
        source = re.sub(
            rb"(?i)</?(?:div|section|article|center|blockquote|[uod]l|li|table|t[rd])\b[^<>]*>", b"<hr>", source
        )
        root = etree.fromstring(source, parser)
    return root if isinstance(root, HtmlElement) else None


class Layout:
    """`boxes` are in document order. With `reveal`, hidden and `noscript` content counts as visible."""

    def __init__(self, root: HtmlElement, *, reveal: bool = False) -> None:
        self.pieces: list[Piece] = []
        self.boxes: dict[Box, HtmlElement] = {}
        self.unseen: list[HtmlElement] = []
        self.images: list[int] = []  # for each, the number of pieces before it
        self.controls: list[int] = []
        self.openers: dict[int, str] = {}  # the classes of the inline element that a piece opens with
        self._reveal = reveal
        self._box = Box("")
        self._style = PLAIN
        self._cells = [TableCell()]
        self._grids: set[Box] = set()
        self._awaiting: list[str] = []  # anchors that no text has followed yet
        self._anchors: list[str] = []
        self._pictures: list[Picture] = []
        spell_out_formulas(root)
        etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
        self._walk(root)

    def _walk(self, root: HtmlElement) -> None:
        outside: list[tuple[Box, InlineStyle]] = []
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if event == "start":
                outside.append((self._box, self._style))
                tag = str(element.tag)
                if tag in ("img", "input", "button"):
                    (self.images if tag == "img" else self.controls).append(len(self.pieces))
                if self._is_unseen(element, tag):
                    self.unseen.append(element)
                    walker.skip_subtree()
                    text = None
                elif tag == "sup" and (text := self._raised(element)):
                    walker.skip_subtree()
                else:
                    self._enter(element, tag)
                    text = self._picture(element) if tag == "img" else element.text
                if anchor := element.get("id"):
                    self._awaiting.append(anchor)
                if tag == "a" and (anchor := element.get("name")):
                    self._awaiting.append(anchor)
            else:
                box, self._style = outside.pop()
                if box is not self._box:
                    self._flush()
                    self._box.last = len(self.pieces)
                    self._box = box
                elif box.kind in ("code", "row") and element.tag in _LISTING_LINES:
                    self._end_line()
                text = element.tail or self._gap_after(element)
            if text:
                runs = self._cells[-1].runs
                if runs or self._box.kind == "code" or not text.isspace():
                    runs.append((text, self._style))
                    if self._awaiting and not text.isspace():
                        self._take_anchors()

    def _take_anchors(self) -> None:
        self._anchors += self._awaiting
        self._awaiting = []

    def _raised(self, element: HtmlElement) -> str:
        """A note's mark or a power, written so that it cannot run into the number before it. Else empty."""
        text, runs = element.text_content().strip(), self._cells[-1].runs
        link = element.find(".//a[@href]")
        href = self._style.href if link is None else link.get("href")
        if href and "#" in href and text.isalnum():
            self._style = InlineStyle(href, self._style.tags | {"sup"})
            return f"[{text}]"
        return f"^{grouped(text)}" if not href and runs and is_exponent(runs[-1][0], text) else ""

    def _picture(self, image: HtmlElement) -> str:
        """Inside a sentence, a picture's description stands for it. Elsewhere it is kept for a placeholder."""
        description = " ".join(image.get("alt", "").split())
        if self._cells[-1].runs and _is_followed_by_text(image):
            return f"[{description}]" if any(map(str.isalnum, description)) else description
        width = image.get("width", "")
        is_icon = (width.isdecimal() and _count(image, "width") < _SMALLEST_PICTURE) or self._box.kind == "row"
        if not is_icon and not (self._style.href or "").startswith("#") and (description or image.get("alt") is None):
            self._pictures.append(Picture(description, image.get("data-src") or image.get("src", "")))
        return ""

    def _gap_after(self, element: HtmlElement) -> str:
        """The children of a flex box stand apart, with no space in the source."""
        box = self._box
        return " " if "flex" in box.names and box.kind != "code" and element.getparent() is self.boxes[box] else ""

    def _is_unseen(self, element: HtmlElement, tag: str) -> bool:
        if tag in ("title", "annotation") or (tag == "a" and _is_link_sign(element)):
            return True
        if tag == "button" and self._box.kind != "heading" and not self._box.in_term:
            return self._box.kind == "code" or not _is_followed_by_text(element)
        if names := element.get("class"):
            listed = names.split()
            if not _DECORATIONS.isdisjoint(listed) or (tag == "td" and "gutter" in listed):
                return True
        if self._reveal or tag in ("html", "body"):
            return False
        if element.get("hidden") is not None and not _STREAMED.fullmatch(element.get("id", "")):
            return element.get("hidden") != "until-found" and element.get("role") != "tabpanel"
        return tag == "noscript" or bool((style := element.get("style")) and _HIDDEN.search(style))

    def _enter(self, element: HtmlElement, tag: str) -> None:
        kind = self._box.kind
        if (
            tag not in _BLOCKS
            and kind not in ("code", "row")
            and not self._cells[0].runs
            and (names := element.get("class"))
        ):
            self.openers[len(self.pieces)] = names
        if tag == "br":
            self._break_line()
        elif kind == "row" and tag in ("td", "th"):
            self._cells.append(TableCell([], tag, _count(element, "colspan"), _count(element, "rowspan")))
        elif tag in _BLOCKS or ("-" in tag and len(element) > 1):
            if kind in ("code", "row"):
                self._end_line()
            else:
                self._open(element, tag)
        elif tag == "a":
            if (href := element.get("href")) is not None:
                self._style = InlineStyle(href, self._style.tags)
        elif tag == "code" and kind not in ("code", "row") and _is_listing(element):
            self._open(element, "pre")
        elif tag in _MARKS:
            self._style = InlineStyle(self._style.href, self._style.tags | {_MARKS[tag]})

    def _open(self, element: HtmlElement, tag: str) -> None:
        self._flush()
        parent, get = self._box, element.get
        names = " ".join(filter(None, (get("class"), get("id"), get("role"), get("itemprop"))))
        box = self._box = Box(tag, names, parent, len(self.pieces), 0, _KINDS.get(tag, parent.kind), parent.frames)
        self.boxes[box] = element
        box.in_term = tag == "dt" or (parent.in_term and tag != "dd")
        if tag == "pre":
            box.language = _language_of(element)
        if tag == "ol":
            box.number = _count(element, "start")
        elif tag == "li" and box.frames:
            box.number = box.frames[-1].number
            box.frames[-1].number += 1
        if tag == "tr" and parent in self._grids:
            box.kind, box.frames = "row", (*box.frames, parent)
        elif tag == "table" and _holds_data(element):
            self._grids.add(box)
        elif tag in _FRAMES and len(box.frames) < _DEEPEST_FRAME:
            box.frames = (*box.frames, box)

    def _break_line(self) -> None:
        runs = self._cells[-1].runs
        while runs and self._box.kind != "code" and runs[-1][0] != LINE_BREAK and runs[-1][0].isspace():
            runs.pop()
        if runs and runs[-1][0] == LINE_BREAK and self._box.kind not in ("code", "row"):
            self._flush()
        elif runs:
            runs.append((LINE_BREAK, PLAIN))

    def _end_line(self) -> None:
        runs = self._cells[-1].runs
        if runs and (self._box.kind == "row" or not runs[-1][0].endswith(("\n", LINE_BREAK))):
            runs.append((LINE_BREAK, PLAIN))

    def _flush(self) -> None:
        cells = self._cells
        if len(cells) == 1 and not cells[0].runs:
            return
        self._cells = [TableCell()]
        if (piece := piece_of(self._box, cells if cells[0].runs else cells[1:])) and not _is_button(piece):
            if self._box.kind in ("heading", "row") or self._box.in_term:
                self._take_anchors()  # at a paragraph's end, an anchor is meant for what follows
            piece.place, piece.anchors, piece.pictures = len(self.pieces), tuple(self._anchors), tuple(self._pictures)
            self._anchors, self._pictures = [], []
            self.pieces.append(piece)


def _is_button(piece: Piece) -> bool:
    """One of a row such as "[ < ] [ Up ] [ > ]", which older manuals repeat before each section."""
    is_cell = piece.box.tag == "td" and bool(_BUTTON.fullmatch(piece.text))
    return is_cell and all(style.href or not any(map(str.isalnum, text)) for text, style in piece.cells[0].runs)


def _is_link_sign(link: HtmlElement) -> bool:
    """The sign beside a heading that links to it, or that leads back from a note."""
    sign = (link.text or "").strip()
    return 0 < len(sign) <= 2 and not len(link) and _LINK_SIGNS.issuperset(sign) and "#" in link.get("href", "")


def _is_followed_by_text(element: HtmlElement) -> bool:
    """Whether a sentence goes on after an element, or after the inline elements that end with it."""
    while not (element.tail or "").strip():
        parent = element.getparent()
        if parent is None or parent.tag in _BLOCKS or element.getnext() is not None:
            return False
        element = parent
    return True


def _language_of(listing: HtmlElement) -> str:
    nearby = (*listing[:1], listing, *islice(listing.iterancestors(), 2))
    named = _LANGUAGE.search(" ".join(element.get("class", "") for element in nearby))
    return named[1].lower() if named else ""


def _count(element: HtmlElement, attribute: str) -> int:
    value = element.get(attribute, "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 7 else 1


def _is_listing(code: HtmlElement) -> bool:
    """Some sites set a block of code as `code` alone, with a style that keeps its lines."""
    return (code.text or "").strip().count("\n") > 1 or any(child.tag == "br" for child in code)


def _holds_data(table: HtmlElement) -> bool:
    """Whether a table is one to draw. Forums and old sites use tables to place things on the page."""
    if next(table.iterdescendants("table", "form", "h1", "h2", "blockquote", "pre"), None) is not None:
        return False
    rows = list(table.iter("tr"))
    if len(rows) < 2 or all(len(row) < 2 for row in rows):
        return False
    if next(table.iter("th"), None) is not None:
        return True
    return all(len(cell.text_content()) < _LONGEST_DATA_CELL for cell in table.iter("td"))

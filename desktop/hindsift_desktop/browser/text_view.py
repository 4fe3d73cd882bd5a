"""Rich text that runs nothing and loads nothing, for articles and briefs."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from hindsift.i18n import tr
from hindsift.text.folding import find_spans, fold, utf16_spans
from hindsift.text.urls import is_web_url
from hindsift_desktop.browser.layout import for_qt
from hindsift_desktop.browser.wide_tables import WideTables
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import font, mono
from hindsift_desktop.theme.theme import Theme
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.styled import styled

Span = tuple[int, int]
_TEXT_SIZE, _MARGIN, _WIDEST_LINE, _MOST_MARKS = 15, 24, 720, 500
_NOTCH = 120

# Sizes are relative to the document's font, so zooming needs no new document.
_STYLE = Template("""
h1 { font-size: x-large; font-weight: 600; margin-top: 0; margin-bottom: 14px; }
h2 { font-size: large; font-weight: 600; margin-top: 20px; margin-bottom: 8px; }
h3, h4, h5, h6 { font-size: medium; font-weight: 600; margin-top: 16px; margin-bottom: 6px; }
p { margin-top: 0; margin-bottom: 12px; line-height: 132%; }
ul, ol { margin-top: 0; margin-bottom: 12px; }
li { margin-bottom: 6px; line-height: 132%; }
blockquote { margin-left: 18px; margin-right: 0; margin-bottom: 12px; color: $soft; }
blockquote.definition { color: $text; margin-left: 20px; }
p.term { font-weight: 600; margin-top: 14px; margin-bottom: 4px; }
p.picture { color: $muted; font-size: small; }
a { color: $link; text-decoration: none; }
pre, code { font-family: $mono; }
code { background-color: $raised; }
pre { font-size: small; white-space: pre-wrap; margin: 0; line-height: 125%; }
table { border-collapse: collapse; border-style: solid; border-color: $border; margin-top: 10px; margin-bottom: 12px; }
th, td { border: 1px solid $border; padding: 6px 9px; }
th { background-color: $raised; font-weight: 600; text-align: left; }
td.code { background-color: $code; padding: 10px 12px; }
.KEYWORD { color: $keyword; }
.STRING { color: $string; }
.NUMBER { color: $number; }
.FUNCTION { color: $function; }
.MUTED { color: $muted; }
.unrated { color: $muted; background-color: $raised; font-size: small; font-weight: 600; }
.high { color: $good; background-color: $good_fill; font-size: small; font-weight: 600; }
.medium { color: $warn; background-color: $warn_fill; font-size: small; font-weight: 600; }
.low { color: $bad; background-color: $bad_fill; font-size: small; font-weight: 600; }
""")


class TextView(QTextBrowser):
    link_clicked = Signal(str)
    found = Signal(int, int)
    zoom_requested = Signal(int)

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self._html, self._sought, self._zoom = "", "", 1.0
        self._matches: list[Span] = []
        self._current = self._turned = 0
        self._kept_in_view: Span | None = None
        self.passage: Span | None = None
        styled(self, "plain")
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(_MARGIN)
        self.document().setIndentWidth(22)
        self.anchorClicked.connect(
            lambda url: self.link_clicked.emit(url.toString(QUrl.ComponentFormattingOption.FullyEncoded))
        )
        self.verticalScrollBar().actionTriggered.connect(self._let_go)
        self.tables = WideTables(self)
        theme.changed.connect(self._repaint)

    def show_html(self, html: str) -> None:
        self._html, self.passage, self._kept_in_view = for_qt(html), None, None
        self._sought, self._matches = "", []
        self._render()

    def highlight(self, passage: Span | None) -> None:
        """Mark a span of the plain text's code points, and scroll to it."""
        self.passage = utf16_spans(self.toPlainText(), [passage])[0] if passage else None
        self._mark()
        self._reveal(self.passage)

    def go_to(self, position: int) -> None:
        """Bring a code point of the plain text to the top, and keep it there until the user scrolls."""
        self._reveal(utf16_spans(self.toPlainText(), [(position, position)])[0])

    def find_text(self, text: str, step: int) -> None:
        if text != self._sought:
            shown = self.toPlainText()
            self._sought, self._matches = text, utf16_spans(shown, find_spans(shown, [fold(text)]))
            top = self.cursorForPosition(QPoint(_MARGIN, _MARGIN)).position()
            self._current = next((at for at, (start, _) in enumerate(self._matches) if start >= top), 0)
        elif self._matches:
            self._current = (self._current + step) % len(self._matches)
        self._mark()
        if self._matches:
            self._reveal(self._matches[self._current])
        self.found.emit(self._current + 1 if self._matches else 0, len(self._matches))

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self.document().setDefaultFont(font(round(_TEXT_SIZE * zoom)))
        self._fit()

    def scroll_to(self, place: int) -> None:
        self._let_go()
        if place:  # the top needs no layout of what follows
            self.document().size()
        self.verticalScrollBar().setValue(place)

    def cursor_over(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(span[1])
        cursor.setPosition(span[0], QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def loadResource(self, kind: int, name: QUrl | str) -> bytes:
        # Given nothing at all, the document would go on to read the name as a local file.
        return b""

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        is_sideways = abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if is_sideways and (bar := self.tables.bar_at(event.position().toPoint())):
            bar.setValue(bar.value() - (turn.x() or turn.y()) // 2)
            return
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._turned += event.angleDelta().y()  # a touchpad turns by fractions of a notch
        if notches := int(self._turned / _NOTCH):
            self._turned = 0
            self.zoom_requested.emit(notches)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = popup_menu(self)
        menu.addAction(tr("Copy"), self.copy).setEnabled(self.textCursor().hasSelection())
        if is_web_url(link := self.anchorAt(event.pos())):
            menu.addAction(tr("Copy link"), lambda: QGuiApplication.clipboard().setText(link))
        menu.addAction(tr("Select all"), self.selectAll)
        menu.popup(event.globalPos())

    def _render(self) -> None:
        families = ", ".join(f"'{family}'" for family in mono().families())
        self.document().setDefaultStyleSheet(_STYLE.substitute(asdict(colours()), mono=families))
        self.set_zoom(self._zoom)
        self.tables.forget()
        self.setHtml(self._html)
        self.tables.find()
        self._mark()

    def _repaint(self) -> None:
        place, span = self.verticalScrollBar().value(), self._kept_in_view
        self._let_go()  # the document is empty for a moment
        self._render()
        self.scroll_to(place)
        self._reveal(span)

    def _fit(self) -> None:
        spare = max(0, self.width() - round(_WIDEST_LINE * self._zoom) - 2 * _MARGIN) // 2
        if spare != self.viewportMargins().left():
            self.setViewportMargins(spare, 0, spare, 0)
        self._reveal(self._kept_in_view)
        self.tables.place_soon()

    def _let_go(self) -> None:
        self._kept_in_view = None

    def _reveal(self, span: Span | None) -> None:
        """The span stays in view through changes of size, until the user scrolls."""
        self._kept_in_view = span
        if span is None:
            return
        self.document().size()  # long documents are laid out lazily, and the scroll bar's range with them
        start, end = (self.cursorRect(self.cursor_over((edge, edge))) for edge in span)
        is_place = span[0] == span[1]
        if is_place or start.top() < 0 or end.bottom() > self.viewport().height():
            bar = self.verticalScrollBar()
            above = 8 if is_place else max(8, (self.viewport().height() - (end.bottom() - start.top())) // 3)
            bar.setValue(bar.value() + start.top() - above)
        self.tables.reveal(self.cursor_over(span))

    def _mark(self) -> None:
        tokens = colours()
        first = max(0, self._current - _MOST_MARKS // 2)
        marks = [(span, tokens.mark) for span in self._matches[first : first + _MOST_MARKS]]
        if self._matches:
            marks.append((self._matches[self._current], tokens.current_mark))
        elif self.passage:
            marks.append((self.passage, tokens.mark))
        selections = []
        for span, colour in marks:
            look = QTextCharFormat()
            look.setBackground(QColor(colour))
            look.setForeground(QColor(tokens.on_mark))
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = self.cursor_over(span), look
            selections.append(selection)
        self.setExtraSelections(selections)

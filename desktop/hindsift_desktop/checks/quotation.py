"""The page's own words for a verdict, under the name of their section."""

from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.widgets.form import FormNote

if TYPE_CHECKING:
    from hindsift.research.records import Checked

_RULE_WIDTH, _INDENT = 2, 12


def passage_parts(checked: "Checked") -> tuple[str, str, str]:
    """The passage on one line: before its deciding sentence, that sentence, and after it."""
    passage, sentence = (_on_one_line(checked, words) for words in (checked.passage, checked.sentence))
    is_deciding = sentence and sentence != passage and checked.status != "not_found"
    return passage.partition(sentence) if is_deciding else (passage, "", "")


def _on_one_line(checked: "Checked", words: str) -> str:
    lines = (" ".join(line.split()) for line in checked.as_quoted(words).splitlines())
    return (" / " if checked.columns else " ").join(filter(None, lines))


class Quotation(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.section, self.passage = FormNote(), FormNote()
        self.passage.setTextFormat(Qt.TextFormat.RichText)
        column = QVBoxLayout(self)
        column.setContentsMargins(_INDENT, 2, 0, 2)
        column.setSpacing(2)
        column.addWidget(self.section)
        column.addWidget(self.passage)

    def show_passage(self, checked: "Checked | None") -> None:
        self.setVisible(bool(checked and checked.passage))
        if checked:
            before, sentence, after = map(escape, passage_parts(checked))
            self.section.say(checked.section)
            self.passage.say(f'{before}<span style="font-weight: 600">{sentence}</span>{after}', "")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, 0, _RULE_WIDTH, self.height(), QColor(colours().outline))

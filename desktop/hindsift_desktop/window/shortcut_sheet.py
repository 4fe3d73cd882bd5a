"""Every shortcut, read from the menus so that the two cannot differ, and what the search box understands."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QHBoxLayout, QMenu, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift_desktop.widgets.styled import label

Group = tuple[str, list[tuple[str, str]]]


def _of_menu(menu: QMenu) -> Group:
    native = QKeySequence.SequenceFormat.NativeText
    lines = [(action.text().rstrip("…"), action.shortcut().toString(native)) for action in menu.actions()]
    return menu.title(), [(text, keys) for text, keys in lines if keys]


def _syntax() -> Group:
    return tr("In the search box"), [
        (tr("A phrase"), '"pool limit"'),
        (tr("Without a word"), "not:redis"),
        (tr("One agent"), "agent:codex"),
        (tr("One project"), "project:shop-api"),
        (tr("Since a day"), "after:2026-03-01"),
        (tr("Until a day"), "before:2026-06-30"),
        (tr("One speaker"), "from:user"),
        (tr("Changed a file"), "file:conftest.py"),
        (tr("With a tag"), "tag:flaky"),
        (tr("With a star"), "is:starred"),
    ]


def _keys() -> Group:
    return tr("Anywhere"), [
        (tr("Move through results"), "↑ ↓"),
        (tr("Open a result or a message's menu"), "Enter"),
        (tr("Stop a search or a check"), "Esc"),
        (tr("Next control"), "Tab"),
    ]


class ShortcutSheet(QDialog):
    def __init__(self, menus: Sequence[QMenu], parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Shortcuts and search syntax"))
        file, edit, view, session, research, _ = map(_of_menu, menus)
        sheet = QHBoxLayout(self)
        sheet.setContentsMargins(28, 22, 28, 10)
        sheet.setSpacing(36)
        for groups in ([edit, _syntax()], [session, _keys()], [view, file, research]):
            column = QVBoxLayout()
            column.setSpacing(6)
            for title, lines in groups:
                column.addWidget(label(title, "section"))
                for text, keys in lines:
                    line = QHBoxLayout()
                    line.addWidget(label(text, "muted"), 1)
                    line.addSpacing(12)
                    line.addWidget(label(keys, "key"))
                    column.addLayout(line)
                column.addSpacing(14)
            column.addStretch()
            sheet.addLayout(column, 1)

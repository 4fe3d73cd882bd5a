"""Pages are cards, and cards are rows."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QLayout, QScrollArea, QVBoxLayout, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.settings.store import Setting
from hindsift_desktop.services import Services
from hindsift_desktop.settings.editors import editor_for
from hindsift_desktop.settings.sections import sections_of
from hindsift_desktop.widgets.dialogs import choose_path
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.styled import label, styled

W = TypeVar("W", bound=QWidget)


class FormNote(QLabel):
    """Wrapped plain text that takes no room when empty, and never widens its page."""

    def __init__(self, text: str = "", look: str = "caption") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.say(text, look)

    def say(self, text: str, look: str = "caption") -> None:
        styled(self, look).setText(text)
        if not text or self.parentWidget():
            self.setVisible(bool(text))


class FormRow(QWidget):
    def __init__(self, title: str, help: str = "", *controls: QWidget) -> None:
        super().__init__()
        self.title, self.help, self.problem = FormNote(title, ""), FormNote(help), FormNote()
        self.title.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        words = self.words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(self.title)
        words.addWidget(self.help)
        self.line = QHBoxLayout()
        self.line.setSpacing(6)
        self.line.addLayout(words, 1)
        self.line.addSpacing(10)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(14, 9, 12, 9)
        self.column.setSpacing(6)
        self.column.addLayout(self.line)
        self.column.addWidget(self.problem)
        for control in controls:
            self.line.addWidget(control)

    def add_below(self, widget: W) -> W:
        self.column.insertWidget(self.column.indexOf(self.problem), widget)
        return widget


class SettingRow(FormRow):
    def __init__(self, services: Services, setting: Setting[Any]) -> None:
        super().__init__(tr(setting.label), tr(setting.help) if setting.help else "")
        self._services, self.setting = services, setting
        self._editor = editor_for(setting, self._commit)
        self.control = self._editor.control
        self.control.setAccessibleName(tr(setting.label))
        self.control.setAccessibleDescription(self.help.text())
        self.reset = IconButton("reload", tr("Back to the default"))
        self.reset.clicked.connect(lambda: self._commit(lambda: setting.default))
        self.line.addWidget(self.reset)
        if setting.key.endswith(".folder"):
            browse = IconButton("folder", tr("Choose a folder"))
            browse.clicked.connect(lambda: choose_path(self, tr(setting.label), self._commit_path, "folder"))
            self.line.addWidget(browse)
        if self._editor.wide:
            self.add_below(self.control)
        else:
            self.line.addWidget(self.control)
        services.setting_changed.connect(self._follow)
        self._show_value()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and not self.problem.text():
            self._show_value()  # the command line may have changed it

    def _commit(self, value: Callable[[], Any]) -> None:
        try:
            self._services.change(self.setting, value())
        except HindsiftError as error:
            self.problem.say(error.message, "error")

    def _commit_path(self, path: Path) -> None:
        self._commit(lambda: str(path))

    def _follow(self, key: str) -> None:
        if key == self.setting.key:
            self._show_value()

    def _show_value(self) -> None:
        try:
            value, problem = self._services.settings.get(self.setting), ""
        except HindsiftError as error:
            value, problem = self.setting.default, error.message
        self._editor.show(value)
        self.problem.say(problem, "error")
        typed = not isinstance(value, bool) and not self.setting.choices
        self.reset.setVisible(bool(problem) or (typed and value != self.setting.default))


class Card(QFrame):
    def __init__(self, framed: bool = True) -> None:
        super().__init__()
        styled(self, "card" if framed else "")
        self.rows: list[QWidget] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)

    def add(self, row: W) -> W:
        if self.rows:
            self._column.addWidget(styled(QFrame(), "rule"))
        self._column.addWidget(row)
        self.rows.append(row)
        return row

    def add_settings(self, services: Services, settings: Iterable[Setting[Any]]) -> None:
        for setting in settings:
            self.add(SettingRow(services, setting))

    def show_rows(self, rows: Iterable[QWidget]) -> None:
        """Rows that are given again keep their state."""
        wanted = list(rows)
        while item := self._column.takeAt(0):
            if (widget := item.widget()) and widget not in wanted:
                widget.hide()
                widget.deleteLater()
        self.rows = []
        for row in wanted:
            self.add(row).show()
        order_tabs(self.window())


class FoldingRow(FormRow):
    """Opens on more rows, which are made when they are first asked for."""

    def __init__(self, title: str, help: str, name: str) -> None:
        super().__init__(title, help)
        self.details: Card | None = None
        self.help.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.opener = IconButton("chevron-right", name)
        self.opener.clicked.connect(self.toggle)
        self.line.addWidget(self.opener)

    def toggle(self) -> None:
        opening = self.details is None or self.details.isHidden()
        if self.details is None:
            self.details = self.add_below(self._details())
            order_tabs(self.window())
        self.details.setVisible(opening)
        self.opener.set_icon("chevron-down" if opening else "chevron-right")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.line.geometry().contains(event.position().toPoint()):
            self.toggle()

    def _details(self) -> Card:
        raise NotImplementedError


def order_tabs(root: QWidget) -> None:
    """Tab follows the layouts, even where rows were added or moved later."""
    stops = [widget for widget in _laid_out(root) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for earlier, later in pairwise(stops):
        QWidget.setTabOrder(earlier, later)


def _laid_out(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QWidget):
        yield part
        yield from _laid_out(part.widget() if isinstance(part, QScrollArea) else part.layout())
    elif part is not None:
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _laid_out(item.widget() or item.layout())


class FormPage(QScrollArea):
    def __init__(self, services: Services, title: str, text: str = "") -> None:
        super().__init__()
        self._services = services
        self.setAccessibleName(title)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(28, 22, 24, 24)
        self._column.setSpacing(6)
        self._column.addWidget(label(title, "title"))
        self._column.addWidget(FormNote(text, "muted"))
        self._column.addStretch()
        self.setWidget(content)

    def add(self, widget: W) -> W:
        self._column.insertWidget(self._column.count() - 1, widget)
        return widget

    def section(self, title: str = "", text: str = "", *actions: QWidget) -> Card:
        self._column.insertSpacing(self._column.count() - 1, 12 if title else 4)
        if title:
            heading = self.add(FormRow(title, text, *actions))
            styled(heading.title, "section")
            heading.column.setContentsMargins(1, 0, 0, 2)
        return self.add(Card())

    def add_declared(self, page: str) -> None:
        for title, settings in sections_of(page):
            self.section(tr(title)).add_settings(self._services, settings)

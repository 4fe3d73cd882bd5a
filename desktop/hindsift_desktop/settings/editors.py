"""A control for each kind of declared setting."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from hindsift.i18n import phrase, tr
from hindsift.sessions.sources import FORMATS
from hindsift.settings.store import Setting
from hindsift_desktop.widgets.flow import FlowLayout
from hindsift_desktop.widgets.switch import Switch

# The commit is given a function, so that a typed value that cannot be parsed is reported like one that is refused.
Commit = Callable[[Callable[[], Any]], object]

_CHOICE_NAMES = {
    "system": phrase("Follow the system"),
    "light": phrase("Light"),
    "dark": phrase("Dark"),
    "auto": phrase("Automatic"),
    "*": phrase("All"),
    "hindsift": phrase("Research trails"),
    "repositories": phrase("Repositories"),
    "issues": phrase("Issues"),
    "code": phrase("Code"),
    "plain": phrase("Plain search"),
    "messages": phrase("Messages route"),
    "en": "English",
    "zh_CN": "简体中文",
}


@dataclass(frozen=True, slots=True)
class SettingEditor:
    control: QWidget
    show: Callable[[Any], object]
    wide: bool = False  # it goes under its label instead of beside it


class Lines(QPlainTextEdit):
    """Several lines that, like a line edit, say when the user has finished with them."""

    finished = Signal()

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setTabChangesFocus(True)
        self.setFixedHeight(68)

    def items(self) -> list[str]:
        return [line.strip() for line in self.toPlainText().split("\n") if line.strip()]

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._finish()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._finish()

    def _finish(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self.finished.emit()


class Dropdown(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page must not change a setting on the way


def editor_for(setting: Setting[Any], commit: Commit) -> SettingEditor:
    default = setting.default
    if isinstance(default, bool):
        return _switch(setting, commit)
    if setting.choices:
        return _several(setting, commit) if isinstance(default, list) else _one(setting, commit)
    if isinstance(default, list):
        lines = Lines(tr("One on each line"))
        lines.finished.connect(lambda: commit(lines.items))
        return SettingEditor(lines, lambda items: lines.setPlainText("\n".join(items)), wide=True)
    if isinstance(default, dict):
        source = Lines("{}")
        source.finished.connect(lambda: commit(lambda: setting.parse(source.toPlainText().strip() or "{}")))
        return SettingEditor(
            source, lambda value: source.setPlainText(json.dumps(value, ensure_ascii=False)), wide=True
        )
    return _line(setting, commit)


def _choice_name(choice: str) -> str:
    return FORMATS[choice].label if choice in FORMATS else tr(_CHOICE_NAMES.get(choice, choice))


def _switch(setting: Setting[bool], commit: Commit) -> SettingEditor:
    switch = Switch(tr(setting.label))
    switch.clicked.connect(lambda: commit(switch.isChecked))
    return SettingEditor(switch, switch.setChecked)


def _one(setting: Setting[str], commit: Commit) -> SettingEditor:
    box = Dropdown()
    box.setMinimumWidth(170)
    for choice in setting.choices:
        box.addItem(_choice_name(choice), choice)
    box.activated.connect(lambda: commit(box.currentData))
    return SettingEditor(box, lambda value: box.setCurrentIndex(box.findData(value)))


def _several(setting: Setting[list[str]], commit: Commit) -> SettingEditor:
    group = QWidget()
    flow = FlowLayout(group, spacing=12)
    boxes = {choice: QCheckBox(_choice_name(choice)) for choice in setting.choices}
    for box in boxes.values():
        flow.addWidget(box)
        box.clicked.connect(lambda: commit(lambda: [choice for choice in boxes if boxes[choice].isChecked()]))

    def show(chosen: list[str]) -> None:
        for choice, box in boxes.items():
            box.setChecked(choice in chosen)

    return SettingEditor(group, show, wide=True)


def _line(setting: Setting[Any], commit: Commit) -> SettingEditor:
    line = QLineEdit()
    numeric = not isinstance(setting.default, str)
    line.setFixedWidth(84 if numeric else 250)
    if numeric:
        line.setAlignment(Qt.AlignmentFlag.AlignRight)
        line.setToolTip(setting.expected())

    def finish() -> None:
        if line.isModified():
            line.setModified(False)
            commit(lambda: setting.parse(line.text()) if line.text().strip() or not numeric else setting.default)

    def show(value: object) -> None:
        line.setText(f"{value:.12g}" if isinstance(value, float) else str(value))
        line.setCursorPosition(0)

    line.editingFinished.connect(finish)
    return SettingEditor(line, show)

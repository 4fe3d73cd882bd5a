"""Questions that never block: a nested event loop would stall or re-enter coroutines."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QLineEdit, QMenu, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift_desktop.widgets.styled import button, label


class PromptDialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, text: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Hindsift")
        self.setAccessibleName(title)
        self.title, self.text = label(title, "heading", wrap=True), label(text, "muted", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if not text:
            self.text.hide()
        self.body = QVBoxLayout()
        self._buttons = QHBoxLayout()
        self._buttons.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 22, 24, 20)
        column.setSpacing(8)
        column.addWidget(self.title)
        column.addWidget(self.text)
        column.addLayout(self.body)
        column.addSpacing(12)
        column.addLayout(self._buttons)

    def offer(self, action: str, then: Callable[[], object] | None = None, danger: bool = False) -> None:
        """Show it. With something to do, it can be cancelled too; Enter never does what is dangerous."""
        self.confirm = button(action, "danger" if danger else "primary", self.accept)
        if then:
            cancel = button(tr("Cancel"), on_click=self.reject)
            self._buttons.addWidget(cancel)
            self.accepted.connect(then)
            cancel.setDefault(danger)
        self.confirm.setDefault(not danger)
        self._buttons.addWidget(self.confirm)
        self.setFixedSize(460, self.heightForWidth(460))
        self.open()

    def add_alternative(self, action: str, then: Callable[[], object]) -> None:
        self._buttons.insertWidget(0, button(action, on_click=then))


def tell(parent: QWidget | None, title: str, text: str) -> PromptDialog:
    prompt = PromptDialog(parent, title, text)
    prompt.offer(tr("OK"))
    return prompt


def ask(
    parent: QWidget, title: str, text: str, action: str, then: Callable[[], object], danger: bool = False
) -> PromptDialog:
    prompt = PromptDialog(parent, title, text)
    prompt.offer(action, then, danger)
    return prompt


def ask_for_text(
    parent: QWidget, title: str, text: str, action: str, then: Callable[[str], object], about: str = ""
) -> PromptDialog:
    prompt = PromptDialog(parent, title, about)
    field = QLineEdit(text)
    field.setAccessibleName(title)
    field.selectAll()
    prompt.body.addWidget(field)
    prompt.offer(action, lambda: then(field.text()))
    field.setFocus()
    return prompt


def choose_path(
    parent: QWidget,
    title: str,
    then: Callable[[Path], object],
    kind: Literal["open", "save", "folder"] = "open",
    name: str = "",
    pattern: str = "",
    confirm_overwrite: bool = True,
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(Path.home()), pattern)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own Chinese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of type:"))
    if kind == "save":
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(name).suffix.lstrip("."))
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm_overwrite)
        dialog.selectFile(name)
    else:
        dialog.setFileMode(QFileDialog.FileMode.Directory if kind == "folder" else QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    dialog.open()
    return dialog


def popup_menu(parent: QWidget) -> QMenu:
    """A menu for one showing."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setToolTipsVisible(True)
    return menu

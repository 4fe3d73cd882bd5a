"""A text that Hindsift put together, shown before it is copied or saved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift_desktop.files.saving import save_as
from hindsift_desktop.services import Services
from hindsift_desktop.theme.fonts import CAPTION, mono
from hindsift_desktop.widgets.styled import button, label

_LONGEST_PREVIEW = 60_000


class TextDialog(QDialog):
    """`remarks` and `buttons` are there to be added to."""

    def __init__(self, services: Services, window: QWidget, title: str, about: str, text: str, file_name: str) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.resize(min(760, window.width() - 40), min(600, window.height() - 40))
        self._services = services
        self.preview = QPlainTextEdit(readOnly=True)
        self.preview.setAccessibleName(title)
        self.preview.setFont(mono(CAPTION))
        self.preview.setTabStopDistance(4 * self.preview.fontMetrics().horizontalAdvance(" "))
        self.preview.setPlainText(text[:_LONGEST_PREVIEW] + "\n⋯" * (len(text) > _LONGEST_PREVIEW))

        def save() -> None:
            self.accept()
            save_as(services, window, title, file_name, text)

        self.copy = button(tr("Copy"), on_click=lambda: self.copy_and_close(text, tr("Copied")))
        self.save = button(tr("Save as…"), on_click=save)
        self.remarks, self.buttons = QVBoxLayout(), QHBoxLayout()
        self.buttons.addWidget(button(tr("Close"), on_click=self.reject))
        self.buttons.addStretch()
        self.buttons.addWidget(self.copy)
        self.buttons.addWidget(self.save)
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 22, 24, 20)
        column.setSpacing(8)
        column.addWidget(label(title, "heading", wrap=True))
        column.addWidget(label(about, "muted", wrap=True))
        column.addLayout(self.remarks)
        column.addWidget(self.preview, 1)
        column.addSpacing(6)
        column.addLayout(self.buttons)

    def copy_and_close(self, text: str, notice: str) -> None:
        QApplication.clipboard().setText(text)
        self._services.notice.emit(notice)
        self.accept()

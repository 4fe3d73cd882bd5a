"""Choosing what to export, and in which form."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from hindsift.i18n import tr
from hindsift_desktop.widgets.dialogs import PromptDialog


class ExportChoice(NamedTuple):
    form: Literal["markdown", "html"]
    steps: bool
    keep_secrets: bool
    positions: range | None


class ExportDialog(PromptDialog):
    def __init__(self, parent: QWidget, selected: range | None, then: Callable[[ExportChoice], object]) -> None:
        super().__init__(parent, tr("Export"), tr("Keys, tokens and passwords are masked unless you keep them."))
        self._selected = selected
        self.form = QComboBox()
        self.form.setAccessibleName(tr("Format"))
        self.form.addItem("Markdown", "markdown")
        self.form.addItem(tr("One HTML page"), "html")
        self.only_selected = QCheckBox(tr("Only the selected messages"))
        self.only_selected.setEnabled(selected is not None)
        self.only_selected.setChecked(selected is not None)
        self.steps = QCheckBox(tr("With steps: commands, edits and their output"))
        self.keep_secrets = QCheckBox(tr("Keep secrets"))
        self.body.setSpacing(10)
        self.body.addSpacing(4)
        for widget in (self.form, self.only_selected, self.steps, self.keep_secrets):
            self.body.addWidget(widget)
        self.offer(tr("Export…"), lambda: then(self._choice()))

    def _choice(self) -> ExportChoice:
        positions = self._selected if self.only_selected.isChecked() else None
        return ExportChoice(self.form.currentData(), self.steps.isChecked(), self.keep_secrets.isChecked(), positions)

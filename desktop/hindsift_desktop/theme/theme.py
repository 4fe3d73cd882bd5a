"""Applies the chosen theme to the whole application, and follows the system's."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from hindsift.settings.store import Settings
from hindsift.settings.window import THEME
from hindsift_desktop.theme.colours import DARK, LIGHT, Colours
from hindsift_desktop.theme.fonts import UI, font
from hindsift_resources import resource

_SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


class Theme(QObject):
    changed = Signal()

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._applied: Colours | None = None
        if not _application().styleSheet():
            QApplication.setStyle("Fusion")
            QApplication.setFont(font(UI))
        QApplication.styleHints().colorSchemeChanged.connect(self._paint)
        self.apply()

    def apply(self) -> None:
        # The scheme reaches what style sheets cannot: title bars and native dialogs.
        QApplication.styleHints().setColorScheme(_SCHEMES[self._settings.get(THEME)])
        self._paint()

    def _paint(self) -> None:
        scheme = _SCHEMES[self._settings.get(THEME)]
        if scheme == Qt.ColorScheme.Unknown:
            scheme = QApplication.styleHints().colorScheme()
        wanted = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
        if wanted is self._applied:
            return
        self._applied = wanted
        QApplication.setPalette(_palette(wanted))
        sheet = Template(resource("styles", "window.qss").read_text(encoding="utf-8"))
        _application().setStyleSheet(sheet.substitute(asdict(wanted), icons=resource("icons").as_posix()))
        self.changed.emit()


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


def _palette(tokens: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(tokens.field), QColor(tokens.canvas))
    for roles, colour in (
        ((role.Window, role.Base), tokens.canvas),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), tokens.text),
        ((role.AlternateBase, role.ToolTipBase), tokens.raised),
        ((role.Highlight, role.Accent), tokens.accent),
        ((role.HighlightedText,), tokens.on_accent),
        ((role.Link, role.LinkVisited), tokens.link),
        ((role.PlaceholderText,), tokens.muted),
        ((role.Mid, role.Dark), tokens.outline),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(tokens.muted))
    return palette

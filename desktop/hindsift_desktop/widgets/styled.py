"""Standard widgets in the looks that the style sheet names, with foreign text kept as text."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

W = TypeVar("W", bound=QWidget)


def styled(widget: W, look: str) -> W:
    widget.setProperty("look", look)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    return styled(made, look)


def button(text: str, look: str = "", on_click: Callable[[], object] | None = None) -> QPushButton:
    made = QPushButton(menu_text(text))
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return styled(made, look)


def plain_tip(text: str) -> str:
    """Tool tips guess whether text is HTML, so it is always given to them as escaped HTML."""
    wrapping = "pre-wrap" if len(text) > 60 else "pre"
    return f'<p style="white-space:{wrapping}">{html.escape(text)}</p>' if text else ""


def menu_text(text: str) -> str:
    """Menus and buttons read an ampersand as a mnemonic and a tab as the start of a shortcut."""
    return " ".join(text.split()).replace("&", "&&")

"""A scroll bar that shows where the matches are."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.widgets.quiet_bar import QuietBar


class TickedBar(QuietBar):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.ticks: list[float] = []
        self.current: float | None = None

    def set_ticks(self, ticks: list[float], current: float | None) -> None:
        """As fractions of the whole."""
        self.ticks, self.current = ticks, current
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            current = [] if self.current is None else [self.current]
            for fractions, colour in ((self.ticks, colours().tick), (current, colours().current_tick)):
                for y in {round(fraction * (self.height() - 3)) for fraction in fractions}:
                    painter.fillRect(QRect(2, y, self.width() - 4, 3), QColor(colour))

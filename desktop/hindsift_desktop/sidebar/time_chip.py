"""The chip that picks a stretch of days."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QFormLayout, QMenu

from hindsift.i18n import tr
from hindsift_desktop.sidebar.hit_text import date_text
from hindsift_desktop.widgets.chips import ChoiceChip
from hindsift_desktop.widgets.dialogs import PromptDialog


class _Days(NamedTuple):
    first: QDate
    last: QDate | None = None  # None: until now


def _last_week(today: QDate) -> _Days:
    monday = today.addDays(1 - today.dayOfWeek())
    return _Days(monday.addDays(-7), monday.addDays(-1))


# Worked out at each search, so that they stay true past midnight.
_PRESETS: dict[str, Callable[[QDate], _Days]] = {
    "today": _Days,
    "yesterday": lambda today: _Days(today.addDays(-1), today.addDays(-1)),
    "week": lambda today: _Days(today.addDays(-7)),
    "last week": _last_week,
    "month": lambda today: _Days(today.addMonths(-1)),
    "year": lambda today: _Days(today.addYears(-1)),
}


class TimeChip(ChoiceChip):
    def __init__(self) -> None:
        self._presets = [
            (tr("Any time"), None),
            (tr("Today"), "today"),
            (tr("Yesterday"), "yesterday"),
            (tr("Past week"), "week"),
            (tr("Last week, Monday to Sunday"), "last week"),
            (tr("Past month"), "month"),
            (tr("Past year"), "year"),
        ]
        super().__init__(tr("Time"), self._presets)

    def bounds(self) -> tuple[int | None, int | None]:
        """The first moment, and the one after the last, in milliseconds."""
        if not (days := self._days()):
            return None, None
        end = days.last.addDays(1).startOfDay().toMSecsSinceEpoch() if days.last else None
        return days.first.startOfDay().toMSecsSinceEpoch(), end

    def fill(self, menu: QMenu) -> None:
        super().fill(menu)
        menu.addSeparator()
        menu.addAction(tr("Choose dates…"), self._ask_for_dates)

    def _days(self) -> _Days | None:
        if isinstance(self.value, str):
            return _PRESETS[self.value](QDate.currentDate())
        return self.value if isinstance(self.value, _Days) else None

    def _ask_for_dates(self) -> None:
        today = QDate.currentDate()
        days, prompt, form = (
            self._days() or _Days(today.addDays(-7)),
            PromptDialog(self, tr("Choose dates"), ""),
            QFormLayout(),
        )
        first, last = QDateEdit(days.first), QDateEdit(days.last or today)
        for name, field in ((tr("First day"), first), (tr("Last day"), last)):
            field.setDisplayFormat("yyyy-MM-dd")
            field.setCurrentSection(QDateEdit.Section.DaySection)
            form.addRow(name, field)
        prompt.body.addLayout(form)
        prompt.offer(tr("Show"), lambda: self._choose_dates(first.date(), last.date()))
        first.setFocus()

    def _choose_dates(self, one: QDate, other: QDate) -> None:
        first, last = (one, other) if one <= other else (other, one)
        text = (
            date_text(first) if first == last else tr("{start} to {end}", start=date_text(first), end=date_text(last))
        )
        self.set_value(None)
        self.set_choices([*self._presets, (text, _Days(first, last))])
        self.set_value(_Days(first, last))
        self.chosen.emit(self.value)

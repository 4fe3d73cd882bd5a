"""Times and counts as people say them, in the window's language."""

from PySide6.QtCore import QDateTime, QLocale

from hindsift.i18n import tr


def number(value: int) -> str:
    return QLocale().toString(value)


def _day(moment: QDateTime, now: QDateTime) -> str:
    # The patterns are Qt's date formats, which each translation gives in its own order.
    pattern = tr("MMM d") if moment.date().year() == now.date().year() else tr("MMM d, yyyy")
    return QLocale().toString(moment, pattern)


def short_time(time_ms: int) -> str:
    """For a row: 5 min, 2 h, Tue, Dec 12."""
    if time_ms <= 0:
        return ""
    moment, now = QDateTime.fromMSecsSinceEpoch(time_ms), QDateTime.currentDateTime()
    minutes = moment.secsTo(now) // 60
    if -5 < minutes < 1:  # a log's clock may be a little ahead
        return tr("now")
    if 0 < minutes < 60:
        return tr("{minutes} min", minutes=minutes)
    if 0 < minutes < 24 * 60:
        return tr("{hours} h", hours=minutes // 60)
    return QLocale().toString(moment, "ddd") if 0 < moment.daysTo(now) < 7 else _day(moment, now)


def clock_time(time_ms: int) -> str:
    """For a message: the time, after the date unless that is today."""
    if time_ms <= 0:
        return ""
    moment, now = QDateTime.fromMSecsSinceEpoch(time_ms), QDateTime.currentDateTime()
    clock = moment.toString("HH:mm")
    return clock if moment.date() == now.date() else f"{_day(moment, now)} {clock}"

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


def clock_time(time_ms: int, since_ms: int | None = None) -> str:
    """For a message: the time, after the date unless that is the day of `since_ms`, or by default today."""
    if time_ms <= 0:
        return ""
    moment, now = QDateTime.fromMSecsSinceEpoch(time_ms), QDateTime.currentDateTime()
    known = now if since_ms is None else QDateTime.fromMSecsSinceEpoch(since_ms)
    clock = moment.toString("HH:mm")
    return clock if moment.date() == known.date() else f"{_day(moment, now)} {clock}"


def time_span(start_ms: int, end_ms: int) -> str:
    """For a session: Dec 12 14:02 to 14:41."""
    start, end = clock_time(start_ms), clock_time(end_ms, start_ms)
    if not start or end_ms - start_ms < 60_000:
        return start or end
    return tr("{start} to {end}", start=start, end=end)

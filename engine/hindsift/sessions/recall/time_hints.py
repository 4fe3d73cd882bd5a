"""When a query says that something happened. It is a hint, since memory is vague: nothing is filtered out."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

Days = tuple[date, date]  # the first, and the one after the last

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = {
    **{word: n for n, word in enumerate([*"一二三四五六七八九十", "十一", "十二"], 1)},
    **{word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), 1)},
    "ten": 10,
    "a": 1,
    "a couple of": 2,
    "a few": 3,
    "两": 2,
    "几": 3,
}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365, "天": 1, "周": 7, "星期": 7, "月": 30, "年": 365}
# The first and the last day meant, counted back from today.
_DAYS_BACK = {
    **dict.fromkeys(("today", "this morning", "tonight", "今天"), (0, 0)),
    **dict.fromkeys(("yesterday", "last night", "昨天", "昨晚"), (1, 1)),
    "前天": (2, 2),
    **dict.fromkeys(("this week", "past week", "the other day", "这周", "本周", "前几天"), (7, 0)),
    **dict.fromkeys(("last week", "上周", "上星期", "上个星期"), (14, 1)),
    **dict.fromkeys(("this month", "past month", "这个月", "本月"), (31, 0)),
}
_YEARS_BACK = {"this year": 0, "今年": 0, "last year": 1, "去年": 1}
_VAGUENESS = 0.25  # "eight days ago" may be two days off


class TimeHint(NamedTuple):
    start: int  # of its words in the query
    end: int
    after_ms: int
    before_ms: int


def time_hint(text: str, today: date) -> TimeHint | None:
    """The first kind of hint that the text holds. Days are local."""
    for pattern, meaning in _HINTS:
        if (found := pattern.search(text)) and (days := meaning(today, *(each.lower() for each in found.groups("")))):
            after, before = (int(datetime.combine(max(day, date(1971, 1, 1)), time()).timestamp()) for day in days)
            return TimeHint(*found.span(), after * 1000, before * 1000)
    return None


def _back(today: date, first: int, last: int) -> Days:
    return today - timedelta(first), today - timedelta(max(last, 0) - 1)


def _ago(today: date, count: str, unit: str) -> Days:
    days = _number(count) * _UNIT_DAYS[unit]
    slack = max(round(days * _VAGUENESS), _UNIT_DAYS[unit] // 2, 1)
    return _back(today, days + slack, days - slack)


def _month(today: date, month: int, year: str = "") -> Days | None:
    """Without a year, the latest such month."""
    if not 1 <= month <= len(_MONTHS):
        return None
    number = int(year) if year.isdigit() else today.year - _YEARS_BACK.get(year, month > today.month)
    return date(number, month, 1), date(number + month // 12, month % 12 + 1, 1)


def _year(today: date, words: str) -> Days:
    year = today.year - _YEARS_BACK[words]
    return date(year, 1, 1), date(year + 1, 1, 1)


def _weekday(today: date, name: str) -> Days:
    days = (today.weekday() - _WEEKDAYS.index(name) - 1) % 7 + 1
    return _back(today, days, days)


def _number(word: str) -> int:
    return _NUMBERS.get(word) or int(word)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


def _alone(pattern: str) -> re.Pattern[str]:
    """Not inside a longer word or an identifier."""
    return re.compile(rf"(?<![\w./-])(?:{pattern})(?![\w(])", re.IGNORECASE | re.ASCII)


_NUMBER = rf"\d{{1,2}}|{_any_of(_NUMBERS)}"
_HINTS: list[tuple[re.Pattern[str], Callable[..., Days | None]]] = [
    (_alone(f"({_NUMBER})[ 个]*({_any_of(_UNIT_DAYS)})(?:s? ago|以?前)"), _ago),
    (_alone(f"({_any_of(_DAYS_BACK)})"), lambda today, words: _back(today, *_DAYS_BACK[words])),
    (_alone("last month|上个?月"), lambda today: _month(today, (today.month - 2) % 12 + 1)),
    (
        _alone(rf"(?:in|last|during|around|early|late) ({_any_of(_MONTHS)})(?:,? (20\d\d))?"),
        lambda today, name, year: _month(today, _MONTHS.index(name) + 1, year),
    ),
    (
        _alone(rf"(?:(20\d\d|今年|去年)年?)?({_NUMBER})月份?"),
        lambda today, year, month: _month(today, _number(month), year),
    ),
    (_alone(f"({_any_of(_YEARS_BACK)})"), _year),
    (_alone(f"(?:on|last) ({_any_of(_WEEKDAYS)})"), _weekday),
]

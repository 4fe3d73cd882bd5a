from datetime import date, datetime

import pytest

from hindsift.sessions.recall.time_hints import time_hint

TODAY = date(2026, 2, 11)  # a Wednesday


@pytest.mark.parametrize(
    ("text", "first", "after_last"),
    [
        ("the crash Yesterday", "2026-02-10", "2026-02-11"),
        ("上周的报错", "2026-01-28", "2026-02-11"),
        ("in March", "2025-03-01", "2025-04-01"),
        ("in december 2023", "2023-12-01", "2024-01-01"),
        ("去年1月的会议", "2025-01-01", "2025-02-01"),
        ("last month", "2026-01-01", "2026-02-01"),
        ("two weeks ago", "2026-01-24", "2026-02-02"),
        ("三天前", "2026-02-07", "2026-02-10"),
        ("on monday", "2026-02-09", "2026-02-10"),
        ("last year", "2025-01-01", "2026-01-01"),
    ],
)
def test_hints(text, first, after_last):
    hint = time_hint(text, TODAY)
    assert [str(datetime.fromtimestamp(ms / 1000).date()) for ms in hint[2:]] == [first, after_last]


@pytest.mark.parametrize("text", ["it may march on", "date.today()", "is_today", "13月", "一个月的租金"])
def test_other_text_is_no_hint(text):
    assert time_hint(text, TODAY) is None

"""Colour tokens. Every pair of ink and ground in use meets WCAG AA."""

from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtGui import QGuiApplication


class Tone(StrEnum):
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"
    NEUTRAL = "neutral"
    ACCENT = "accent"


@dataclass(frozen=True, slots=True)
class Colours:
    dark: bool
    canvas: str
    sidebar: str
    raised: str
    field: str
    code: str
    hover: str
    selected: str
    border: str
    outline: str
    text: str
    soft: str
    muted: str
    link: str
    accent: str
    accent_hover: str
    on_accent: str
    accent_soft: str
    mark: str
    current_mark: str
    on_mark: str
    focus_card: str
    tick: str
    current_tick: str
    good: str
    good_fill: str
    warn: str
    warn_fill: str
    bad: str
    bad_fill: str
    added: str
    added_part: str
    removed: str
    removed_part: str
    keyword: str
    string: str
    number: str
    function: str

    def tone(self, tone: Tone) -> tuple[str, str]:
        """Ink and fill."""
        return {
            Tone.GOOD: (self.good, self.good_fill),
            Tone.WARN: (self.warn, self.warn_fill),
            Tone.BAD: (self.bad, self.bad_fill),
            Tone.NEUTRAL: (self.soft, self.hover),
            Tone.ACCENT: (self.link, self.accent_soft),
        }[tone]


LIGHT = Colours(
    dark=False,
    canvas="#ffffff",
    sidebar="#f5f6f8",
    raised="#f2f4f8",
    field="#ffffff",
    code="#f6f7f9",
    hover="#e9ebf0",
    selected="#e2e9fd",
    border="#e2e5ea",
    outline="#cdd2db",
    text="#1b2130",
    soft="#3f4757",
    muted="#5d6676",
    link="#2550cc",
    accent="#3a63e0",
    accent_hover="#2f55cc",
    on_accent="#ffffff",
    accent_soft="#e9eefe",
    mark="#ffe588",
    current_mark="#ffab40",
    on_mark="#1b2130",
    focus_card="#fffaea",
    tick="#e6b422",
    current_tick="#e07800",
    good="#146c34",
    good_fill="#dcf5e3",
    warn="#7a5200",
    warn_fill="#fdefc8",
    bad="#b0261c",
    bad_fill="#fde4e1",
    added="#e8f8ed",
    added_part="#c6efd2",
    removed="#fef1ef",
    removed_part="#fcdeda",
    keyword="#8234c4",
    string="#17753a",
    number="#a84b00",
    function="#1f5bc4",
)

DARK = Colours(
    dark=True,
    canvas="#191b21",
    sidebar="#131519",
    raised="#242730",
    field="#1f222a",
    code="#121419",
    hover="#272b34",
    selected="#243052",
    border="#2b2f39",
    outline="#414755",
    text="#e7e9ee",
    soft="#c4c9d4",
    muted="#9aa3b4",
    link="#8fadff",
    accent="#4169e1",
    accent_hover="#375dd0",
    on_accent="#ffffff",
    accent_soft="#222c49",
    mark="#66521a",
    current_mark="#a85a00",
    on_mark="#fffaf0",
    focus_card="#242320",
    tick="#b8952e",
    current_tick="#ff9d33",
    good="#79dba0",
    good_fill="#173524",
    warn="#f0c766",
    warn_fill="#3a2f12",
    bad="#ff9d94",
    bad_fill="#44211f",
    added="#14261c",
    added_part="#1b3f29",
    removed="#2d191a",
    removed_part="#522423",
    keyword="#cf9dff",
    string="#8fd6a3",
    number="#f5b074",
    function="#8ab8ff",
)


def colours() -> Colours:
    """The tokens that the application's palette was made from."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT

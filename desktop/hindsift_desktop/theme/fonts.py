"""Type sizes, in device-independent pixels so that they agree across platforms."""

import sys
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase

CAPTION, UI, BODY, HEADING = 12, 13, 14, 16

_CHINESE = ("PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei")
_LINUX_SANS = ("Inter", "Adwaita Sans", "Noto Sans", "Ubuntu")
_MONO = ("SF Mono", "Menlo", "Cascadia Mono", "Consolas", "JetBrains Mono", "DejaVu Sans Mono")


@cache
def _families(fixed: bool) -> list[str]:
    """Naming the Chinese font keeps Japanese forms of shared characters away. Missing names slow Qt's matching."""
    kind = QFontDatabase.SystemFont.FixedFont if fixed else QFontDatabase.SystemFont.GeneralFont
    preferred = _MONO if fixed else _LINUX_SANS if sys.platform == "linux" else ()
    latin = next(filter(QFontDatabase.hasFamily, preferred), QFontDatabase.systemFont(kind).family())
    return [latin, *list(filter(QFontDatabase.hasFamily, _CHINESE))[:1]]


def _font(size: int, weight: QFont.Weight, fixed: bool) -> QFont:
    made = QFont(_families(fixed))
    made.setPixelSize(size)
    made.setWeight(weight)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return made


def font(size: int = BODY, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    return _font(size, weight, fixed=False)


def mono(size: int = UI) -> QFont:
    return _font(size, QFont.Weight.Normal, fixed=True)

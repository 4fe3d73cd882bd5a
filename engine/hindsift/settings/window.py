"""The window's settings, declared here so that the command line can change them without Qt."""

from typing import Any

from hindsift.i18n import phrase
from hindsift.settings.store import Setting

THEME = Setting("window.theme", "system", phrase("Theme"), choices=("system", "light", "dark"))
LANGUAGE = Setting("window.language", "system", phrase("Language"), choices=("system", "en", "zh_CN"))
MARK_TERMS = Setting("window.mark_terms", True, phrase("Mark search terms"))
OPEN_AT_MATCH = Setting(
    "window.open_at_match", True, phrase("Open sessions at the match"), phrase("Otherwise they open at the end.")
)

SETTINGS: tuple[Setting[Any], ...] = (THEME, LANGUAGE, MARK_TERMS, OPEN_AT_MATCH)

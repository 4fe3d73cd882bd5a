import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from hindsift.settings.window import THEME
from hindsift_desktop.theme.colours import DARK, LIGHT, Tone, colours

GROUNDS = ("canvas", "sidebar", "raised", "field", "code", "hover", "selected", "accent_soft", "focus_card")


def contrast(*pair):
    def luminance(name):
        channels = QColor(name).getRgbF()[:3]
        linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
        return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("tokens", [LIGHT, DARK], ids=["light", "dark"])
def test_text_meets_wcag_aa(tokens):
    pairs = [(ink, ground) for ink in ("text", "soft", "muted", "link") for ground in GROUNDS]
    pairs += [(ink, "code") for ink in ("keyword", "string", "number", "function")]
    pairs += [("on_accent", "accent"), ("on_accent", "accent_hover"), ("on_mark", "mark"), ("on_mark", "current_mark")]
    on_diffs = ("text", "muted", "keyword", "string", "number", "function")
    pairs += [(ink, ground) for ink in on_diffs for ground in ("added", "added_part", "removed", "removed_part")]
    ratios = {pair: contrast(*(getattr(tokens, name) for name in pair)) for pair in pairs}
    ratios |= {tone: contrast(*tokens.tone(tone)) for tone in Tone}
    assert {pair: ratio for pair, ratio in ratios.items() if ratio < 4.5} == {}


def test_the_window_changes_theme_at_once(window):
    for choice, tokens in (("dark", DARK), ("light", LIGHT)):
        window.services.change(THEME, choice)
        assert colours() is tokens
        assert window.sidebar.grab().toImage().pixelColor(2, 2).name() == tokens.sidebar
        assert window.centre.grab().toImage().pixelColor(5, 200).name() == tokens.canvas


def test_the_systems_theme_is_followed(window, qapp, monkeypatch):
    hints = qapp.styleHints()
    for scheme, tokens in ((Qt.ColorScheme.Dark, DARK), (Qt.ColorScheme.Light, LIGHT)):
        monkeypatch.setattr(hints, "colorScheme", lambda scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        assert colours() is tokens

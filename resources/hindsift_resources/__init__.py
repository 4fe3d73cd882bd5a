"""Icons, styles, translations, site rules, fitted weights and sample sessions."""

from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(__file__).parent.joinpath(*parts)

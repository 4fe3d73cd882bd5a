import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)([*+?]|\{+[0-9,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python 3.11.2 matches `(?:ab|c)*+` wrongly. `(?>(?:ab|c)*)` means the same, and is right there."""
    sources = [file for folder in ("engine", "desktop") for file in (ROOT / folder).rglob("*.py")]
    assert sources
    assert [file.name for file in sources if POSSESSIVE_GROUP.search(file.read_text(encoding="utf-8"))] == []

"""How the settings say that logs are to be read."""

import re
from collections.abc import Iterable
from typing import cast

from hindsift.errors import LimitError
from hindsift.messages import tr
from hindsift.sessions.options import HUMAN_KINDS, INDEX_TOOLS, INJECTED_PATTERNS, INJECTED_PREFIXES
from hindsift.sessions.sources.base import SPOKEN, TOOLS, Kind, ReadRules
from hindsift.settings import Settings

_PATTERN_SECONDS = 2


class SlowPattern(LimitError):
    pass


class _TimedPattern:
    """The standard library cannot stop a pattern that backtracks without end."""

    def __init__(self, pattern: str) -> None:
        import regex

        self._pattern = regex.compile(pattern)

    def search(self, text: str) -> object:
        try:
            return self._pattern.search(text, timeout=_PATTERN_SECONDS)
        except TimeoutError:
            raise SlowPattern(
                tr(
                    "“{pattern}” took over {seconds} seconds on one prompt. Simplify or remove it in {setting}.",
                    pattern=self._pattern.pattern,
                    seconds=_PATTERN_SECONDS,
                    setting=INJECTED_PATTERNS.key,
                )
            ) from None


def read_rules(settings: Settings, kinds: Iterable[Kind]) -> ReadRules:
    return ReadRules(
        frozenset(kinds),
        tuple(settings.get(HUMAN_KINDS)),
        tuple(settings.get(INJECTED_PREFIXES)),
        tuple(cast(re.Pattern[str], _TimedPattern(each)) for each in settings.get(INJECTED_PATTERNS)),
    )


def is_own_tool(name: str) -> bool:
    """What Hindsift answered to an agent is in that agent's log, and must not come back as a hit."""
    return name.startswith(("mcp__hindsift__", "hindsift.", "hindsift__"))


def stored_kinds(settings: Settings) -> frozenset[Kind]:
    return SPOKEN | TOOLS if settings.get(INDEX_TOOLS) else SPOKEN


def reading_settings(settings: Settings) -> list[object]:
    """When these change, every log is read again."""
    return [
        settings.get(INDEX_TOOLS),
        *(settings.get(each) for each in (HUMAN_KINDS, INJECTED_PREFIXES, INJECTED_PATTERNS)),
    ]

"""How the settings say that logs are to be read."""

import re

from hindsift.sessions.options import HUMAN_KINDS, INJECTED_PATTERNS, INJECTED_PREFIXES
from hindsift.sessions.sources.base import EventKind, ReadRules
from hindsift.settings.store import Settings
from hindsift.text.patterns import compile_pattern

_OWN_TOOL = re.compile(r"(?:mcp[-_]+(?:user-)?)?hindsift[-_.]")  # each agent spells it in its own way


def read_rules(settings: Settings) -> ReadRules:
    return ReadRules(
        frozenset(EventKind),
        tuple(settings.get(HUMAN_KINDS)),
        tuple(settings.get(INJECTED_PREFIXES)),
        tuple(map(compile_pattern, settings.get(INJECTED_PATTERNS))),
    )


def is_own_tool(name: str) -> bool:
    """What Hindsift answered to an agent is in that agent's log, and must not come back as a hit."""
    return bool(_OWN_TOOL.match(name))


def reading_settings(settings: Settings) -> list[object]:
    """When these change, every log is read again."""
    return [settings.get(each) for each in (HUMAN_KINDS, INJECTED_PREFIXES, INJECTED_PATTERNS)]

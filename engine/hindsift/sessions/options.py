"""Settings of sessions."""

from typing import Any

from hindsift.i18n import phrase
from hindsift.settings.store import Setting
from hindsift.text.patterns import compile_pattern


def _without_blanks(items: list[str]) -> list[str]:
    return [item.strip() for item in items if item.strip()]


def _valid_patterns(patterns: list[str]) -> list[str]:
    for pattern in patterns:
        compile_pattern(pattern)
    return [pattern for pattern in patterns if pattern.strip()]


PAUSED = Setting(
    "index.paused",
    False,
    phrase("Pause indexing"),
    phrase("New messages are read only when you refresh. What is stored stays searchable."),
)
INDEX_FOLDER = Setting(
    "index.folder",
    "",
    phrase("Index folder"),
    phrase("Where the search index is built. When empty, it is beside the library."),
    clean=str.strip,
)
INDEX_TOOLS = Setting(
    "index.tools",
    True,
    phrase("Also index tool calls and results"),
    phrase("Makes searching commands and their output instant. Without it they are still searched, but slowly."),
)
EXCLUDED_SESSIONS: Setting[list[str]] = Setting(
    "index.excluded_sessions",
    [],
    phrase("Excluded sessions"),
    phrase("Ids of sessions that are neither read nor shown, with their subagents."),
    clean=_without_blanks,
    explicit_reset=True,
)
EXCLUDED_PROJECTS: Setting[list[str]] = Setting(
    "index.excluded_projects",
    [],
    phrase("Excluded projects"),
    phrase("Sessions in these folders or below are neither read nor shown. A bare name means any folder so named."),
    clean=_without_blanks,
    explicit_reset=True,
)
HUMAN_KINDS = Setting(
    "index.human_kinds",
    ["user"],
    phrase("Human source kinds"),
    phrase("Where a log records who wrote a prompt, these kinds count as typed by you. An empty list allows all."),
    clean=_without_blanks,
)
INJECTED_PREFIXES: Setting[list[str]] = Setting(
    "index.injected_prefixes",
    [],
    phrase("Prefixes of injected text"),
    phrase("A prompt that opens with one of these was not typed by you, and is not searched."),
    clean=_without_blanks,
)
INJECTED_PATTERNS: Setting[list[str]] = Setting(
    "index.injected_patterns",
    [],
    phrase("Patterns of injected text"),
    phrase("A prompt that matches one of these regular expressions was not typed by you, and is not searched."),
    clean=_valid_patterns,
)
SNIPPET_LENGTH = Setting("find.snippet_length", 240, phrase("Snippet length, in characters"), bounds=(40, 2000))
MOST_TERMS = Setting(
    "find.most_terms",
    8,
    phrase("Most terms in a query"),
    phrase("Further terms are left out, and the results say so."),
    bounds=(1, 64),
)

SETTINGS: tuple[Setting[Any], ...] = (
    PAUSED,
    INDEX_FOLDER,
    INDEX_TOOLS,
    EXCLUDED_SESSIONS,
    EXCLUDED_PROJECTS,
    HUMAN_KINDS,
    INJECTED_PREFIXES,
    INJECTED_PATTERNS,
    SNIPPET_LENGTH,
    MOST_TERMS,
)

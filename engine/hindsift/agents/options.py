"""What each connected agent may read, and send on to search providers."""

from typing import Any

from hindsift.i18n import phrase
from hindsift.sessions.sources import CATALOG
from hindsift.settings.store import Setting

ALL = "*"
AGENT_SOURCES = tuple(name for name, listing in CATALOG.items() if listing.roots)

SHARED_SOURCES: dict[str, Setting[list[str]]] = {
    source: Setting(
        f"agents.{source}.shared_sources",
        [],
        phrase("Also share sessions from"),
        phrase("An agent always sees its own. What it reads goes to its model provider."),
        choices=(ALL, *CATALOG, "hindsift"),
    )
    for source in AGENT_SOURCES
}
SHARED_PROJECTS: dict[str, Setting[list[str]]] = {
    source: Setting(
        f"agents.{source}.shared_projects",
        [],
        phrase("Also share these projects"),
        phrase("Folders, or * for all. An agent always sees the project that it is working in."),
    )
    for source in AGENT_SOURCES
}
CONTEXT_WORDS = {
    source: Setting(
        f"agents.{source}.context_words",
        False,
        phrase("Add words from its conversation to its web searches"),
        phrase("Such as the language and libraries in play. The agent is shown the query as sent."),
    )
    for source in AGENT_SOURCES
}

SETTINGS: tuple[Setting[Any], ...] = tuple(
    group[source] for source in AGENT_SOURCES for group in (SHARED_SOURCES, SHARED_PROJECTS, CONTEXT_WORDS)
)

"""Where each declared setting appears. A new one needs no entry here: it joins the section of its key's prefix."""

from typing import Any, NamedTuple

from hindsift.agents.options import AGENT_SOURCES
from hindsift.i18n import phrase
from hindsift.settings.registry import all_settings
from hindsift.settings.store import Setting


class _Section(NamedTuple):
    page: str
    title: str
    prefixes: tuple[str, ...]


# A setting goes to its longest prefix. Those without a title have controls of their own.
_SECTIONS = (
    _Section("general", phrase("Appearance"), ("window.",)),
    _Section("general", phrase("Finding sessions"), ("find.", "window.mark_terms", "window.open_at_match")),
    _Section("general", phrase("The web"), ("web.results", "research.private")),
    _Section("general", phrase("Other"), ("",)),
    _Section("service", phrase("In the background"), ("service.",)),
    _Section("index", phrase("Indexing"), ("index.",)),
    _Section("index", phrase("What is left out"), ("index.excluded", "index.human", "index.injected")),
    _Section("providers", "", ("providers.", "web.deep.providers")),
    _Section("providers", phrase("Size of a Deep search"), ("web.deep.", "research.excerpt")),
    _Section("network", phrase("Connection"), ("network.",)),
    _Section("network", phrase("Reading pages"), ("fetch.",)),
    _Section("network", phrase("Cache"), ("web.cache.",)),
    _Section("network", phrase("Waiting for providers"), ("web.",)),
    _Section("research", phrase("Searching, briefs and checks"), ("research.",)),
    _Section("judge", phrase("Judge"), ("judge.",)),
    _Section("models", phrase("Local models"), ("models.",)),
    _Section("agents", "", tuple(f"agents.{source}." for source in AGENT_SOURCES)),
)
_BY_PREFIX = {prefix: section for section in _SECTIONS for prefix in section.prefixes}


def sections_of(page: str) -> list[tuple[str, list[Setting[Any]]]]:
    members: dict[_Section, list[Setting[Any]]] = {section: [] for section in _SECTIONS}
    for setting in all_settings():
        members[_BY_PREFIX[max(filter(setting.key.startswith, _BY_PREFIX), key=len)]].append(setting)
    return [
        (each.title, settings) for each, settings in members.items() if each.page == page and each.title and settings
    ]

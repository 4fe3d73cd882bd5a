"""The table of languages, libraries and tools, and the evidence for each in a piece of text."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import HAN
from hindsift_resources import resource

Kind = Literal["language", "library", "tool"]

# A whole path, address or host is one token, so that a name inside it is not taken for a mention.
_TOKEN = re.compile(r"[A-Za-z@./\\~](?>(?:[A-Za-z0-9_+#@/\\-]|[.:]+(?=[A-Za-z0-9_/\\]))*)(?:!(?=[(\[]))?")
_FENCE = re.compile(r"``` *([\w+#-]+)\n")
_IMPORTS = [
    re.compile(pattern)
    for pattern in (
        r"\n[ \t]*(?:import|from|use|using) +([\w.]+)",
        r"""(?:from |require\(|import )["'](?:package:|@)?([\w-]+)""",
        r'"(?:github\.com/[\w-]+/)([\w-]+)[\w/]*"\n',
        r"(?:install |cargo add |library\()([\w-]+)",
    )
]
_NAME_BEFORE = re.compile(rf"(?:\b(?:in|using|with|learning|learn) |`|[{HAN}] ?)$", re.IGNORECASE)
_WORKING_IN = re.compile(r"\b(?:in|using|learning|learn|writing|write) $")
_HAN = re.compile(f"[{HAN}]")
_NAME_AFTER = re.compile(
    rf" ?[{HAN}]|`|['’]s | \d\.\d"
    r"| (?:is|has|uses|does|code|app|program|project|library|module|package|server|service)\b"
)
_LETTER_BEFORE = re.compile(
    r"(?:vitamin|plan|option|grade|type|hepatitis|class|[\d°]|维生素|选项|方案) ?$", re.IGNORECASE
)
_LEFT_BEHIND = re.compile(
    r"(?:\b(?:from|unlike|than|not|of|like|forget|leaving|was|were|used|know|(?:port|rewrit|migrat|convert|translat)\w+"
    r"(?: \w+){0,2}) (?:in )?|(?:从|不用|不是|不像|类似|之前用|以前用|以前写|原来用|把)[^，。到成]{0,3})$",
    re.IGNORECASE,
)
_VERB_GO = re.compile(r"(?:\b(?:to|i|we|you|it|they|let's|the) go\b|\bgo (?:to|back|through|on|with|for|up|out)\b)")


@dataclass(frozen=True, slots=True, eq=False)
class Technology:
    name: str
    kind: Kind
    parent: str  # a library's language, or what a language or tool extends
    area: frozenset[str]  # the words of queries that concern it
    common: bool
    framework: bool


@dataclass(frozen=True, slots=True)
class Mentions:
    technology: Technology
    weight: float
    certain: bool  # false for a name such as Java or Rust, which also means something else


class TechnologyTable:
    def __init__(self, source: dict[str, Any]) -> None:
        self._areas = {name: frozenset(listed.split()) for name, listed in source["areas"].items()}
        self._frameworks = source["frameworks"]
        self.names: dict[str, Technology] = {}
        self._marks: dict[str, Technology] = {}
        self._files: dict[str, Technology] = {}
        self._phrases: dict[str, Technology] = {}
        self._imports: dict[str, Technology] = {}
        self._syntax: dict[Technology, re.Pattern[str]] = {}
        for language, entry in source["languages"].items():
            self._add(language, "language", entry.get("extends", ""), entry)
            for library, details in entry.get("libraries", {}).items():
                self._add(library, "library", language, details)
        for tool, entry in source["tools"].items():
            self._add(tool, "tool", entry.get("extends", ""), entry)
        self._first_words = {name.split()[0] for name in self.names}
        # Public knowledge, in lower case: never private, whatever its shape.
        self.public = frozenset(self.names) | {mark.lower() for mark in self._marks}

    def _add(self, name: str, kind: Kind, parent: str, entry: dict[str, Any]) -> None:
        area = entry.get("area")
        words = self._areas[area] if area else frozenset(entry.get("jargon", "").split())
        technology = Technology(name, kind, parent, words, entry.get("common", False), area in self._frameworks)
        names = [name.lower(), *entry.get("aliases", "").split()]
        self.names.update(dict.fromkeys(names, technology))
        self._marks.update(dict.fromkeys(entry.get("marks", "").split(), technology))
        files = [*(names if kind == "language" else ()), *entry.get("files", "").split()]
        self._files.update(dict.fromkeys(files, technology))
        self._phrases.update(dict.fromkeys(entry.get("phrases", ()), technology))
        self._imports.update(dict.fromkeys([*names, *entry.get("imports", "").split()], technology))
        if "syntax" in entry:
            self._syntax[technology] = re.compile(rf"\n[ \t]*+(?:{entry['syntax']})", re.MULTILINE)

    def named_in_query(self, query: str) -> list[Technology]:
        """People type queries in lower case, so a common word is a name there when it leads or ends the query."""
        found = []
        for technology, token in self._mentions(query):
            at_edge = token.start() == 0 or (token.end() == len(query) and technology.kind == "language")
            if self._is_name(technology, token) or (at_edge and not _VERB_GO.search(query.lower())):
                found.append(technology)
        return found

    def evidence(self, text: str) -> Iterator[Mentions]:
        seen: Counter[Technology] = Counter()
        for technology, token in self._mentions(text):
            if self._is_name(technology, token):
                seen[technology] += 1
                left_behind = _LEFT_BEHIND.search(text, max(0, token.start() - 40), token.start())
                certain = _is_unmistakable(token[0]) or _is_worked_in(technology, token)
                yield Mentions(technology, (0.3 if left_behind else 1) / seen[technology], certain)
        for token in dict.fromkeys(_TOKEN.findall(text)):
            if marked := self._marks.get(token) or (not token.isalpha() and self._owner_of(token)):
                seen[marked] += 1
                yield Mentions(marked, 0.8 / seen[marked], _is_unmistakable(token))
        yield from (Mentions(technology, 1, True) for technology in self._in_code(f"\n{text}"))

    def _mentions(self, text: str) -> Iterator[tuple[Technology, re.Match[str]]]:
        end = 0
        for token in _TOKEN.finditer(text):
            word = token[0].lower()
            if word[-1].isdigit() and word not in self.names:
                word = word.rstrip("0123456789.") if len(word) > 4 else ""  # as in Python3.12
            if word not in self._first_words or token.start() < end:
                continue
            second = _TOKEN.match(text, token.end() + 1)
            if second and (technology := self.names.get(f"{word} {second[0].lower()}")):
                end = second.end()
                yield technology, token
            elif word in self.names:
                yield self.names[word], token

    def _is_name(self, technology: Technology, token: re.Match[str]) -> bool:
        if not technology.common or token[0].lower() != technology.name.lower():
            return True
        before = token.string[max(0, token.start() - 12) : token.start()]
        if _LETTER_BEFORE.search(before):
            return False
        if _NAME_BEFORE.search(before) or _NAME_AFTER.match(token.string, token.end()):
            return True
        return len(token[0]) > 1 and token[0][0].isupper() and before[-2:-1].isalpha() and before[-1] == " "

    def _owner_of(self, token: str) -> Technology | None:
        head, separator, _ = token.replace("::", ".").partition(".")
        if not separator:
            return None
        extension = token.rpartition(".")[2].partition(":")[0]
        if extension in self._files:
            return self._files[extension]
        # asyncio.gather is code, whereas redis.internal is a host and flask.example.com a site.
        named = self.names.get(head)
        is_member = token.count(".") < 2 and extension not in vocabulary().infrastructure and "/" not in token
        return named if named and named.kind == "library" and is_member else None

    def _in_code(self, text: str) -> set[Technology]:
        found = {technology for technology, syntax in self._syntax.items() if syntax.search(text)}
        found.update(technology for phrase, technology in self._phrases.items() if phrase in text)
        # Commands for any language are fenced as shell.
        labels = {label.lower() for label in _FENCE.findall(text)} - {"bash", "zsh", "powershell"}
        modules = (module.lower() for pattern in _IMPORTS for module in pattern.findall(text))
        imported = {part for module in modules for part in module.split(".")[:2]}
        named = [self._files.get(label) or self.names.get(label) for label in labels]
        return found.union(filter(None, [*named, *map(self._imports.get, imported)]))


def _is_unmistakable(token: str) -> bool:
    return len(token) > 3 and token.lower() not in vocabulary().counts


def _is_worked_in(technology: Technology, token: re.Match[str]) -> bool:
    """Whether the words around it settle the matter. In Chinese, the island and the snake have names of their own."""
    text, start = token.string, token.start()
    if len(token[0]) == 1:
        return False
    if _HAN.search(text, max(0, start - 2), token.end() + 2):
        return True
    return (
        technology.kind == "language"
        and token[0][0].isupper()
        and bool(_WORKING_IN.search(text, max(0, start - 10), start))
    )


@cache
def table() -> TechnologyTable:
    return TechnologyTable(tomllib.loads(resource("rewriting", "technologies.toml").read_text(encoding="utf-8")))

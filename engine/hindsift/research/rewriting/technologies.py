"""The table of languages, libraries and tools, and the evidence for each in a piece of text."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import HAN, Token, stem, tokens
from hindsift_resources import resource

Kind = Literal["language", "library", "tool"]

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
_HAN = re.compile(f"[{HAN}]")
_IN_ADDRESS = re.compile(r"[/\\@]")
_MARK = 0.8  # the weight of a telltale token, against a name
_LEFT = 0.3  # and of a name that the user is moving away from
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
    area: frozenset[str]  # the stems of queries that concern it
    common: bool
    framework: bool
    everywhere: bool  # it comes up in any project, so only a query in its area needs it


class Mention(NamedTuple):
    technology: Technology
    weight: float
    certain: bool  # false for a name such as Java or Rust, which also means something else


class TechnologyTable:
    def __init__(self, source: dict[str, Any]) -> None:
        self._areas = {name: frozenset(map(stem, listed.split())) for name, listed in source["areas"].items()}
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
        # Public knowledge, in lower case: never private, whatever its shape.
        self.public = frozenset(self.names) | {mark.lower() for mark in self._marks}

    def _add(self, name: str, kind: Kind, parent: str, entry: dict[str, Any]) -> None:
        area = entry.get("area")
        words = self._areas[area] if area else frozenset(map(stem, entry.get("jargon", "").split()))
        common, everywhere = entry.get("common", False), entry.get("everywhere", False)
        technology = Technology(name, kind, parent, words, common, area in self._frameworks, everywhere)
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
        for technology, token in self._mentions(query, tokens(query)):
            at_edge = token.start == 0 or (token.end == len(query) and technology.kind == "language")
            if _is_name(technology, token, query) or (at_edge and not _VERB_GO.search(query.lower())):
                found.append(technology)
        return found

    def evidence(self, text: str) -> Iterator[Mention]:
        """Names, telltale tokens and code. Each further mention of a technology weighs less."""
        seen: Counter[Technology] = Counter()
        latin = tokens(_HAN.sub(" ", text))
        for technology, token in self._mentions(text, latin):
            if _is_name(technology, token, text):
                seen[technology] += 1
                left_behind = _LEFT_BEHIND.search(text, max(0, token.start - 40), token.start)
                # In Chinese, the island and the snake have names of their own.
                in_chinese = len(token.text) > 1 and _HAN.search(text, max(0, token.start - 2), token.end + 2)
                certain = bool(in_chinese) or _is_unmistakable(token.text)
                yield Mention(technology, (_LEFT if left_behind else 1) / seen[technology], certain)
        for word, sigiled in dict.fromkeys((token.text, _with_sigil(token, text)) for token in latin):
            if marked := self._marks.get(sigiled) or self._marks.get(word) or self._owner_of(word):
                seen[marked] += 1
                yield Mention(marked, _MARK / seen[marked], _is_unmistakable(sigiled))
        yield from (Mention(technology, 1, True) for technology in self._in_code(f"\n{text}"))

    def _mentions(self, text: str, found: list[Token]) -> Iterator[tuple[Technology, Token]]:
        """A name inside a path or an address is no mention."""
        end = 0
        for token, following in zip(found, [*found[1:], None], strict=False):
            word = _with_sigil(token, text).lower()
            pair = self.names.get(f"{word} {following.text.lower()}") if following else None
            technology = pair or self.names.get(word) or (len(word) > 4 and self.names.get(word.rstrip("0123456789.")))
            if (
                technology
                and token.start >= end
                and not _IN_ADDRESS.search(text, max(0, token.start - 1), token.end + 1)
            ):
                end = following.end if following and pair else token.end
                yield technology, token

    def _owner_of(self, token: str) -> Technology | None:
        head, separator, _ = token.replace("::", ".").partition(".")
        if not separator:
            return None
        extension = token.rpartition(".")[2].partition(":")[0]
        if extension in self._files:
            return self._files[extension]
        # asyncio.gather is code, whereas redis.internal is a host and flask.example.com a site.
        named = self.names.get(head)
        is_member = token.count(".") < 2 and extension not in vocabulary().infrastructure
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


def _with_sigil(token: Token, text: str) -> str:
    """The token with the sign that makes it an annotation, a macro or .NET."""
    before, after = text[max(0, token.start - 1) : token.start], text[token.end : token.end + 2]
    return (before if before in ("@", ".") else "") + token.text + ("!" if after in ("!(", "![") else "")


def _is_unmistakable(token: str) -> bool:
    return len(token) > 3 and token.lower() not in vocabulary().counts


def _is_name(technology: Technology, token: Token, text: str) -> bool:
    """Whether a name that is also a common word, such as Go, is written as a name here."""
    if not technology.common or token.text.lower() != technology.name.lower():
        return True
    before = text[max(0, token.start - 12) : token.start]
    if _LETTER_BEFORE.search(before):
        return False
    if _NAME_BEFORE.search(before) or _NAME_AFTER.match(text, token.end):
        return True
    return len(token.text) > 1 and token.text[0].isupper() and before[-2:-1].isalpha() and before[-1] == " "


@cache
def table() -> TechnologyTable:
    return TechnologyTable(tomllib.loads(resource("rewriting", "technologies.toml").read_text(encoding="utf-8")))

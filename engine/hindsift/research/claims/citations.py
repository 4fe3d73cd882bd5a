"""Citations in a Markdown answer: links, bare URLs, and markers with the reference list that they point to."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from hindsift.text.urls import find_urls

_TARGET = r"""\(\s*<?(?P<target>(?>(?:[^\s()<>]|\([^\s()]*\)){1,2000}))>?(?:\s+["'][^\n]{0,200}?["'])?\s*\)"""
_LABEL = r"(?>(?:[^\[\]]|\[[^\[\]]{0,40}\]){0,400})"
_CITATION = re.compile(
    rf"""(?P<code>(?<!`)(?P<ticks>`++)[^`]{{1,2000}}+(?P=ticks))
    |(?P<image>!)?\[(?P<label>{_LABEL})\](?:{_TARGET}|\[(?P<name>[^\[\]\d^][^\[\]]{{0,80}}|\d{{1,3}}|)\])?
    |【(?P<wide>\d[^【】]{{0,40}})】
    |(?P<superscript>[⁰¹²³⁴⁵⁶⁷⁸⁹]{{1,2}})
    |<?(?P<bare>(?i:https?)://[^\s<>\u3000-\u303f\uff00-\uff0f\uff1a-\uff20]+)>?""",
    re.VERBOSE,
)
_NUMBERS = re.compile(r"\^[\w-]+|(?:citation:)?\d{1,3}(?:\s*[-–,，、]\s*\d{1,3})*")
_ENTRY = re.compile(
    r"\s*(?:[-*+]\s+)?(?:\**[\[【]\^?(?P<name>[^\[\]【】]{1,80})[\]】](?!\()\**(?P<colon>[:：])?|(?P<number>\d{1,3})[.)、]|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]+))"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


@dataclass(frozen=True)
class Markup:
    """A stretch of a paragraph in which no sentence ends."""

    start: int
    end: int
    shown: str  # the words that it adds to the sentence
    urls: tuple[str, ...] = ()
    is_code: bool = False


def reference_entry(line: str, under_heading: bool) -> tuple[str, str] | None:
    """The name and URL that a line such as `[1] Title https://…` or `[^a]: https://…` defines."""
    entry = _ENTRY.match(line)
    urls = find_urls(line[entry.end() :]) if entry else []
    if not entry or not urls:
        return None
    name = entry["name"] or entry["number"] or entry["raised"].translate(_RAISED)
    is_entry = under_heading or entry["colon"] or (name.isdigit() and not entry["number"])
    return (name.lower(), urls[0]) if is_entry else None


def find_markup(text: str, references: dict[str, str]) -> Iterator[Markup]:
    position = 0
    while found := _CITATION.search(text, position):
        markup = _read(found, references)
        position = markup.end if markup else found.start() + 1
        if markup:
            yield markup


def _read(found: re.Match[str], references: dict[str, str]) -> Markup | None:
    start, end = found.span()
    if found["code"]:
        return Markup(start, end, found["code"].strip("`").strip(), is_code=True)
    if found["bare"]:
        urls = find_urls(found["bare"])
        if urls and not found[0].endswith(">") and found["bare"].startswith(urls[0]):
            end = found.start("bare") + len(urls[0])
        return Markup(start, end, "", tuple(urls[:1]))
    if found["superscript"]:
        url = references.get(found["superscript"].translate(_RAISED))
        return (
            Markup(start, end, "", (url,))
            if url and not re.search(r"(?:\d|\b[ck]?m)$", found.string[max(0, start - 3) : start])
            else None
        )
    if found["wide"]:
        return Markup(start, end, "", _numbered(found["wide"].partition("†")[0], references))
    label = found["label"]
    is_marker = bool(_NUMBERS.fullmatch(label.strip("[] ")))
    if found["target"]:
        urls = [] if found["image"] else find_urls(html.unescape(found["target"]))[:1]
        return Markup(start, end, "" if is_marker or found["image"] or find_urls(label) else label, tuple(urls))
    if is_marker:
        numbered = _numbered(label, references)
        is_index = not numbered and not label.startswith("^") and found.string[start - 1 : start].isalnum()
        return None if is_index else Markup(start, found.end("label") + 1, "", numbered)
    url = references.get((found["name"] or label).lower())
    return Markup(start, end, label, (url,)) if url else None


def _numbered(label: str, references: dict[str, str]) -> tuple[str, ...]:
    names = [label[1:].lower()] if label.startswith("^") else []
    for first, last in re.findall(r"(\d{1,3})(?:\s*[-–]\s*(\d{1,3}))?", "" if names else label):
        names += map(str, range(int(first), int(last or first) + 1))
    return tuple(references[name] for name in names if name in references)

"""The prose of a Markdown answer and its reference list, with their places in the original text."""

import re
from dataclasses import dataclass, field
from itertools import accumulate

from hindsift.research.claims.citations import reference_entry
from hindsift.text.markdown_parser import document_parser
from hindsift.text.urls import find_urls

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BLOCK_MARKS = re.compile(r"(?>(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]|\[[ xX]\] )*)")
_SOURCES = re.compile(
    r"[\s#>*_(（-]*+(?:(?:sources?|references?|citations?|links|footnotes|further reading|see also)"
    r"|参考(?:资料|文献|链接|来源)?|(?:资料|信息|数据)?来源|引用|出处|相关链接)[\s*_]*+(?:[:：]|$)",
    re.IGNORECASE,
)


@dataclass
class AnswerBlock:
    """A paragraph or a table's row. `text` is as long as the original, with the marks of its block blanked."""

    start: int
    text: str
    in_list: bool = False
    is_row: bool = False
    line_ends: list[int] = field(default_factory=list)  # within `text`
    sources: list[str] = field(default_factory=list)  # named on a "Source:" line after it


@dataclass
class Outline:
    blocks: list[AnswerBlock] = field(default_factory=list)
    references: dict[str, str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)  # listed for the answer as a whole


def outline_of(answer: str) -> Outline:
    lines = _LINE.findall(answer)
    starts = [0, *accumulate(map(len, lines))]
    outline = Outline()
    under_heading = False
    # Definitions are left in the paragraphs, as answers seldom write them strictly.
    tokens = document_parser().disable(["reference", "inline"]).parse(answer)
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if not token.map:
            continue
        first, last = token.map
        if token.type == "heading_open":
            under_heading = bool(_SOURCES.match(lines[first]))
        elif token.type == "tr_open" and previous and previous.type != "thead_open":
            outline.blocks.append(AnswerBlock(starts[first], _blanked(lines[first]), is_row=True))
        elif token.type == "paragraph_open":
            block = None
            for number in range(first, min(last, len(lines))):
                line = lines[number]
                heading = _SOURCES.match(line)
                if _is_citing(outline, line, heading, under_heading):
                    under_heading |= bool(heading and not line[heading.end() :].strip("*_ \r\n"))
                    block = None
                elif block:
                    block.line_ends.append(len(block.text) - 1)
                    block.text += _blanked(line)
                elif not (under_heading and token.level):
                    block, under_heading = AnswerBlock(starts[number], _blanked(line), in_list=token.level > 1), False
                    outline.blocks.append(block)
    return outline


def _is_citing(outline: Outline, line: str, heading: re.Match[str] | None, under_heading: bool) -> bool:
    """Whether the line only names sources, which are then recorded."""
    urls = find_urls(line)
    if entry := reference_entry(line[heading.end() :] if heading else line, under_heading or bool(heading)):
        outline.references.setdefault(*entry)
        return True
    if heading or (under_heading and urls):
        if heading and outline.blocks:
            outline.blocks[-1].sources += urls
        outline.sources += urls
        return True
    listed = reference_entry(line, under_heading=True)
    if listed and re.fullmatch(r"\s*\d+[.)、]\s*(?:\[[^\]]*\]\(\S+\)|<?https?://\S+)\s*", line):
        outline.references.setdefault(*listed)
        return True
    return False


def _blanked(line: str) -> str:
    marks = _BLOCK_MARKS.match(line)
    width = marks.end() if marks else 0
    return " " * width + line[width:].replace("\r", " ").replace("\n", " ")

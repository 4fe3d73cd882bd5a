"""A snippet without its Markdown. It is one line cut from anywhere in a message, which no parser would read."""

import re
from collections.abc import Iterator, Sequence

from hindsift.text.folding import Span

# Of a match, only the group stays. An ellipsis at either end stands for the half of a pair that was cut off.
_MARKUP = re.compile(
    r"""(?=[`*\[!~\\\#<>|…-])(?:
      ```+[\w+\#-]*\ ?(?P<fenced>.*?)(?:\ ?```+|$)
    | `(?P<code>[^`]+)(?:`|(?<=…)$)
    | \\(?P<escaped>[`*_\[\]])(?<!\w\\[*_]) | (?<=\w)\\(?P<dotted>:(?=//))
    | !?\[(?P<label>[^\[\]]+)\]\((?:https?://|[./\#]|\w+[./])(?:[^\s()]|\([^\s()]*\))*(?:\)|(?<=…)$)
    | ^(?P<cut_label>…[^\[\]]*)\]\(https?://(?:[^\s()]|\([^\s()]*\))*\)
    | <(?P<address>https?://[^\s<>]+)>
    | (?<![A-Za-z0-9*/])(?P<pair>\*{1,3}|~~)(?=[^\s*/.,)])(?P<stressed>.+?)(?<=[^\s*/(])(?P=pair)(?![A-Za-z0-9*])
    | (?<![^\s…])\*\*(?P<unclosed>[^\s*/][^*]*…)$
    | ^(?P<unopened>…[^*`\[]*[^\s*`\[/(])\*\*(?![A-Za-z0-9*/])
    | (?:^[\#>-]|(?<=\ )\#\#|(?<=[.:。：]\ )-)\#{0,5}[ ]
    | \|(?:\ ?:?-{2,}:?\ ?\|)+\ \|\ ?
    )""",
    re.VERBOSE,
)
_NESTING = ("label", "cut_label", "stressed", "unclosed")


def without_markdown(snippet: str, marks: Sequence[Span]) -> tuple[str, list[Span]]:
    """The text, and its marks. Markup that holds a match stays as it was written."""
    cuts = list(_cuts(snippet, marks, 0, len(snippet)))
    if not cuts:
        return snippet, list(marks)
    edges = [0, *(edge for cut in cuts for edge in cut), len(snippet)]

    def moved(offset: int) -> int:
        return offset - sum(end - start for start, end in cuts if end <= offset)

    text = "".join(snippet[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return text, [(moved(start), moved(end)) for start, end in marks]


def _cuts(text: str, marks: Sequence[Span], start: int, end: int) -> Iterator[Span]:
    for found in _MARKUP.finditer(text, start, end):
        left, right = found.span(found.lastgroup) if found.lastgroup else (found.end(), found.end())
        before, after = (found.start(), left), (right, found.end())
        matched = any(max(low, first) < min(high, last) for low, high in (before, after) for first, last in marks)
        if not matched:
            yield before
        if found.lastgroup in _NESTING:
            yield from _cuts(text, marks, left, right)
        if not matched:
            yield after

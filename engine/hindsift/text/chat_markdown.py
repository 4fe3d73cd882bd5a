"""Rules for Markdown whose writer escaped nothing. Where a mark may be either markup or text, it stays text."""

import re
from bisect import bisect_right
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, link

_MOST_FORMULA_LINES = 200
_FORMULA_ENDS = {"\\[": "\\]", "$$": "$$"}
_INLINE_FORMULA = re.compile(
    r"""\\\([^`]{1,2000}?\\\)
      | \\\[(?![\w\s,.-]*\\\])[^`]{1,2000}?\\\]  # but \[1\] is a pair of escaped brackets
      | \$\$[^`$]{1,2000}\$\$
      | \$(?![\s\d]*\s|\d[\d,.]*[^\x00-\x7f])[^`$\n]{1,500}(?<![\s(])\$(?!\w)  # but not two prices""",
    re.VERBOSE,
)
_WINDOWS_PATH = re.compile(
    r"""(?:\b[A-Za-z]:|%\w+%|\$[\w:]+|(?<![\w.])(?:~|\.\.?))\\(?!\\)(?:[^\\\n:*?"<>|`]{1,60}\\)*\S*
      | (?<![\w\\])\\\\[\w.?$][\w.$-]*\S*""",
    re.VERBOSE,
)
_WORD_WITH_BACKSLASH = re.compile(r"(?<!\S)[^\s\\]*\\\S*")
_NO_ESCAPE = re.compile(r"(?<!\\)\\[^\W_]")
_NEEDED_ESCAPE = re.compile(r"\\[\\`*_\[\]()<>#+=|~&!$-]|(?<=\d)\\\.(?!\S)")
_DUNDER = re.compile(r"__\w+__")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)[^\n]{1,500}?(?<!`)\1(?!`)")
_LINE_BREAK_TAG = re.compile(rf"{_CODE_SPAN.pattern}|(?P<tag> *<br ?/?> *)", re.IGNORECASE)
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_HIDDEN_PIPE = "\ufdd0"  # a noncharacter, which Unicode sets aside for such use


def add_chat_rules(parser: MarkdownIt) -> None:
    parser.disable("lheading")  # a lone = or - under a line is far more often part of a formula, or a rule
    parser.core.ruler.before("block", "hide_pipes", _hide_pipes_in_code)
    parser.core.ruler.after("block", "complete_tables", _complete_tables)
    parser.block.ruler.before("table", "formula", _formula_block, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("escape", "formula", _inline_formula)
    parser.inline.ruler.before("escape", "backslash", _literal_backslash)
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.at("link", _link)


def _keep(state: StateInline, length: int, silent: bool) -> bool:
    end = min(state.pos + length, state.posMax)
    if not silent:
        state.pending += state.src[state.pos : end]
    state.pos = end
    return True


def _inline_formula(state: StateInline, silent: bool) -> bool:
    formula = _INLINE_FORMULA.match(state.src, state.pos, state.posMax)
    return formula is not None and _keep(state, len(formula[0]), silent)


def _formula_block(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """A displayed formula becomes a code block, with its delimiters."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    closing = _FORMULA_ENDS.get(line(first)[:2])
    if closing is None or state.is_code_block(first):
        return False
    lines = range(first, min(stop, first + _MOST_FORMULA_LINES))
    last = next((number for number in lines if closing in line(number)[2 * (number == first) :]), None)
    if last is None or not line(last).rstrip(".,;").endswith(closing):
        return False
    if not silent:
        token = state.push("code_block", "code", 0)
        token.content, token.map = state.getLines(first, last + 1, state.sCount[first], True), [first, last + 1]
        state.line = last + 1
    return True


def _literal_backslash(state: StateInline, silent: bool) -> bool:
    """A backslash escapes only what could be markup, and never inside a path or a pattern."""
    source, at = state.src, state.pos
    if source[at] != "\\":
        return False
    if _NEEDED_ESCAPE.match(source, at) and not _is_in_path_or_pattern(state):
        return False
    ends_there = source.startswith(("**", "`", "\n", "]("), at + 1)
    return _keep(state, 1 if ends_there else 2, silent)


def _is_in_path_or_pattern(state: StateInline) -> bool:
    known: dict[str, list[list[tuple[int, int]]]] = state.env.setdefault("literal_spans", {})
    if state.src not in known:
        paths = [path.span() for path in _WINDOWS_PATH.finditer(state.src)]
        words = [word.span() for word in _WORD_WITH_BACKSLASH.finditer(state.src) if _NO_ESCAPE.search(word[0])]
        known[state.src] = [paths, words]
    for spans in known[state.src]:
        begun = bisect_right(spans, (state.pos, len(state.src)))
        if begun and state.pos < spans[begun - 1][1]:
            return True
    return False


def _emphasis(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if dunder := _DUNDER.match(state.src, start, state.posMax):
        return _keep(state, len(dunder[0]), silent)
    if not emphasis.tokenize(state, silent):
        return False
    marks = state.src[start : state.pos]
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    is_bold = marks.startswith("**")
    # Chinese has no spaces, and CommonMark wants one beside punctuation: **结论：**文字.
    beside_chinese = is_bold and any(east_asian_width(letter) in "WF" for letter in (before, after))
    is_operator = (before.isalnum() or before in ")]") and (after.isalnum() or after in "([.")
    in_file_pattern = before in "/\\._-" and (after in "./_-" or (before in "/." and not is_bold))
    for delimiter in state.delimiters[-len(marks) :]:
        if beside_chinese:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        else:
            delimiter.open &= not (is_operator or in_file_pattern)
            delimiter.close &= before + after not in ("/.", "//", "_.")
            delimiter.close &= not (marks == "*" and before.isalnum() and after.isalnum())
            delimiter.close |= is_bold and before == ":"
    return True


def _link(state: StateInline, silent: bool) -> bool:
    """`handlers[name](event)` is a call."""
    before = state.src[state.pos - 1 : state.pos]
    if state.src[state.pos] == "[" and before.isascii() and before.isalnum():
        label_end = state.src.find("]", state.pos, state.pos + 1000)
        if not state.src.startswith("](http", label_end):
            return False
    return link(state, silent)


def _hide_pipes_in_code(state: StateCore) -> None:
    state.env["pipes_hidden"] = "|" in state.src and _HIDDEN_PIPE not in state.src
    if state.env["pipes_hidden"]:
        state.src = _CODE_SPAN.sub(lambda code: _BARE_PIPE.sub(_HIDDEN_PIPE, code[0]), state.src)


def _complete_tables(state: StateCore) -> None:
    """Cells beyond the header's join the row's last one, <br> breaks a line, and hidden pipes come back."""
    lines = state.src.split("\n") if "|" in state.src else []
    row_start = 0
    for at, token in enumerate(state.tokens):
        if token.type == "tr_open":
            row_start = at
        elif token.type == "tr_close":
            cells = [each for each in state.tokens[row_start:at] if each.type == "inline"]
            number = (state.tokens[row_start].map or [0])[0]
            written = escapedSplit(lines[number].lstrip("> \t").removeprefix("|").rstrip())
            is_header = state.tokens[at + 1].type == "thead_close"
            if not is_header and (surplus := "|".join(written[len(cells) :]).strip("| ")):
                cells[-1].content += f" | {surplus}"
            for cell in cells:
                cell.content = _LINE_BREAK_TAG.sub(lambda found: "\n" if found["tag"] else found[0], cell.content)
    for token in state.tokens if state.env["pipes_hidden"] else ():
        token.content, token.info = token.content.replace(_HIDDEN_PIPE, "|"), token.info.replace(_HIDDEN_PIPE, "|")

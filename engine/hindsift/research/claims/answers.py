"""Split an assistant's answer into claims, and pair each with what it cites."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from hindsift.research.claims.citations import Markup, find_markup
from hindsift.research.claims.outline import AnswerBlock, outline_of
from hindsift.research.claims.verdicts import LONGEST_CLAIM
from hindsift.text.words import is_chinese, sentence_spans, terms

_CHATTER = re.compile(
    r"(?:(?:sure|certainly|of course|okay|ok|great|absolutely|yes|no)[.!]?$|(?:great|good) question|thanks?\b|sorry\b"
    r"|you(?:['’]re| are) (?:\w+ )?(?:right|welcome)|here(?:['’]s| is| are)\b|let(?:['’]s| me| us)\b|hope\b|feel free"
    r"|happy to|good luck|if you(?:['’]d| would)? (?:like|have any|have more|(?:want|need) (?:me|more|any))|please\b"
    r"|i(?:['’](?:ll|m|ve|d))? |(?:see|read more|learn more|for (?:more|details|further))\b(?!-)"
    r"|好的|当然[可没！。]|没问题|谢谢|感谢|抱歉|希望|祝|以下是|下面是|让我|我[来会将已先查找可帮们]"
    r"|如果[你您]|如[有需]|请(?!求)|详[见情]|参[见考]|欢迎)",
    re.IGNORECASE,
)
_AS_STATED = "according to|as (?:stated|noted|described|documented|reported|shown) (?:in|by|on)"
_SAYS = "(?:also )?(?:says?|states?|notes?|reports?|confirms?|shows?|mentions?)"
_LEAD_IN = re.compile(
    rf"(?:(?:{_AS_STATED}|per|based on)\b[^,]{{0,120}},|(?:please )?note that|{_SAYS} that"
    r"|i(?: \w+ed\b[^,]{0,60}?,? and)? (?:found|confirmed|learned|read) that"
    r"|i (?:checked|looked)\b[^,:]{0,60}(?:, and|:)(?= \S)"
    r"|here(?:['’]s| is) [^:]{0,40}:(?= \S)|我查[^，：]{0,20}[，：](?=.)"
    r"|(?:sure|yes|no|also|however|additionally|in addition|finally|in short|in summary|note|tl;dr)[,:]"
    r"|(?:the|its|their|this) (?:[\w.'’-]+ ){0,3}?(?:docs|documentation|page|article|changelog|notes|readme|report)"
    rf" {_SAYS}(?: that|:|,)?(?= )"
    r"|(?:根据|据(?!说)|按照)[^，,：:]{0,40}[，,：:]"
    r"|[^，,。]{0,12}(?:文档|报告|文章|官网)(?:中|里)?(?:指出|显示|提到|称|说明|说)[，,：:]"
    r"|(?:是的|此外|另外|不过|总之|请?注意)[，,：:])\s*",
    re.IGNORECASE,
)
_TRAILER = re.compile(
    rf"(?:,? (?:{_AS_STATED})\b[^,]{{0,120}}?|(?:[,;]| [—–-]) (?:see|source)\b[^,]{{0,60}}?"
    r"|[，；](?:详见|参见|来源)[^，]{0,30}?| ?[:：—–-])(?=[.。!]?$)",
    re.IGNORECASE,
)
_POINTER = re.compile(r"(?:sources?|link|here|ref|docs?|来源|链接|出处|原文|[\w-]+(?:\.[a-z]{2,})+)(?: ?\d+)?", re.I)
_OPENING = re.compile(r"(?:[(（](?:see|source:|via|来源：|见)?|\)[,;、，])$", re.I)
_ASIDE = re.compile(r"[(（](?:(?:see|sources?|via|per|from|来源|参见|详见|见)[:： ]*)?\0[\0,;，；、 ]*[)）]", re.I)
_EMPHASIS = re.compile(
    r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|~~|(?<!\w)_{1,2}(?=[^\W_])|(?<=[^\W_])_{1,2}(?!\w)"
    r"|</?(?:sup|br|b|i|em|strong) ?/?>"
)
_BOLD_HEADING = re.compile(r"\s*\*\*[^*.。\d\[]+\*\*\s*")
_CODE = "\1"


@dataclass(frozen=True)
class Claim:
    text: str  # without markup and citations
    span: tuple[int, int]  # in the answer
    urls: tuple[str, ...]  # none when it is uncited
    cited: bool  # False when the URLs are only those fetched in that turn


def claims_in(answer: str, fetched_urls: Iterable[str] = ()) -> list[Claim]:
    outline = outline_of(answer)
    claims: list[Claim] = []
    introduced: tuple[str, ...] = ()
    for block in outline.blocks:
        if _BOLD_HEADING.fullmatch(block.text):
            continue
        found, trailing = _claims_of(block, outline.references)
        # "According to [the docs](…):" cites for the list, table or quotation that follows.
        is_continuation = block.in_list or block.is_row or block.text.startswith(" ")
        inherited = tuple(block.sources) or (introduced if is_continuation else ())
        introduces = block.text.rstrip("* ").endswith((":", "："))
        if not found and trailing and not introduces and claims and not claims[-1].urls:
            claims[-1] = replace(claims[-1], urls=trailing, cited=True)
        if not is_continuation:
            introduced = trailing if introduces else ()
        claims += [claim if claim.urls else replace(claim, urls=inherited, cited=bool(inherited)) for claim in found]
    general = tuple(dict.fromkeys(outline.sources))
    if not general and not any(claim.urls for claim in claims):
        general = tuple(dict.fromkeys(outline.references.values()))
    fallback = general or tuple(dict.fromkeys(fetched_urls))
    return [claim if claim.urls else replace(claim, urls=fallback, cited=bool(general)) for claim in claims]


def _claims_of(block: AnswerBlock, references: dict[str, str]) -> tuple[list[Claim], tuple[str, ...]]:
    """The block's claims, and the URLs in a last sentence that is no claim."""
    markup = _without_pointers(block.text, list(find_markup(block.text, references)))
    starts = [piece.start for piece in markup]
    claims: list[Claim] = []
    loose: tuple[str, ...] = ()
    for start, end in _sentences(block, markup):
        inside = markup[bisect_left(starts, start) : bisect_left(starts, end)]
        urls = tuple(dict.fromkeys(url for piece in inside for url in piece.urls))
        text = _clean(block, start, end, inside)
        loose = ()
        if _is_checkable(text, inside, bool(urls)):
            claims.append(Claim(text[:LONGEST_CLAIM], (block.start + start, block.start + end), urls, bool(urls)))
        elif urls and claims and not claims[-1].urls and not text.endswith((":", "：")):
            claims[-1] = replace(claims[-1], urls=urls, cited=True)
        else:
            loose = urls
    return claims, loose


def _without_pointers(text: str, markup: list[Markup]) -> list[Markup]:
    """A link's words belong to the sentence, unless the link only points: "… 30 s ([docs](…))." """
    result = []
    for piece in markup:
        before = text[max(0, piece.start - 12) : piece.start].rstrip()
        after = text[piece.end : piece.end + 8].lstrip()
        in_brackets = _OPENING.search(before) and after[:1] in ")）,;、，"
        follows_end = before.endswith((".", "。", "—", "|"))
        stands_last = not after.strip(".。| ") and (follows_end or _POINTER.fullmatch(piece.shown))
        result.append(replace(piece, shown="") if piece.urls and (in_brackets or stands_last) else piece)
    return result


def _sentences(block: AnswerBlock, markup: list[Markup]) -> Iterator[tuple[int, int]]:
    """A citation after the full stop belongs to the sentence before it."""
    if block.is_row:
        yield len(block.text) - len(block.text.lstrip()), len(block.text.rstrip())
        return
    masked = _replaced(
        block.text, 0, len(block.text), markup, [("X" if p.shown else "\0") * (p.end - p.start) for p in markup]
    )
    masked = _ASIDE.sub(lambda aside: "\0" * len(aside[0]), masked)
    plain = list(re.sub(r"[\0*_]", " ", masked))
    for at in block.line_ends:
        # A line that closes with a citation needs no full stop.
        if masked[max(0, at - 6) : at].rstrip().endswith("\0") and not masked[at : at + 9].lstrip()[:1].islower():
            plain[at] = "\n"
    spans = sentence_spans("".join(plain))
    done = 0
    for number, (start, end) in enumerate(spans):
        following = spans[number + 1][0] if number + 1 < len(spans) else len(masked)
        gap = masked[end:following]
        start, done = done + len(masked[done:start]) - len(masked[done:start].lstrip()), end
        done += len(gap.rstrip("*_").rstrip()) if following < len(masked) else len(gap.rstrip())
        yield start, done
    if not spans and masked.strip():
        yield len(masked) - len(masked.lstrip()), len(masked.rstrip())


def _replaced(text: str, start: int, end: int, markup: list[Markup], replacements: list[str]) -> str:
    pieces = []
    for piece, replacement in zip(markup, replacements, strict=True):
        pieces += [text[start : piece.start], replacement]
        start = piece.end
    return "".join([*pieces, text[start:end]])


def _clean(block: AnswerBlock, start: int, end: int, markup: list[Markup]) -> str:
    shown = [_CODE if piece.is_code else piece.shown.replace("`", "") or "\0" for piece in markup]
    text = _replaced(block.text.replace(_CODE, " "), start, end, markup, shown)
    text = " ".join(_EMPHASIS.sub("", _ASIDE.sub("\0", text)).split())
    if block.is_row:
        text = " ".join(text.replace("|", " ").split())
    introduces = text.endswith((":", "："))
    text = re.sub(r" ?\0(?:[ ,;，、]*\0)*", "", text).strip()
    text = html.unescape(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text))
    while lead := _LEAD_IN.match(text):
        text = text[lead.end() :]
    if not introduces:
        text = _TRAILER.sub("", text)
    codes = (f"`{piece.shown}`" for piece in markup if piece.is_code)
    return re.sub(_CODE, lambda _: next(codes, ""), text).strip()


def _is_checkable(text: str, markup: list[Markup], is_cited: bool) -> bool:
    if text.rstrip('"”’) ').endswith(("?", "？", ":", "：")) or _CHATTER.match(text):
        return False
    whole = text.rstrip(".。").strip("`")
    if any(piece.shown == whole and (piece.is_code or not text.endswith((".", "。"))) for piece in markup):
        return False
    is_sentence = is_cited or text.endswith((".", "。")) or any(character.isdigit() for character in text)
    return len(terms(text)) >= (2 if is_sentence else 4) * (2 if is_chinese(text) else 1)

"""Secrets that are known by their own shape, wherever they stand."""

import re
from collections.abc import Iterator
from functools import cache

from hindsift.text.secrets.rule import SecretRule, Span, compiled, table_rows
from hindsift.text.secrets.values import is_random

CUT_OFF = r"(?=…|\.\.\.|\Z)"  # a title is often the first prompt, cut anywhere

_ALPHABETS = {
    "hex": r"[\dA-Fa-f]",
    "upper": r"[A-Z\d]",
    "alnum": r"[A-Za-z\d]",
    "word": r"[\w-]",
    "dotted": r"(?:[\w=-]|\.(?=[\w-]))",
    "base64": r"[\w+/=-]",
}
# A token may follow a letter that only ends an escape: \n in JSON, %20 in an address, a terminal's colour.
_WORD_START = r"(?:^|[^A-Za-z\d]|\\[nrt]|%[\dA-Fa-f]{2}|\\u[\dA-Fa-f]{4}|[\[\d]m)"
_NAME_OR_PLACEHOLDER = r"[a-z]+\d?(?:[_.-]+(?:[a-z]+\d{0,3}|\d{1,4}))+|[A-Z]+(?:[_-][A-Z]+)+|(?:\w+[_-])*[xX._-]+"
_LONGEST_MARK = 4  # a prefix as short as this also occurs by chance inside encoded data
_REACH = 100  # how far a shape may begin before its cue
_LONGEST_SHAPE = 400
_LONGEST_PRIVATE_KEY = 20_000


@cache
def _formats() -> dict[str, tuple[str, int]]:
    """The alphabet and least length of what follows each prefix."""
    return {
        prefix: (_ALPHABETS[alphabet], int(least))
        for alphabet, least, *prefixes in table_rows("tokens.txt")
        for prefix in prefixes
    }


def _read_prefixed(text: str, start: int, end: int) -> Iterator[Span]:
    prefix = text[start:end]
    alphabet, least = _formats()[prefix]
    body = compiled(f"{alphabet}{{4,{_LONGEST_SHAPE}}}+").match(text, end)
    if not body or compiled(_NAME_OR_PLACEHOLDER).fullmatch(body[0]):
        return
    is_bare_mark = prefix.isalnum() and len(prefix) <= _LONGEST_MARK
    if is_bare_mark and compiled(r"[\w+/]{20}[+/]").fullmatch(text, max(0, start - 21), start):
        return
    if len(body[0]) >= least:
        is_camel_case = compiled(r"[a-z_]*(?:[A-Z][a-z_]{2,})+").fullmatch(body[0]) and not is_random(body[0])
        if not is_camel_case and (rest := compiled(f"{alphabet}*+").match(text, body.end())):
            yield start, rest.end()
    elif compiled(CUT_OFF).match(text, body.end()) and compiled(r"\d.*[A-Za-z]|[A-Za-z].*\d").search(body[0]):
        yield start, body.end()


def _shape(cue: str, pattern: str) -> SecretRule:
    """A token that has no prefix, but a telling piece further in."""

    def read(text: str, start: int, end: int) -> Iterator[Span]:
        for found in compiled(pattern).finditer(text, max(0, start - _REACH), end + _LONGEST_SHAPE):
            if found.start() <= start < found.end():
                yield found.span()

    return SecretRule(cue, read)


def _read_web_token(text: str, start: int, end: int) -> Iterator[Span]:
    whole = rf"[\w-]{{8,2000}}+\.[\w-]{{8,}}+(?:\.[\w-]+)*|[\w-]{{8,60}}+{CUT_OFF}"
    if found := compiled(whole).match(text, end):
        yield start, found.end()


def _read_private_key(text: str, start: int, end: int) -> Iterator[Span]:
    """To its closing line, or as far as key material goes where the text was cut."""
    material = r"(?>(?:[^A-Za-z]{0,40}+(?:(?<=\\)[nr]|[A-Za-z\d+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment):.*))*)"
    last_piece = r"(?:[^A-Za-z]{0,9}[A-Za-z\d+/=]{1,15}(?=…|\Z))?"
    closing_at = text.find("-----END", end, end + _LONGEST_PRIVATE_KEY)
    closing = compiled(r"-----END[A-Z\d ]{0,60}-----").match(text, closing_at) if closing_at >= 0 else None
    found = compiled(material + last_piece).match(text, end)
    has_material = found and compiled(r"[A-Za-z\d]{4}").search(found[0])
    if closing and (has_material or text.startswith(("\n", "\r", "\\n"), end)):
        yield start, closing.end()
    elif found and has_material:
        yield start, found.end()


def _read_end_of_private_key(text: str, start: int, end: int) -> Iterator[Span]:
    """The lines above a closing line whose opening was cut away, as by `tail`."""
    first = start
    for _ in range(120):  # an 8,192-bit key has about a hundred lines
        line_end = text.rfind("\n", max(0, first - 20), first)
        line_start = text.rfind("\n", max(0, line_end - 120), max(0, line_end)) + 1
        line = compiled(r"[ \t]*(?:\d+[→\t:])?([A-Za-z\d+/=]{2,100})\r?").fullmatch(text, line_start, max(0, line_end))
        if not line or (first < start and len(line[1]) < 16):
            break
        first = line.start(1)
        yield line.span(1)


def rules() -> list[SecretRule]:
    prefixes = "|".join(map(re.escape, sorted(_formats(), key=len, reverse=True)))
    return [
        SecretRule(rf"{_WORD_START}({prefixes})[\w+/=.-]{{4}}", _read_prefixed),
        SecretRule(rf"{_WORD_START}(eyJ)", _read_web_token),
        SecretRule(r"-----BEGIN[A-Z\d ]*PRIVATE KEY(?: BLOCK)?-----", _read_private_key),
        SecretRule(r"-----END[A-Z\d ]*PRIVATE KEY", _read_end_of_private_key),
        _shape(r"[\da-f]{4}\.[A-Za-z\d]{16}", r"[\da-f]{32}\.[A-Za-z\d]{16}\b"),  # Z.AI
        _shape(r"\.[\w-]{6}\.[\w-]{27}", r"\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}"),  # Discord
        _shape(r"\dQ~", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),  # Microsoft Entra
        _shape(r"\.atlasv1\.", r"[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}"),  # Terraform
        _shape(r"[\da-f]{4}-us\d", r"[\da-f]{32}-us\d\d?"),  # Mailchimp
        _shape(r"\bpat[A-Za-z\d]{14}\.", r"pat[A-Za-z\d]{14}\.[\da-f]{64}"),  # Airtable
        _shape(r"\b[ps]at\.[\w-]{22}\.", r"[ps]at\.[\w-]{22}\.\w{24}\.\w{20}"),  # Harness
        _shape(r"_mmk\b", r"[A-Za-z\d]{6}_[A-Za-z\d]{29}_mmk"),  # MaxMind
        _shape(r"\bA3-[A-Z\d]{6}-", r"A3(?:-[A-Z\d]{5,11}){5,6}"),  # 1Password
    ]

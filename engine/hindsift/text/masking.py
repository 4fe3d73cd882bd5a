"""Secrets in text, found by their shape or by the name that they are assigned to."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import cast

MASK = "[secret]"

Span = tuple[int, int]

_BARE = r"[!#-&(-+\--:<-\[\]-_a-~]"  # printable ASCII but quotes, backslash, comma and semicolon
_CUT_OFF = r"(?=…|\.\.\.|\Z)"  # a title is often the first prompt, cut anywhere
_PREFIXED = {
    "sk- sk_ rk_ tvly- pplx- xai- glpat- xoxb- xoxp- xoxa- xapp- pypi- whsec_ shpat_ lin_api_ dop_v1_ GOCSPX- nvapi- "
    "sbp_ dckr_pat_ AGE-SECRET-KEY-": r"[\w-]{16,}",
    "gsk_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ hf_ npm_ r8_ ntn_": r"(?=\w{0,60}[A-Z\d])\w{20,}",
    "AKIA ASIA LTAI AKID": r"[A-Za-z\d]{13,}",
    "AIza BSA": r"[\w-]{24,}",
    "ya29. SG. hvs.": r"[\w.-]{30,}",
    "eyJ": r"[\w-]{8,2000}+\.[\w-]{8,}+\.[\w-]*",
}
_SHAPES = {
    prefix: rf"{rest}|(?=[\w-]{{0,30}}\d)[\w-]{{4,30}}+{_CUT_OFF}"
    for prefixes, rest in _PREFIXED.items()
    for prefix in prefixes.split()
}
# A key may follow a letter that only ends an escape: \n in JSON, %20 in an address, a terminal's colour.
_WORD_START = re.compile(r"(?:(?<![A-Za-z\d])|(?<=\\[nrt])|(?<=%[\dA-Fa-f]{2})|(?<=\\u[\dA-Fa-f]{4})|(?<=[\[\d]m))")
_VALUE = rf"""\\?["']?((?<=["'])(?![$<])[^\n"'\\]{{3,300}}|(?![-$<]){_BARE}{{4,}})"""
# What follows a cue, which is looked for in lower case. The one group is the secret.
_AFTER_CUE = {
    cue: f"(?i){pattern}"
    for cues, pattern in {
        "-----begin": r"([A-Z\d ]{0,30}PRIVATE KEY(?s:.*?)(?:-----END[A-Z\d ]{0,60}-----|\Z))",
        "://": r"(?:[^\s/:@]{0,200}:|(?=[\w-]{20,200}@))"
        rf"([^\s/]{{1,300}}(?=@)|(?<=:)[a-z][^\s/…]{{0,300}}+{_CUT_OFF})",
        "bearer": r"[ \t]+(?-i:(?![a-z]{1,19}\b(?![-.]\w)))([\w.~+/=-]{12,})",
        "authorization": r"""[\\"' ]{0,3}[:=,][\\"' ]{0,4}(?:(?:basic|token|bot|apikey) )?"""
        r"((?=\S{0,99}(?-i:[\d=]|[a-z][A-Z]))[\w.~+/=-]{12,})",
        "cookie": r"""[\\"']{0,2}: [\\"']{0,2}([^\s=]{1,100}=[^\n"']{8,})""",
        ".com/services/|.com/api/webhooks/": r"([A-Z\d]{8,}/[\w/-]{20,})",
        "?key=|&key=|sig=|signature=|?auth=|&auth=": r"((?=\S{0,99}\d)[\w%.~+/=-]{12,})",
        ":aa": r"(?<=\d{8}:AA)([\w-]{30,})",  # Telegram's bots
        "--password |--token |--api-key |--secret |sshpass -p |--requirepass ": _VALUE,
        "identified by |with password |login password |encrypted password ": r"\\?'([^\n'\\]{3,300})",
        "mysql|mariadb": rf"[^\n]{{0,200}}? (?-i:-p){_VALUE}",
        "redis-cli ": rf"[^\n]{{0,200}}?-a {_VALUE}",
        "curl ": rf"""[^\n]{{0,400}}?(?:-u|--user) \\?["']?[^\s:]{{0,100}}:(?![$<])({_BARE}{{4,}})""",
        "<password>|<secret>|<token>|<apikey>": r"((?![$\s])[^<\s]{4,300})</",
    }.items()
    for cue in cues.split("|")
}
_ZAI_TAIL = re.compile(r"\.(?<=[0-9a-f]{32}\.)[A-Za-z\d]{16}", re.ASCII)

_PASSWORDS = ("password", "passwd", "passphrase", "pwd", "_pass", " pass", "密码", "口令")
_NAMES = (*_PASSWORDS, "key", "secret", "token", "credential", '"auth', "密钥", "秘钥", "令牌", "akia")
_ASSIGNMENT = re.compile(
    r"""(?:\\?["'`*\]]){0,2}(?:: (?:str|string)(?= =)| (?:for|of|to) [^\n:=]{1,40}?(?= is |:))?[ \t]{0,20}"""
    r"""(?P<sign>:=|=>|[:=：]|(?:改成|改为|设为|[是为])[:：]?|(?<= )is\b:?|(?<=[\s"']))[ \t*]{0,20}"""
    rf"""(?:\\?["'`“「](?P<quoted>[^\n"'`”」\\]{{4,300}}+)(?=\\?["'`”」]|\Z)"""
    rf"""|(?P<bare>{_BARE}{{4,4096}}+(?:[,;](?![\w ]{{1,30}}=){_BARE}++)?))"""
)
# Code that names or fetches a secret without holding it.
_REFERENCE = re.compile(r"[$<{%*\[(/~]|[A-Za-z_][\w.]*+[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)*[\]).:]*\Z")
_PLAIN_WORD = re.compile(r"(?i)password|passwd|string|optional|required|incorrect|secret")
_NEARBY = 80  # characters after a name in which any random string counts as its value
_GOES_ON = re.compile(r"(?<=[a-z])[a-z]{2}")  # a keyboard is no key
_LONG_WORD = re.compile(r"(?<![\w+/.-])(?!/)(?:(?<=\\)[nrt])?([\w+/-]{20,}+=*)", re.ASCII)
_PIECE = re.compile(r"\d+|[A-Z]?[a-z]+|[A-Z]+")


def mask(text: str) -> str:
    return _replaced(text, _secret_spans(text), MASK)


def without_keys(query: str) -> str:
    """A web query should lose no ordinary word, so only what is a secret beyond doubt is taken out."""
    certain = [
        (start, end)
        for start, end in _secret_spans(query)
        if query.startswith("@", end) or (end - start >= 16 and re.search(r"\d", query[start:end]))
    ]
    return _replaced(query, certain, "")


def _replaced(text: str, spans: list[Span], stand_in: str) -> str:
    pieces, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            pieces += [text[at:start], stand_in]
        pieces.append("\n" * text.count("\n", max(at, start), end))  # line numbers stay true
        at = max(at, end)
    return "".join([*pieces, text[at:]])


def _secret_spans(text: str) -> list[Span]:
    if not _any_cue()(text.encode(errors="replace")):
        return []
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    spans = [(found.start() - 32, found.end()) for found in _ZAI_TAIL.finditer(text)]
    for prefix, found in _following(text, text, _SHAPES):
        if _WORD_START.match(text, start := found.start() - len(prefix)):
            spans.append((start, found.end()))
    for cue, found in _following(text, lowered, _AFTER_CUE):
        spans.append((found.start(1) - len(cue) * cue.startswith("-----"), found.end(1)))
    for name in _NAMES:
        if name in lowered:
            spans += _values_of(name, text, lowered)
    return spans


@cache
def _any_cue() -> Callable[[bytes], object]:
    """Most texts hold no cue, which one pass of RE2 shows several times faster than looking for each."""
    import re2

    words = "|".join(map(re2.escape, [*_AFTER_CUE, *_NAMES]))
    pattern = "|".join([f"(?i:{words})", *map(re2.escape, _SHAPES), r"[0-9a-f]{32}\."])
    return cast(Callable[[bytes], object], re2.compile(pattern.encode()).search)


def _following(text: str, searched: str, rules: dict[str, str]) -> Iterator[tuple[str, re.Match[str]]]:
    for cue in [cue for cue in rules if cue in searched]:
        rule, at = re.compile(rules[cue], re.ASCII), 0
        while (at := searched.find(cue, at)) >= 0:
            at += len(cue)
            if found := rule.match(text, at):
                yield cue, found
                at = max(at, found.end() - len(cue) + 1)


def _values_of(name: str, text: str, lowered: str) -> Iterator[Span]:
    at = 0
    while (at := lowered.find(name, at)) >= 0:
        at += len(name)
        if (found := _ASSIGNMENT.match(text, at)) and _holds_value(found, name in _PASSWORDS):
            yield found.span("quoted" if found["quoted"] else "bare")
            at = found.end()
        elif (
            name != " pass"
            and not _GOES_ON.match(text, at)
            and (near := _LONG_WORD.search(text, at, at + _NEARBY + 20))
        ):
            whole = _LONG_WORD.match(text, near.start()) or near
            if _is_random(whole[1]):
                yield whole.span(1)
            at = max(at, whole.end() - 20)


def _holds_value(found: re.Match[str], is_password: bool) -> bool:
    quoted, bare, sign = found["quoted"], found["bare"], found["sign"]
    value = quoted or bare
    if not sign:  # as in a .netrc, or in "user root, password hunter22"
        return is_password and len(value) >= 6 and bool(re.fullmatch(r"(?=\S*\d)(?=\S*[A-Za-z])\w[^\s(\[]*", value))
    if quoted:
        is_name = len(quoted) < 20 and re.fullmatch(r"[a-z_]+|[A-Z_]+", quoted)
        return quoted[0] not in "$<{[-)" and (is_password or (len(quoted) >= 8 and " " not in quoted and not is_name))
    if is_password and bare.isalpha() and not sign.startswith("is"):
        return len(bare) >= 6 and not _PLAIN_WORD.fullmatch(bare)
    if bare.isalpha() and len(bare) >= 20:
        return True
    return not _REFERENCE.match(bare) and (is_password or len(bare) >= 8)


def _is_random(word: str) -> bool:
    """Names and paths are made of words, which are longer than the runs of letters or digits in a key."""
    sample = word[:200]
    pieces = _PIECE.findall(sample)
    return sum(map(str.isdigit, pieces)) >= 2 and len(pieces) >= 6 and sum(map(len, pieces)) < 3.3 * len(pieces)

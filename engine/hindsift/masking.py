"""Secrets in text, found by their shape or by the name that they are assigned to."""

import re

MASK = "[secret]"

_BARE = r"[!#-&(-+\--:<-\[\]-_a-~]{6,}"  # printable ASCII but quotes, backslash, comma and semicolon
_PREFIXED = {
    "sk- sk_ rk_ tvly- pplx- xai- glpat- xoxb- xoxp- xoxa- xapp- pypi- whsec_ shpat_ lin_api_ dop_v1_": r"[\w-]{16,}",
    "gsk_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ hf_ npm_ r8_ ntn_": r"(?=\w*[A-Z\d])\w{20,}",
    "AKIA ASIA LTAI AKID": r"[A-Za-z\d]{13,}",
    "AIza BSA": r"[\w-]{24,}",
    "ya29. SG.": r"[\w.-]{30,}",
    "eyJ": r"[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",
}
_PREFIXES = {prefix: rest for prefixes, rest in _PREFIXED.items() for prefix in prefixes.split()}
_SHAPES = re.compile(
    "|".join(f"{re.escape(prefix)}(?<![A-Za-z\\d]{re.escape(prefix)}){rest}" for prefix, rest in _PREFIXES.items()),
    re.ASCII,
)
# Each rule opens with a literal, which the engine skips to quickly. Its one group is the secret.
_IN_CONTEXT = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(-----BEGIN[A-Z ]{0,30}PRIVATE KEY(?s:.*?)(?:-----END[A-Z ]{0,60}-----|\Z))",
        r"://[^\s/:@]{0,200}:([^\s/]{1,300})@",
        r"earer(?<=\b[Bb]earer) (?![a-z]{1,19}\b(?![-.]\w))([\w.~+/=-]{12,})",
        r"uthorization: ?(?i:basic|token) ([\w.~+/=-]{12,})",
        r"ookie: ([^\s=]{1,100}=[^\n\"']{8,})",
        r"\.com/(?:services|api/webhooks)/([A-Z\d]{8,}/[\w/-]{20,})",
        r"=(?:(?<=[?&]key=)|(?<=[?&]sig=)|(?<=[?&-][Ss]ignature=)|(?<=[?&]auth=))([\w%.~+/=-]{12,})",
        rf"--(?:password|token|api-key|secret) ((?![-$<]){_BARE})",
    )
]
_ZAI_TAIL = re.compile(r"\.(?<=[0-9a-f]{32}\.)[A-Za-z\d]{16}", re.ASCII)
_NAMES = ("key", "secret", "token", "password", "passwd", "passphrase", "_pwd", "_pass", "credential")
_CHINESE_NAMES = ("密码", "密钥", "口令", "令牌")
_PASSWORDS = ("password", "passwd", "passphrase", "_pwd", "_pass", "密码", "口令")
_ASSIGNMENT = re.compile(
    r"""(?:\\?["'`*]){0,2}[ \t]{0,8}(?P<sign>:=|=>|[:=：]|[是为][:：]?|(?<= )is\b:?)[ \t*]{0,8}"""
    rf"""(?:\\?["'`“](?P<quoted>[^\n"'`”\\]{{4,300}})(?=\\?["'`”])|(?P<bare>{_BARE}))"""
)
# Code that names or fetches a secret without holding it.
_REFERENCE = re.compile(r"[$<{%*\[(]|[A-Za-z_][\w.]*[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)*[\]).:]*\Z")
_PLAIN_WORD = re.compile(r"(?i)password|passwd|string|optional|required|incorrect|secret")


def mask(text: str) -> str:
    pieces, at = [], 0
    for start, end in sorted(_secret_spans(text)):
        if start >= at:
            pieces += [text[at:start], MASK, "\n" * text.count("\n", start, end)]  # line numbers stay true
        at = max(at, end)
    return "".join([*pieces, text[at:]])


def _secret_spans(text: str) -> list[tuple[int, int]]:
    spans = [found.span() for found in _SHAPES.finditer(text)]
    spans += [found.span(1) for rule in _IN_CONTEXT for found in rule.finditer(text)]
    spans += [(found.start() - 32, found.end()) for found in _ZAI_TAIL.finditer(text)]
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for name in _NAMES + _CHINESE_NAMES:
        at = 0
        while (at := lowered.find(name, at)) >= 0:
            at += len(name)
            if (found := _ASSIGNMENT.match(text, at)) and _holds_value(found, name in _PASSWORDS):
                spans.append(found.span("quoted" if found["quoted"] else "bare"))
                at = found.end()
    return spans


def _holds_value(found: re.Match[str], is_password: bool) -> bool:
    quoted, bare = found["quoted"], found["bare"]
    if quoted:
        is_name = len(quoted) < 20 and re.fullmatch(r"[a-z_]+|[A-Z_]+", quoted)
        return quoted[0] not in "$<{[-)" and (is_password or (len(quoted) >= 8 and " " not in quoted and not is_name))
    if is_password and bare.isalpha() and not found["sign"].startswith("is"):
        return not _PLAIN_WORD.fullmatch(bare)
    if bare.isalpha() and len(bare) >= 20:
        return True
    return not _REFERENCE.match(bare) and (is_password or len(bare) >= 8)

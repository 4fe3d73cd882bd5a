"""Secrets that are known by the name that they are given, in configuration, code, commands and prose."""

import re
from collections.abc import Iterator

from hindsift.text.secrets.names import Secrecy, name_endings, secrecy_of
from hindsift.text.secrets.rule import SecretRule, Span, compiled
from hindsift.text.secrets.values import (
    is_expression,
    is_identifier_of_data,
    is_location,
    is_placeholder,
    is_random,
    is_words,
)

_QUOTE = r"""\\{0,3}["'`]"""
_NEW_LINE = r"[ \t]*(?:\r?\n|\\n)(?:[ \t]*\d+[→\t])?[+>]?"  # with a line number or a diff's sign
# What joins a name to its value, by the kind of link. The first that fits is taken.
_LINKS = {
    "pair": rf"(?:,?(?:{_NEW_LINE})?[ \t]*(?:{_QUOTE})?(?i:value|default)(?:{_QUOTE})?[ \t]*[:=]"
    r"|</(?:key|name)>\s{0,40}<(?:string|value)>)",
    "block": rf":[ \t]*[|>][+-]?{_NEW_LINE}",
    "element": r"(?: [^<>\n]{1,80})?>(?:<!\[CDATA\[)?(?=[^<\n]{1,300}</)",
    "code": rf"(?:\)?[ \t]*(?:\|\||\?\?|or(?= )|[!=]==?|:=|=>)|\("
    rf"|(?::[ \t]*| )&?[\w\[\]]{{3,12}}[ \t]*=(?= ?{_QUOTE}))",
    "argument": r"(?<=[\"']),",
    "next_line": rf":{_NEW_LINE}",
    "sign": r"[ \t]{0,40}(?::-|[?+]?=|[:：]|(?:[改设]置?[成为]|[是为為])[:：]?)\*{0,2}",
    "prose": r"(?: (?:for|of|to|on) [^\n:=]{1,40}?)?(?: (?:is|was)(?: now| set to)?:?|:| to)(?= )|[ \t]*\|",
    "space": r"(?=[ \t])",
}
_LINK = rf"(?:{_QUOTE}|[*\]]){{0,2}}(?:" + "|".join(f"(?P<{kind}>{link})" for kind, link in _LINKS.items()) + ")"
_BARE = r"[!#-&(-+\--:<-\[\]-_a-~]"  # printable ASCII but quotes, backslash, comma and semicolon
_VALUE = (
    r"""[ \t]{0,40}(?:[bur]?(?P<escape>\\{0,3})(?P<quote>["'`])(?P=quote){0,2}"""
    r"(?P<quoted>(?>(?:(?!(?P=escape)(?P=quote))(?:\\.|[^\n])){1,2048}))(?=(?P=escape)(?P=quote)|\Z)"
    r"|[“「‘](?P<curly>[^\n”」’]{1,300}+)"
    rf"|(?P<bare>{_BARE}{{1,256}}+(?:[,;](?![\w ]{{1,30}}=){_BARE}{{1,256}}+){{0,4}}))"
)
_NOT_A_PASSWORD = (
    r"(?i)str|string|text|bytes|bool(?:ean)?|int|any|char|varchar|optional|required|incorrect|invalid|missing|wrong"
    r"|secretstr|unknown|object|await|new|not|the|function|lambda|include|omit|same-origin|read|write|inherit|bearer"
)
_SECRET_WORD = r"(?i)pass|pwd|secret|token|key|cred|auth"
_SHORTEST = {Secrecy.PASSWORD: 3, Secrecy.KEY: 6, Secrecy.POSSIBLE: 8}
_SHORTEST_RANDOM = 16
_NEARBY = 80  # characters after a name in which a random string counts as its value

_CHINESE_PASSWORDS = "密码|密碼|口令"
_CHINESE_LABEL = f"(?P<password>{_CHINESE_PASSWORDS})|密钥|秘钥|密鑰|金鑰|私钥|令牌|凭证|授权码|(?P<phrase>助记词)"
_CHINESE_LINK = (
    r"""["'`*）)】\]]{0,2}[ \t]*"""
    r"(?P<sign>(?:[就还都也已]?(?:[修更]?改|[设設]置?|重置|换)?[成为為是]了?|[:：=|]){1,2})?"
    r"[ \t*]*(?:\r?\n){0,2}"
)


def _read_named(text: str, start: int, end: int) -> Iterator[Span]:
    """The cue is a word inside a name. The whole name decides, then its link to a value, then the value."""
    before = compiled(r"[\w-]*").match(text[max(0, start - 40) : start][::-1])
    after = compiled(r"[\w-]{0,24}").match(text, end)
    assert before and after
    start, end = start - before.end(), after.end()
    if text[start - 1 : start] == "\\":  # the `n` of an escaped line break
        start += 1
    name = text[start:end]
    secrecy = secrecy_of(name)
    if secrecy == Secrecy.POSSIBLE and (qualifier := compiled(r"\w+ $").search(text, max(0, start - 14), start)):
        secrecy = max(secrecy, secrecy_of(qualifier[0] + name))  # `API key`
    if not secrecy or text.startswith("[secret]", start - 1):
        return
    link = compiled(_LINK).match(text, end)
    value = compiled(_VALUE).match(text, link.end()) if link else None
    if link and link["block"]:
        yield from _block_lines(text, link.end()) if secrecy >= Secrecy.KEY else ()
    elif link and value and (span := _Assignment(text, start, name, secrecy, link, value).secret()):
        yield span
    elif compiled(r"(?i)(?:key|token|secret|password|credential)s?$").search(name):
        yield from _random_nearby(text, end)


class _Assignment:
    """A name that may hold a secret, and the value that is linked to it."""

    def __init__(
        self, text: str, start: int, name: str, secrecy: Secrecy, link: re.Match[str], value: re.Match[str]
    ) -> None:
        self._text, self._name, self._secrecy = text, name, secrecy
        self._kind, self._link = link.lastgroup or "", link[link.lastgroup or 0] + value[0][:1].strip("\"'")
        self._lead = text[max(0, start - 12) : start]
        self._is_quoted = not value["bare"]
        self._start, self._end = value.span(value.lastgroup or 0)
        if not self._is_quoted:
            self._trim()
        self._value = text[self._start : self._end]
        self._rest = text[self._end : self._end + 120].partition("\n")[0]

    def secret(self) -> Span | None:
        value = self._value
        if len(value) < _SHORTEST[self._secrecy] or self._is_something_else() or not self._fits_link():
            return None
        if not self._is_quoted and len(value) >= 256:  # the pattern stops there, and the value goes on
            rest = compiled(f"{_BARE}*+").match(self._text, self._end)
            return self._start, rest.end() if rest else self._end
        return self._start, self._end

    def _trim(self) -> None:
        """Leave out what ends a tag, an address's field, a sentence, or a bracket that opened before the value."""
        value = self._text[self._start : self._end]
        value = compiled(r"</|\]\]>|&(?=[a-z_]{2,}=)").split(value, 1)[0].rstrip(".:")
        while value[-1:] in (")", "}", "]") and not any(opener in value for opener in "({["):
            value = value[:-1]
        self._end = self._start + len(value.removesuffix("**"))

    def _is_something_else(self) -> bool:
        value = self._value
        if is_placeholder(value) or is_location(value) or compiled(_NOT_A_PASSWORD).fullmatch(value):
            return True
        if self._lead.endswith("/") and self._kind == "space":
            return True  # a file, such as /etc/passwd
        if self._name.lower() == "pass" and self._kind == "sign" and not self._is_quoted and "=" not in self._link:
            return self._name != "pass" or is_words(value) or value.isdigit()  # a test's result
        if self._is_quoted:
            return value.endswith("()") or value[0] in " ,)" or bool(compiled(r"\$\{|\{\{|%[sv]\b").search(value))
        is_type = self._link.startswith(":") and compiled(r"[\w.]*[a-z\d]Key[A-Za-z]*").fullmatch(value)
        return bool(is_type) or (value[0] in "-=" and not is_random(value)) or is_expression(value, self._rest)

    def _fits_link(self) -> bool:
        kind, value = self._kind, self._value
        if kind in ("code", "argument") and not self._is_quoted:
            return False
        if kind == "argument" and not compiled(r"""\(\s*\\?["']$""").search(self._lead):
            return False  # the next item of a list
        if self._secrecy == Secrecy.POSSIBLE:
            if compiled(r"[A-Z\d_]+_KEY").fullmatch(self._name) and self._is_declared():
                return not is_words(value) and self._is_key_like() and self._is_setting()
            is_login = self._name.lower() in ("auth", "_auth") and compiled(r"(?=.*[\d=])[\w+/]+=*").fullmatch(value)
            is_generated = len(value) >= _SHORTEST_RANDOM and bool(is_login or is_random(value))
            return is_generated and self._is_key_like() and kind != "space"
        if is_random(value) and self._is_key_like():
            return True
        if self._is_declared():
            return self._is_setting()
        if kind in ("prose", "space", "next_line", "argument") or self._link.startswith("("):
            return self._is_telling()
        return self._is_literal() if self._is_quoted else self._is_bare_literal()

    def _is_key_like(self) -> bool:
        if not compiled(r"[!-~]+").fullmatch(self._value):
            return False
        # A map's key is often a hash or a UUID.
        is_plain_key = self._name.lower() in ("key", "keys") and self._kind != "prose"
        return not (is_plain_key and is_identifier_of_data(self._value))

    def _is_declared(self) -> bool:
        """Whether the form is one of configuration, where even a plain word is the value itself."""
        kind, name = self._kind, self._name
        if kind in ("pair", "element"):
            return True
        if kind == "space":
            is_flag = name.startswith("-") and not compiled(r" [a-z]+ [a-z]+\b").match(self._rest)
            return is_flag or self._lead.endswith("ENV ") or name in ("requirepass", "masterauth")
        is_spaced_code = " =" in self._link and not self._is_quoted
        return kind in ("sign", "argument") and (name.isupper() or name[0] == "-") and not is_spaced_code

    def _is_setting(self) -> bool:
        value = self._value
        if compiled(r"[A-Z]+(?:_[A-Z]+)+|" + re.escape(self._name.lstrip("-").upper())).fullmatch(value):
            return False  # another variable's name, or a usage line
        if not self._is_quoted and is_words(value) and self._link[0] == ":" and self._is_followed_by_code_or_prose():
            return False
        return self._secrecy == Secrecy.PASSWORD or not (value.isdigit() and len(value) < 12)

    def _is_telling(self) -> bool:
        """Where the link is weak, the value must be unlike a word."""
        value = self._value
        is_password = self._secrecy == Secrecy.PASSWORD and self._name.lower() not in ("pass", "pwd", "pw")
        if self._is_quoted and is_password and (self._kind == "prose" or self._is_sole_argument()):
            return self._is_literal()
        if not is_password or self._rest.startswith(":") or len(value) < 6:
            return False
        if value.isdigit() or is_words(value):
            ends_sentence = self._kind == "prose" and " is" in self._link and self._rest.strip() in ("", ".")
            is_state = compiled(r"(?:ed|ing|able|ible|id|ure|ong|ect|ary|ent|ive|ory)$").search(value)
            is_passphrase = value.count("-") >= 2 and self._kind == "prose"
            return value.isdigit() or is_passphrase or (ends_sentence and not is_state)
        return bool(compiled(r"(?=.*[\d!@#$%^&*])(?=.*[A-Za-z])(?!\d+-[a-z]+$)\S+").fullmatch(value))

    def _is_sole_argument(self) -> bool:
        return self._link.startswith("(") and self._rest[1:2] == ")"

    def _is_literal(self) -> bool:
        value = self._value
        if is_words(value) and compiled(r"(?i)password|passphrase").search(value) and " " in value:
            return False  # a label or a message
        if not value.isascii() and not compiled(r"[A-Za-z\d]{3}").search(value):
            return False  # a translation
        if self._secrecy == Secrecy.PASSWORD:
            return True
        is_constant = compiled(r"[A-Z_]+|[a-z]{1,11}").fullmatch(value)
        is_lexical = self._name.lower() in ("token", "credential") and is_words(value) and len(value) < 16
        return len(value) >= 8 and " " not in value and not is_constant and not is_lexical

    def _is_bare_literal(self) -> bool:
        value, is_password = self._value, self._secrecy == Secrecy.PASSWORD
        if not is_words(value):
            is_variable = compiled(r"[a-z_]+(?:[A-Z][a-z]+)*\d").fullmatch(value) and self._rest.startswith((",", ")"))
            has_digit_or_sign = compiled(r"[\d!@#$%^&*+]").search(value)
            is_count = compiled(r"[\d,._]+[kKM]?").fullmatch(value) and not is_password
            return bool(has_digit_or_sign) and not is_variable and not is_count and (is_password or len(value) >= 8)
        if len(value) >= 20 and value.isalpha() and value.islower():
            return True
        is_variable = compiled(_SECRET_WORD).search(value) and (self._link[0] != ":" or not value.islower())
        if is_variable or self._is_followed_by_code_or_prose():
            return False
        is_indented_code = " =" in self._link and self._lead.endswith((" ", "\t", "."))
        if is_password:
            return len(value) >= 4 and not (is_indented_code and "_" in value)
        return len(value) >= 8 and self._name.lower() != "token" and not is_indented_code

    def _is_followed_by_code_or_prose(self) -> bool:
        if self._link.startswith("=") and self._rest.startswith(";"):
            return False  # a connection string
        return bool(compiled(r"[,;)}(:]| +(?:[A-Za-z']++(?!=)|[{=?|+(])").match(self._rest))


def _block_lines(text: str, at: int) -> Iterator[Span]:
    """The lines of a YAML block, which share the indentation of the first."""
    first = compiled(r"([ \t]+)([^\n]+)").match(text, at)
    if not first or is_placeholder(first[2].strip()):
        return
    line: re.Match[str] | None = first
    while line:
        yield line.span(2)
        line = compiled(rf"\n(?:[ \t]*\d+[→\t])?([ \t]{{{min(len(first[1]), 80)},}})([^\n]+)").match(text, line.end())


def _random_nearby(text: str, at: int) -> Iterator[Span]:
    """A generated string soon after a word such as `key`. A hash or UUID counts only where it is handed over."""
    word = r"(?<![\w+/.@-])(?!/)(?:(?<=\\)[nrt])?([\w+/-]{20,}+=*)"
    near = compiled(word).search(text, at, at + _NEARBY + 20)
    whole = near and compiled(word).match(text, near.start(), near.start() + 4096)
    if not whole or not is_random(whole[1]) or compiled(r"\.\w").match(text, whole.end()):
        return
    if compiled(r"(?:(?:[a-z]+|v?\d+[a-z]?)(?:[/_-]|$))+").fullmatch(whole[1][:200]):
        return  # words and numbers, such as a branch or a dated version
    between = text[at : whole.start(1)]
    if compiled(r"(?i)commit|hash|sha\d|sum\b|id\b|integrity|h1:|session|public|fingerprint|ssh-").search(between):
        return
    is_handed_over = compiled(r"""(?:[A-Za-z ,']*(?:[:：]|\bis)|[^\x00-\x7f]*)[\s`"'*]*""").fullmatch(between)
    begins_row = "\n" in between and ":" not in between and text.startswith(" ", whole.end())  # as in `git log`
    if (is_handed_over and not begins_row) or not is_identifier_of_data(whole[1]):
        yield whole.span(1)


def chinese_labelled(text: str) -> Iterator[Span]:
    """Values after Chinese labels. Latin text stands out in a Chinese sentence, so it needs no sign before it."""
    for label in compiled(_CHINESE_LABEL).finditer(text):
        link = compiled(_CHINESE_LINK).match(text, label.end())
        assert link
        if label["phrase"]:
            words = compiled(r"[a-z]{3,8}(?: [a-z]{3,8}){5,23}").match(text, link.end())
            yield from [words.span()] if words else []
            continue
        found = compiled(_VALUE).match(text, link.end())
        value = found[found.lastgroup or 0] if found else ""
        least = 4 if label["password"] and link["sign"] else 6 if label["password"] else 8
        is_word = is_words(value) and not (link["sign"] and label["password"] and "\n" not in link[0])
        is_term = compiled(r"(?i)(?:sha|md|aes|rsa|base|utf|argon|pbkdf|ed)-?\d+\w{0,2}|\d+[-~]\d+").fullmatch(value)
        is_other = is_placeholder(value) or is_location(value) or is_expression(value, "") or is_term or is_word
        if found and len(value) >= least and value.isascii() and not is_other:
            yield found.span(found.lastgroup or 0)
        else:
            yield from _random_nearby(text, label.end())


def rules() -> list[SecretRule]:
    # Short words are common inside others, so they count only where they end a word and a sign follows.
    endings = sorted(name_endings(), key=len, reverse=True)
    anywhere = [word for word in endings if word.startswith(("passw", "passph", "secret", "token", "key", "cred"))]
    before_sign = "|".join(word for word in endings if word not in anywhere)
    return [
        SecretRule(rf"((?i:{'|'.join(anywhere)}))s?(?:[^a-z]|$)", _read_named),
        SecretRule(rf"""((?i:{before_sign}))\d?[\\"'\]]*[ \t]*[:=>,]""", _read_named),
        SecretRule(r"(requirepass|masterauth|storepass|keypass|-pass|-pwd?|_PASS|_PWD)[\s_]", _read_named),
    ]

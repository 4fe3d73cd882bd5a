"""Keeps secrets, paths, addresses, hosts, ids and acquaintances, and the pieces of them, out of a query.

There are two layers. Anything of such a shape is cut out of a message before it is read. `may_add` then admits
only words that look like language or like a name in code, and that were no telling piece of what was cut.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.masking import MASK, is_secret_name, mask
from hindsift.text.words import HAN, parts

GAP = " ¦ "  # stands where something was cut, so that no phrase runs across it
CUT = "_0_"  # takes a value's place, so that a path or address around it stays in one piece and is cut whole
_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz")

_BREAK = r"\s，。；：！？、（）【】《》“”‘’"
_PLAIN = rf"[^{_BREAK}{HAN}\"'`(),;<>\[\]{{}}=*|]"
_QUOTED = r"""(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”)"""
_VALUE = rf"({_QUOTED}|[^{_BREAK}]+)"
_IS = (
    r"""s?["'`*]*[ \t]*(?:[:=：]+>?|(?:(?:is |was )?(?:called|named)|is|was|are)\b:?"""
    r"|(?:名|地址)?[是为叫][:：]?|[改设]置?[成为])\s*"
)
_OF_SOMETHING = r"(?: (?:for|of|to|on)(?: \S+){1,3}?)?"
_MACHINE = "hostname|host|server|machine|box|cluster|domain|主机|服务器|机器|域名"
# `mask` leaves "the password is rabbit" alone, since it could be prose. Here a lost word costs nothing.
_PASSWORD = "password|passphrase|密码|口令"
_OWNER = f"{_PASSWORD}|username|user|login|account|tenant|bucket|token|key|pin|pass|uid|id|用户名?|[账帐]号|编号"


class _Label(NamedTuple):
    """Words that announce a host, an account or a folder, which then needs no telling shape. Matched in lower case."""

    pattern: re.Pattern[str]
    loose: bool = False  # an everyday word after it is just prose, as in "the server crashed"


_LABELS = (
    _Label(
        re.compile(rf"(?:{_MACHINE}|{_OWNER}|folder|directory|目录|文件夹|令牌|password{_OF_SOMETHING}){_IS}{_VALUE}")
    ),
    _Label(re.compile(r"\b(\w++ [(\[]?at[)\]]? \w++ [(\[]?dot[)\]]? \w+)")),
    _Label(re.compile(r"(?:ssh|scp|ping|telnet|nslookup|--user|--host)(?: -\w+| (?:in)?to)* (\S+)")),
    _Label(
        re.compile(rf"""(?:{_MACHINE}|{_OWNER})(?: |(?<![a-z]))[`"']?([a-z][a-z0-9_.-]+)"""),
        loose=True,
    ),
)
_PATH_REST = rf"[^{_BREAK}]*+"
_ROOTED_PATH = re.compile(
    r"""["'`](?:~|\.{0,2}|[A-Za-z]:)[/\\][^"'`\n]{1,260}+["'`]"""
    rf"|[/\\](?<![A-Za-z0-9/\\].)[/\\]*+[\w.]{_PATH_REST}"
    # Folder names may hold spaces: a path goes on while a separator or a capital follows soon.
    rf"(?>(?:(?<![.,;:?!])(?:(?: [\w&()-]++){{0,3}} [\w()-]++(?:[/\\]|\.[a-z]){_PATH_REST}| [A-Z]\w*+))*)"
)
_EXTENSION = re.compile(r"\.[a-z]{1,6}\b(?![./\\]\w)")
_SHAPED = re.compile(
    rf"(?<!{_PLAIN})(?={_PLAIN})(?![A-Za-z]++ )"  # a quick way past ordinary words
    rf"(?:(?={_PLAIN}*?[/\\]){_PLAIN}++{_PATH_REST}|(?={_PLAIN}*?(?:[\d@_]|[.:-]\w)){_PLAIN}++)"
    rf"|(?<![{HAN}])[{HAN}]++(?=[/\\@]|[A-Za-z0-9_-]*+(?:[/\\@]|\.[a-z]))"
)
_CODE_NAME = re.compile(r"[A-Za-z_]+(?:(?:\.|::)[A-Za-z_]+)*!?")
_IPV6 = re.compile("[a-fA-F:]+")
_CALL = re.compile(r"\((?!\d)")
_ERROR_CODE = re.compile(r"E0\d{3}|(?:TS|CS|LNK|C)\d{4}|ORA-\d{5}")
_RUN = re.compile(rf"[^\W\d_{HAN}]+|[{HAN}]+")
_UNSPEAKABLE = re.compile(r"[^aeiouy\W]{5}|^[^aeiouy]+$|^[a-f]{6,}$|q[^ua]")
_MACHINE_NAME = re.compile(r"^(?:prod|staging|dev)|(?:host|server|srv|box|prod|db|pc)$")
_FULL_NAME = r"([A-Z][a-z]+(?: [A-Z][a-z]+){0,2})"
_ACQUAINTANCE = re.compile(
    r"\b(?i:colleague|co-?worker|teammate|boss|manager|lead|client|customer|friend|neighbou?r|wife|husband|partner|son"
    r"|daughter|mother|father|sister|brother|doctor|my name is|i am|i['’]m|hi|dear|thanks|ask|tell|cc|author)"
    rf"[,:]? {_FULL_NAME}"
    rf"|{_FULL_NAME}(?:(?:,| from) (?:my|our)| and I| (?:said|says|asked|told|wants|thinks|reported|suggested))\b"
    rf"|(?:同事|老板|经理|领导|客户|朋友|同学|老师|我叫)([{HAN}]{{2,3}})|([{HAN}]{{2,3}})(?:[跟对和]我|让我|告诉我|说)"
)
_HAN = re.compile(f"[{HAN}]+")


@dataclass(slots=True)
class PrivacyFilter:
    """Screens the messages of one conversation, and remembers what it cut."""

    _banned: set[str] = field(default_factory=set)

    def without_secrets(self, text: str) -> str:
        """Cuts secrets, labelled values and whole paths, and leaves the shape of code as it is."""
        if (masked := mask(text).replace(MASK, CUT)) != text:
            self._banned.update(Counter(_RUN.findall(text.lower())) - Counter(_RUN.findall(masked.lower())))
        text = masked
        for label in _LABELS:
            text = self._cut_labelled(text, label)
        return _ROOTED_PATH.sub(self._cut_path, text)

    def words_only(self, text: str) -> str:
        """Goes on to cut whatever is shaped like an address, a host, a file or an id."""
        return _SHAPED.sub(self._cut_shaped, text)

    def note_people(self, text: str) -> None:
        """Bans the names of those whom the user speaks of as people they know."""
        for match in _ACQUAINTANCE.finditer(text):
            name = match[match.lastindex or 0]
            if name.isascii() or not vocabulary().surnames.union("小老").isdisjoint(name[:2]):
                self._banned.update(word for word in name.lower().split() if not vocabulary().is_technical(word))

    def may_add(self, word: str) -> bool:
        if _HAN.fullmatch(word):
            return not any(word in banned for banned in self._banned)
        if word.lower() in table().public or _ERROR_CODE.fullmatch(word):
            return True
        if word.lower() in self._banned or len(word) > 48 or any(map(str.isdigit, word)):
            return False
        pieces = parts(word) or [word.lower()]
        if not self._banned.isdisjoint(pieces):
            return False
        if len(pieces) == 1:
            return vocabulary().knows(word.lower()) or _could_be_a_term(word.lower())
        # Letters drawn at random fall into many short pieces that are no words.
        wordy = sum(len(piece) for piece in pieces if len(piece) > 2 and _is_word(piece))
        return len(word) <= 6 or wordy >= 0.6 * sum(map(len, pieces))

    def _cut_labelled(self, text: str, label: _Label) -> str:
        known = vocabulary()
        lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
        for match in reversed(list(label.pattern.finditer(lowered))):
            start, end = match.span(match.lastindex or 0)
            value = lowered[start:end].strip("\"'`“”.,;?!)")
            inside_word = text[match.start()].islower() and lowered[match.start() - 1 : match.start()] in _LETTERS
            ordinary = value in known.filler or value in table().public
            if not (ordinary or inside_word or (label.loose and known.is_everyday(value))):
                self._ban(text[start:end], every_piece=not label.loose)
                text = text[:start] + CUT + text[end:]
        return text

    def _cut_path(self, match: re.Match[str]) -> str:
        """The extension stays for now, since it tells the language."""
        self._ban(match[0], every_piece=False)
        return f"/{CUT}{''.join(_EXTENSION.findall(match[0])[-1:])}"

    def _cut_shaped(self, match: re.Match[str]) -> str:
        found = match[0]
        token = found.rstrip(".:?!")
        if token.lower() in table().public or _ERROR_CODE.fullmatch(token) or _is_harmless(token, match):
            return found
        self._ban(token, every_piece=False)
        return GAP + found[len(token) :]

    def _ban(self, text: str, *, every_piece: bool) -> None:
        """An everyday word in a path or a host's name tells nothing when the conversation also uses it alone."""
        known = vocabulary()
        for run in _RUN.findall(text):
            lower = run.lower()
            if every_piece or not (lower in table().public or known.is_everyday(lower)):
                self._banned.add(lower)


def _is_harmless(token: str, match: re.Match[str]) -> bool:
    """Whether the token is a hyphenated word or a name in code, which share their shapes with hosts and ids."""
    known = vocabulary()
    pieces = parts(token) or [token.lower()]
    if token.isdigit() and len(token) <= 2:  # may number a list
        return True
    if token.replace("-", "").isalpha() and "-" in token:
        return len(pieces) < 4 and all(map(_is_word, pieces)) and known.infrastructure.isdisjoint(pieces)
    if not _CODE_NAME.fullmatch(token) or not pieces or _IPV6.fullmatch(token) or is_secret_name(token):
        return False
    if "." not in token:
        one_case = token.islower() or token.isupper()  # unlike an id such as cus_KxTqa
        return "::" in token or (one_case and all(len(piece) < 4 or _is_word(piece) for piece in pieces))
    if pieces[-1] in known.infrastructure:
        return False
    head, *middle, tail = token.split(".")
    if _CALL.match(match.string, match.end()) or tail.endswith(("Error", "Exception")):
        return True
    owner = table().names.get(head.lower())
    is_member = "_" in tail or bool(parts(tail)) or known.is_technical(tail)
    return is_member and not middle and owner is not None and owner.kind == "library"


def _is_word(lower: str) -> bool:
    return vocabulary().knows(lower) or lower in table().public


def _could_be_a_term(lower: str) -> bool:
    """For a word in no dictionary: an acronym, or something that can be said aloud."""
    speakable = len(lower) <= 14 and not _UNSPEAKABLE.search(lower)
    return (len(lower) <= 5 or speakable) and not _MACHINE_NAME.search(lower)

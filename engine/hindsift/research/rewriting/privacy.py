"""Keeps secrets, paths, addresses, host names and ids, and the pieces of them, out of what is added to a query.

There are two layers. `screen` cuts anything of such a shape out of a message before it is read. `may_add` then admits
only words that look like language or like a name in code, and that were no telling piece of what was cut.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from hindsift.language import HAN
from hindsift.masking import MASK, mask
from hindsift.research.rewriting.vocabulary import vocabulary

GAP = " ¦ "  # stands where something was cut, so that no phrase runs across it
_CUT_SECRET = "0"  # keeps an address with a password in one piece, so that the rest of it is cut too

_BREAK = r"\s，。；：！？、（）【】《》“”‘’"
_PLAIN = rf"[^{_BREAK}{HAN}\"'`(),;<>\[\]{{}}=*|]"
_QUOTED = r"""(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”)"""
_VALUE = rf"(?P<value>{_QUOTED}|[^{_BREAK}]+)"
_SECRET_LABEL = r"pass(?:word|wd|phrase|code)|pwd|secret|credentials?|密码|口令|密钥|秘钥|令牌"
_NAME_LABEL = (
    r"token|key|pin|pass|host(?:name)?|server|machine|box|cluster|domain|user(?:name)?|login|account|tenant|bucket"
    r"|id|uid|folder|directory|主机名?|服务器|机器|域名|用户名|账号|帐号|编号|目录|文件夹"
)
_LINK = r"""["'`*]*[ \t]*(?:[:=：]+>?|(?:is|was|are|called|named)\b:?|名?[是为叫][:：]?)\s*"""
_LABELLED = re.compile(
    rf"(?:passphrase|(?:seed|recovery) phrase|mnemonic|助记词){_LINK}(?P<words>[^\n.。]+)"
    rf"|(?:{_SECRET_LABEL})(?:(?: (?:for|of|to|on)(?: \S+){{1,3}}?)?{_LINK}|[ \t]+(?:to )?){_VALUE}"
    rf"|(?:(?<![a-z])|(?<=api))(?:{_NAME_LABEL}){_LINK}(?P<name>{_QUOTED}|[^{_BREAK}]+)"
    r"|\b(?:bearer|ssh|scp|ping|telnet|nslookup|host(?:name)?|--user|--token)(?: -\w+| (?:in)?to)* (?P<target>\S+)"
    r"|(?:\b(?:server|machine|box|cluster|user|tenant|account|token|key|id)|主机|服务器|机器|用户|账号) ?[`\"']?"
    r"(?P<maybe>(?<![a-z])[a-z][\w-]+)",
    re.IGNORECASE,
)
_KEY_BLOCK = re.compile(r"-----BEGIN .*?(?:-----END [^\n]*|\Z)", re.DOTALL)
_PATH_REST = rf"[^{_BREAK}]*+"
_SHAPED = re.compile(
    rf"""(?P<quoted>["'`](?:~|\.{{0,2}}|[A-Za-z]:)[/\\][^"'`\n]{{1,260}}+["'`])"""
    # Folder names may hold spaces: a path goes on while a separator or a capital follows soon.
    rf"|(?P<rooted>(?<![A-Za-z0-9/])(?:~|\.{{1,2}}|[A-Za-z]:)?[/\\]++[\w.]{_PATH_REST}"
    rf"(?:(?<![.,;:?!])(?:(?: [\w&()-]++){{0,3}} [\w()-]++(?:[/\\]|\.[a-z]){_PATH_REST}| [A-Z]\w*+))*+)"
    rf"|(?<![{HAN}])[{HAN}]++(?=[/\\@]|[\w-]{{0,40}}\.[a-z])"
    rf"|(?<!{_PLAIN})(?:(?={_PLAIN}*?[/\\]){_PLAIN}++{_PATH_REST}|(?={_PLAIN}*?(?:[\d@_]|[.:-]\w)){_PLAIN}++)"
)
_CODE_NAME = re.compile(r"@?[A-Za-z_]+(?:(?:\.|::)[A-Za-z_]+)*!?")
_ERROR_CODE = re.compile(r"E0\d{3}|(?:TS|CS|LNK|C)\d{4}|ORA-\d{5}")
_PIECE = re.compile(rf"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z{HAN}]+|[{HAN}]+")
_RUN = re.compile(rf"[^\W\d_{HAN}]+|[{HAN}]+")
_UNSPEAKABLE = re.compile(r"[^aeiouy\W]{5}|^[^aeiouy]+$|^[a-f]{6,}$|q[^ua]")
_HAN = re.compile(f"[{HAN}]+")


@dataclass(slots=True)
class Screen:
    """Screens the messages of one conversation, and remembers what it cut."""

    public: Collection[str]  # lower-case names of technologies and their marks, such as "node.js" and "s3"
    _banned: set[str] = field(default_factory=set)

    def screen(self, text: str) -> str:
        if (masked := mask(text).replace(MASK, _CUT_SECRET)) != text:
            self._banned.update(Counter(_RUN.findall(text.lower())) - Counter(_RUN.findall(masked.lower())))
        text = _LABELLED.sub(self._cut_labelled, _KEY_BLOCK.sub(GAP, masked))
        return _SHAPED.sub(self._cut_shaped, text)

    def may_add(self, word: str) -> bool:
        if _HAN.fullmatch(word):
            return not any(word in banned for banned in self._banned)
        if word.lower() in self.public or _ERROR_CODE.fullmatch(word):
            return True
        if word.lower() in self._banned or len(word) > 48 or any(map(str.isdigit, word)):
            return False
        pieces = _PIECE.findall(word)
        if not self._banned.isdisjoint(piece.lower() for piece in pieces):
            return False
        if len(pieces) == 1:
            return vocabulary().knows(word.lower()) or len(word) <= 5 or _speakable(word.lower())
        # Letters drawn at random fall into many short pieces that are no words.
        wordy = sum(len(piece) for piece in pieces if len(piece) > 2 and self._is_word(piece.lower()))
        return len(word) <= 6 or wordy >= 0.6 * sum(map(len, pieces))

    def _is_word(self, lower: str) -> bool:
        return vocabulary().knows(lower) or lower in self.public

    def _cut_labelled(self, match: re.Match[str]) -> str:
        kind = match.lastgroup or 0
        value = match[kind]
        bare = value.strip("\"'`“”.,;?!)").lower()
        known = vocabulary()
        if kind == "maybe" and self._is_word(bare) and value.islower() and known.rarity(bare) < 5.5:
            return match[0]
        if bare in known.filler or (kind in ("name", "target", "maybe") and bare in self.public):
            return match[0]
        self._ban(value, every_piece=kind in ("words", "value"))
        return match[0][: match.start(kind) - match.start()] + GAP

    def _cut_shaped(self, match: re.Match[str]) -> str:
        found = match[0]
        token = found.rstrip(".:?!")
        if token.lower() in self.public or _ERROR_CODE.fullmatch(token) or self._is_harmless(token, match):
            return found
        self._ban(token, every_piece=False)
        return GAP + found[len(token) :]

    def _is_harmless(self, token: str, match: re.Match[str]) -> bool:
        """Whether the token is a hyphenated word or a name in code, which share their shapes with hosts and ids."""
        known = vocabulary()
        pieces = [piece.lower() for piece in _PIECE.findall(token)]
        if token.replace("-", "").isalpha() and "-" in token:
            return len(pieces) < 4 and all(map(self._is_word, pieces)) and known.infrastructure.isdisjoint(pieces)
        if not _CODE_NAME.fullmatch(token) or not pieces:
            return False
        if "." not in token:
            return "::" in token or all(len(piece) < 4 or self._is_word(piece) for piece in pieces)
        head, *_, tail = token.split(".")
        if match.string.startswith("(", match.end()) or tail.endswith(("Error", "Exception")):
            return True
        is_member = len(tail) > 4 and tail.lower() not in known.infrastructure and self._is_word(pieces[-1])
        return is_member and token.count(".") == 1 and head.lower() in self.public

    def _ban(self, text: str, *, every_piece: bool) -> None:
        """An everyday word in a path or a host's name tells nothing when the conversation also uses it alone."""
        known = vocabulary()
        for run in _RUN.findall(text):
            lower = run.lower()
            if every_piece or not (lower in self.public or known.is_everyday(lower)):
                self._banned.add(lower)


def _speakable(lower: str) -> bool:
    return len(lower) <= 14 and not _UNSPEAKABLE.search(lower)

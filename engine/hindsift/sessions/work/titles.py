"""A title for a session that its agent did not name: the first real request, or the heading of its plan."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import suppress

from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import DamagedText, first_line, text_of

_READ_CHARACTERS = 4000
_FIRST_PROMPTS = """
SELECT text FROM entries CROSS JOIN messages ON messages.id = message WHERE copy = ? AND role = ?
ORDER BY position LIMIT 20
"""
_HEADING = re.compile(r"#{1,4} +(.+?)[ #]*$")
_HEADING_LABEL = re.compile(
    r"(?:(?:implementation |action )?plan|task|(?:实施|实现)?(?:计划|方案)|任务)\s*[:：–—-]\s+|(?:计划|方案|任务)：",
    re.I,
)
_SECTION_NAME = re.compile(
    r"(?:(?:implementation )?plan|context|summary|overview|background|goals?|objective|problem|task|instructions?|role"
    r"|计划|背景|目标|概述|任务|角色)\W*$",
    re.I,
)
_INTRODUCTION = re.compile(
    r"\s*(?:please |请)?(?:implement|execute|follow|carry out|按照?|实现|执行|实施)"
    r".{0,30}(?:plan|spec|计划|方案).{0,12}[:：]\s*\n",
    re.I,
)
_ROLE = re.compile(r"\s*(?:You are an? |Act as an? |你是一[个位名]).*?(?:[.!] |[。！]|\n)\s*(?=\S)")
_ATTACHMENT = re.compile(r"\[(?:Image|Pasted text|Request interrupted)[^\]\n]*\]")
_BARE_COMMAND = re.compile(
    r"/[\w:-]+\s*$|/(?:model|effort|config|theme|permissions|login|resume|mcp|plugins?|add-dir)\s"
)
_WORD = re.compile(r"[^\W\d_]+")
_FILLER = re.compile(
    "a|again|ahead|all|and|are|can|carry|claude|codex|continue|cool|do|doing|evening|gemini|go|going|good|great|hello"
    "|help|hey+|hi+|hiya|hm+|how|i|is|it|keep|lets?|me|morning|n|need|next|no|nope|now|ok|okay|on|ping|please|proceed"
    "|question|quick|ready|resume|retry|s|so|start|sure|test|testing|thanks?|that|there|this|up|warmup|what|y|yeah"
    "|yep|yes|yo|you"
)
_CHINESE_FILLER = re.compile(
    "(?:[你您]好|早上好|在[吗么不]?|嗨|哈[喽啰]|好的?|是的?|可以|请|继续|开始|测试|一下|谢谢|[嗯吧啊呀呢哦])+"
)


def title_from(prompts: Iterable[str]) -> str | None:
    """From the first prompt that asks for something, else from the very first. None without prompts."""
    fallback = None
    for prompt in prompts:
        title = _gist(prompt[:_READ_CHARACTERS])
        if is_request(title):
            return title
        fallback = fallback or first_line(prompt)
    return fallback


def is_request(prompt: str) -> bool:
    """False for a greeting, an acknowledgement, a number or a command to the agent's own program."""
    if _BARE_COMMAND.match(prompt):
        return False
    words = (word[0].lower() for word in _WORD.finditer(_ATTACHMENT.sub("", prompt[:_READ_CHARACTERS])))
    return any(not (_FILLER.fullmatch(word) or _CHINESE_FILLER.fullmatch(word)) for word in words)


def note_opening(connection: sqlite3.Connection, copy: int, opening: str | None) -> None:
    """Store the title that newly read prompts give, unless earlier ones gave a better or an equally good one."""
    if opening is None:
        return
    (earlier,) = connection.execute("SELECT opening FROM copies WHERE id = ?", (copy,)).fetchone()
    if earlier is None or (is_request(opening) and not is_request(earlier)):
        connection.execute("UPDATE copies SET opening = ? WHERE id = ?", (opening, copy))


def retitle_copies(connection: sqlite3.Connection) -> None:
    """Make every copy's title again from its stored prompts, for copies whose logs will never be read again."""
    for (copy,) in connection.execute("SELECT id FROM copies WHERE opening NOT NULL").fetchall():
        prompts = connection.execute(_FIRST_PROMPTS, (copy, Role.USER)).fetchall()
        with suppress(DamagedText):
            title = title_from(text_of(text) for (text,) in prompts)
            connection.execute("UPDATE copies SET opening = ? WHERE id = ?", (title, copy))
    connection.execute(
        "UPDATE sessions SET title = coalesce((SELECT opening FROM copies WHERE id = copy), title) WHERE NOT titled"
    )


def _gist(prompt: str) -> str:
    for boilerplate in (_INTRODUCTION, _ROLE):
        if opening := boilerplate.match(prompt):
            prompt = prompt[opening.end() :]
    lines = [line for line in map(str.strip, _ATTACHMENT.sub("", prompt).split("\n")) if line]
    for index, line in enumerate(lines):
        heading = _HEADING.match(line)
        if heading and not _SECTION_NAME.match(heading[1]):
            label = _HEADING_LABEL.match(heading[1])
            return first_line(heading[1][label.end() if label else 0 :])
        if not heading and is_request(line):
            return first_line(" ".join(lines[index:]))
    return first_line(prompt)

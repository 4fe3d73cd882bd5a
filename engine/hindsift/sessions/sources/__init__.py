"""Transcript formats. A new one is a file here and a line in FORMATS."""

from pathlib import Path

from hindsift.sessions.sources.base import Format
from hindsift.sessions.sources.chatgpt import ChatGpt
from hindsift.sessions.sources.claude_ai import ClaudeAi
from hindsift.sessions.sources.claude_code import ClaudeCode
from hindsift.sessions.sources.codex import Codex
from hindsift.sessions.sources.detection import detect_among
from hindsift.sessions.sources.dsh import Dsh
from hindsift.sessions.sources.gemini import Gemini
from hindsift.sessions.sources.opencode import OpenCode

FORMATS: dict[str, Format] = {
    format_.name: format_ for format_ in (Dsh(), ClaudeCode(), Codex(), Gemini(), OpenCode(), ChatGpt(), ClaudeAi())
}


def detect(path: Path) -> list[tuple[Format, Path]]:
    """The sources in a folder or file, each with its root. Raises an error that says what was expected if none."""
    return detect_among(FORMATS.values(), path)

"""Every agent and chat service that is read: its names, and where it keeps its history.

This is all that start-up and discovery need, so a reader is loaded only for an agent that is in use.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hindsift.sessions.sources.homes import Home

COWORK = "local-agent-mode-sessions"
CLINE_EXTENSION = "saoudrizwan.claude-dev"
ROO_EXTENSION = "rooveterinaryinc.roo-cline"
KILO_EXTENSION = "kilocode.kilo-code"


class Listing(NamedTuple):
    name: str  # the `source` of its sessions
    label: str
    reader: str  # module.Class, in this package
    roots: Callable[[Home], list[Path]] | None = None  # None for a service that gives only exports
    signs: tuple[str, ...] = ()  # patterns. A root with none of them is no source yet, as VS Code's without a chat
    aliases: tuple[str, ...] = ()  # for `agent:`, besides its name and its label

    def default_roots(self, environment: Mapping[str, str], user_home: Path) -> list[Path]:
        """Where it keeps its history, whether or not it is installed."""
        return self.roots(Home(environment, user_home)) if self.roots else []

    def roots_in_use(self, environment: Mapping[str, str], user_home: Path) -> Iterator[Path]:
        for root in self.default_roots(environment, user_home):
            if os.path.isfile(root) or (os.path.isdir(root) and self._shows_use(root)):
                yield root

    def _shows_use(self, root: Path) -> bool:
        try:
            return not self.signs or any(any(root.glob(sign)) for sign in self.signs)
        except OSError:
            return False


def _claude_code(home: Home) -> list[Path]:
    usual = home.path / ".claude", home.chosen(".config", "XDG_CONFIG_HOME") / "claude"
    own = dict.fromkeys(home.chosen(each, "CLAUDE_CONFIG_DIR") for each in usual)
    return [*own, *home.app_data(f"Claude/{COWORK}")]


def _cline(home: Home) -> list[Path]:
    data = home.chosen(home.chosen(".cline", "CLINE_DIR") / "data", "CLINE_DATA_DIR")
    return [home.chosen(data, "CLINE_SESSION_DATA_DIR"), *home.extension(CLINE_EXTENSION)]


def _codebuddy(home: Home) -> list[Path]:
    workbuddy = dict.fromkeys(home.chosen(name, "WORKBUDDY_CONFIG_DIR") for name in (".workbuddy", ".workbuddy-ai"))
    return [home.chosen(".codebuddy", "CODEBUDDY_CONFIG_DIR"), *workbuddy]


def _hermes(home: Home) -> list[Path]:
    usual = home.path / ".hermes", home.chosen("AppData/Local", "LOCALAPPDATA") / "hermes"
    return list(dict.fromkeys(home.chosen(each, "HERMES_HOME") for each in usual))


LISTINGS = (
    Listing("dsh", "DeepSeek Harness", "dsh.Dsh", lambda home: [home.chosen(".dsh", "DSH_HOME")]),
    Listing("claude-code", "Claude Code", "claude_code.ClaudeCode", _claude_code),
    Listing("codex", "Codex", "codex.Codex", lambda home: [home.chosen(".codex", "CODEX_HOME")]),
    Listing("gemini", "Gemini CLI", "gemini.Gemini", lambda home: [home.chosen("", "GEMINI_CLI_HOME") / ".gemini"]),
    Listing("opencode", "OpenCode", "opencode.OpenCode", lambda home: home.opencode_family("opencode", "OPENCODE_DB")),
    Listing("chatgpt", "ChatGPT", "chatgpt.ChatGpt"),
    Listing("claude-ai", "Claude.ai", "claude_ai.ClaudeAi"),
)

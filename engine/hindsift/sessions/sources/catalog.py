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
VS_CODE_CHATS = (
    "workspaceStorage/*/chatSessions",
    "globalStorage/emptyWindowChatSessions",
    "globalStorage/transferredChatSessions",
)
HERMES_DATABASES = ("state.db", "profiles/*/state.db")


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


def _cursor(home: Home) -> list[Path]:
    return [home.chosen(".cursor", "CURSOR_DATA_DIR", "CURSOR_CONFIG_DIR"), *home.app_data("Cursor/User")]


def _pi(home: Home) -> list[Path]:
    return [home.chosen(".pi/agent", "PI_CODING_AGENT_DIR"), home.path / ".omp/agent"]


def _openclaw(home: Home) -> list[Path]:
    return [home.chosen(home.chosen("", "OPENCLAW_HOME") / ".openclaw", "OPENCLAW_STATE_DIR")]


def _kilo(home: Home) -> list[Path]:
    return [*home.opencode_family("kilo", "KILO_DB"), *home.extension(KILO_EXTENSION)]


def _mimo(home: Home) -> list[Path]:
    return home.opencode_family("mimocode", "MIMOCODE_DB", "MIMOCODE_HOME")


def _antigravity(home: Home) -> list[Path]:
    return [home.path / ".gemini" / name for name in ("antigravity", "antigravity-cli", "antigravity-ide")]


def _trae(home: Home) -> list[Path]:
    return [home.chosen(home.chosen(".trae", "TRAE_HOME") / "cli", "TRAECLI_HOME")]


def _cherry_studio(home: Home) -> list[Path]:
    return [folder / part for folder in home.app_data("CherryStudio") for part in ("Data/Agents/.claude", ".claude")]


LISTINGS = (
    Listing("dsh", "DeepSeek Harness", "dsh.Dsh", lambda home: [home.chosen(".dsh", "DSH_HOME")]),
    Listing("claude-code", "Claude Code", "claude_code.ClaudeCode", _claude_code),
    Listing("codex", "Codex", "codex.Codex", lambda home: [home.chosen(".codex", "CODEX_HOME")]),
    Listing("gemini", "Gemini CLI", "gemini.Gemini", lambda home: [home.chosen("", "GEMINI_CLI_HOME") / ".gemini"]),
    Listing("opencode", "OpenCode", "opencode.OpenCode", lambda home: home.opencode_family("opencode", "OPENCODE_DB")),
    Listing("cursor", "Cursor", "cursor.Cursor", _cursor, ("globalStorage/state.vscdb", "projects")),
    Listing("copilot-chat", "Copilot Chat", "copilot_chat.CopilotChat", Home.vs_code, VS_CODE_CHATS, ("vscode",)),
    Listing(
        "copilot-cli",
        "Copilot CLI",
        "copilot_cli.CopilotCli",
        lambda home: [home.chosen(".copilot", "COPILOT_HOME")],
        ("session-state",),
    ),
    Listing("pi", "Pi", "pi.Pi", _pi, ("sessions",), ("oh-my-pi", "omp")),
    Listing("openclaw", "OpenClaw", "openclaw.OpenClaw", _openclaw, ("agents",)),
    Listing(
        "kimi", "Kimi Code", "kimi.Kimi", lambda home: [home.chosen(".kimi-code", "KIMI_CODE_HOME")], ("sessions",)
    ),
    Listing(
        "qwen",
        "Qwen Code",
        "qwen.Qwen",
        lambda home: [home.chosen(".qwen", "QWEN_RUNTIME_DIR", "QWEN_HOME")],
        ("projects",),
    ),
    Listing("cline", "Cline", "cline.Cline", _cline, ("sessions", "tasks", "*/*.messages.json")),
    Listing("roo", "Roo Code", "cline_tasks.Roo", lambda home: home.extension(ROO_EXTENSION), ("tasks",)),
    Listing("kilo", "Kilo Code", "opencode_forks.Kilo", _kilo, ("*.db", "tasks")),
    Listing("codebuddy", "CodeBuddy", "codebuddy.CodeBuddy", _codebuddy, ("projects",), ("workbuddy",)),
    Listing("antigravity", "Antigravity", "antigravity.Antigravity", _antigravity, ("brain",), ("agy",)),
    Listing("hermes", "Hermes", "hermes.Hermes", _hermes, HERMES_DATABASES),
    Listing("trae", "Trae CLI", "trae.Trae", _trae, ("sessions", "archived_sessions")),
    Listing("cherry-studio", "Cherry Studio", "cherry_studio.CherryStudio", _cherry_studio, ("projects",)),
    Listing("mimo", "MiMo Code", "opencode_forks.Mimo", _mimo, ("*.db",)),
    Listing("chatgpt", "ChatGPT", "chatgpt.ChatGpt"),
    Listing("claude-ai", "Claude.ai", "claude_ai.ClaudeAi"),
    Listing("deepseek-chat", "DeepSeek Chat", "deepseek_chat.DeepSeekChat"),
)

"""The agents that list their MCP servers in a JSON file."""

import os
from pathlib import Path

from hindsift.agents.connect.configs import json_text
from hindsift.agents.connect.configs.base import AgentConfig, ending_a_line, launch_in
from hindsift.agents.connect.launch import Launch
from hindsift.i18n import tr
from hindsift.sessions.sources.homes import Home


class JsonConfig(AgentConfig):
    section = "mcpServers"
    needs_section = False  # the agent refuses a file without it

    def entry(self, launch: Launch) -> dict[str, object]:
        return {"command": launch.command, "args": launch.args, "env": launch.env}

    def launch_of(self, entry: object) -> Launch | None:
        return launch_in(entry)

    def registered(self, text: str) -> Launch | None:
        config = json_text.parse(text)
        if not isinstance(config, dict) or not isinstance(config.get(self.section, {}), dict):
            raise ValueError(tr("a JSON object was expected"))
        return self.launch_of(config.get(self.section, {}).get("hindsift"))

    def added(self, text: str, launch: Launch) -> str:
        if not json_text.has_content(text):
            text = ending_a_line(text) + "{}\n"
        if servers := self._servers(text):
            return json_text.with_member(text, servers.value_start, "hindsift", self.entry(launch), depth=2)
        section = {"hindsift": self.entry(launch)}
        return json_text.with_member(text, json_text.outer_brace(text), self.section, section, depth=1)

    def removed(self, text: str) -> str:
        if not (self.registered(text) and (servers := self._servers(text))):
            return text
        rest = json_text.without_member(text, servers.value_start, "hindsift")
        if rest.startswith("{}", servers.value_start) and not self.needs_section:
            return json_text.without_member(rest, json_text.outer_brace(rest), self.section)
        return rest

    def _servers(self, text: str) -> json_text.Member | None:
        members = json_text.members_of(text, json_text.outer_brace(text))
        return next((member for member in members if member.name == self.section), None)


class ClaudeConfig(JsonConfig):
    name = "claude"
    source = "claude-code"
    variables = ("CLAUDE_CONFIG_DIR",)

    @property
    def path(self) -> Path:
        return _home().chosen("", *self.variables) / ".claude.json"

    def entry(self, launch: Launch) -> dict[str, object]:
        return {"type": "stdio"} | super().entry(launch)


class GeminiConfig(JsonConfig):
    name = source = "gemini"
    variables = ("GEMINI_CLI_HOME",)

    @property
    def path(self) -> Path:
        return self.home / "settings.json"


class QwenConfig(JsonConfig):
    name = source = "qwen"
    variables = ("QWEN_HOME", "QWEN_RUNTIME_DIR")

    @property
    def path(self) -> Path:
        return _home().chosen(".qwen", "QWEN_HOME") / "settings.json"


class KimiConfig(JsonConfig):
    name = source = "kimi"
    variables = ("KIMI_CODE_HOME",)

    @property
    def path(self) -> Path:
        return self.home / "mcp.json"


class CursorConfig(JsonConfig):
    name = source = "cursor"
    variables = ("CURSOR_DATA_DIR", "CURSOR_CONFIG_DIR")
    needs_section = True

    @property
    def path(self) -> Path:
        return _home().chosen(".cursor", "CURSOR_CONFIG_DIR") / "mcp.json"


class OpenCodeConfig(JsonConfig):
    name = source = "opencode"
    section = "mcp"
    variables = ("XDG_DATA_HOME", "OPENCODE_DB")

    @property
    def path(self) -> Path:
        folder = _home().chosen(".config", "XDG_CONFIG_HOME") / "opencode"
        plain, commented = folder / "opencode.json", folder / "opencode.jsonc"
        # It reads both, so the one that may hold an earlier registration comes first.
        return commented if commented.exists() and not _mentions_hindsift(plain) else plain

    def entry(self, launch: Launch) -> dict[str, object]:
        return {"type": "local", "command": [launch.command, *launch.args], "environment": launch.env}

    def launch_of(self, entry: object) -> Launch | None:
        if not isinstance(entry, dict):
            return None
        command, *args = entry.get("command") or [""]
        return launch_in({"command": command, "args": args, "env": entry.get("environment", {})})


def _home() -> Home:
    return Home(os.environ, Path.home())


def _mentions_hindsift(path: Path) -> bool:
    try:
        return b'"hindsift"' in path.read_bytes()
    except OSError:
        return False

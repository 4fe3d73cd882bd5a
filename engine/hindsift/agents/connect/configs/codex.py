"""Codex's config.toml. Codex edits it too, so Hindsift's part is known by its table's name, not by marks."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from hindsift.agents.connect.configs.base import AgentConfig, ending_a_line, launch_in
from hindsift.agents.connect.launch import Launch
from hindsift.i18n import tr

# The table and its sub-tables, each up to its last line that is neither blank nor a comment.
_TABLE = re.compile(
    r"""(?:^\n)?^[ \t]*\[mcp_servers\.["']?hindsift["']?(?:\.[^\n]+?)?\].*\n?"""
    r"""(?:(?>(?:[ \t]*(?:#.*)?\n)*)[ \t]*[^\s\[#].*\n?)*""",
    re.MULTILINE,
)
# Codex passes on few variables, and the keyring is reached through these.
_SESSION_VARIABLES = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"]


class CodexConfig(AgentConfig):
    name = source = "codex"
    variables = ("CODEX_HOME",)

    @property
    def path(self) -> Path:
        return self.home / "config.toml"

    def registered(self, text: str) -> Launch | None:
        return launch_in(tomllib.loads(text).get("mcp_servers", {}).get("hindsift"))

    def added(self, text: str, launch: Launch) -> str:
        def value(content: object) -> str:
            return json.dumps(content, ensure_ascii=False)  # JSON's strings and lists are TOML's

        lines = [
            "[mcp_servers.hindsift]",
            f"command = {value(launch.command)}",
            f"args = {value(launch.args)}",
            "env = { " + ", ".join(f"{name} = {value(content)}" for name, content in launch.env.items()) + " }",
            f"env_vars = {value(_SESSION_VARIABLES)}",
        ]
        return _checked(text, ending_a_line(text) + ("\n" if text else "") + "\n".join([*lines, ""]))

    def removed(self, text: str) -> str:
        rest = _checked(text, _TABLE.sub("", text))
        if self.registered(rest):
            raise ValueError(tr("Hindsift's entry is not a table of its own"))
        return rest


def _checked(before: str, after: str) -> str:
    def others(text: str) -> dict[str, Any]:
        config = tomllib.loads(text)
        config.setdefault("mcp_servers", {}).pop("hindsift", None)
        return config

    if others(before) != others(after):
        raise ValueError(tr("the change would touch other settings"))
    return after

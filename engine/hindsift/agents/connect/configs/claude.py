"""Claude Code's .claude.json, where `mcpServers` holds the servers of all projects."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from hindsift.agents.connect.configs.base import AgentConfig, launch_in
from hindsift.agents.connect.launch import Launch
from hindsift.i18n import tr

_BETWEEN = re.compile(r"[\s:,]*")


class _Member(NamedTuple):
    name: str
    value_start: int
    end: int


class ClaudeConfig(AgentConfig):
    name = "claude"
    source = "claude-code"
    home_variable = "CLAUDE_CONFIG_DIR"

    @property
    def path(self) -> Path:
        return (self.home if os.environ.get(self.home_variable) else Path.home()) / ".claude.json"

    def registered(self, text: str) -> Launch | None:
        config = json.loads(text.strip() or "{}")
        if not isinstance(config, dict) or not isinstance(config.get("mcpServers", {}), dict):
            raise ValueError(tr("a JSON object was expected"))
        return launch_in(config.get("mcpServers", {}).get("hindsift"))

    def added(self, text: str, launch: Launch) -> str:
        text = text if text.strip() else "{}\n"
        entry = {"type": "stdio", "command": launch.command, "args": launch.args, "env": launch.env}
        if servers := _servers(text):
            return _inserted(text, servers.value_start, "hindsift", entry, depth=2)
        return _inserted(text, text.index("{"), "mcpServers", {"hindsift": entry}, depth=1)

    def removed(self, text: str) -> str:
        if not self.registered(text):
            return text
        servers = _servers(text)
        assert servers
        if len(_members(text, servers.value_start)) == 1:
            return _without(text, text.index("{"), "mcpServers")
        return _without(text, servers.value_start, "hindsift")


def _members(text: str, brace: int) -> list[_Member]:
    """Of the object that opens at `brace`, in text that is known to be JSON."""

    def skip(at: int) -> int:
        gap = _BETWEEN.match(text, at)
        return gap.end() if gap else at

    decoder, members, at = json.JSONDecoder(), [], skip(brace + 1)
    while text[at] != "}":
        name, at = decoder.raw_decode(text, at)
        members.append(_Member(name, skip(at), decoder.raw_decode(text, skip(at))[1]))
        at = skip(members[-1].end)
    return members


def _servers(text: str) -> _Member | None:
    return next((member for member in _members(text, text.index("{")) if member.name == "mcpServers"), None)


def _inserted(text: str, brace: int, name: str, value: object, depth: int) -> str:
    members, line = _members(text, brace), "\n" + "  " * depth
    member = f'{line}"{name}": ' + json.dumps(value, indent=2, ensure_ascii=False).replace("\n", line)
    if members:
        return f"{text[: members[-1].end]},{member}{text[members[-1].end :]}"
    return text[: brace + 1] + member + line[:-2] + text[text.index("}", brace) :]


def _without(text: str, brace: int, name: str) -> str:
    members = _members(text, brace)
    at = [member.name for member in members].index(name)
    if at:
        return text[: members[at - 1].end] + text[members[at].end :]
    following = text.index(",", members[0].end) + 1 if len(members) > 1 else text.index("}", members[0].end)
    return text[: brace + 1] + text[following:]

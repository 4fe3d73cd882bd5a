"""dsh's patch file, which may hold `!!js` tags that no YAML loader takes: Hindsift's part is a marked block."""

import json
import re
import textwrap
from pathlib import Path

from hindsift.agents.connect.configs.base import AgentConfig, ending_a_line, launch_in
from hindsift.agents.connect.launch import TOKEN_VARIABLE, Launch
from hindsift.i18n import tr

_BEGIN = "# >>> Hindsift: added by `hindsift connect dsh`, removed by `hindsift disconnect dsh`"
_END = "# <<< Hindsift"
_BLOCK = re.compile(r"^ *# >>> Hindsift.*\n(?s:.*?)^ *# <<< Hindsift.*\n?", re.MULTILINE)
_EMPTY_LIST = re.compile(r"^ *\[ *\](?: *\n| *\Z| *(?=#))", re.MULTILINE)
_FIRST_CONTENT = re.compile(r"^( *)(?!---|%)([^\s#])", re.MULTILINE)


class DshConfig(AgentConfig):
    name = source = "dsh"
    variables = ("DSH_HOME",)

    @property
    def path(self) -> Path:
        return self.home / "cordis.patch.yml"

    def registered(self, text: str) -> Launch | None:
        if not (block := _BLOCK.search(text)):
            return None
        fields = re.findall(r"^ +(command|args|env): (.+)", block.group(), re.MULTILINE)
        return launch_in({name: json.loads(value) for name, value in fields})

    def added(self, text: str, launch: Launch) -> str:
        if "# >>> Hindsift" in text or "# <<< Hindsift" in text:
            raise ValueError(tr("one of the lines that mark Hindsift's part is missing"))
        text = _EMPTY_LIST.sub("", text)
        first = _FIRST_CONTENT.search(text)
        if first and first[2] != "-":
            raise ValueError(tr("a list whose items begin with “-” was expected"))
        return ending_a_line(text) + textwrap.indent(_block(launch), first[1] if first else "")

    def removed(self, text: str) -> str:
        rest = _BLOCK.sub("", text)
        return rest if rest == text or _FIRST_CONTENT.search(rest) else ending_a_line(rest) + "[]\n"


def search_port(launch: Launch) -> str | None:
    return launch.args[launch.args.index("--search-port") + 1] if "--search-port" in launch.args[:-1] else None


def _block(launch: Launch) -> str:
    def value(content: object) -> str:
        return json.dumps(content, ensure_ascii=False)  # JSON is YAML

    lines = [
        _BEGIN,
        "- insert:",
        "    - id: mcp-hindsift",
        "      name: '@deepseek-ai/dsh-mcp-client'",
        "      config:",
        "        serverName: hindsift",
        "        transport: stdio",
        f"        command: {value(launch.command)}",
        f"        args: {value(launch.args)}",
        f"        env: {value(launch.env)}",
        "        failOnStartupError: true",
    ]
    if port := search_port(launch):
        # Without an apiKey of its own, dsh would send the user's DeepSeek key to this port.
        route = {"baseURL": f"http://127.0.0.1:{port}/tools", "apiKey": launch.env[TOKEN_VARIABLE]}
        lines += [
            "- id: web",
            "  config: {searchProvider: deepseek-search-api, fetchProvider: http}",
            "- id: web-deepseek-api",
            f"  config: {value(route)}",
        ]
    return "\n".join([*lines, _END, ""])

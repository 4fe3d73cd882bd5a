import json
import sys
import tomllib

import pytest
import yaml

from hindsift.agents.connect import registration
from hindsift.agents.connect.configs import json_text
from hindsift.agents.connect.launch import TOKEN_VARIABLE
from hindsift.agents.connect.registration import AGENTS, apply, connection, plan_connect, plan_disconnect
from hindsift.errors import HindsiftError, InputError

OWN_FILES = [
    ("dsh", "# mine 我的\n- id: model\n  config: {key: !!js process.env.KEY}  # keep\n"),
    ("dsh", "# nothing yet\n[]\n"),
    ("dsh", "---\n  - id: indented\n"),
    ("claude", '{\n  "n": 1.0e3,\n  "projects": {"/a": {"mcpServers": {}}}\n}\n'),
    ("claude", '{"mcpServers": {"other": {"command": "x"}},\t"z": "é"}'),
    ("gemini", '// mine\n{\n  "ui": {"theme": "a//b"} // why\n}\n'),
    ("qwen", '{\n  /* "mcpServers": { */\n}\n'),
    ("kimi", '{"mcpServers": {"other": {"command": "x"}}}'),
    ("cursor", '{\n  "mcpServers": {}\n}\n'),
    ("opencode", '{\n  "mcp": {\n    "other": {"type": "remote", "url": "https://example.org",}, // keep\n  },\n}\n'),
    ("codex", '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "y"\n'),
]


class Tolerant(yaml.SafeLoader):
    pass


Tolerant.add_constructor("tag:yaml.org,2002:js", lambda loader, node: node.value)


def entry_in(name, text):
    """As the agent would read it."""
    if name == "dsh":
        return next(row for row in yaml.load(text, Tolerant) if "insert" in row)["insert"][0]["config"]
    if name == "codex":
        return tomllib.loads(text)["mcp_servers"]["hindsift"]
    if name == "opencode":
        command, *args = json_text.parse(text)["mcp"]["hindsift"]["command"]
        return {"command": command, "args": args}
    return (json.loads if name in ("claude", "cursor", "kimi") else json_text.parse)(text)["mcpServers"]["hindsift"]


def written(name, content):
    path = AGENTS[name].path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.fixture
def unproved(monkeypatch):
    """Starting a server takes a second, and other tests do."""
    monkeypatch.setattr(registration, "prove_it_starts", lambda launch: None)


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
@pytest.mark.parametrize(("name", "text"), OWN_FILES)
def test_connecting_twice_and_disconnecting_leaves_the_users_bytes(name, text, saved, settings, unproved):
    path = written(name, saved(text))
    backup = apply(plan_connect(name, settings, web_search=name == "dsh"))
    assert backup.read_bytes() == saved(text)
    entry = entry_in(name, path.read_text("utf-8-sig"))
    assert (entry["command"], entry["args"][3:6]) == (sys.executable, ["mcp", "--agent", AGENTS[name].source])
    assert connection(name).connected
    assert not plan_connect(name, settings).changes
    apply(plan_disconnect(name))
    assert path.read_bytes() == saved(text)
    assert not plan_disconnect(name).changes


def test_what_codex_added_later_survives(settings, unproved):
    apply(plan_connect("codex", settings))
    later = '\n# about this\n[projects."/a"]\ntrust_level = "trusted"\n'
    path = written("codex", AGENTS["codex"].path.read_bytes() + later.encode())
    apply(plan_disconnect("codex"))
    assert path.read_text() == later


def test_the_web_search_token_is_private_and_its_own(settings, monkeypatch, unproved):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "the-real-key")
    path = written("dsh", b"[]\n")
    plan = plan_connect("dsh", settings, web_search=True)
    apply(plan)
    token = plan.launch.env[TOKEN_VARIABLE]
    [route] = [row["config"] for row in yaml.safe_load(path.read_text()) if row.get("id") == "web-deepseek-api"]
    assert route["apiKey"] == token != "the-real-key"
    assert route["baseURL"].startswith("http://127.0.0.1:")
    assert token not in plan.diff
    assert path.stat().st_mode & 0o077 == 0
    apply(plan_connect("dsh", settings, web_search=False))
    assert (connection("dsh").connected, connection("dsh").web_search) == (True, False)


@pytest.mark.parametrize(
    ("name", "text"), [("dsh", "key: value\n"), ("claude", "{oops"), ("claude", "[]"), ("codex", "= 1")]
)
def test_a_file_that_is_not_understood_is_left_alone(name, text, settings):
    path = written(name, text.encode())
    with pytest.raises(InputError, match=path.name):
        plan_connect(name, settings)


def test_a_command_that_does_not_start_is_not_registered(settings, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with pytest.raises(HindsiftError, match="does not start"):
        apply(plan_connect("codex", settings))
    assert not AGENTS["codex"].path.exists()


def test_a_file_changed_since_the_preview_is_not_overwritten(settings, unproved):
    plan = plan_connect("claude", settings)
    path = written("claude", b'{"new": 1}')
    with pytest.raises(HindsiftError, match="changed in the meantime"):
        apply(plan)
    assert path.read_bytes() == b'{"new": 1}'

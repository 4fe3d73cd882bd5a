import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hindsift.web.options import ALLOWED_HOSTS, CHANNELS
from tests.support.commands import HINDSIFT, hindsift
from tests.support.logs import append_dsh, write_dsh
from tests.support.pages import POOLS, RUST_TALK
from tests.support.providers import serve
from tests.support.reading import FIXTURES
from tests.support.secret_service import secret_service  # noqa: F401


def dsh(session_id, turns, **more):
    return write_dsh(Path.home() / ".dsh", session_id, turns, **more)


def test_find_discovers_follows_and_cites():
    log = dsh("s", ["push --force to 大麦", "Use rm -rf with care"], title="Git")
    [hit] = hindsift("find", "大麦", "--json").json["hits"]
    wanted = {
        "session_id": "s",
        "source": "dsh",
        "title": "Git",
        "cwd": "/home/dev/project",
        "matches": 1,
        "role": "user",
    }
    assert hit.items() >= wanted.items()
    assert [hindsift("find", *words).status for words in (["--force"], ["rm", "-rf"], ["--", "--all"])] == [0, 0, 1]
    append_dsh(log, ["a later thought"])
    assert hindsift("--json", "find", "later").json["complete"] is True
    shown = hindsift("show", hit["citation"], "--after", "1").out
    assert ("大麦" in shown, "with care" in shown, "later" in shown) == (True, True, False)
    assert [event["seq"] for event in hindsift("events", "s", "--type", "user", "--json").json["events"]] == [0, 3]
    assert hindsift("grep", "r[m] -", "--regex").status == 0
    assert hindsift("grep", "r[m] -").status == 1
    assert "--session-id s" in hindsift("resume", "s").out
    assert hindsift("export", "s").out.startswith("# Git")


def test_find_pays_for_no_web_or_window_import():
    dsh("s", ["ferry"])
    hindsift("index")
    command = [sys.executable, "-X", "importtime", *HINDSIFT[1:], "find", "ferry"]
    imported = {
        line.rpartition("|")[2].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "numpy" in imported
    assert not imported & {"httpx", "keyring", "pydantic", "PySide6", "lxml", "rich", "asyncio"}


def test_add_clear_forget_backup_and_restore(tmp_path, monkeypatch):
    export = Path(shutil.copy(next(FIXTURES.glob("dsh/exports/*.zip")), tmp_path))
    assert "3 sessions" in hindsift("add", export).out
    export.unlink()
    dsh("s", ["ferry"])
    assert hindsift("forget", "s").status == 0
    assert hindsift("index", "--rebuild", "--json").json["sessions"] == 3
    assert hindsift("index", "--clear", "--json").json["paused"] is True
    assert "hindsift add" not in hindsift("find", "quokka").err
    assert hindsift("backup", tmp_path / "all.zip").status == 0
    monkeypatch.setenv("HINDSIFT_HOME", str(tmp_path / "other"))
    assert hindsift("restore", tmp_path / "all.zip").status == 0
    assert [hindsift("find", text).status for text in ("delegate the parser", "ferry")] == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["add", "nowhere"], 2, "does not exist"),
        (["show", "nonsense"], 2, "not a citation"),
        (["events", "nobody"], 1, "nobody"),
        (["config", "set", "web.results", "many"], 2, "whole number"),
        (["web", "x", "--provider", "altavista"], 2, "altavista"),
        (["verify", "a claim", "not a url"], 2, "not a web address"),
        (["keys", "set", "bing"], 2, "takes a key"),
        (["connect", "codex"], 2, "--yes"),
        (["keys", "set", "tavily", "tvly-typed-in-plain-sight"], 2, "never taken as an argument"),
        (["config", "set", "providers.tavily.api_key", "x"], 2, "hindsift keys set"),
        (["web", "pools", "--depe"], 2, "--depe"),
        (["find", "x", "--limit", "0"], 2, "whole number"),
    ],
)
def test_an_error_names_its_cause(arguments, status, cause):
    ran = hindsift(*arguments, "--json")
    assert (ran.status, cause in ran.err, cause in ran.json["error"]) == (status, True, True)


def test_a_pipe_gets_no_escape_codes_and_may_close_early():
    dsh("s", ["ferry \x1b[2J\x1b]0;title\x07", *["ferry " * 50] * 2000])
    assert "\x1b" not in hindsift("find", "title").out + hindsift("grep", "title").out + hindsift("show", "s:0").out
    with subprocess.Popen([*HINDSIFT, "events", "s"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_marked_matches():
    dsh("s", ["the ferry is late"])
    screen, terminal = os.openpty()
    subprocess.run([*HINDSIFT, "find", "FERRY"], stdout=terminal, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""})
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"the \x1b[30;103mferry\x1b[0m is late" in shown


def test_web_brief_and_verify(server):
    assert hindsift("web", "pools", "--json").status == 2
    serve(server, "searxng", [])
    assert hindsift("web", "pools", "--provider", "searxng", "--fresh").status == 1
    page = f"{server.url}/pools"
    server.routes["/pools"] = POOLS
    serve(server, "searxng", [(page, "Connection pools", "Limits")])
    dsh("rust", RUST_TALK)
    found = hindsift("web", "error handling", "--session", "rust", "--json").json
    assert found["results"][0].items() >= {"url": page, "credibility": "medium", "providers": ["searxng"]}.items()
    assert "Rust" in server.requests[-1].query["q"]
    refused = hindsift("verify", "A pool holds 100 connections.", page, "--json")
    assert (refused.status, refused.json["status"]) == (2, "unreachable")
    assert hindsift("config", "set", "fetch.allowed_hosts", "127.0.0.1").status == 0
    wrong = hindsift("verify", "A pool holds at most 500 connections by default.", page, "--json")
    assert (wrong.status, wrong.json["status"]) == (0, "contradicted")
    assert "100 connections" in wrong.json["passage"]
    assert "100 connections" in hindsift("brief", "pool", "connections", "--top", "1").out
    assert {hit["source"] for hit in hindsift("find", "handshake", "--json").json["hits"]} == {"hindsift"}


def test_the_request_log_shows_what_was_sent_until_its_trail_is_forgotten(server):
    serve(server, "searxng", [("https://example.org/", "Example", "text")])
    assert hindsift("web", "quokka", "--provider", "searxng", "husbandry").status == 0
    [request] = hindsift("requests", "--json").json["requests"]
    assert (request["provider"], request["query"], request["outcome"]) == ("searxng", "quokka husbandry", "results")
    [trail] = hindsift("find", "quokka", "--json").json["hits"]
    assert hindsift("forget", trail["session_id"]).status == 0
    assert hindsift("requests").status == 1


def test_words_beside_an_address_send_nothing_to_a_provider(server, settings):
    settings.set(ALLOWED_HOSTS, ["127.0.0.1"])
    server.routes["/pools"] = POOLS
    assert "100 connections" in hindsift("brief", f"{server.url}/pools", "connections").out
    assert [request.path for request in server.requests] == ["/pools"]


def test_config_reaches_a_channels_own_settings(settings):
    settings.set(CHANNELS, {"notes": {"command": "notes-server", "tool": "search"}})
    assert hindsift("config", "set", "providers.notes.enabled", "off").status == 0
    assert hindsift("config", "list", "providers.notes", "--json").json["providers.notes.enabled"] is False


@pytest.mark.usefixtures("secret_service")
def test_a_key_goes_from_standard_input_to_the_keyring_to_its_provider(server, home):
    key = "tvly-" + "0123456789abcdefghijklmn"
    serve(server, "tavily", [("https://example.org/", "Example", "text")])
    saved = hindsift("keys", "set", "tavily", stdin=key + "\r\n")
    assert (saved.status, key in saved.out + saved.err) == (0, False)
    assert hindsift("web", "example", "--provider", "tavily").status == 0
    assert server.requests[-1].headers["Authorization"] == f"Bearer {key}"
    assert not any(key.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert hindsift("keys", "remove", "tavily").status == 0
    assert hindsift("keys", "check", "tavily").status == 2


def test_connect_previews_then_doctor_proves_it():
    config = Path.home() / ".codex" / "config.toml"
    assert "+[mcp_servers.hindsift]" in hindsift("connect", "codex", "--dry-run", "--share-source", "dsh").out
    assert (config.exists(), hindsift("config", "get", "agents.codex.shared_sources").out) == (False, "[]\n")
    assert hindsift("connect", "codex", "--share-source", "dsh", stdin="y\n").status == 0
    assert hindsift("config", "get", "agents.codex.shared_sources", "--json").json["value"] == ["dsh"]
    checks = {check["name"]: check["state"] for check in hindsift("doctor", "--json").json["checks"]}
    assert checks.items() >= {"agents": "ok", "web engine": "ok", "keyring": "note", "models": "note"}.items()
    config.write_text(config.read_text().replace(sys.executable, "/moved/python"))
    ran = hindsift("doctor")
    assert (ran.status, "hindsift connect codex" in ran.out) == (2, True)


def test_completion_offers_the_commands():
    script = hindsift("completion", "bash").out
    probe = 'COMP_WORDS=(hindsift fo); COMP_CWORD=1; _shtab_hindsift; echo "${COMPREPLY[@]}"'
    assert subprocess.run(["bash", "-c", f"{script}\n{probe}"], capture_output=True, text=True).stdout.split() == [
        "forget"
    ]


def test_site_choices_and_lists_persist(tmp_path):
    (tmp_path / "list.txt").write_text("*://*.copies.example/*\n")
    assert hindsift("sites", "subscribe", tmp_path / "list.txt").status == 0
    assert hindsift("sites", "pin", "mine.example").status == 0
    rated = [hindsift("sites", "rate", f"https://{site}.example/a", "--json").json for site in ("copies", "mine")]
    assert [rating["level"] for rating in rated] == ["low", "high"]

"""Finding agents, naming them, and what each knows about a session apart from its events."""

import io
import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

from hindsift.sessions.sources import CATALOG, FORMATS, detect, in_use, is_named
from hindsift.sessions.sources.base import SPOKEN
from hindsift.sessions.sources.sidecars import path_of_uri
from tests.support.described_logs import deepseek_conversation, write_json
from tests.support.logs import json_lines
from tests.support.other_agents import chatgpt_conversation, write
from tests.support.reading import sessions_in, spoken
from tests.support.samples import SAMPLES

PLACES = {
    "gemini": ".gemini",
    "cursor editor": "Library/Application Support/Cursor/User",
    "cursor cli": ".cursor",
    "copilot-chat": "AppData/Roaming/Code - Insiders/User",
    "copilot-cli": ".copilot",
    "pi": ".pi/agent",
    "openclaw": ".openclaw",
    "kimi": ".kimi-code",
    "qwen": ".qwen",
    "cline": ".cline/data",
    "cline extension": ".config/Cursor/User/globalStorage/saoudrizwan.claude-dev",
    "roo": ".config/VSCodium/User/globalStorage/rooveterinaryinc.roo-cline",
    "kilo": ".local/share/kilo",
    "kilo extension": ".vscode-server/data/User/globalStorage/kilocode.kilo-code",
    "codebuddy": ".workbuddy",
    "antigravity": ".gemini/antigravity-cli",
    "hermes": "AppData/Local/hermes",
    "trae": ".trae/cli",
    "cherry-studio": ".config/CherryStudio/Data/Agents/.claude",
    "mimo": ".local/share/mimocode",
}


def test_every_agent_in_a_home_of_any_system_is_found_once(tmp_path):
    for sample, place in PLACES.items():
        SAMPLES[sample].write(tmp_path / place)
    (tmp_path / ".config/Code/User/workspaceStorage").mkdir(parents=True)  # an editor with no chats
    expected = {(FORMATS[SAMPLES[sample].format], tmp_path / place) for sample, place in PLACES.items()}
    for found in (in_use({}, tmp_path), detect(tmp_path)):
        assert (set(found), len(found)) == (expected, len(expected))


def test_with_no_agent_installed_no_reader_is_loaded():
    script = "import sys, hindsift.cli.main as m; m.main(['find', 'x']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False).stdout.split()
    readers = {f"hindsift.sessions.sources.{listing.reader.partition('.')[0]}" for listing in CATALOG.values()}
    assert "hindsift.sessions.sources.catalog" in loaded
    assert readers.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("typed", "sources"),
    [
        ("Copilot", {"copilot-chat", "copilot-cli"}),
        ("vs code", {"copilot-chat"}),
        ("deepseek", {"dsh", "deepseek-chat"}),
        ("trail", {"hindsift"}),
    ],
)
def test_agents_are_known_by_their_labels_and_aliases(typed, sources):
    assert {source for source in [*CATALOG, "hindsift"] if is_named(source, typed)} == sources


@pytest.mark.parametrize("name", ["qwen", "kimi", "codebuddy", "cline"])
def test_a_subagent_is_a_session_of_its_own_under_its_parent(tmp_path, name):
    SAMPLES[name].write(tmp_path)
    (parent, events), (child, asked) = sorted(sessions_in(tmp_path).values(), key=lambda each: each[0].subagent)
    assert (child.parent_id, child.subagent, asked[0].text) == (parent.id, True, "Look around")
    named = [event.outcome.subagent_id for event in events if event.outcome and event.outcome.subagent_id]
    assert named == ([] if name == "cline" else [child.id])


@pytest.mark.parametrize(
    ("name", "title"),
    [
        *dict.fromkeys(["pi", "qwen", "kimi", "copilot-chat"], "Greeting").items(),
        *dict.fromkeys(["cline", "copilot-cli"], "Mend the greeting").items(),
        ("hermes", "The greeting was mended."),
        ("kilo", None),
    ],
)
def test_titles(tmp_path, name, title):
    [(facts, _)] = sessions_in(SAMPLES[name].write(tmp_path)).values()
    noted = FORMATS[name].annotations(tmp_path).get(facts.id)
    assert (noted.title if noted else facts.title) == title


@pytest.mark.parametrize("name", ["pi", "qwen", "kimi", "copilot-cli", "codebuddy", "cline", "hermes"])
def test_a_compaction_is_one_summary(tmp_path, name):
    [(_, events)] = sessions_in(SAMPLES[name].write(tmp_path)).values()
    assert [event.kind for event in events].count("summary") == 1


def test_what_a_channel_adds_to_an_openclaw_prompt_is_not_the_users(tmp_path):
    wrapped = 'Sender: ⟦openclaw:ctx⟧\n```json\n{"name": "A"}\n```\n\n[Fri 2027-01-01 08:00 UTC] typed'
    rows = [{"type": "message", "message": {"role": "user", "content": text}} for text in (wrapped, "[cron:1] run")]
    header = {"type": "session", "id": "o1", "timestamp": "2027-01-01T00:00:00Z"}
    assert spoken(write(tmp_path / ".openclaw/o1.jsonl", json_lines([header, *rows]))) == ["typed"]


def test_openclaw_resumes_by_key(tmp_path):
    [name] = sessions_in(log := SAMPLES["openclaw"].write(tmp_path))
    assert FORMATS["openclaw"].resume_from(name, log) == ["openclaw", "chat", "--session", "agent:main:main"]


def test_exports_of_deepseek_and_chatgpt_side_by_side_are_each_read_once(tmp_path):
    write_json(tmp_path / "one/conversations.json", [deepseek_conversation()])
    write_json(tmp_path / "two/conversations.json", [chatgpt_conversation()])
    assert {format_.name for format_, _ in detect(tmp_path)} == {"chatgpt", "deepseek-chat"}
    assert sorted(sum(e.kind in SPOKEN for e in events) for _, events in sessions_in(tmp_path).values()) == [2, 3]


def test_an_image_in_a_zip_inside_the_export_is_read(tmp_path):
    conversation, inner = chatgpt_conversation(), io.BytesIO()
    message = next(node["message"] for node in conversation["mapping"].values() if node.get("message"))
    message["content"]["parts"].append({"content_type": "image_asset_pointer", "asset_pointer": "x://file-A1"})
    with ZipFile(inner, "w") as archive:
        archive.writestr("conversations.json", json.dumps([conversation]))
        archive.writestr("file-A1-photo.png", b"pixels")
    with ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("Conversations.zip", inner.getvalue())
    [(_, events)] = sessions_in(tmp_path / "export.zip").values()
    assert [event.image for event in events if event.image] == [b"pixels"]


def test_a_remote_windows_folder_is_not_taken_for_a_local_one():
    assert path_of_uri("vscode-remote://ssh-remote%2Bbuild/home/dev/app") == "build:/home/dev/app"

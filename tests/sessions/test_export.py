"""What leaves as Markdown or as a command stays text."""

import json
import os
import subprocess
import sys

import lxml.html
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hindsift.sessions.records import TrailEntry
from hindsift.sessions.resume import shell_command
from tests.support.logs import write_claude, write_dsh

LIVE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "![x](https://example.org/pixel.png)",
    "![x][r]",
    "[r]: https://example.org/pixel.png",
    "[r]: javascript:alert(1)",
    "[x](javascript:alert(1))",
    "[x](java&#115;cript:alert(1))",
    "<javascript:alert(1)>",
]
SIGNS = ["```", "~~~", "`", "\n", "\r", "\n\n", "    ", "> ", "- ", "|", "\n|-|-|\n", "\\", "[r]", "x", "<!--"]


def live_parts(markdown):
    parser = MarkdownIt("commonmark").enable("table")
    parser.validateLink = lambda url: True
    page = lxml.html.fromstring(f"<div>{parser.render(markdown)}</div>")
    return page.xpath("//script | //img | //comment() | //a[contains(@href, 'script:')]")


def test_ordinary_markdown_and_code_are_kept_as_they_are(library, read, dsh):
    talk = ["Is `<b>` **bold** when a < b? [Docs](https://example.org)", "```html\n<script>x</script>\n```"]
    write_dsh(dsh, "s1", talk, title="Tags")
    read(dsh)
    markdown = library.export("s1").text
    assert markdown.startswith("# Tags\n")
    assert "```text" not in markdown
    for message in library.transcript("s1"):
        assert f"\n\n{message.text}\n\n`{message.citation}`" in markdown


@pytest.mark.parametrize("text", LIVE)
def test_live_markup_is_exported_as_text(library, read, dsh, text):
    write_dsh(dsh, "s1", ["```", text, "![r] [r]"], title=text, cwd=f"/code/{text[:8]}")
    read(dsh)
    markdown = library.export("s1").text
    assert text in markdown
    assert live_parts(markdown) == []


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(LIVE + SIGNS * 2), max_size=7).map("".join).filter(str.strip), max_size=3))
def test_no_mixture_of_messages_comes_alive(library, texts):
    trail = library.create_trail("Trail")
    library.append_to_trail(trail, [TrailEntry("page", text) for text in texts])
    assert live_parts(library.export(trail).text) == []


def test_a_definition_in_one_message_cannot_bring_another_alive(library):
    trail = library.create_trail("Trail")
    texts = ["[r]: https://example.org", "[r]: https://example.org/[x](javascript:alert(1))"]
    library.append_to_trail(trail, [TrailEntry("page", text) for text in texts])
    assert live_parts(library.export(trail).text) == []


def test_the_resume_command_goes_to_the_recorded_folder(library, read, claude):
    write_claude(claude, "s1", ["hello"], cwd="/code/my app")
    read(claude)
    assert library.resume_command("s1") == shell_command(["claude", "--resume", "s1"], "/code/my app")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_a_posix_shell_gets_folder_and_id_unchanged(tmp_path):
    awkward = 'it\'s $(echo) `a` "b" #1; 项目'
    (tmp_path / awkward).mkdir()
    words = [sys.executable, "-c", "import json, os, sys; print(json.dumps([os.getcwd(), sys.argv[1]]))", awkward]
    printed = subprocess.check_output(["sh", "-c", shell_command(words, str(tmp_path / awkward), "linux")])
    assert json.loads(printed) == [str((tmp_path / awkward).resolve()), awkward]


def test_powershell_gets_literal_strings():
    assert shell_command(["dsh", "--session-id", "bike/repair #1"], "C:\\it's ‘$x’", "win32") == (
        "Set-Location -LiteralPath 'C:\\it''s ‘‘$x’’'; if ($?) { dsh --session-id 'bike/repair #1' }"
    )

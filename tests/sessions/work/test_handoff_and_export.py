import os
import subprocess
import sys

import lxml.html
import pytest
from markdown_it import MarkdownIt

from hindsift.sessions.work.handoff import HANDOFF_BYTES
from hindsift.sessions.work.packets import OVERVIEW_BYTES, overview_text
from tests.support.work import answer, call, declined, edit, run, write

SHOP = "/home/dev/shop"
KEY = "sk-" + "planted0123456789abcdefKEY"
MARKUP = (
    "<script>alert(1)</script> <img src=https://example.org/x> ![x](https://example.org/y) [z](javascript:a()) ``` `"
)


def test_a_handoff_quotes_the_goal_the_corrections_and_the_state(library, worked):
    worked(
        "s1",
        [
            "hi",
            f"Mend the pool, with key {KEY}",
            declined(edit(f"{SHOP}/settings.py", "5", "50"), "that only hides it"),
            "don't touch the schema",
            "now commit",
            write(f"{SHOP}/watch.py", "a\n"),
            call("TodoWrite", todos=[{"content": "Add a test", "status": "in_progress"}]),
            run("pytest", "E   Timeout", status=1),
            answer("One test still fails."),
        ],
    )
    packet = library.handoff("s1").markdown
    sections = {part.partition("\n")[0]: part for part in packet.split("\n## ")[1:]}
    for heading, words in {
        "Goal": ["Mend the pool, with key [secret]"],
        "The user's corrections": ["that only hides it", "don't touch the schema"],
        "Later requests": ["now commit"],
        "Changed files": ["`watch.py` +1 -0"],
        "Last state": ["One test still fails.", "failed", "$ pytest\nE   Timeout"],
        "Open tasks": ["Add a test"],
    }.items():
        assert all(each in sections[heading] for each in words), heading
    assert (KEY in packet, "settings.py" in sections["Changed files"]) == (False, False)
    assert library.resolve(sections["Goal"].split("`")[1]).message.text.startswith("Mend the pool")


def test_accounts_of_a_long_session_are_bounded_and_keep_every_section(library, worked):
    turns = []
    for number in range(150):
        turns += [f"不要改{number}" + "长" * 900, write(f"{SHOP}/{'深/' * 20}{number}.py", "a\n"), answer("答" * 3000)]
    worked("s1", turns)
    packet, text = library.handoff("s1").markdown, overview_text(library.overview("s1"))
    assert len(packet.encode()) <= HANDOFF_BYTES
    assert len(text.encode()) <= OVERVIEW_BYTES
    for account in (packet, text):
        assert all(part in account for part in ("不要改0", "不要改149", "/0.py", "答答", " more)", " earlier)"))


@pytest.mark.skipif(sys.platform == "win32", reason="runs a POSIX shell")
def test_the_command_starts_an_agent_on_the_packet(library, worked, tmp_path):
    (folder := tmp_path / "it's $here").mkdir()
    worked("s1", ['Mend "$(touch planted)" `touch planted`'], cwd=folder)
    (tmp_path / "codex").write_text('#!/bin/sh\npwd; printf "%s\\n" "$1"\n')
    (tmp_path / "codex").chmod(0o700)
    handoff = library.handoff("s1")
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(handoff.commands["Codex"], shell=True, env=environment, capture_output=True, text=True)
    assert done.stdout == f"{folder}\n{handoff.markdown}"
    assert not list(folder.iterdir())


def test_another_agent_comes_first_and_a_folder_that_is_gone_is_not_entered(library, worked, tmp_path):
    worked("s1", ["Mend the checkout tests"], cwd=tmp_path / "gone")
    commands = library.handoff("s1").commands
    assert list(commands)[-1] == "Claude Code"
    assert commands["Codex"].startswith("codex ")


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_an_export_masks_secrets_in_its_name_too_unless_told_not_to(library, worked, form):
    worked("s1", [f"use {KEY} a/b", run(f"export TOKEN={KEY}", KEY), write(f"{SHOP}/.env", f"K={KEY}"), answer(KEY)])
    masked, kept = (library.export("s1", form, steps=True, keep_secrets=keep) for keep in (False, True))
    assert "planted" not in masked.text + masked.file_name
    assert masked.file_name == ("use a b.md" if form == "markdown" else "use a b.html")
    assert (kept.text.count(KEY) >= 5, KEY in kept.file_name) == (True, True)


@pytest.mark.parametrize("form", ["markdown", "html", "handoff"])
def test_no_markup_comes_alive(library, worked, form):
    steps = [run(MARKUP, MARKUP), write(f"{SHOP}/{MARKUP}", MARKUP), call(MARKUP, MARKUP, note=MARKUP)]
    worked("s1", [MARKUP, *steps, call("TodoWrite", todos=[{"content": MARKUP}]), answer(MARKUP)])
    text = library.handoff("s1").markdown if form == "handoff" else library.export("s1", form, steps=True).text
    page = lxml.html.document_fromstring(text if form == "html" else MarkdownIt().render(text))
    assert page.xpath("//script | //img | //@src | //@href") == []
    assert page.text_content().count("<script>alert(1)</script>") >= 4


def test_a_selection_has_only_its_messages_and_the_steps_between_them(library, worked):
    worked(
        "s1", ["first", run("one"), answer("second"), edit(f"{SHOP}/a.py", "old", "new"), answer("third"), run("two")]
    )
    chosen = library.export("s1", steps=True, positions=range(1, 3)).text.partition("\n")[2]
    assert [word in chosen for word in ("first", "`one`", "second", "-old\n+new", "third")] == [False, False] + [
        True
    ] * 3
    assert "-old" not in library.export("s1").text


def test_a_prompt_is_exported_as_typed(library, worked):
    typed = r"C:\dir\_x\*.py and __init__ &amp; a*b*c"
    worked("s1", ["Look", answer("Where?"), typed])
    for html in (MarkdownIt().render(library.export("s1").text), library.export("s1", "html").text):
        assert typed in lxml.html.fromstring(html).text_content()

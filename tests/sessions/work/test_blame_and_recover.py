import json
import random
from pathlib import Path

import pytest

from hindsift.errors import InputError, NotFoundError
from hindsift.sessions.scope import Scope
from hindsift.sessions.work.changed_paths import sessions_changing
from hindsift.text.masking import mask
from tests.support.logs import json_lines
from tests.support.work import call, declined, edit, run, write, write_work
from tests.support.work import read as read_file

SHOP = "/home/dev/shop"
POOL = f"{SHOP}/src/pool.py"
LINE = "    return acquire(pool, 'reader', timeout=30)"
KEY = "sk-" + "planted0123456789abcdefKEY"


def blamed(library, *asked):
    return [answer.session_id for answer in library.blame(*asked)]


def patch(*lines):
    return call("apply_patch", input="\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


@pytest.fixture
def clone(tmp_path):
    """Write a file of a clone that no session has seen."""

    def put(name, text):
        (tmp_path / "elsewhere" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "elsewhere" / name).write_text(text)
        return tmp_path / "elsewhere" / name

    return put


def test_blame_names_who_added_a_line_and_the_request_behind_it(library, worked, clone):
    worked("author", ["Add a timeout", "yes, go ahead", edit(POOL, "    pass", LINE)])
    worked("context", ["Document it", edit(POOL, LINE, f"    # Waits.\n{LINE}")], day=1)
    worked("indenter", ["Nest it", edit(POOL, LINE, f"    {LINE}")], day=2)
    worked("refused", ["Again", declined(edit(POOL, "x", LINE)), edit(POOL, "x", LINE, failed=True)], day=3)
    worked("rewriter", ["Rewrite it", write(POOL, f"import os\n{LINE}\n")], day=4)
    file = clone("src/pool.py", f'import sys\n{LINE}\nreturn acquire(\n  pool, "reader",\n  timeout=30,\n)\n')
    assert blamed(library, file, 2) == ["author", "rewriter"]
    assert blamed(library, file, 4)[0] == "author"  # wrapped, and with other quotes
    assert blamed(library, file, 1) == []
    answer = library.blame(file, 2)[0]
    assert (answer.prompt.text, library.resolve(answer.citation).message.type) == ("Add a timeout", "edit")
    assert blamed(library, file) == ["rewriter", "indenter", "context", "author"]
    with pytest.raises(InputError, match="has no line 7: it has 6"):
        library.blame(file, 7)


def test_neighbours_tell_a_line_from_its_twin(library, worked, clone):
    first, second = "def a():\n    return None\n", "def b():\n    return None\n"
    worked("first", ["Add a", edit(POOL, "# end", first + "# end")])
    worked("second", ["Add b", edit(POOL, first, first + second)], day=1)
    file = clone("src/pool.py", first + second)
    assert [blamed(library, file, line)[0] for line in (2, 4)] == ["first", "second"]


def test_a_line_is_followed_into_a_moved_file_but_not_into_any_file(library, worked, clone):
    worked("old", ["Start", write(f"{SHOP}/src/busy.py", "import os\n")])
    worked("author", ["Add it", write(POOL, f"import sys\n{LINE}\n")], day=1)
    assert blamed(library, clone("lib/connections.py", f"{LINE}\n"), 1) == ["author"]
    assert blamed(library, clone("lib/connections.py", "import sys\n"), 1) == []
    assert blamed(library, clone("src/busy.py", f"{LINE}\n"), 1) == []  # it was there before pool.py


def test_without_an_author_a_session_that_indented_the_line_is_named_as_such(library, worked):
    worked("context", ["Document it", edit(POOL, LINE, f"    # Waits.\n{LINE}")])
    assert blamed(library, POOL, LINE) == []
    worked("indenter", ["Nest it", edit(POOL, LINE, f"    {LINE}")], day=1)
    assert [(each.session_id, each.only_moved) for each in library.blame(POOL, LINE)] == [("indenter", True)]


def test_an_edit_of_part_of_a_line_counts(library, worked):
    worked("s1", ["Wait longer", edit(POOL, "timeout=5", "timeout=30")])
    assert blamed(library, POOL, LINE) == ["s1"]
    assert blamed(library, POOL, "    return release(pool)") == []


def test_history_crosses_worktrees_and_renamings_but_not_projects(library, worked):
    worked("made", ["Make it", write(f"{SHOP}/src/old.py", "a\n")])
    worked(
        "moved", ["Move it", patch("*** Update File: src/old.py", "*** Move to: src/pool.py", "@@", "-a", "+b")], day=1
    )
    worked("tree", ["Go on", edit(f"{SHOP}/.worktrees/7/src/pool.py", "b", "c")], cwd=f"{SHOP}/.worktrees/7", day=2)
    worked("other", ["Elsewhere", write("/home/dev/blog/src/pool.py", "z\n")], cwd="/home/dev/blog", day=3)
    assert [each.session.session_id for each in library.file_history(POOL)] == ["tree", "moved", "made"]
    assert library.recover(POOL).text == "b\n"
    with library._reading() as connection:

        def changing(typed):
            numbers = sessions_changing(connection, library.scope, typed)
            return {session.session_id for session in library.sessions() if session.number in numbers}

        assert changing("Pool.py") == changing("src/po*") == {"moved", "tree", "other"}
        assert (changing("old.py"), changing("ool.py"), changing("shop/src")) == (
            {"made", "moved"},
            set(),
            {"made", "moved"},
        )


def test_recover_gives_the_file_after_any_step(library, worked):
    rng, lines, steps, texts = random.Random(1), [f"line {number};" for number in range(8)], [], []
    for number in range(30):
        at, before = rng.randrange(len(lines)), "\n".join(lines) + "\n"
        if number % 3 == 2:
            steps.append(rng.choice([declined, lambda step: step | {"failed": True}])(edit(POOL, lines[at], "lost")))
        else:
            steps.append(edit(POOL, lines[at], f"new {number};\nand {number};", original=before))
            lines[at : at + 1] = [f"new {number};", f"and {number};"]
        texts.append("\n".join(lines) + "\n")
    worked("s1", ["Edit", *steps, run(f"rm {POOL}")]).unlink()
    library.sync()
    calls = list(library.events("s1", {"tool_call"}))
    assert [library.recover(POOL, step.citation).text for step in calls[:-1]] == texts
    assert (library.recover(POOL).text, library.recover(POOL, "s1").gaps) == (texts[-1], [])


def test_recover_from_reads_and_here_documents(library, worked):
    text, script = "a\n\n  b\nc\n", f"{SHOP}/run.sh"
    steps = [read_file(POOL, text, 1, 2), read_file(POOL, text, 3), edit(POOL, "c", "d")]
    worked("s1", ["Go", *steps, run("cat <<'EOF' > run.sh\necho $1\nEOF"), run("cat >> run.sh <<E\nexit\nE")])
    assert library.recover(POOL).text == "a\n\n  b\nd\n"
    assert (library.recover(script).text, library.recover(script).gaps) == ("echo $1\nexit\n", [])


def test_recover_keeps_windows_line_breaks(library, worked):
    worked("s1", ["Go", write(POOL, "a\r\nb\r\n"), read_file(POOL, "a\nb\n"), edit(POOL, "a\nb", "a\nc")])
    assert library.recover(POOL).text == "a\r\nc\r\n"


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (run("sed -i s/a/z/ src/pool.py"), "may have changed the file: sed"),
        (edit(POOL, "typed by hand", "b"), "does not fit"),
        (read_file(POOL, "z\nb\nc\n", 1, 1), "other lines"),
    ],
)
def test_recover_names_a_gap_until_the_whole_file_is_seen_again(library, worked, later, reason):
    worked("s1", ["Go", write(POOL, "a\nb\nc\n"), later])
    [gap] = library.recover(POOL).gaps
    assert reason in gap.reason
    worked("s2", ["Look", read_file(POOL, "z\n")], day=1)
    assert (library.recover(POOL).text, library.recover(POOL).gaps) == ("z\n", [])


def test_recover_says_when_it_cannot_and_never_overwrites_unasked(library, worked, tmp_path):
    worked("s1", ["Go", edit(POOL, "a", "b"), write(f"{SHOP}/a/x.py", "1"), write(f"{SHOP}/b/x.py", "2")])
    with pytest.raises(NotFoundError, match="only parts"):
        library.recover(POOL)
    with pytest.raises(NotFoundError, match="read or written"):
        library.recover(f"{SHOP}/none.py")
    with pytest.raises(InputError, match="several files"):
        library.recover("x.py")
    saved = library.recover("a/x.py").save(tmp_path / "new" / "x.py")
    with pytest.raises(InputError, match="exists already"):
        library.recover("b/x.py").save(saved)
    assert saved.read_text() == "1"
    assert library.recover("b/x.py").save(saved, overwrite=True).read_text() == "2"


def test_a_scope_hides_other_folders_and_no_secret_can_be_probed(library, claude, read, tmp_path):
    private = tmp_path / "private"
    mine = [write(f"{SHOP}/.env", f"API_KEY={KEY}\n"), write(f"{SHOP}/{KEY}/a.txt", "a\n")]
    write_work(claude, "s1", ["Set up", *mine, Path(private), "Payroll", write(private / "pay.py", f"{LINE}\n")])
    read(claude)
    agent = library.scoped(Scope(None, (SHOP,), mask))
    assert [file.name for file in agent.files("s1")] == [".env", "[secret]/a.txt"]
    assert agent.blame(private / "pay.py", LINE) == agent.blame(private / "pay.py") == []
    wrong = KEY.replace("0123", "9999")
    for guess in ("API_KEY={}", "{}", "{:.12}"):
        assert blamed(agent, f"{SHOP}/.env", guess.format(KEY)) == blamed(agent, f"{SHOP}/.env", guess.format(wrong))
    assert blamed(agent, f"{SHOP}/{KEY}/a.txt") == blamed(agent, f"{SHOP}/{wrong}/a.txt")
    assert KEY not in repr([agent.recover(f"{SHOP}/.env"), agent.file_history(f"{SHOP}/.env"), agent.overview("s1")])
    assert "Payroll" not in agent.handoff("s1").markdown
    private.mkdir()
    (private / "pay.py").write_text(LINE)
    with pytest.raises(InputError, match="outside the projects"):
        agent.blame(private / "pay.py", 1)


def test_a_script_that_was_written_and_then_failed_counts_but_a_refused_one_does_not(library, worked):
    writing = "cat > {0} <<'E'\nraise SystemExit(3)\nE\npython {0}"
    worked("s1", ["Try", run(writing.format("ran.py"), status=3), declined(run(writing.format("refused.py")))])
    assert library.recover(f"{SHOP}/ran.py").text == "raise SystemExit(3)\n"
    assert [file.name for file in library.files("s1")] == ["ran.py"]
    assert list(library.changed_names(library.sessions()).values()) == [["ran.py"]]


def test_a_subagents_work_counts_under_its_parent(library, worked, claude, read):
    parent = worked("s1", ["Add a timeout", call("Task", description="Do it", prompt="Edit pool.py")])
    log = write_work(claude, "agent-0123456789abcdef", ["Edit pool.py", edit(POOL, "pass", LINE)], day=1)
    rows = [json.loads(row) | {"sessionId": "s1", "isSidechain": True} for row in log.read_text().splitlines()]
    log.write_bytes(json_lines(rows))
    assert log.parent == parent.parent
    read(claude)
    [answer] = library.blame(POOL, LINE)
    assert (answer.session_id, answer.prompt.text) == ("s1", "Add a timeout")
    assert library.resolve(answer.citation).session.subagent
    assert [file.name for file in library.files("s1")] == ["src/pool.py"]


@pytest.mark.parametrize(
    ("steps", "text"),
    [
        ([run("cat src/pool.py", "1: a\nb")], "1: a\nc\n"),
        ([call("read_file", "1: a\nb\n", file_path=POOL)], "1: a\nc\n"),
        (
            [
                run("sed -n '1,2p' src/pool.py", "a\nb\n"),
                run("sed -n '3,9p' src/pool.py", "Wall time: 1\nOutput:\nz\n"),
            ],
            "a\nc\nz\n",
        ),
        ([run("sed -n '1,2p' src/pool.py", "a\nb\n")], None),
        ([run("cat src/pool.py | head -2", "a\nb\n")], None),
        ([run("cat src/pool.py", "a\n…20 tokens truncated…\nb\n")], None),
    ],
)
def test_recover_from_a_file_that_was_printed_whole(library, worked, steps, text):
    worked("s1", ["Go", *steps, edit(POOL, "b", "c")])
    if text:
        assert library.recover(POOL).text == text
    else:
        with pytest.raises(NotFoundError, match="only parts"):
            library.recover(POOL)


@pytest.mark.parametrize("has_own_log", [False, True])
def test_a_subagents_edits_in_its_parents_progress_rows_count_once(library, claude, read, has_own_log):
    steps = [write(POOL, "pass\n"), run("ls"), edit(POOL, "pass", LINE), edit(POOL, LINE, "lost", failed=True)]
    log = write_work(claude, "agent-0123456789abcdef", ["Edit pool.py", *steps], day=1)
    rows = [json.loads(row) | {"sessionId": "s1", "isSidechain": True} for row in log.read_text().splitlines()]
    log.write_bytes(json_lines(rows if has_own_log else []))
    with write_work(claude, "s1", ["Add a timeout"]).open("ab") as parent:
        parent.write(
            json_lines({"type": "progress", "data": {"type": "agent_progress", "message": row}} for row in rows)
        )
    read(claude)
    assert [(each.session_id, each.prompt.text) for each in library.blame(POOL, LINE)] == [("s1", "Add a timeout")]
    assert [(file.added, file.removed) for file in library.files("s1")] == [(2, 1)]
    assert (library.recover(POOL).text, library.recover(POOL).gaps) == (f"{LINE}\n", [])

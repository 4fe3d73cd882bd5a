import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.sessions.work.diffs import diff_lines, diffs_of
from hindsift.sessions.work.folds import fold_summary
from hindsift.sessions.work.outputs import telling_part
from hindsift.sessions.work.shell import may_change
from hindsift.sessions.work.steps import steps_before
from tests.support.logs import json_lines
from tests.support.work import answer, call, declined, edit, read, run, write

SHOP = "/home/dev/shop"


def test_a_fold_says_what_happened(library, worked):
    steps = [
        run("pytest -x\necho done", "1 failed", status=1),
        edit(f"{SHOP}/tests/conftest.py", "a\nb\n", "a\nc\nd\n"),
        edit(f"{SHOP}/tests/conftest.py", "d", "e"),
        write(f"{SHOP}/watch.py", "one\ntwo\n"),
        edit(f"{SHOP}/other.py", "x", "y", failed=True),
        declined(run("rm -rf build")),
        read(f"{SHOP}/a.py", "a"),
        read(f"{SHOP}/a.py", "a"),
        run("pytest"),
    ]
    worked("s1", ["Mend the suite", *steps, answer("Done.")])
    transcript = library.transcript("s1")
    fold = steps_before(transcript, 1)
    summary = "Ran 2 commands, 1 failed · edited 2 files · 1 edit failed · read 1 file · 1 step declined"
    assert fold_summary(fold) == fold_summary(steps_before(transcript, 1, outputs=False)) == summary
    assert [(step.label, step.subject, step.status) for step in fold[:2]] == [
        ("Run", "pytest -x …", "exit 1 · 1 s"),
        ("Edit", "tests/conftest.py", ""),
    ]
    [diff] = diffs_of(fold[1])
    assert (diff.added, diff.removed, diff.text) == (2, 1, " a\n-b\n+c\n+d")
    assert fold_summary(steps_before(transcript, 0)) == ""


def test_a_result_after_the_next_message_stays_with_its_call(library, worked):
    log = worked("s1", ["Build it", run("make", "built"), answer("It is running."), run("ls", "a.out")])
    rows = list(map(json.loads, log.read_text().splitlines()))
    rows[2], rows[3] = rows[3], rows[2]
    log.write_bytes(json_lines(rows))
    library.rebuild()
    transcript = library.transcript("s1")
    assert [[(step.subject, step.output) for step in steps_before(transcript, at)] for at in (1, 2)] == [
        [("make", "built")],
        [("ls", "a.out")],
    ]


@settings(max_examples=200, derandomize=True)
@given(*[st.lists(st.sampled_from("abcd"), max_size=12)] * 2)
def test_a_diff_leads_from_the_old_text_to_the_new(old, new):
    lines = diff_lines("\n".join(old), "\n".join(new), context=99)
    if old == new:
        assert lines == []
    else:
        assert [text for sign, text in lines if sign != "+"] == old
        assert [text for sign, text in lines if sign != "-"] == new


def test_unchanged_lines_far_from_a_change_are_left_out():
    old = [str(number) for number in range(20)]
    new = [*old[:5], "x", *old[6:15], "y", *old[16:]]
    shown = [sign + text for sign, text in diff_lines("\n".join(old), "\n".join(new), context=1)]
    assert shown == [" 4", "-5", "+x", " 6", "…", " 14", "-15", "+y", " 16"]


def test_the_telling_part_is_the_first_errors_and_the_end():
    output = ["Exit code 1", *["ok"] * 100, "\x1b[31mE   PoolTimeout: none free\x1b[0m", *["more"] * 50, "", "1 failed"]
    assert telling_part("\n".join(output) + "\n", failed=True) == [
        ("E   PoolTimeout: none free", True, 100),
        ("more", False, 49),
        ("1 failed", False, 0),
    ]
    assert [line.text for line in telling_part("10%\r100%\n\ndone\n")] == ["100%", "", "done"]
    assert telling_part("") == []
    huge = telling_part("line\n" * 1_000_000 + "end", most_lines=2)
    assert huge == [("line", False, 999_999), ("end", False, 0)]


def test_an_overview_lists_files_commits_prompts_and_open_tasks(library, worked):
    tasks = [{"content": "Write it", "status": "completed"}, {"content": "Ship it", "status": "pending"}]
    worked(
        "s1",
        [
            "Add a watcher",
            write(f"{SHOP}/watch.py", "one\ntwo\n"),
            edit(f"{SHOP}/watch.py", "two", "2"),
            edit(f"{SHOP}/never.py", "a", "b", failed=True),
            run("cd docs && cat > notes.md <<'EOF'\n# Notes\nEOF"),
            call("TodoWrite", todos=tasks),
            call("Task", description="Look for leaks", prompt="Look."),
            run("git commit -am 'Watch the pool' && git push", "[main 4be19c2] Watch the pool\nrejected", status=1),
            run("git commit -qm 'Say less'"),
            run("cat old.log", "[main 1234567] Not ours"),
            answer("Committed."),
        ],
    )
    overview = library.overview("s1")
    assert [(file.name, file.added, file.removed) for file in overview.files] == [
        ("watch.py", 3, 1),
        ("docs/notes.md", 1, 0),
    ]
    assert [(each.hash, each.subject) for each in overview.commits] == [("4be19c2", "Watch the pool"), ("", "Say less")]
    assert [task.text for task in overview.open_tasks] == ["Ship it"]
    assert [each.description for each in overview.subagents] == ["Look for leaks"]
    assert ([each.text for each in overview.prompts], overview.last_answer.text) == (["Add a watcher"], "Committed.")
    assert library.changed_names([overview.session]) == {overview.session.number: ["watch.py", "docs/notes.md"]}


@pytest.mark.parametrize(
    ("command", "changes"),
    [
        ("sed -i 's/a/b/' src/tool.py", True),
        ("echo x >> src/tool.py", True),
        ("ruff format . && pytest", True),
        ("git checkout main", True),
        ("git checkout ./src/", True),
        ("git checkout -- docs/", False),
        ("cp /tmp/new.py src/tool.py", True),
        ("python - <<'E'\nopen('src/tool.py', 'w')\nE", True),
        ("cat > src/tool.py <<EOF\n$HOME\nEOF", True),
        ("cat > src/tool.py <<'EOF'\n$HOME\nEOF", False),  # recorded whole
        ("sed -i 's/a/b/' other.py", False),
        ("sed -n 1,5p src/tool.py | grep x > out.txt", False),
        ("python src/tool.py && rm src/tool.py", False),
        ("git add src/tool.py && git commit -m 'Format tool.py'", False),
        ("git checkout -b topic", False),
        ("echo 'never closed", False),
    ],
)
def test_commands_that_may_change_a_file(command, changes):
    assert may_change(command, f"{SHOP}/src/tool.py") is changes

"""All that people type into Claude Code, and what its tools did."""

import base64
import json
from datetime import UTC, datetime

import pytest

from hindsift.sessions.actions import Command, Outcome, Plan, Response, SlashCommand, TaskItem
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import SPOKEN, ReadRules
from tests.support.logs import json_lines
from tests.support.other_agents import write
from tests.support.reading import gather, sessions_in

CLAUDE = FORMATS["claude-code"]
LONG_AGO = "2025-01-01T10:00:00Z"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def user(content, **fields):
    return {"type": "user", "message": {"content": content}} | fields


def answer(content="Done.", **fields):
    return {"type": "assistant", "message": {"content": content}} | fields


def call(tool, call_id="t", **arguments):
    return answer([{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}])


def result(text, details=None, call_id="t", failed=False):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": failed}
    return user([block], toolUseResult=details)


def queue(operation, content=None, time=LONG_AGO):
    return {"type": "queue-operation", "operation": operation, "content": content, "timestamp": time}


@pytest.fixture
def read(tmp_path):
    def events(*rows):
        rows = [{"sessionId": "s", "uuid": f"u{at}", "timestamp": LONG_AGO} | row for at, row in enumerate(rows)]
        return gather(CLAUDE.read(write(tmp_path / "s.jsonl", json_lines(rows)), ReadRules()))["s"][1]

    return events


def talk(events):
    return [(event.text, event.action) for event in events if event.kind in SPOKEN]


def test_commands_with_words_are_prompts(read):
    slash = "<command-message>x</command-message>\n<command-name>/{}</command-name>\n<command-args>{}</command-args>"
    events = read(
        user(slash.format("spec", "frost <b> alerts")),
        user(slash.format("clear", "")),
        user("<bash-input>git status</bash-input>"),
        user("<bash-stdout>clean</bash-stdout><bash-stderr></bash-stderr>"),
    )
    assert talk(events) == [("/spec frost <b> alerts", SlashCommand("spec")), ("!git status", Command("git status"))]
    assert (events[-1].kind, events[-1].text) == ("tool_result", "clean")


def test_plans_refusals_and_answers_are_talk(read):
    events = read(
        call("ExitPlanMode", plan="# Move it\nfirst"),
        result(REFUSED + "keep the column", failed=True),
        call("AskUserQuestion"),
        result("ok", {"answers": {"A?": "yes", "B?": "yes"}}),
    )
    assert talk(events) == [
        ("# Move it\nfirst", Plan("Move it")),
        ("keep the column", Response("refusal", "ExitPlanMode")),
        ("yes", Response("question", "A?")),
        ("yes", Response("question", "B?")),
    ]
    assert events[1].outcome == Outcome(failed=True, refused=True)
    assert len({event.key for event in events}) == len(events)


@pytest.mark.parametrize(
    ("rows", "action", "withdrawn"),
    [
        ([queue("remove"), answer()], Response("queue"), False),
        ([answer(), queue("dequeue"), user("also this"), answer()], None, False),
        ([queue("popAll", "also this"), answer(), user("also this")], None, False),
        ([queue("popAll", "also this"), answer(), user("no, that")], Response("queue"), True),
        ([], Response("queue"), False),
    ],
)
def test_a_queued_prompt_counts_once(read, rows, action, withdrawn):
    events = read(
        user("go"), queue("enqueue", "<task-notification>x"), queue("remove"), queue("enqueue", "also this"), *rows
    )
    assert [(event.action, event.withdrawn) for event in events if event.text == "also this"] == [(action, withdrawn)]
    assert not any("notification" in event.text for event in events)


def test_a_prompt_that_is_still_waiting_is_left_for_its_message(read):
    assert talk(read(user("go"), queue("enqueue", "soon", datetime.now(UTC).isoformat()))) == [("go", None)]


def test_parallel_calls_are_no_rewind(read):
    events = read(
        user("go", parentUuid=None),
        call("Read", "a") | {"parentUuid": "u0"},
        call("Read", "b") | {"parentUuid": "u1"},
        result("one", call_id="a") | {"parentUuid": "u1"},
        result("two", call_id="b") | {"parentUuid": "u2"},
        user("wrong", parentUuid="u4"),
        answer(parentUuid="u5"),
        user("right", parentUuid="u4"),
    )
    assert [event.text for event in events if event.withdrawn] == ["wrong", "Done."]


def test_places_images_originals_and_task_numbers(read):
    picture = {"type": "image", "source": {"media_type": "image/png", "data": base64.b64encode(b"png").decode()}}
    events = read(
        user([picture], cwd="/a", gitBranch="main"),
        result("ok", {"filePath": "f", "originalFile": "one"}) | {"cwd": "/b", "gitBranch": "fix"},
        result("ok", {"filePath": "f", "originalFile": "two"}),
        call("TaskCreate", subject="first"),
        result("made", {"task": {"id": "7"}}),
        call("TaskCreate", subject="second"),
        call("TaskUpdate", taskId="8", status="completed"),
    )
    assert [(event.cwd, event.branch) for event in events[:2]] == [("/a", "main"), ("/b", "fix")]
    assert (events[0].image, events[1].outcome.original, events[2].outcome.original) == (b"png", "one", None)
    assert [event.action.tasks for event in events[-2:]] == [
        (TaskItem("second", id="8"),),
        (TaskItem("", "done", "8"),),
    ]


def test_short_subagent_names_are_told_apart_by_their_parents(tmp_path, read):
    for parent, name in [("s", "a5794b8"), ("t", "a5794b8"), ("s", "a5b2972a1e5c886d4")]:
        write(tmp_path / f"projects/p/{parent}/subagents/agent-{name}.jsonl", json_lines([user("x", sessionId=parent)]))
    names = {name: facts.former_id for name, (facts, _) in sessions_in(tmp_path).items()}
    assert names == {
        "agent-a5794b8@s": "agent-a5794b8",
        "agent-a5794b8@t": "agent-a5794b8",
        "agent-a5b2972a1e5c886d4": None,
    }
    assert read(call("Task"), result("x", {"agentId": "a5794b8"}))[1].outcome.subagent_id == "agent-a5794b8@s"


def test_whole_records_are_recovered_wherever_the_one_before_was_cut(tmp_path):
    cut, whole = (json.dumps(answer([{"type": "text", "text": text}], sessionId="s")) for text in ("lost", "kept"))
    for length in range(len('{"type"'), len(cut)):
        path = write(tmp_path / "s.jsonl", f'{cut[:length]}{whole}\n{{"type": "novel"}}{whole}\n'.encode())
        [chunk] = CLAUDE.read(path, ReadRules())
        assert [event.text for event in chunk.events] == ["kept", "kept"]
        assert (chunk.bad_lines, chunk.unknown_records) == (1, {"novel": 1})


def test_older_folders_and_cowork_are_found(tmp_path):
    cowork = "Library/Application Support/Claude/local-agent-mode-sessions/o/w/local_1"
    for name, home in [("a", ".config/claude"), ("b", f"{cowork}/.claude")]:
        write(tmp_path / home / f"projects/p/{name}.jsonl", json_lines([user("x")]))
    write(tmp_path / cowork / "audit.jsonl", json_lines([user("x")]))
    roots = [root for root in CLAUDE.default_roots({}, tmp_path) if root.exists()]
    assert [log.path.name for root in roots for log in CLAUDE.logs(root)] == ["a.jsonl", "b.jsonl"]


def test_an_error_is_shown_without_its_tags(tmp_path):
    result = {"type": "tool_result", "is_error": True, "content": "<tool_use_error>No such file.</tool_use_error>"}
    row = {"type": "user", "sessionId": "s", "message": {"content": [result]}}
    [(_, [event])] = sessions_in(write(tmp_path / "s.jsonl", json_lines([row]))).values()
    assert (event.text, event.outcome.failed) == ("No such file.", True)

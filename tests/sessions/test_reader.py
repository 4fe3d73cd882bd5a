"""Transcripts, events, citations, links and scopes."""

import pytest

from hindsift.errors import InputError, NotFoundError
from hindsift.sessions.scope import Scope, is_within
from hindsift.text.masking import mask
from tests.support.libraries import found
from tests.support.logs import START_MS, append_dsh, json_lines, read_dsh_rows, write_claude, write_dsh

KEY = "sk-ant-api03-" + "a1B2" * 12
WORK = [
    ("user", "walrus question"),
    ("injected", "context"),
    ("reasoning", "thinking"),
    ("tool_call:web_fetch", '{"url": "https://example.org/fetched"}'),
    ("tool_result", "page with https://example.org/only-in-a-result"),
    ("assistant", "walrus answer, see [this](https://example.org/cited?utm_source=x)."),
    ("user", "next\n  question"),
    ("tool_call", "git clone https://example.org/repository"),
    ("assistant", "done"),
    ("tool_call", "curl https://example.org/last"),
]


@pytest.fixture
def log(read, dsh):
    path = write_dsh(dsh, "session-1", WORK, version=3, compressed=False)
    read(dsh)
    return path


def test_a_transcript_is_a_sequence_with_an_outline(library, log):
    transcript = library.transcript("session-1")
    messages = list(transcript)
    assert [(each.position, each.seq, each.steps) for each in messages] == [(0, 0, 0), (1, 5, 2), (2, 6, 0), (3, 8, 1)]
    for index in (0, -1, slice(1, 3), slice(-2, 99), slice(3, 1), slice(None, None, -2), slice(0, 4, 3)):
        assert transcript[index] == messages[index]
    with pytest.raises(IndexError):
        transcript[4]
    assert [(each.position, each.text) for each in transcript.outline()] == [
        (0, "walrus question"),
        (2, "next question"),
    ]
    assert library.matching_positions(transcript, "question") == [0, 2]
    append_dsh(log, ["later question"])
    library.sync()
    assert (list(transcript), library.matching_positions(transcript, "question")) == (messages, [0, 2])


def test_steps_are_stored_with_their_session(library, log):
    log.write_bytes(b"")
    transcript = library.transcript("session-1")
    assert [step.kind for step in transcript.steps_before(1)] == ["reasoning", "tool_call", "tool_result"]
    assert (transcript.steps_before(2), transcript.trailing_steps, len(transcript.steps_before(4))) == ([], 1, 1)
    assert [event.kind for event in library.events("session-1")] == [kind.partition(":")[0] for kind, _ in WORK]
    assert transcript.steps_before(1)[1].text == "url: https://example.org/fetched"
    assert [event.seq for event in library.events("session-1", ["tool_call"])] == [3, 7, 9]
    assert [event.seq for event in library.events("session-1", ["user", "assistant"])] == [0, 5, 6, 8]


def test_a_session_is_named_in_many_ways(library, log, read, claude):
    hit = library.find("walrus")[0]
    for ref in ("session-1", " `session-1`\n", "dsh:session-1", hit, hit.citation, library.session(hit)):
        assert library.session(ref).session_id == "session-1"
    for ref in ("", "s", "%", "session-10", "\ud800"):
        with pytest.raises(NotFoundError):
            library.session(ref)
    write_claude(claude, "session-1", ["another"])
    read(claude)
    with pytest.raises(InputError, match="claude-code:session-1"):
        library.session("session-1")
    assert library.session(hit).source == "dsh"
    write_claude(claude, "0b5e7c1a-9d1f-4a52-8f60-3c2d1e0a9b87", ["another"])
    read()
    assert library.session("0b5e").source == "claude-code"


def test_citations_survive_appends_rebuilds_and_renumbering(library, log):
    cited = {event.citation: event.text for event in library.events("session-1")}
    append_dsh(log, ["more"])
    header, *rows = read_dsh_rows(log)
    renumbered = [row | {"seq": row["seq"] + 100} for row in rows]
    log.with_name("session.v4.jsonl").write_bytes(json_lines([header | {"version": 4}, *renumbered]))
    library.clear_index()
    library.rebuild()
    assert {citation: library.resolve(citation).message.text for citation in cited} == cited
    assert len(cited) == len(WORK)
    assert [library.resolve(f"session-1:{seq}").message.text for seq in (102, 108)] == ["thinking", "done"]


def test_a_citation_says_when_it_is_gone(library, log, dsh):
    citation = library.transcript("session-1")[0].citation
    for pasted in (citation, f" [{citation.upper()}]。", "session-1:0"):
        assert [hit.citation for hit in library.find(pasted)] == [citation]
    write_dsh(dsh, "session-1", ["edited"], version=3, compressed=False)
    library.sync()
    for gone in (citation, "session-1:77"):
        with pytest.raises(NotFoundError, match="is gone"):
            library.resolve(gone)
    for wrong in ("", "hs-12", citation[:18] + "f" * 16, "session-1:" + "9" * 30):
        with pytest.raises(InputError, match="not a citation"):
            library.resolve(wrong)


def test_a_fork_answers_for_a_deleted_parent_but_not_for_a_forgotten_one(library, read, dsh):
    parents = [write_dsh(dsh, name, [name]) for name in ("deleted", "forgotten")]
    for number, parent in enumerate(parents):
        write_dsh(dsh, f"fork{number}", ["more"], fork_of=parent)
    read(dsh)
    deleted, forgotten = (library.transcript(name)[0].citation for name in ("deleted", "forgotten"))
    parents[0].unlink()
    read()
    library.forget("forgotten")
    assert library.resolve(deleted).session.session_id == "fork0"
    with pytest.raises(NotFoundError):
        library.resolve(forgotten)


@pytest.mark.parametrize(
    ("before", "after", "kinds", "seqs"),
    [(0, 0, None, [4]), (1, 2, None, [3, 4, 5, 6]), (9, 1, ["user"], [0, 4, 6]), (0, 99, ["tool_call"], [4, 7, 9])],
)
def test_a_window_around_an_event(library, log, before, after, kinds, seqs):
    assert [event.seq for event in library.around("session-1:4", before, after, kinds)[1]] == seqs


def test_pages_and_sessions_are_linked_both_ways(library, log, read, dsh):
    write_dsh(dsh, "fork", ["more"], fork_of=log)
    write_dsh(dsh, "later", ["http://www.example.org/cited/#top"], start_ms=START_MS + 10**6)
    read()
    assert [
        (link.url.removeprefix("https://example.org/"), link.fetched) for link in library.links_of("session-1")
    ] == [
        ("fetched", True),
        ("cited?utm_source=x", False),
        ("last", True),
    ]
    uses = library.sessions_using("https://example.org/cited")
    assert [(link.session.session_id, link.position) for link in uses] == [("later", 0), ("session-1", 1)]
    assert library.resolve(uses[1].citation).message.seq == 5
    assert list(found(library, "https://example.org/fetched")) == ["session-1"]
    transcript = library.transcript("fork")
    assert [transcript.fetched_in_turn(at) for at in (1, 3)] == [["https://example.org/fetched"], []]


@pytest.mark.parametrize(
    "scope",
    [Scope(sources=frozenset({"claude-code"})), Scope(projects=("/home/dev/proj",)), Scope(frozenset(), ())],
)
def test_a_scope_hides_the_rest_from_every_reader(library, log, scope):
    reader, citations = library.scoped(scope), [event.citation for event in library.events("session-1")]
    for method in ("session", "transcript", "events", "links_of", "log_path", "resume_command", "export"):
        with pytest.raises(NotFoundError):
            getattr(reader, method)("session-1")
    for citation in (citations[0], citations[3], "session-1:0"):
        with pytest.raises(NotFoundError):
            reader.around(citation, 1, 1)
        assert not reader.find(citation)
    assert (reader.sessions(), reader.count(), reader.agents(), found(reader, "")) == ([], 0, [], {})
    assert reader.sessions_using("https://example.org/cited") == []
    assert found(library.scoped(Scope(frozenset({"dsh"}), ("/home/dev",))), "walrus") == {"session-1": 2}


def test_a_scope_masks_all_that_it_gives(library, read, dsh):
    url = f"https://example.org/?key={KEY}"
    # The title and the outline cut this prompt in the middle of the key.
    write_dsh(dsh, "s1", [f"{'walrus ' * 12}{KEY}", ("tool_call", f"curl {url}"), ("assistant", url)])
    read(dsh)

    def everything(reader):
        transcript = reader.transcript("s1")
        return [
            *(
                reader.sessions(),
                list(transcript),
                transcript.outline(),
                transcript.steps_before(1),
                transcript.links(),
            ),
            *(transcript.fetched_in_turn(1), reader.around("s1:1", 1, 1), reader.export("s1").text),
            *(reader.sessions_using(url), list(reader.find("walrus"))),
        ]

    assert KEY in repr(everything(library))
    assert [each for each in everything(library.scoped(Scope(mask=mask))) if "api03-a" in repr(each)] == []


@pytest.mark.parametrize(
    ("cwd", "folder", "within"),
    [
        ("/a/b/c", "/a/b/", True),
        ("/a/bc", "/a/b", False),
        ("/a/b/../c", "/a/b", False),
        ("/A/b", "/a", False),
        ("C:\\Work\\App", "c:/work", True),
        ("/cafe\u0301/x", "/café", True),
        (None, "/", False),
        ("/a", "", False),
        ("/a", ".", False),
    ],
)
def test_projects_are_compared_by_whole_folders(cwd, folder, within):
    assert is_within(cwd, folder) == within


def test_windows_long_paths_name_the_same_folders():
    assert is_within(r"\\?\C:\Work\app", r"c:\work")
    assert is_within(r"\\?\UNC\server\share\app", r"\\server\share")
    assert not is_within(r"\\?\D:\work", r"c:\work")

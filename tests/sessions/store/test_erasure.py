"""Forget really erases, and every reader refuses a forgotten or excluded session."""

import pytest

from hindsift.errors import NotFoundError
from hindsift.sessions import options
from hindsift.sessions.records import TrailEntry
from hindsift.sessions.upkeep.tasks import Upkeep
from tests.support.libraries import files_holding, found, texts
from tests.support.logs import append_claude, append_dsh, write_claude, write_dsh

SECRET = ["quokka 鼹鼠 plan", ("tool_call", "quokka tool"), ("assistant", "see https://quokka.example/x")]


def test_no_file_holds_a_forgotten_text(library, read, dsh, home):
    for number in range(40):
        write_dsh(dsh, f"other{number}", [f"walrus {number} {at} " * 9 for at in range(9)])
    log = write_dsh(dsh, "s1", ["quokka, later edited away"])
    write_dsh(dsh, "helper", ["quokka task"], subagent_of="s1")
    read(dsh)
    write_dsh(dsh, "s1", SECRET, title="quokka title")
    read()
    assert found(library, "quokka") == {"s1": 2}
    assert files_holding(home / "index", "鼹鼠")

    forgotten = library.forget("s1")
    assert (forgotten.subagents, forgotten.still_in) == (1, [])
    assert files_holding(home, "quokka") == files_holding(home, "鼹") == []

    append_dsh(log, ["quokka again"])
    write_dsh(dsh, "late helper", ["quokka task"], subagent_of="s1")
    library.rebuild()
    assert files_holding(home, "quokka") == []
    assert len(found(library, "walrus")) == 40


def test_a_forgotten_session_is_not_read_from_another_place(library, read, tmp_path):
    write_claude(tmp_path / "here", "s1", SECRET)
    write_claude(tmp_path / "there", "s1", SECRET)
    read(tmp_path / "here")
    library.forget("s1")
    library.clear_index()
    read(tmp_path / "there")
    assert library.sessions() == []


@pytest.mark.parametrize("paused", [False, True])
def test_an_erasure_that_was_cut_short_is_finished_by_the_next_command(library, read, dsh, home, monkeypatch, paused):
    def crash(*_, **__):
        raise KeyboardInterrupt

    write_dsh(dsh, "s1", SECRET)
    read(dsh)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Upkeep, "run", crash)
        library.forget("s1")
    assert files_holding(home, "quokka")
    library.settings.set(options.PAUSED, paused)
    library.catch_up(60)
    assert files_holding(home, "quokka") == []


def test_forget_names_the_trails_that_quote_the_session(library, read, dsh):
    write_dsh(dsh, "s1", ["why?", "Walruses sleep for nineteen hours a day. They also swim."])
    read(dsh)
    for title, entry in {
        "quoting": TrailEntry("check", "**Supported**: “Walruses sleep for nineteen hours a day.”"),
        "naming": TrailEntry("search", "sleep", {"session": "dsh:s1"}),
        "unrelated": TrailEntry("page", "Walruses are large marine mammals with tusks."),
    }.items():
        library.append_to_trail(library.create_trail(title), [entry])
    assert {trail.title for trail in library.forget("s1").still_in} == {"quoting", "naming"}


@pytest.mark.parametrize(
    "hide",
    [
        lambda library: library.forget("s1"),
        lambda library: library.settings.set(options.EXCLUDED_SESSIONS, ["s1"]),
        lambda library: library.settings.set(options.EXCLUDED_SESSIONS, ["dsh:s1"]),
        lambda library: library.settings.set(options.EXCLUDED_PROJECTS, ["/code/client/"]),
        lambda library: library.settings.set(options.EXCLUDED_PROJECTS, ["Client"]),
    ],
)
def test_every_reader_refuses_at_once(library, read, dsh, hide):
    write_dsh(dsh, "s1", SECRET, cwd="/code/client/app")
    write_dsh(dsh, "helper", SECRET, cwd="/code/client/app", subagent_of="s1")
    write_dsh(dsh, "s2", ["walrus"], cwd="/code/client-two")
    read(dsh)
    opened, citations = library.transcript("s1"), [event.citation for event in library.events("s1")]
    hide(library)
    for reading in [
        lambda: opened[0],
        lambda: opened.steps_before(1),
        lambda: library.session("helper"),
        lambda: library.events("s1"),
        lambda: library.resolve(citations[0]),
        lambda: library.resolve(citations[1]),
        lambda: library.resolve("s1:1"),
        lambda: library.export("s1").text,
        lambda: library.links_of("s1"),
        lambda: library.log_path("s1"),
    ]:
        with pytest.raises(NotFoundError):
            reading()
    assert found(library, "quokka", all=True, tools=True) == {}
    assert library.sessions_using("https://quokka.example/x") == []
    assert [session.cwd for session in library.sessions()] == ["/code/client-two"]


@pytest.mark.parametrize("order", [("child", "grandchild"), ("grandchild", "child")])
@pytest.mark.parametrize("forget", [True, False])
def test_subagents_of_subagents_are_refused_in_whatever_order_they_arrive(library, read, dsh, home, order, forget):
    write_dsh(dsh, "parent", ["walrus"])
    read(dsh)
    library.forget("parent") if forget else library.settings.set(options.EXCLUDED_SESSIONS, ["parent"])
    for name in order:
        write_dsh(dsh, name, ["quokka task"], subagent_of="parent" if name == "child" else "child")
        read()
    assert library.sessions(all=True) == []
    if forget:
        assert files_holding(home, "quokka") == []
    else:
        library.settings.reset(options.EXCLUDED_SESSIONS)
        read()
        assert found(library, "quokka", all=True) == {"child": 1, "grandchild": 1}


@pytest.mark.parametrize("name", ["s-1", "session-of-the-long-night"])
def test_the_name_of_a_forgotten_session_does_not_pass_to_another(library, read, dsh, name):
    write_dsh(dsh, f"{name}0", ["walrus"])
    write_dsh(dsh, f"{name}00", ["walrus"])
    read(dsh)
    library.forget(f"{name}0")
    with pytest.raises(NotFoundError):
        library.forget(f"{name}0")
    assert library.count() == 1


def test_an_excluded_session_is_not_stored_and_returns_whole(library, read, dsh, settings, home):
    settings.set(options.EXCLUDED_SESSIONS, ["s1"])
    log = write_dsh(dsh, "s1", ["quokka one"], title="quokka title")
    read(dsh)
    assert files_holding(home, "quokka") == []
    for expected in (["quokka one"], ["quokka one", "quokka two"]):
        settings.reset(options.EXCLUDED_SESSIONS)
        assert library.catch_up(60)
        assert texts(library, "s1") == expected
        settings.set(options.EXCLUDED_SESSIONS, ["s1"])
        append_dsh(log, ["quokka two"])
        read()


def test_excluding_a_kept_copy_does_not_lose_it(library, read, claude, settings):
    log = write_claude(claude, "s1", ["walrus"])
    read(claude)
    log.unlink()
    settings.set(options.EXCLUDED_SESSIONS, ["s1"])
    library.rebuild()
    library.clear_index()
    settings.reset(options.EXCLUDED_SESSIONS)
    assert found(library, "walrus") == {"s1": 1}


def test_excluding_erases_what_can_be_read_again_and_follows_each_turns_folder(library, read, claude, settings, home):
    log = write_claude(claude, "s1", ["quokka " * 99, ("tool_call", "feed quokka " * 99)], title="quokka", cwd="/open")
    append_claude(log, ["quokka too"], cwd="/nda")
    read(claude)
    assert files_holding(home / "safety", "quokka")
    settings.set(options.EXCLUDED_PROJECTS, ["/nda"])
    for _ in range(2):
        library.catch_up(60)
        assert files_holding(home, "quokka") == []
        append_claude(log, ["quokka again"], cwd="/open")
    settings.reset(options.EXCLUDED_PROJECTS)
    library.catch_up(60)
    assert (len(texts(library, "s1")), library.session("s1").title) == (4, "quokka")


def test_an_excluded_session_that_was_erased_can_still_be_forgotten(library, read, dsh, settings):
    write_dsh(dsh, "s1", ["quokka"])
    read(dsh)
    settings.set(options.EXCLUDED_SESSIONS, ["s1"])
    read()
    library.forget("s1")
    settings.reset(options.EXCLUDED_SESSIONS)
    read()
    assert library.count() == 0


def test_excluding_erases_nothing_that_a_cut_log_no_longer_holds(library, read, claude, settings):
    log = write_claude(claude, "s1", ["walrus", "tusks"])
    read(claude)
    log.write_bytes(log.read_bytes().splitlines(keepends=True)[0])
    settings.set(options.EXCLUDED_SESSIONS, ["s1"])
    read()
    settings.reset(options.EXCLUDED_SESSIONS)
    read()
    assert texts(library, "s1") == ["walrus", "tusks"]


@pytest.mark.parametrize("replaced", [False, True])
def test_exclusions_outlast_a_lost_settings_file(library, read, dsh, settings, replaced):
    write_dsh(dsh, "s1", ["quokka"], cwd="/nda")
    settings.set(options.EXCLUDED_PROJECTS, ["/nda"])
    read(dsh)
    settings.path.unlink()
    if replaced:
        settings.set(options.SNIPPET_LENGTH, 99)
    library.rebuild()
    assert (library.count(), settings.get(options.EXCLUDED_PROJECTS)) == (0, ["/nda"])


def test_forget_erases_the_web_requests_of_a_kept_copy_and_its_subagents(library, read, dsh, monkeypatch):
    log = write_dsh(dsh, "s1", ["walrus"])
    write_dsh(dsh, "helper", ["task"], subagent_of="s1")
    read(dsh)
    library.set_keep(library.sources()[0].id, True)
    log.unlink()
    read()
    erased = []
    monkeypatch.setattr("hindsift.web.search.request_log.erase_requests", lambda _, sessions: erased.extend(sessions))
    library.forget("s1")
    assert {session.ref for session in erased} == {"dsh:s1", "dsh:helper"}


@pytest.mark.parametrize(("write_log", "append"), [(write_claude, append_claude), (write_dsh, append_dsh)])
def test_a_later_fork_does_not_bring_back_a_forgotten_title(library, read, tmp_path, home, write_log, append):
    log = write_log(tmp_path / "logs", "s1", ["my plan"], title="quokka 鼹鼠")
    read(tmp_path / "logs")
    library.forget("s1")
    fork = write_log(tmp_path / "logs", "fork", ["carry on with it"], fork_of=log)
    read()
    append(fork, ["and more"])
    read()
    assert library.session("fork").title == "carry on with it"
    assert files_holding(home, "quokka") == []


@pytest.mark.parametrize("was_read", [True, False])
@pytest.mark.parametrize("then_forget", [True, False])
def test_a_later_fork_lacks_an_excluded_sessions_text_until_that_is_lifted(
    library, read, claude, settings, home, was_read, then_forget
):
    log = write_claude(claude, "s1", SECRET)
    if was_read:
        read(claude)
    settings.set(options.EXCLUDED_SESSIONS, ["s1"])
    read(claude)
    is_forgotten = then_forget and was_read
    if is_forgotten:
        library.forget("s1")
    write_claude(claude, "fork", ["go on"], fork_of=log)
    read()
    assert texts(library, "fork") == ["go on"]
    assert files_holding(home, "quokka") == []
    settings.set(options.EXCLUDED_SESSIONS, [])
    read()
    assert len(list(library.events("fork"))) == (1 if is_forgotten else 4)


def test_excluding_a_fork_takes_nothing_from_its_parent(library, read, claude, settings):
    log = write_claude(claude, "s1", ["one", "two"])
    log.with_name("fork.jsonl").write_text(log.read_text().replace('"s1"', '"fork"'))
    settings.set(options.EXCLUDED_SESSIONS, ["fork"])
    read(claude)
    assert texts(library, "s1") == ["one", "two"]

"""The window and agents as clients."""

import threading
from contextlib import ExitStack

import pytest

from hindsift import Library, i18n, models
from hindsift.agents.sharing import scope_of
from hindsift.errors import Cancelled, InputError
from hindsift.models import loading
from hindsift.service import control
from hindsift.service.served_library import ServedLibrary
from hindsift.sessions.grep.matcher import matcher
from tests.support.libraries import eventually, files_holding, found
from tests.support.logs import append_claude, write_claude
from tests.support.models import link_models, need_models
from tests.support.services import service_of, services

KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def attach(settings, log):
    def attached():
        library = stack.enter_context(ServedLibrary(settings, waits_for_start=True))
        library.discover()
        library.watch()
        eventually(lambda: found(library, "walrus"))
        return library

    with ExitStack() as stack:
        yield attached


def test_searches_run_in_the_service_within_the_scope(attach, claude, settings):
    write_claude(claude, "mine", [f"narwhal {KEY}"], cwd="/code/mine")
    write_claude(claude, "other", ["narwhal"], cwd="/code/other")
    library = attach()
    eventually(lambda: len(found(library, "narwhal")) == 2)
    agent = library.scoped(scope_of("claude-code", settings, "/code/mine"))
    assert [(hit.session_id, hit.snippet) for hit in agent.recall("narwhal")] == [("mine", "narwhal [secret]")]
    assert not agent.find(KEY)
    assert library.matching_positions(library.transcript("s1"), "海象") == [1]
    assert [line.text for line in agent.grep(matcher("narwhal"))] == ["narwhal [secret]"]
    with Library(settings) as own:
        assert library.recall("narwhal") == own.recall("narwhal")
    assert library._made_finder is None


def test_errors_come_in_the_clients_language_and_searches_can_be_cancelled(attach, monkeypatch):
    library, cancel = attach(), threading.Event()
    monkeypatch.setattr(i18n, "_translate", lambda template: f"译 {template}")
    with pytest.raises(InputError, match=r"^译 Results are sorted .*“size”"):
        library.find("walrus", sort="size")
    service = service_of(library.home)
    service.suspend()
    threading.Timer(0.05, cancel.set).start()
    with pytest.raises(Cancelled):
        library.find("walrus", cancel=cancel)
    service.resume()
    assert found(library, "walrus") == {"s1": 1}


def test_clients_share_one_service_replace_it_and_do_without_once_it_is_stopped(attach, log, home):
    first, second = attach(), attach()
    assert control.status(home).clients == 2
    service_of(home).kill()
    append_claude(log, ["walrus three"])
    eventually(lambda: control.status(home).clients == 2 and found(first, "walrus") == {"s1": 2})
    eventually(lambda: len(services()) == 1)
    control.stop(home)
    append_claude(log, ["walrus four"])
    eventually(lambda: found(second, "walrus") == {"s1": 3})
    assert services() == []


def test_forget_erases_what_the_service_has_open(attach, claude, home):
    write_claude(claude, "s2", ["quokka"])
    library = attach()
    library.sync()
    assert found(library, "quokka")
    library.forget("s2")
    assert (found(library, "quokka"), files_holding(home, "quokka")) == ({}, [])


def test_models_run_in_the_service_and_here_once_it_has_gone(attach, settings):
    need_models()
    link_models(settings.home)
    library = attach()
    models.release()
    embedder = models.embedder(settings)
    vectors = embedder.embed(["walrus"])
    assert models.reranker(settings).score([("tusks", "walrus")], 64).shape == (1, 1)
    assert [key for key, loaded in loading._LOADED.items() if loaded.encoder] == []
    control.stop(library.home)
    assert embedder.embed(["walrus"]) == pytest.approx(vectors, abs=1e-4)

import threading
from dataclasses import replace

import pytest

from hindsift import models
from hindsift.errors import Cancelled
from hindsift.models import catalog
from hindsift.models.catalog import WEIGHTS
from hindsift.settings.store import Settings
from tests.support.loopback import Reply

FOLDER = "/models/maker/tiny/resolve/abc"


@pytest.fixture
def hub(server, published):
    for name, body in published.items():
        server.routes[f"{FOLDER}/{name}"] = Reply(status=302, headers={"Location": f"/store/{name}"})
        server.routes[f"/store/{name}"] = Reply(body)
    return server


def states(settings):
    return [model.state for model in models.status(settings)]


def test_install_shows_progress_up_to_the_size_given_beforehand(hub, published, settings):
    size, steps = models.download_size(settings), []
    assert (size, hub.requests) == (sum(map(len, published.values())), [])
    models.install(settings, steps.append)
    done = [step.done for step in steps]
    assert done == sorted(done)
    assert (done[0], done[-1], {step.total for step in steps}) == (0, size, {size})
    assert models.installed(settings)
    assert [path.name for path in (settings.home / "models").iterdir()] == ["tiny"]
    hub.requests.clear()
    models.install(settings)
    assert (hub.requests, models.download_size(settings)) == ([], 0)


@pytest.mark.parametrize("change", [lambda body: body[:-1] + b"?", lambda body: body * 2, lambda body: b"<html>"])
def test_a_file_that_is_not_the_published_one_is_refused(hub, published, settings, change):
    hub.routes[f"/store/{WEIGHTS}"] = Reply(change(published[WEIGHTS]))
    with pytest.raises(models.ModelError, match="not the published file"):
        models.install(settings)
    assert states(settings) == ["missing"]
    hub.routes[f"/store/{WEIGHTS}"] = Reply(published[WEIGHTS])
    models.install(settings)
    assert states(settings) == ["installed"]


def test_a_broken_download_carries_on(hub, published, settings):
    body = published[WEIGHTS]
    hub.routes[f"/store/{WEIGHTS}"] = Reply(body[:1000], headers={"Content-Length": len(body), "Connection": "close"})
    with pytest.raises(models.ModelError, match="Cannot download tiny"):
        models.install(settings)
    hub.routes[f"/store/{WEIGHTS}"] = Reply(body[1000:], 206)
    models.install(settings)
    assert hub.requests[-1].headers["Range"] == "bytes=1000-"
    assert states(settings) == ["installed"]


def test_a_refusal_names_the_status_and_the_remedy(server, published, settings):
    with pytest.raises(models.ModelError, match=r"HTTP 404.*models\.base_url"):
        models.install(settings)


def test_cancelling_installs_nothing(hub, settings):
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        models.install(settings, lambda step: step.done and cancel.set(), cancel=cancel)
    assert states(settings) == ["missing"]


def test_install_from_a_folder_of_renamed_files_or_installed_models(server, published, settings, tmp_path):
    folder = tmp_path / "下载"
    (folder / "deep").mkdir(parents=True)
    with pytest.raises(models.ModelError, match=r"does not hold config\.json of maker/tiny"):
        models.install(settings, folder=folder)
    for name, body in published.items():
        (folder / "deep" / f"{name} (1)").write_bytes(body)
    models.install(settings, folder=folder)
    other = Settings(tmp_path / "other")
    models.install(other, folder=settings.home / "models")
    assert (states(settings), states(other), server.requests) == (["installed"], ["installed"], [])


def test_damage_is_reported_mended_and_removable(hub, settings):
    models.install(settings)
    graph = settings.home / "models" / "tiny" / "graph.onnx"
    graph.write_bytes(graph.read_bytes()[:-1])
    assert states(settings) == ["damaged"]
    models.install(settings)
    assert states(settings) == ["installed"]
    models.remove(settings)
    assert states(settings) == ["missing"]


def test_the_search_models_can_be_installed_alone(hub, settings, monkeypatch):
    monkeypatch.setattr(catalog, "SEARCH_MODELS", catalog.MODELS)
    monkeypatch.setattr(catalog, "MODELS", (*catalog.MODELS, replace(catalog.MODELS[0], repository="maker/claims")))
    assert models.download_size(settings, search_only=True) * 2 == models.download_size(settings)
    models.install(settings, search_only=True)
    assert states(settings) == ["installed", "missing"]
    assert (models.installed(settings, search_only=True), models.installed(settings)) == (True, False)


def test_installing_clears_away_the_models_of_earlier_versions(hub, settings):
    for name in ("all-MiniLM-L6-v2", "tiny"):
        (settings.home / "models" / name).mkdir(parents=True)
        (settings.home / "models" / name / "model.onnx").write_bytes(b"old")
    assert states(settings) == ["damaged"]
    models.install(settings)
    assert [path.name for path in (settings.home / "models").iterdir()] == ["tiny"]
    assert not list(settings.home.rglob("model.onnx"))


def test_only_one_change_at_a_time(hub, settings):
    with pytest.raises(models.ModelError, match="Another Hindsift"):
        models.install(settings, lambda _: models.remove(settings))

import os
import runpy
import tempfile
from pathlib import Path
from unittest import mock

import hypothesis
import pytest

from hindsift.settings.store import Settings
from tests.support.isolation import CHILD_SITE, point_services_at, scratch_environment
from tests.support.loopback import Loopback

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(hypothesis.HealthCheck)
)
hypothesis.settings.load_profile("seeded")


def pytest_configure(config):
    # Collection and fixtures wider than one test are isolated too.
    folder = tempfile.TemporaryDirectory(prefix="hindsift-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    environment = scratch_environment(os.environ, Path(folder.name))
    os.environ.clear()
    os.environ.update(environment)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    runpy.run_path(str(CHILD_SITE / "sitecustomize.py"))


@pytest.fixture(scope="session")
def _no_service():
    with Loopback() as server:
        yield server


@pytest.fixture(autouse=True)
def home(tmp_path_factory, _no_service):
    """Hindsift's state folder, for a new user whose services all answer 404 on loopback."""
    folder = tmp_path_factory.mktemp("scratch")
    with mock.patch.dict(os.environ, scratch_environment(os.environ, folder), clear=True):
        state = Path(os.environ["HINDSIFT_HOME"])
        point_services_at(state, _no_service.url)
        yield state
    escapes = folder / "escapes"
    assert not escapes.exists(), f"a connection beyond loopback was attempted: {escapes.read_text()}"


@pytest.fixture
def server(home):
    """This test's own loopback server. Provider `name` is at `/name`."""
    with Loopback() as running:
        point_services_at(home, running.url)
        yield running


@pytest.fixture
def settings(home):
    return Settings(home)

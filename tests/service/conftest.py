import os
from pathlib import Path

import pytest

from tests.support.logs import write_claude
from tests.support.services import services_allowed


@pytest.fixture(autouse=True)
def _services(home):
    if os.name != "posix":
        pytest.skip("there is no service on this system")
    with services_allowed():
        yield


@pytest.fixture
def claude(home):
    return Path.home() / ".claude"


@pytest.fixture
def log(claude):
    return write_claude(claude, "s1", ["walrus one", "海象 two"])

import pytest

from hindsift import Library


@pytest.fixture
def library(home):
    with Library.open(home) as opened:
        yield opened


@pytest.fixture
def dsh(tmp_path):
    return tmp_path / "dsh"


@pytest.fixture
def claude(tmp_path):
    return tmp_path / "claude"


@pytest.fixture
def read(library):
    """Add these folders or files, and sync."""

    def add_and_sync(*paths):
        for path in paths:
            library.add_source(path)
        return library.sync()

    return add_and_sync

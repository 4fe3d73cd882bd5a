import pytest

from tests.support.searching import open_history


@pytest.fixture
def history(home, tmp_path):
    with open_history(home, tmp_path / "dsh") as opened:
        yield opened

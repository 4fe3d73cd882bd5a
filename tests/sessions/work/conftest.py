import pytest

from tests.support.work import write_work


@pytest.fixture
def worked(claude, read):
    """Write a session's log, and sync."""

    def write_and_read(session_id, turns, **more):
        log = write_work(claude, session_id, turns, **more)
        read(claude)
        return log

    return write_and_read

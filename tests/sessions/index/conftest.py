from tests.sessions.find.conftest import history

__all__ = ["history"]

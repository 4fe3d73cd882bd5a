"""A library on a dsh home, for tests of the index and of search."""

from contextlib import contextmanager
from pathlib import Path

from hindsift import Library
from hindsift.sessions.index.schema import index_folder, read_parts
from hindsift.sessions.store.database import Database
from tests.support import logs


class History:
    def __init__(self, library, root):
        self.library, self.root = library, root
        self.paths = {}

    def write(self, session_id, turns, **facts):
        """By default each session is an hour later than the one before, under a title that matches nothing."""
        facts = {"title": "§", "start_ms": logs.START_MS + len(self.paths) * 3_600_000} | facts
        self.paths[session_id] = logs.write_dsh(self.root, session_id, turns, **facts)
        if not self.library.sources():
            self.library.add_source(self.root)
        return self.paths[session_id]

    def add(self, **sessions):
        for session_id, turns in sessions.items():
            self.write(session_id, turns)
        self.library.sync()

    def store(self, **sessions):
        """Leave them unindexed, as messages that have just arrived are."""
        self.add(earlier=["§"])
        for session_id, turns in sessions.items():
            self.write(session_id, turns)
        assert self.library.catch_up(30)

    def ids(self, query, **options):
        return [session_id for session_id, _ in self.counts(query, **options)]

    def counts(self, query, sort="matches", **options):
        """By default in the order that a test can work out by counting."""
        return [(hit.session_id, hit.matches) for hit in self.library.find(query, sort=sort, **options)]

    @contextmanager
    def connection(self):
        database = Database(self.library.home)
        try:
            with database.connection() as connection:
                yield connection
        finally:
            database.close()

    def part_folders(self):
        with self.connection() as connection:
            return [index_folder(self.library.settings) / part.name for part in read_parts(connection)]


@contextmanager
def open_history(home, root):
    with Library.open(home) as library:
        yield History(library, Path(root))

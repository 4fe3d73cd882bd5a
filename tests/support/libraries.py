"""Ways of looking at a library from outside."""

import subprocess
import sys
import time

import psutil

from tests.support.traces import files_holding as files_holding


def found(library, query, **options):
    """Matches by session id."""
    return {hit.session_id: hit.matches for hit in library.find(query, limit=1000, **options)}


def texts(library, ref):
    return [message.text for message in library.transcript(ref)]


def contents(library, queries=()):
    """All that a user can tell about the library, leaving out row numbers."""
    sessions = {
        session.ref: (session.title, session.cwd, session.updated_ms, session.kept, list(library.transcript(session)))
        for session in library.sessions(all=True)
    }
    hits = [
        [(hit.session_id, hit.matches, hit.snippet, hit.citation, hit.forks) for hit in library.find(query, 1000, True)]
        for query in queries
    ]
    return sessions, hits


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def indexers(parent=None):
    return [
        child for child in psutil.Process(parent).children() if is_alive(child) and "worker" in str(child.cmdline())
    ]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def script(body, *arguments, **options):
    """Run Python in which `library` is open."""
    opening = "import sys\nfrom hindsift import Library\nlibrary = Library.open()\n"
    return subprocess.Popen([sys.executable, "-c", opening + body, *map(str, arguments)], text=True, **options)

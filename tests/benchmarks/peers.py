"""Other tools that search the same Claude Code history. Each `open_*` indexes it and gives ways to search it.

agentsview and ai-session-search need Python 3.12, so they live in an environment of their own:

    python3.12 -m venv PEERS && PEERS/bin/pip install agentsview==0.46.1 ai-session-search==1.0.0rc4
"""

import http.client
import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from hindsift.sessions.find import parse_query

QUIET = {"AGENTSVIEW_TELEMETRY_ENABLED": "0", "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1", "DO_NOT_TRACK": "1"}


@dataclass
class Contender:
    searches: dict = field(default_factory=dict)  # by label: a function from the query to whether it found any
    index_seconds: float | None = None
    bytes_on_disk: int | None = None


def size_of(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


def timed(work):
    begun = time.perf_counter()
    work()
    return time.perf_counter() - begun


def literal(query):
    """These tools look for one string, which is less work than each word anywhere in a session."""
    return query.replace('"', "")


def run(*command, environment=None, allowed=(0,)):
    done = subprocess.run(command, capture_output=True, env=environment, stdin=subprocess.DEVNULL)
    if done.returncode not in allowed:
        raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')[-500:]}")
    return done


def _user_with(history, folder):
    user = folder / "user"
    shutil.copytree(history, user / ".claude")
    return user, os.environ | QUIET | {"HOME": str(user)}


@contextmanager
def open_ripgrep(history, _folder, _programs):
    def search(query):
        return not run("rg", "-icF", "--", literal(query), history, allowed=(0, 1)).returncode

    yield Contender({"ripgrep, whole process": search})


@contextmanager
def open_fts5(history, folder, _programs):
    """Ranks sessions by matching messages as Hindsift does, without snippets. It scans below three characters."""

    def messages():
        for session, path in enumerate(history.rglob("*.jsonl")):
            for line in path.read_bytes().splitlines():
                content = json.loads(line)["message"]["content"]
                yield session, content if isinstance(content, str) else content[0]["text"]

    def index():
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, session, text)")
        db.execute("CREATE VIRTUAL TABLE grams USING fts5(text, content=messages, content_rowid=id, tokenize=trigram)")
        db.executemany("INSERT INTO messages (session, text) VALUES (?, ?)", messages())
        db.execute("INSERT INTO grams (grams) VALUES ('rebuild')")
        db.execute("CREATE TABLE owners (id INTEGER PRIMARY KEY, session)")
        db.execute("INSERT INTO owners SELECT id, session FROM messages")
        db.commit()

    def search(query):
        terms = parse_query(query).terms
        selects = [
            f"SELECT rowid AS id, {number} AS term FROM grams WHERE grams MATCH '\"' || ? || '\"'"
            if len(term) >= 3
            else f"SELECT id, {number} AS term FROM messages WHERE text LIKE '%' || ? || '%'"
            for number, term in enumerate(terms)
        ]
        count, having = ("*", "") if len(terms) == 1 else ("DISTINCT id", f"HAVING count(DISTINCT term) = {len(terms)}")
        ranked = f"SELECT session FROM ({' UNION ALL '.join(selects)}) CROSS JOIN owners USING (id) GROUP BY session"
        return bool(db.execute(f"{ranked} {having} ORDER BY count({count}) DESC LIMIT 50", terms).fetchall())

    with closing(sqlite3.connect(folder / "fts5.sqlite")) as db:
        db.execute("PRAGMA cache_size = -200000")
        seconds = timed(index)
        yield Contender({"SQLite FTS5 trigram": search}, seconds, size_of(folder))


@contextmanager
def open_agentsview(history, folder, programs):
    user, environment = _user_with(history, folder)
    program = programs / "agentsview"

    def ask(path, parameter, query, field):
        with closing(http.client.HTTPConnection(address)) as connection:
            connection.request("GET", f"/api/v1/{path}?{urlencode({parameter: query, 'limit': 50})}")
            reply = connection.getresponse()
            return reply.status == 200 and bool(json.load(reply)[field])

    try:
        # Syncing leaves its server running.
        seconds = timed(lambda: run(program, "sync", environment=environment))
        status = run(program, "serve", "status", environment=environment).stdout.decode()
        address = urlsplit(next(word for word in status.split() if word.startswith("http://"))).netloc
        searches = {
            "agentsview, words": lambda query: ask("search", "q", query, "results"),
            "agentsview, substring": lambda query: ask("search/content", "pattern", literal(query), "matches"),
        }
        contender = Contender(searches, seconds)
        yield contender
    finally:
        run(program, "daemon", "stop", environment=environment, allowed=(0, 1))
    contender.bytes_on_disk = size_of(user / ".agentsview")


@contextmanager
def open_aise(history, folder, programs):
    user, environment = _user_with(history, folder)
    (user / ".ai-session-search").mkdir()
    (user / ".ai-session-search" / "config.toml").write_text("[release_notifications]\nenabled = false\n")

    def search(query):
        options = (f"--query={literal(query)}", "--limit=50", "--index-refresh=existing-only")
        return b"claude:" in run(programs / "aise", "messages", "search", *options, environment=environment).stdout

    seconds = timed(lambda: run(programs / "aise", "reindex", environment=environment))
    yield Contender({"ai-session-search, whole process": search}, seconds, size_of(user) - size_of(user / ".claude"))


PEERS = {"ripgrep": open_ripgrep, "fts5": open_fts5, "agentsview": open_agentsview, "aise": open_aise}
INSTALLED_APART = {"agentsview", "aise"}

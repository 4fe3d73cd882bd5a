import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from hindsift.i18n import pack_message
from hindsift.web.records import Asker
from hindsift.web.search.request_log import ErasedSession, erase_requests
from hindsift.web.search.state_db import FILE_NAME
from tests.support.providers import serve


async def logged(web):
    return {request.query: request.session for request in await web.requests()}


async def test_a_sessions_requests_go_by_its_name_whenever_they_were_sent(web, server, home):
    await web.search("failed quokka", providers=["searxng"], asker=Asker(("dsh:a",), known=True))
    serve(server, "searxng")
    await web.search("borrowed quokka", asker=Asker(("dsh:b", "dsh:a"), known=True))
    await web.search("pools", asker=Asker(("dsh:b",), known=True))
    await web.search("later quokka", asker=(asker := Asker(known=True)))
    await web.name_session(asker, "dsh:a")
    assert (await logged(web))["borrowed quokka"] == "dsh:b"
    erase_requests(home, [ErasedSession("dsh:a", 0, 0)])
    assert await logged(web) == {"pools": "dsh:b"}
    assert b"quokka" not in (home / FILE_NAME).read_bytes()


async def test_requests_of_unknown_askers_go_with_any_session_that_was_going_on(web, server, home):
    serve(server, "searxng")
    now = time.time()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / FILE_NAME)) as released, released:
        released.execute("CREATE TABLE requests (at, provider, query, outcome, detail, ms)")
        released.executemany(
            "INSERT INTO requests VALUES (?, 'bing', ?, 'empty', ?, 1)",
            [(now - 9000, "before", pack_message("")), (now, "during", pack_message(""))],
        )
    await web.search("the user's own", asker=Asker(known=True))
    await web.search("some agent's")
    await web.requests()
    erase_requests(home, [ErasedSession("dsh:a", int(now - 100) * 1000, int(now) * 1000)])
    assert await logged(web) == {"before": "", "the user's own": ""}


def test_erasing_needs_no_http_library():
    script = "import sys, hindsift.web.search.request_log; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

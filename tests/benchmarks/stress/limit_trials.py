"""Each stated limit, just under and far over. A trial is a command and what it must say."""

import gzip
import hashlib
import io
import json
import sys
import zipfile
from typing import NamedTuple

import zstandard

from hindsift.settings.store import Settings
from hindsift.web.options import FETCH_SECONDS
from tests.benchmarks.stress import site
from tests.support import logs
from tests.support.commands import HINDSIFT
from tests.support.loopback import Reply
from tests.support.pages import pdf

MB = 1 << 20
PROSE = " ".join(site.sentences(200)) + "\n\n"


class Trial(NamedTuple):
    label: str
    command: list
    status: int
    says: str


def works(label, says, *arguments):
    return Trial(label, [*HINDSIFT, *arguments], 0, says)


def refused(label, says, *arguments):
    return Trial(label, [*HINDSIFT, *arguments], 2, says)


def shown(label, *arguments):
    return Trial(label, [sys.executable, "-m", "tests.benchmarks.stress.showing", *arguments], 0, "shown")


def prose(size):
    return (PROSE * (size // len(PROSE) + 1))[:size]


def checking(server, reply):
    server.routes["/it"] = reply
    return "verify", site.fact(3), server.url + "/it", "--json"


def page_size(user, server):
    says, head = '"supported"', site.page(3)
    yield works("24 MB, mostly script", says, *checking(server, head + f"<script>{prose(24_000_000)}</script>"))
    text = Reply(f"{prose(24_000_000)}. {site.fact(3)}", headers={"Content-Type": "text/plain"})
    yield works("24 MB of plain text", says, *checking(server, text))
    yield works("24 MB of article", says, *checking(server, site.page(3, 70_000)))
    yield works("24 MB of empty tags", says, *checking(server, head + "<i></i>" * 3_400_000))
    yield works("nested 100,000 deep", says, *checking(server, head + "<div>" * 100_000))
    yield refused("250 MB", "25 MB", *checking(server, b"x" * 250 * MB))


def decompression(user, server):
    under = gzip.compress((site.page(3) + " " * 24_000_000).encode())
    yield works("gzip to 24 MB", '"supported"', *checking(server, Reply(under, headers={"Content-Encoding": "gzip"})))
    for name, pack, says in (("gzip", gzip.compress, "25 MB"), ("zstd", zstandard.compress, "not asked for")):
        reply = Reply(pack(bytes(300 * MB)), headers={"Content-Encoding": name})
        yield refused(f"{name} to 300 MB", says, *checking(server, reply))


def pdf_pages(user, server):
    yield works("2,000", '"supported"', *checking(server, pdf(*site.sentences(1999), site.fact(3))))
    yield refused("10,000", "2000 pages", *checking(server, pdf(*["Text"] * 10_000)))


def redirects(user, server):
    server.routes |= {f"/{n}": Reply(status=302, headers={"Location": f"/{n - 1}"}) for n in range(1, 200)}
    server.routes["/0"] = site.page(3)
    yield works("10", '"supported"', "verify", site.fact(3), server.url + "/10", "--json")
    yield refused("199", "redirects", "verify", site.fact(3), server.url + "/199")


def fetch_time(user, server):
    Settings().set(FETCH_SECONDS, 3.0)
    yield works("1 s of 3", '"supported"', *checking(server, Reply(site.page(3), delay=1)))
    yield refused("an hour", "longer than 3 s", *checking(server, Reply(site.page(3), delay=3600)))


def claims(user, server):
    pair = checking(server, site.page(3))[1:3]
    yield works("10 claims", "supported", "verify", *pair * 10, "--json")
    yield refused("1,000 claims", "limit is 10", "verify", *pair * 1000)
    yield works("2,000 characters", "status", "verify", prose(2000), pair[1], "--json")
    yield refused("100,000 characters", "2000 characters", "verify", prose(100_000), pair[1])


def web_query(user, server):
    site.serve_site(server, Settings())
    yield works("100,000 characters", "Marina", "web", prose(100_000))
    yield refused("125,000 characters", "100000 characters", "web", prose(125_000))
    yield works("8 queries", "Marina", "web", "--deep", *site.sentences(8))
    yield refused("1,000 queries", "at most 8", "web", "--deep", *site.sentences(1000))
    server.routes["/searxng/search"] = b'{"results": "' + b"x" * 250 * MB + b'"}'
    yield refused("a reply of 250 MB", "MB", "web", "berths", "--provider", "searxng")


def session_query(user, server):
    logs.write_dsh(user / ".dsh", "one", [prose(20_000), "a" * 5_000_000])
    yield works("10,000 characters", '"one"', "find", f'"{prose(9998)}"', "--json")
    yield refused("100,000 characters", "10000 characters", "find", prose(100_000))
    yield works("1,500 terms", "the limit is 8", "find", prose(9000), "--json")
    yield works("5 million marks", '"one"', "find", "a", "--json")
    yield works("pattern of 2,000", "aaaa", "grep", "a" * 2000, "--limit", 1)
    yield refused("pattern of 100,000", "2000 characters", "grep", "a" * 100_000)
    yield works("grep, 5 million marks", "aaaa", "grep", "aa", "--limit", 1)
    yield Trial("(a+)+b on 5 MB", [*HINDSIFT, "grep", "--regex", "(a+)+b$"], 1, "")
    yield refused("huge repetition", "cannot be used", "grep", "--regex", "((a{1000}){1000}){1000}")


def log_line(user, server):
    path = logs.write_claude(user / ".claude", "under", ["Look.", ("tool_result", prose(120 * MB)), ("user", "zorv")])
    yield works("120 MB of tool output", '"under"', "find", "zorv", "--json")
    path.unlink()
    path = logs.write_claude(user / ".claude", "over", ["Look."])
    with path.open("ab") as log:
        log.writelines([b'{"text": "', *[b"x" * MB] * 600, b'"}\n'])
        log.write(logs.json_lines(logs.claude_rows("over", ["brumleck"], first=1)))
    yield works("600 MB, skipped", "", "index")
    yield works("the lines after it", '"over"', "find", "brumleck", "--json")
    path.unlink()
    path = logs.write_dsh(user / ".dsh", "packed", ["Look."])
    with path.open("ab") as log, zstandard.ZstdCompressor().stream_writer(log) as frame:
        for _ in range(4000):
            frame.write(b"x" * MB)
    yield works("zstd to 4 GB", "", "index")
    yield works("its report", "longer than 128 MB", "status")


def archive(user, server):
    def export(name, padding, claimed=None):
        message = {"uuid": "m", "sender": "human", "text": "zorv", "created_at": "2026-01-01T00:00:00Z"}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            with packed.open("conversations.json", "w", force_zip64=True) as member:
                member.write(b"[" + json.dumps({"uuid": name, "name": name, "chat_messages": [message]}).encode())
                member.writelines([b',{"note": "' + b"x" * 100_000 + b'"}'] * padding + [b"]"])
            packed.getinfo("conversations.json").file_size = claimed or packed.getinfo("conversations.json").file_size
        (path := user / f"{name}.zip").write_bytes(content.getvalue())
        return path

    yield works("expands to 300 MB", "", "add", export("under", 3000))
    yield works("its session", '"under"', "find", "zorv", "--json")
    yield refused("declares 200 GB", "more than 20 GB", "add", export("over", 1, 200 << 30))


def spill_file(user, server):
    path = user / "dsh-spill-x" / f"session-{hashlib.sha256(b'one').hexdigest()[:12]}" / "output.txt"
    path.parent.mkdir(parents=True)
    logs.write_dsh(user / ".dsh", "one", ["Run.", ("tool_result", f"(Full formatted result stored at: {path}. )")])
    path.write_text("".join(f"{line}\n" for line in site.sentences(1000)) * 590 + "zorv\n")
    yield works("60 MB of lines", "zorv", "grep", "zorv")
    path.write_text("1\n" * 30 * MB + "zorv\n")
    yield works("60 MB of short lines", "zorv", "grep", "zorv")
    with path.open("w") as file:
        file.writelines(["zorv\n", *[prose(MB)] * 640])
    yield works("640 MB, its start", "zorv", "grep", "zorv")


def site_list(user, server):
    path = user / "sites.txt"
    path.write_text("".join(f"*://*.site-{n}.example/*\n" for n in range(1_100_000)))
    yield works("30 MB", "", "sites", "subscribe", path)
    yield works("a rating from it", "sites.txt", "sites", "rate", "https://site-7.example/", "--json")
    path.write_text("".join(f"/site{n}[a-z]+\\.example/\n" for n in range(5000)))
    yield works("5,000 expressions", "", "sites", "subscribe", path)
    path.write_text("".join(f"/site{n}[a-z]+\\.example/\n" for n in range(200_000)))
    yield refused("200,000 expressions", "5000", "sites", "subscribe", path)
    path.write_bytes(b"a.example\n" * 30 * MB)
    yield refused("300 MB", "32 MB", "sites", "subscribe", path)


def transcript(user, server):
    shapes = {
        "5 MB of prose": prose(5 * MB),
        "a word of 2 MB": "x" * 2 * MB,
        "100,000 lines of code": "```python\n" + "total = add(total, 1)\n" * 100_000 + "```\n",
        "a table of 20,000 rows": "| a | b |\n|---|---|\n" + "| one | two |\n" * 20_000,
        "50,000 open brackets": "[*_`<" * 50_000,
        "2 MB of Chinese": "连接池已满，请稍后重试" * 60_000,
    }
    for number, text in enumerate(shapes.values()):
        logs.write_dsh(user / ".dsh", f"s{number}", ["Show it.", f"{text}\n\nzorv{number}"])
    yield works("indexing what follows", "", "index")
    for number, label in enumerate(shapes):
        yield shown(label, "match", f"zorv{number}")


def reader(user, server):
    rows = "<table><tr><th>a</th><th>b</th></tr>" + "<tr><td>one thing</td><td>another</td></tr>" * 20_000 + "</table>"
    pages = {
        "a page of 1 MB": site.page(3, 3000),
        "a page of 10 MB": site.page(3, 30_000),
        "a table of 20,000 rows": site.page(3).replace("</article>", rows + "</article>"),
        "a line of 2 MB": Reply("word " * 400_000, headers={"Content-Type": "text/plain"}),
    }
    for label, reply in pages.items():
        server.routes["/it"] = reply
        yield shown(label, "page", server.url + "/it")


LIMITS = [
    page_size, decompression, pdf_pages, redirects, fetch_time, claims, web_query,
    session_query, log_line, archive, spill_file, site_list, transcript, reader,
]  # fmt: skip

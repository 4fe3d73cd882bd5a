"""Each feature through each interface that has it. Every job is given a turn's number, so that no cache answers."""

import asyncio
import itertools
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from hindsift import Library, research
from hindsift.system.state_folder import state_folder
from tests.benchmarks import histories
from tests.benchmarks.stress import site
from tests.benchmarks.stress.capped import run_capped
from tests.benchmarks.stress.scratch import until
from tests.support.commands import HINDSIFT, mcp_tools

TURNS, BRIEFED_PAGES = 4, 5
LONG, LANDMARK, COMMON = "long-session", "wexfordian", "the"


class Size(NamedTuple):
    megabytes: float  # of messages in the library
    exchanges: int  # in one session, each with a tool's output
    paragraphs: int  # in a page
    results: int  # from a provider, or to rerank
    context: int  # messages


SIZES = {"tiny": Size(0.1, 3, 3, 2, 2), "usual": Size(10, 300, 100, 20, 20), "tenfold": Size(100, 3000, 1000, 200, 200)}


@dataclass
class Inputs:
    size: Size
    address: str
    folder: Path

    def __post_init__(self):
        self._pages = itertools.count()

    def new_page(self):
        """A claim, and the address of a page that supports it and that this process has not read."""
        number = next(self._pages)
        return site.fact(number), site.page_url(self.address, number)

    def new_urls(self):
        return [self.new_page()[1] for _ in range(BRIEFED_PAGES)]

    def cited(self, turn):
        return f"{LONG}:{self.size.exchanges * 4 - 4 - turn}"


def talk(count):
    return list(itertools.islice(itertools.chain.from_iterable(histories.sessions(20)), 3000, 3000 + count))


def _mean_ms(job):
    """The first turn loads modules, and does not count."""
    job(0)
    begun = time.process_time()
    for turn in range(1, TURNS):
        assert job(turn)
    return (time.process_time() - begun) * 1000 / (TURNS - 1)


def in_python(inputs):
    from hindsift.research.briefs import compose_brief

    size, url = inputs.size, "https://harbours.example/"
    turns = [research.Turn(*turn) for turn in talk(size.context + TURNS)]
    texts = [text[:300] for _, text in talk(size.results + TURNS)]
    pages = [site.page(number, size.paragraphs) for number in range(TURNS + BRIEFED_PAGES)]
    read = [research.extract(page, f"{url}{number}") for number, page in enumerate(pages)]
    with Library.open() as library:
        jobs = {
            "find": lambda n: library.find(f"{COMMON} {'aeio'[n]}"),
            "show": lambda n: library.around(inputs.cited(n), 2, 2),
            "events": lambda n: list(library.events(LONG)),
            "export": lambda n: library.export(LONG).text,
            "rewrite": lambda n: research.rewrite("how do I fix it", turns[n : n + size.context]).query,
            "rerank": lambda n: research.rerank(
                "sort a list", turns[n : n + size.context], texts[n : n + size.results]
            ),
            "extract": lambda n: site.fact(n) in research.extract(pages[n], url).text,
            "brief": lambda n: compose_brief("marina berths", read[n : n + BRIEFED_PAGES]).quotes,
            "verify": lambda n: research.verify(site.fact(n), read[n].text).status == "supported",
        }
        return {name: _mean_ms(job) for name, job in jobs.items()}


def on_the_command_line(inputs):
    backup = inputs.folder / "backup.zip"
    commands = {
        "find": ["find", COMMON],
        "show": ["show", inputs.cited(0), "--before", 2, "--after", 2],
        "events": ["events", LONG, "--json"],
        "grep, one session": ["grep", LANDMARK, "--session", LONG],
        "grep, all": ["grep", LANDMARK],
        "export": ["export", LONG],
        "web": ["web", "marina berths"],
        "web, deep": ["web", "--deep", "marina", "berths"],
        "rewrite": ["web", "how do I fix it", "--session", LONG],
        "brief": ["brief", "marina berths"],
        "verify": ["verify", *inputs.new_page()],
        "backup": ["backup", backup],
        "restore": ["restore", backup],
    }
    figures = {}
    for name, arguments in commands.items():
        if name == "restore":
            state_folder().rename(inputs.folder / "earlier state")
        ended = run_capped([*HINDSIFT, *arguments])
        assert ended.status == 0, (name, ended.status, ended.err)
        figures[name] = ended.cpu_seconds * 1000
    return figures


async def _mean_awaited_ms(job, clock):
    await job(0)
    begun = clock()
    for turn in range(1, TURNS):
        await job(turn)
    return (clock() - begun) * 1000 / (TURNS - 1)


async def over_mcp(inputs):
    async def grep_all(_):
        cursor = "0/"
        while cursor:
            cursor = (await call("context_grep", pattern=LANDMARK, all_sessions=True, cursor=cursor))["next_cursor"]

    def verify(_):
        return call("deep_verify", claims=[dict(zip(("claim", "url"), inputs.new_page(), strict=True))])

    jobs = {
        "find": lambda n: call("session_search", query=f"{COMMON} {'aeio'[n]}"),
        "show": lambda n: call("context_slice", citation=inputs.cited(n)),
        "events": lambda n: call("context_query", session=LONG, from_seq=inputs.size.exchanges * 2 + n),
        "grep, one session": lambda n: call("context_grep", pattern=LANDMARK, session=LONG),
        "grep, all": grep_all,
        "web": lambda n: call("web_search", query=f"quay {n}"),
        "web, deep": lambda n: call("deep_search", queries=[f"pier {n}", f"dock {n}"]),
        "verify": verify,
        "brief": lambda n: call("web_summarize", query=f"marina berths {n}"),
    }
    async with mcp_tools(inputs.folder, "--agent", "claude-code") as call:
        (server,) = psutil.Process().children()
        return {name: await _mean_awaited_ms(job, lambda: sum(server.cpu_times()[:2])) for name, job in jobs.items()}


async def in_the_window(window, inputs):
    """Finding, landing and searching the web have benchmarks of their own."""
    stage, form = window.browser().stage, window.verify_dialog()

    async def read(_):
        window.open_page(url := inputs.new_page()[1])
        await until(lambda: stage.reader.isVisible() and stage.reader.reading.url == url, url)
        stage.repaint()

    async def brief(_):
        window.show_browser().open_brief(urls := inputs.new_urls(), "marina berths")
        await until(lambda: stage.brief.isVisible() and stage.brief.brief.sources[0].url == urls[0], "a brief")
        stage.repaint()

    async def verify(_):
        (row,) = form.rows
        for field, text in zip((row.claim, row.address), inputs.new_page(), strict=True):
            field.setText(text)
        row.edited.emit()
        form.verify.click()
        await until(form.summary.text, "a verdict")
        row.verdict.open.click()
        await until(lambda: stage.reader.isVisible() and stage.reader.reading.url == row.address.text(), "its passage")
        stage.repaint()

    form.show()
    await asyncio.sleep(0.5)
    jobs = {"extract": read, "brief": brief, "verify": verify}
    print(json.dumps({name: await _mean_awaited_ms(job, time.process_time) for name, job in jobs.items()}))

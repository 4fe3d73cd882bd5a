"""Show one thing in the real window, and print how long the window stood still.

python -m tests.benchmarks.stress.showing match QUERY | page URL
"""

import asyncio
import sys
import time

from tests.benchmarks.stress.scratch import run_in_window, until


async def match(window, query):
    sidebar, view = window.sidebar, window.conversation.view
    sidebar.box.setText(query)
    await until(lambda: not sidebar.searching and sidebar.shown.text == query and sidebar.list.rows.hits, query)
    sidebar.list.choose_row(0)
    await until(view.match_box, "the match", 80)
    for _ in range(10):
        view.scroll_by(-400)
        await asyncio.sleep(0.02)
    window.resize(1100, 700)


async def page(window, url):
    stage = window.browser().stage
    window.open_page(url)
    await until(stage.reader.isVisible, stage.message.text.text, 80)
    await asyncio.sleep(0.1)
    window.resize(1100, 700)


async def watch(window, show, subject):
    window.show_browser()
    await window.services.research()
    await asyncio.sleep(0.3)
    # The Qt thread's processor time between two turns of its loop, which other programs' load does not lengthen.
    work, stalls, last, after = asyncio.ensure_future(show(window, subject)), [], time.thread_time(), 20
    while after := after - work.done():
        await asyncio.sleep(0.005)
        stalls.append((now := time.thread_time()) - last)
        last = now
    await work
    print(f"shown; longest stall {max(stalls) * 1000:.0f} ms")


if __name__ == "__main__":
    what, given = {"match": match, "page": page}[sys.argv[1]], sys.argv[2]
    run_in_window(lambda window: watch(window, what, given))

"""The program in a process of its own: `python -m tests.desktop.research.restarted QUERY URL` prints what it shows."""

import json
import sys

from tests.benchmarks.stress.scratch import run_in_window, until
from tests.desktop.steps import landed_text


async def find_and_read(window, query, url):
    sidebar, view = window.sidebar, window.conversation.view
    await until(lambda: window.conversation.session, "the session that was left open", 60)
    sidebar.box.setText(query)
    sidebar.box.submitted.emit()
    await until(view.match_box, "the match", 60)
    seen = {"source": window.conversation.session.source, "landed": landed_text(view)}
    window.open_page(url)
    reader = window.browser().stage.reader
    await until(reader.isVisible, "the page", 60)
    print(json.dumps(seen | {"page": reader.text.toPlainText(), "offline": reader.offline.isVisible()}))


if __name__ == "__main__":
    query, url = sys.argv[1:]
    run_in_window(lambda window: find_and_read(window, query, url))

"""An answer that the real dsh runtime logged, checked in one click, and found again offline."""

import json
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QPointF

from tests.desktop.browsing import LIMIT, WAITING, article, click, filler, highlighted_in_view, until, wait_for_reader
from tests.desktop.steps import click_text, land
from tests.support.dsh import run_dsh

ROOT = Path(__file__).parents[3]
RETRIES = "The client does not retry failed requests."
UNQUOTED = "Lantern keepers archive their logbooks every winter."


def verdicts_in_sight(view):
    return [
        (note.action.subject, box.translated(QPointF(view.left, y)).center().toPoint())
        for _, y, row in view.column.in_sight()
        for cell in row.cells
        for note, box in cell.badges()
        if note.action and hasattr(note.action.subject, "status")
    ]


def test_four_verdicts_their_passages_and_the_pages_offline(site, running, tmp_path, qtbot):
    pooling, retries = site.url + "/pooling", site.url + "/retries"
    site.routes["/retries"] = article("Retries", *filler(25), RETRIES, *filler(20, 25), UNQUOTED)
    answer = (
        f"A request waits until a connection is returned, and fails after 5 seconds ([pools]({pooling})). "
        f"The default pool holds 250 connections ([pools]({pooling})). "
        f"The client retries failed requests ([retries]({retries})). "
        f"Idle connections are closed after a minute ([idle]({site.url}/idle))."
    )
    run_dsh(Path.home() / ".dsh", tmp_path / "shop", "How does the pool behave at rush hour?", [answer])

    with running() as window:
        until(qtbot, lambda: window.services.library.sessions())
        view = land(qtbot, window, "Idle connections")
        click_text(qtbot, view, "Check this answer")
        until(qtbot, lambda: len(verdicts_in_sight(view)) == 4)
        statuses = [checked.status for checked, _ in verdicts_in_sight(view)]
        assert statuses == ["supported", "contradicted", "contradicted", "unreachable"]

        for number, (url, passage) in enumerate([(pooling, WAITING), (pooling, LIMIT), (retries, RETRIES)]):
            click(qtbot, view.viewport(), verdicts_in_sight(view)[number][1])
            card = window.browser().stage.reader.verdict
            until(qtbot, lambda card=card, number=number: card.checked is verdicts_in_sight(view)[number][0])
            qtbot.wait(1)
            assert highlighted_in_view(wait_for_reader(qtbot, window.browser(), url).text) == passage
        assert sorted(request.path for request in site.requests) == ["/idle", "/pooling", "/retries"]
        click(qtbot, view.viewport(), verdicts_in_sight(view)[3][1])
        stage = window.browser().stage
        until(qtbot, stage.failed_verdict.isVisible)
        assert stage.failed_verdict.badge.text() == "Unreachable" and "404" in stage.message.text.text()
        window.save_state()

    site.stop()
    command = [sys.executable, "-m", "tests.desktop.research.restarted", '"archive their logbooks"', retries]
    seen = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True, timeout=120).stdout)
    assert (seen["source"], seen["landed"]) == ("hindsift", "archive their logbooks")
    assert UNQUOTED in seen["page"] and seen["offline"]

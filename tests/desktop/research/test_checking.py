"""An answer that the real dsh runtime logged, checked in one click, and found again offline."""

from pathlib import Path

from PySide6.QtCore import QPointF

from tests.desktop.browsing import LIMIT, WAITING, article, click, filler, highlighted_in_view, until, wait_for_reader
from tests.desktop.steps import click_text, find, land, landed_text, open_row
from tests.support.dsh import run_dsh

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

    site.stop()
    with running() as window:
        assert find(qtbot, window, '"archive their logbooks"')
        assert window.sidebar.list.rows.hits[0].source == "hindsift"
        assert landed_text(open_row(qtbot, window)) == "archive their logbooks"
        window.open_page(retries)
        reader = wait_for_reader(qtbot, window.browser(), retries)
        assert UNQUOTED in reader.text.toPlainText() and reader.offline.isVisible()

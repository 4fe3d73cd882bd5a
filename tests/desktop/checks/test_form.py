import pytest
from PySide6.QtCore import Qt

from hindsift.research.options import MOST_CLAIMS
from hindsift_desktop.checks.form import VerifyDialog
from tests.desktop.browsing import LIMIT, POOLING, click, paths_asked, prompt, shown, site, tab_stops, until
from tests.support.loopback import Reply

__all__ = ["site"]

TOKEN = "?access_token=0123456789abcdef0123456789abcdef"


@pytest.fixture
def form(site, services, qtbot):
    return shown(qtbot, VerifyDialog(services))


def fill(form, *claims):
    for number, (claim, address) in enumerate(claims):
        row = form.add_row() if number else form.rows[0]
        row.claim.setText(claim)
        row.address.setText(address)


def statuses(form):
    return [row.verdict.checked.status if row.verdict.checked else None for row in form.rows]


def test_verdicts_arrive_one_by_one_and_escape_stops_the_rest(form, site, qtbot):
    site.routes["/slow"] = Reply(POOLING, delay=600)
    page = site.url + "/pooling"
    fill(form, (LIMIT, site.url + "/slow"), (LIMIT, page), (LIMIT.replace("100", "250"), page))
    qtbot.keyClick(form.rows[2].address, Qt.Key.Key_Return)
    until(qtbot, lambda: statuses(form) == [None, "supported", "contradicted"])
    assert form.rows[0].verdict.badge.text() == "Checking" and paths_asked(site).count("/pooling") == 1
    with qtbot.waitSignal(form.verdict_requested) as opened:
        click(qtbot, form.rows[2].verdict.open)
    assert opened.args[0].sentence == LIMIT

    qtbot.keyClick(form, Qt.Key.Key_Escape)
    assert form.isVisible() and not form.rows[0].verdict.isVisible()
    qtbot.keyClicks(form.rows[1].claim, " Not")
    assert statuses(form) == [None, None, "contradicted"]


def test_an_unfinished_row_is_pointed_out_and_rows_are_limited(form, site, settings, qtbot):
    settings.set(MOST_CLAIMS, 3)
    fill(form, (LIMIT, "not an address"), ("", site.url), ("", ""))
    click(qtbot, form.verify)
    assert [bool(row.problem.text()) for row in form.rows] == [True, True, False]
    assert not form.add.isEnabled() and not form.stop.isVisible()
    assert tab_stops(qtbot, form, form.rows[0].claim)[-1] is form.verify
    click(qtbot, form.rows[2].remove)
    assert form.add.isEnabled()


@pytest.mark.parametrize("agreed", [True, False])
def test_an_address_with_a_token_is_fetched_only_after_asking(form, site, qtbot, agreed):
    site.routes["/shared"] = POOLING
    fill(form, (LIMIT, site.url + "/shared" + TOKEN), (LIMIT, site.url + "/pooling"))
    click(qtbot, form.verify)
    question = prompt(qtbot)
    assert not site.requests and "0123" not in question.text.text()
    question.accept() if agreed else question.reject()
    until(qtbot, form.summary.text)
    assert statuses(form) == ["supported" if agreed else None, "supported"]
    assert ("/shared" in paths_asked(site)) == agreed


def test_a_saved_check_run_again_shows_what_changed(form, site, library, qtbot):
    site.routes |= {"/steady": POOLING, "/shared": POOLING}
    fill(form, (LIMIT, site.url + "/steady"), (LIMIT, site.url + "/pooling"), (LIMIT, site.url + "/shared" + TOKEN))
    click(qtbot, form.verify)
    prompt(qtbot).accept()
    until(qtbot, lambda: form.summary.text() == "3 supported")

    site.routes["/pooling"] = POOLING.replace("holds 100", "holds 250")
    changes = form.run_again(next(session for session in library.sessions() if session.title == LIMIT))
    qtbot.addWidget(changes)
    prompt(qtbot).reject()
    changed, same = until(qtbot, lambda: changes.lines)
    assert changes.summary.text() == "Changed: 1 of 2." and paths_asked(site).count("/shared") == 1
    assert changed.checked.status == "contradicted" and "250" in changed.quotation.passage.text()
    assert "Supported" in changed.change.text() and LIMIT in changed.change.text() and not same.change.text()

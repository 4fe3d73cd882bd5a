"""Pages on loopback, and the steps that a user takes in the research panes."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from hindsift.web.options import ALLOWED_HOSTS
from hindsift_desktop.widgets.dialogs import PromptDialog

PATIENCE = 30_000

WAITING = "When every connection is in use, a request waits until one is returned, and fails after 5 seconds."
LIMIT = "The default pool holds 100 connections."
STREAMS = "A streamed response keeps its connection until it is closed."
FILLER = (
    "Section {n} describes how the scheduler of worker {n} hands out its tasks in turn, "
    "and what the operator of a busy service should watch while that goes on."
)


def article(title, *paragraphs, head=""):
    body = "".join(text if text.startswith("<") else f"<p>{text}</p>" for text in paragraphs)
    return (
        f"<html><head><title>{title}</title>{head}</head><body><article><h1>{title}</h1>{body}</article></body></html>"
    )


def filler(count, first=0):
    return [FILLER.format(n=n) for n in range(first, first + count)]


POOLING = article("Connection pools", *filler(30), "Emoji 🎉🎉 come first.", WAITING, *filler(15, 30), LIMIT, STREAMS)


@pytest.fixture
def site(server, settings):
    """The test's server, which Reader may fetch from."""
    settings.set(ALLOWED_HOSTS, [server.url])
    server.routes["/pooling"] = POOLING
    return server


@pytest.fixture
def outside(monkeypatch):
    """The addresses handed to the system browser."""
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    return opened


def until(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)
    return condition()


def shown(qtbot, widget, width=640, height=600, before_closing=None):
    qtbot.addWidget(widget, before_close_func=before_closing)
    widget.resize(width, height)
    with qtbot.waitActive(widget):
        widget.show()
        widget.activateWindow()
    return widget


def click(qtbot, widget, at=None):
    assert widget.isVisible() and widget.isEnabled()
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())


def type_in(qtbot, field, text, enter=True):
    field.setFocus()
    field.selectAll()
    field.insert(text)
    if enter:
        qtbot.keyClick(field, Qt.Key.Key_Return)


def search(qtbot, tab, query):
    type_in(qtbot, tab.form.box, query)
    until(qtbot, lambda: not tab.searching)


def click_result(qtbot, tab, row, part="page"):
    place = tab.list.visualRect(tab.list.model().index(row))
    parts = tab.list.rows.parts(place, tab.list.results[row])
    click(qtbot, tab.list.viewport(), parts.get(part, place).center())


def prompt(qtbot):
    return until(
        qtbot, lambda: [w for w in QApplication.topLevelWidgets() if isinstance(w, PromptDialog) and w.isVisible()]
    )[0]


def popup(qtbot):
    return until(qtbot, QApplication.activePopupWidget)


def paths_asked(server):
    return [request.path for request in server.requests]


def wait_for_reader(qtbot, panel, url):
    stage = panel.stage
    until(qtbot, lambda: stage.currentWidget() is stage.reader and stage.reader.reading.url == url)
    return stage.reader


def highlighted_in_view(text):
    """The marked words of a TextView, provided that all of them are inside its viewport."""
    (mark,) = text.extraSelections()
    for edge in (mark.cursor.selectionStart(), mark.cursor.selectionEnd()):
        assert text.viewport().rect().contains(text.cursorRect(text.cursor_over((edge, edge))))
    return mark.cursor.selectedText()


def click_link(qtbot, text, href):
    block = text.document().begin()
    while block.isValid():
        for piece in block.textFormats():
            if piece.format.anchorHref() == href:
                inside = block.position() + piece.start + 1
                text.setTextCursor(text.cursor_over((inside, inside)))
                return click(qtbot, text.viewport(), text.cursorRect().center() + QPoint(1, 0))
        block = block.next()
    raise AssertionError(f"no link to {href}")


def run_script(qtbot, panel, script):
    answers = []
    panel.stage.live.view.page().runJavaScript(script, 0, answers.append)
    return until(qtbot, lambda: answers)[0]


def wait_for_live(qtbot, panel, title):
    live = panel.stage.live
    until(qtbot, lambda: live.view and live.view.title() == title and not live.view.page().isLoading())
    assert live.view.isVisible()
    return live.view


def files_holding(folder, secret):
    forms = [secret.encode(encoding) for encoding in ("utf-8", "utf-16-le")]
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [path for path in files if any(form in path.read_bytes() for form in forms)]


def tab_stops(qtbot, root, first):
    """The controls in the order that Tab visits them, provided that it visits all, and each is named and whole."""
    controls = [
        widget
        for widget in root.findChildren(QWidget)
        if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    first.setFocus()
    stops = []
    for _ in range(2 * len(controls)):
        stops.append(QApplication.focusWidget())
        qtbot.keyClick(stops[-1], Qt.Key.Key_Tab)
    assert not {control.focusProxy() or control for control in controls} - set(stops)
    for control in controls:
        assert QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name), control
        assert control.mapTo(root, QPoint(control.width(), 0)).x() <= root.width()
    return list(dict.fromkeys(stops))

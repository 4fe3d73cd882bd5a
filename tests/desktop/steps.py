"""The steps that a user takes in the sidebar and the transcript."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.transcript.landing import Destination
from tests.desktop.browsing import click, until


def chatter(count, first=0):
    return [f"Message {number} is about nothing much." for number in range(first, first + count)]


def find(qtbot, window, query):
    sidebar = window.sidebar
    sidebar.focus_box()
    sidebar.box.insert(query)
    return listed(qtbot, window)


def listed(qtbot, window):
    sidebar = window.sidebar
    until(qtbot, lambda: not sidebar.searching and sidebar.shown.text == sidebar.box.text())
    return [hit.session_id for hit in sidebar.list.rows.hits]


def open_row(qtbot, window, row=0):
    rows = window.sidebar.list
    with qtbot.waitSignal(window.conversation.navigator.opened, timeout=30_000):
        click(qtbot, rows.viewport(), rows.visualRect(rows.model().index(row)).center())
    return window.conversation.view


def land(qtbot, window, query):
    assert find(qtbot, window, query), repr(query)
    return open_row(qtbot, window)


def landed_text(view):
    """The characters of the current match, provided that they are in sight and painted as such."""
    box = view.match_box()
    assert box is not None and view.viewport().rect().contains(box.toRect())
    picture = view.viewport().grab(box.toRect()).toImage()
    painted = {picture.pixelColor(x, y).name() for x in range(picture.width()) for y in range(picture.height())}
    assert QColor(colours().current_mark).name() in painted
    rows = view.column.entries[view.emphasis.landed].rows
    marks = [(cell, mark) for row in rows for cell in row.cells for mark in cell.marks]
    return " ".join(cell.text[start:end] for cell, (start, end, match) in marks if match == view.emphasis.match)


def text_in_sight(view):
    rows = [row for _, _, row in view.column.in_sight()]
    return "\n".join(cell.cell.text for row in rows for cell in filter(None, (*row.cells, row.status)))


def box_of(view, text):
    """Where these words, or the badge with this word, are in the viewport."""
    for _, y, row in view.column.in_sight():
        for cell in filter(None, (*row.cells, row.offers)):
            boxes = [box for note, box in cell.badges() if note.badge.text == text]
            if (start := cell.cell.text.find(text)) >= 0:
                boxes += cell.boxes(start, start + len(text))
            if boxes:
                return boxes[0].translated(QPointF(view.left, y))
    return None


def click_text(qtbot, view, text):
    click(qtbot, view.viewport(), until(qtbot, lambda: box_of(view, text)).center().toPoint())


def press(qtbot, window, keys):
    until(qtbot, window.isActiveWindow)
    qtbot.keySequence(QApplication.focusWidget() or window, keys)


def choose(qtbot, text):
    """From the menu that is open."""
    menu = until(qtbot, QApplication.activePopupWidget)
    (action,) = [action for action in menu.actions() if action.text() == text]
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def pick_path(qtbot, window, path):
    (dialog,) = until(qtbot, lambda: [each for each in window.findChildren(QFileDialog) if each.isVisible()])
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    window.activateWindow()


def from_menu_bar(window, text):
    (action,) = [action for menu in window.menus.all for action in menu.actions() if action.text() == text]
    action.trigger()


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    offered = (
        Qt.DropAction.MoveAction | Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(window.rect().center()), *offered))
    QApplication.sendEvent(window, event := QDropEvent(QPointF(window.rect().center()), *offered))
    assert event.dropAction() == Qt.DropAction.CopyAction


def open_titled(qtbot, window, title):
    """At its start."""
    (session,) = [each for each in window.services.library.sessions() if each.title == title]
    with qtbot.waitSignal(window.conversation.navigator.opened, timeout=30_000):
        window.open(Destination(session.ref, from_start=True))
    return window.conversation.view


def point_at(qtbot, view, text):
    qtbot.mouseMove(view.viewport(), until(qtbot, lambda: box_of(view, text)).center().toPoint())


def right_click_text(qtbot, view, text):
    at = until(qtbot, lambda: box_of(view, text)).center().toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, view.viewport().mapToGlobal(at))
    QApplication.sendEvent(view.viewport(), event)


def dialog_of(qtbot, window, kind):
    return until(qtbot, lambda: [each for each in window.findChildren(kind) if each.isVisible()])[-1]

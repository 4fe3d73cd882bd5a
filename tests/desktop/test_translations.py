"""The Chinese catalog, and the real window in Chinese at its smallest size."""

import re
import runpy
import shutil
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTranslator
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QPushButton,
    QTabBar,
    QWidget,
)

from hindsift.sessions.sources import FORMATS
from hindsift.text.words import HAN
from hindsift.web.providers import PROVIDERS
from hindsift_desktop.language import Language
from hindsift_desktop.settings.dialog import PAGES
from hindsift_desktop.web_search.rating import show_rating
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.form import FoldingRow
from tests.desktop.browsing import article, click, search, site, until, wait_for_reader
from tests.desktop.research.test_checking import verdicts_in_sight
from tests.desktop.steps import click_text, find, land, text_in_sight
from tests.support.logs import write_dsh
from tests.support.providers import challenge, serve

__all__ = ["site"]

tool = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "translate.py"))
CATALOG = tool["CATALOG"]
TRANSLATIONS = tool["read_catalog"](CATALOG)
UPDATE = "run python packaging/translate.py"
SMALLEST = (1024, 640)
OPENS_A_DIALOG = {"index": "Delete index", "providers": "Add a server", "sources": "Add a file"}

PLACEHOLDER = re.compile(r"\{\w+\}")
WORD = re.compile("[A-Za-z]{2,}")
# Markup, commands, addresses and paths, search syntax and identifiers.
NOT_PROSE = re.compile(r'<[^>]*>|&\w+;|^hindsift .*|[!-~]*[A-Za-z0-9*~][/\\._:+][!-~]+|"pool limit"|\{lang\}')
NAMES = [each.label for each in (*FORMATS.values(), *PROVIDERS.values())] + ["Ctrl Alt Enter Tab English kB"]
KEPT_IN_LATIN = set(WORD.findall(PLACEHOLDER.sub(" ", " ".join([*TRANSLATIONS.values(), *NAMES]))))

LIMIT = "默认的连接池最多容纳 100 个连接。"
FILLER = [f"第 {n} 节介绍调度器如何轮流分配任务，以及繁忙的服务在运行期间需要留意哪些指标。" for n in range(20)]


def fields(text):
    return sorted((name, spec, conversion or "") for _, name, spec, conversion in Formatter().parse(text) if name)


def test_every_text_in_the_source_is_translated_and_no_other():
    assert {text for text, translation in TRANSLATIONS.items() if translation} == tool["source_texts"](), UPDATE


def test_translations_keep_their_placeholders():
    assert [text for text, chinese in TRANSLATIONS.items() if chinese and fields(text) != fields(chinese)] == []


def test_chinese_has_full_width_punctuation_and_menus_keep_their_keys():
    assert [each for each in TRANSLATIONS.values() if re.search(rf"[{HAN}][,.;:?!]|[{HAN}]\((?!&)", each)] == []
    menus = {text: chinese for text, chinese in TRANSLATIONS.items() if text.startswith("&")}
    assert menus and all(chinese.endswith(f"({text[:2]})") for text, chinese in menus.items())


def test_the_compiled_catalog_is_current(qapp):
    compiled = QTranslator()
    assert compiled.load(str(CATALOG.with_suffix(".qm")))
    assert {text: compiled.translate("Hindsift", text) or "" for text in TRANSLATIONS} == TRANSLATIONS, UPDATE


def test_an_update_keeps_adds_and_drops(tmp_path):
    catalog = Path(shutil.copy(CATALOG, tmp_path))
    code = 'tr("Copy"); phrase("Two " "<lines>\\n&"); tr("New {n}", n=tr(name)); other("No"); self.tr("No")'
    assert tool["update"](catalog, tool["texts_in"](code), {"Two <lines>\n&": "两\n行"}) == ["New {n}"]
    assert tool["read_catalog"](catalog) == {"Copy": "复制", "New {n}": "", "Two <lines>\n&": "两\n行"}
    assert "两\n行".encode("utf-16-be") in catalog.with_suffix(".qm").read_bytes()


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription(), widget.windowTitle())
    yield widget.property("placeholderText")
    for action in widget.actions():
        yield from (action.text(), action.toolTip())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QAbstractItemView) and (model := widget.model()):
        for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            yield from (model.index(row, 0).data(role) for row in range(model.rowCount()))


def english_in(text):
    return isinstance(text, str) and set(WORD.findall(NOT_PROSE.sub(" ", text))) - KEPT_IN_LATIN


def is_clipped(widget):
    if not isinstance(widget, QLabel | QAbstractButton) or isinstance(widget, ElidedLabel) or not widget.text():
        return False
    if isinstance(widget, QLabel) and widget.wordWrap():
        too_small = widget.heightForWidth(widget.width()) > widget.height()
    else:
        wanted = widget.sizeHint()  # a badge paints in a smaller font than its widget's
        line = min(widget.fontMetrics().height(), wanted.height())
        too_small = wanted.width() > widget.width() or line > widget.height()
    parent = widget
    while not parent.isWindow():
        parent = parent.parentWidget()
        place = QRect(widget.mapTo(parent, QPoint()), widget.size())
        too_small |= place.left() < 0 or place.right() >= parent.width()
    return too_small


class Inspector:
    """Looks over every open window."""

    def __init__(self, qtbot):
        self._qtbot, self.faults = qtbot, set()

    def look(self, *painted):
        self._qtbot.wait(30)
        for _ in range(10):  # a changed text reaches one more enclosing layout each time
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        windows = [window for window in QApplication.topLevelWidgets() if window.isVisible()]
        assert windows
        self.faults |= {("English", text) for text in painted if english_in(text)}
        for window in windows:
            if window.minimumWidth() > SMALLEST[0] or window.minimumHeight() > SMALLEST[1]:
                self.faults.add(("too large", window.windowTitle()))
            for widget in filter(QWidget.isVisible, (window, *window.findChildren(QWidget))):
                self.faults |= {("English", text) for text in texts_of(widget) if english_in(text)}
                if is_clipped(widget):
                    self.faults.add(("clipped", widget.text()))

    def look_and_close(self):
        """At the dialog or menu that has just opened."""
        opened = until(self._qtbot, lambda: QApplication.activePopupWidget() or QApplication.activeModalWidget())
        self.look()
        opened.close()

    def look_at_context_menu(self, widget):
        at = QPoint(60, 20)
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))
        self.look_and_close()


@pytest.fixture
def inspector(qtbot):
    language = Language()
    language.apply("zh_CN")
    yield Inspector(qtbot)
    language.apply("en")


@pytest.fixture
def window(inspector, site, agent, window_on):
    site.routes["/1"] = article("连接池", *FILLER, LIMIT)
    answer = (
        f"{LIMIT[:-1]}（[文档]({site.url}/1)）。默认的连接池最多容纳 250 个连接（[文档]({site.url}/1)）。"
        f"空闲的连接会在一分钟后关闭（[说明]({site.url}/0)）。"
    )
    write_dsh(agent, "0", ["连接池最多有几个连接？", answer], cwd="/home/dev/商城")
    return window_on(SMALLEST)


def command(window, english):
    actions = [action for menu in window.menus.all for action in menu.actions()]
    next(action for action in actions if action.text() == TRANSLATIONS[english]).trigger()


def press_button(qtbot, root, english):
    def buttons():
        return [each for each in root.findChildren(QPushButton) if each.isVisible()]

    until(qtbot, lambda: [each for each in buttons() if each.text() == TRANSLATIONS[english]])[0].click()


def test_the_inspector_sees_english_and_clipping(inspector, qtbot):
    qtbot.addWidget(sample := QWidget())
    sample.setFixedSize(200, 80)
    QPushButton("导出为 Markdown", sample).setToolTip("Untranslated")
    QLabel("这一行放不下", sample).setFixedWidth(20)
    QLabel("越过了边缘", sample).move(190, 40)
    sample.show()
    inspector.look()
    assert inspector.faults == {("English", "Untranslated"), ("clipped", "这一行放不下"), ("clipped", "越过了边缘")}


def test_the_first_start(inspector, open_window):
    window = open_window(SMALLEST)
    inspector.look()
    assert window.size().toTuple() == SMALLEST and not inspector.faults


def test_sessions_menus_and_dialogs(inspector, window, qtbot):
    inspector.look()
    find(qtbot, window, "没有这个词")
    inspector.look()
    view = land(qtbot, window, "连接池")
    inspector.look(text_in_sight(view))
    for menu in window.menus.all:
        menu.popup(QPoint())
        inspector.look_and_close()
    for widget in (window.sidebar.box, window.sidebar.list.viewport(), view.viewport()):
        inspector.look_at_context_menu(widget)
    click(qtbot, window.conversation.header.more)
    inspector.look_and_close()
    for name in ("Outline of your prompts", "Pages that this session used", "Forget…", "About Hindsift"):
        command(window, name)
        inspector.look_and_close()
    for name in ("Find here", "Private mode", "Shortcuts and search syntax"):
        command(window, name)
        inspector.look()
    assert window.size().toTuple() == SMALLEST and not inspector.faults


def test_searching_reading_and_briefs(inspector, window, site, qtbot):
    page = site.url + "/1"
    serve(site, "searxng", [(page, "连接池", LIMIT), ("https://blog.csdn.net/1", "连接池的大小", FILLER[0])])
    serve(site, "tavily", [])
    for name in ("duckduckgo", "bing"):
        challenge(site, name)
    land(qtbot, window, "连接池")
    command(window, "Search the web from here")
    tab = window.web_tab()
    until(qtbot, lambda: tab.form.context.history)
    inspector.look()
    tab.form.set_deep(True)
    tab.form.add_query()
    search(qtbot, tab, "连接池")
    inspector.look()
    show_rating(window.services, "https://blog.csdn.net/1", tab, QPoint())
    inspector.look_and_close()
    command(window, "Page")
    inspector.look()
    window.open_page(page)
    reader = wait_for_reader(qtbot, window.browser(), page)
    window.browser().show_find()
    inspector.look()
    inspector.look_at_context_menu(reader.text.viewport())
    press_button(qtbot, reader, "Brief this page")
    until(qtbot, lambda: window.browser().stage.brief.isVisible())
    inspector.look(window.browser().stage.brief.text.toPlainText())
    window.open_page(site.url + "/0")
    until(qtbot, lambda: "404" in window.browser().stage.message.text.text())
    command(window, "Request log")
    inspector.look()
    assert window.size().toTuple() == SMALLEST and not inspector.faults


def test_checks(inspector, window, site, qtbot):
    view = land(qtbot, window, "连接池")
    click_text(qtbot, view, TRANSLATIONS["Check this answer"])
    until(qtbot, lambda: len(verdicts_in_sight(view)) == 3)
    click(qtbot, view.viewport(), verdicts_in_sight(view)[1][1])
    wait_for_reader(qtbot, window.browser(), site.url + "/1")
    inspector.look(text_in_sight(view))
    land(qtbot, window, TRANSLATIONS["Contradicted"])
    inspector.look(text_in_sight(view))
    changes = window.verify_dialog().run_again(window.conversation.session)
    until(qtbot, lambda: TRANSLATIONS["Nothing has changed."] in [each.text() for each in changes.findChildren(QLabel)])
    inspector.look()
    changes.close()
    command(window, "Verify claims…")
    form = window.verify_dialog()
    form.rows[0].claim.setText(LIMIT)
    click(qtbot, form.verify)
    inspector.look()
    form.rows[0].address.setText(site.url + "/1")
    click(qtbot, form.verify)
    until(qtbot, lambda: form.rows[0].verdict.checked)
    inspector.look()
    assert window.size().toTuple() == SMALLEST and not inspector.faults


@pytest.mark.parametrize("name", PAGES)
def test_settings(name, inspector, window, qtbot):
    window.show_settings(name)
    dialog = window.settings_dialog()
    dialog.resize(dialog.minimumSize())
    page = dialog.pages[name]
    until(qtbot, lambda: all(each.text() != TRANSLATIONS["Looking…"] for each in page.findChildren(QLabel)))
    for row in page.findChildren(FoldingRow):
        row.toggle()
    inspector.look()
    if name in OPENS_A_DIALOG:
        press_button(qtbot, page, OPENS_A_DIALOG[name])
        inspector.look_and_close()
    assert not inspector.faults

import time

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QScrollBar

from hindsift.research.options import PRIVATE
from hindsift.research.records import Checked
from hindsift.settings.window import THEME
from hindsift.web.options import ALLOWED_HOSTS
from hindsift_desktop.theme.colours import colours
from tests.desktop.browsing import (
    LIMIT,
    WAITING,
    article,
    click,
    click_link,
    filler,
    highlighted_in_view,
    paths_asked,
    tab_stops,
    type_in,
    until,
    wait_for_reader,
)
from tests.support.logs import write_dsh
from tests.support.loopback import Reply


def read(qtbot, panel, url, passage=""):
    panel.open_page(url, passage)
    return wait_for_reader(qtbot, panel, url)


def test_a_passage_stays_marked_and_in_view(panel, site, services, qtbot):
    text = read(qtbot, panel, site.url + "/pooling", WAITING).text
    assert highlighted_in_view(text) == WAITING
    for change in (
        panel.zoom_in,
        panel.zoom_in,
        lambda: panel.resize(400, 420),
        lambda: services.change(THEME, "dark"),
    ):
        change()
        qtbot.wait(1)
        assert highlighted_in_view(text) == WAITING
    assert text.document().defaultFont().pixelSize() > 15


@pytest.mark.parametrize(
    ("markup", "passage"),
    [
        ("<pre><code>pool = Pool()\npool.limit = 40</code></pre>", "pool.limit = 40"),
        ("<table><tr><th>Name</th><th>Default</th></tr><tr><td>limit</td><td>forty</td></tr></table>", "forty"),
        ("<p>连接池的<b>上限</b>默认是四十个，超过之后请求会排队等待。</p>", "连接池的上限默认是四十个"),
    ],
)
def test_a_passage_is_found_in_any_block(panel, site, qtbot, markup, passage):
    site.routes["/long"] = article("Long", *filler(400), markup, *filler(5, 400))
    assert highlighted_in_view(read(qtbot, panel, site.url + "/long", passage).text) == passage


def test_a_passage_that_is_gone_is_said_to_be(panel, site, qtbot):
    reader = read(qtbot, panel, site.url + "/pooling", "Words that the page once had.")
    assert reader.lost.isVisible() and not reader.text.extraSelections()


def test_a_verdict_shows_with_its_passage(panel, site, qtbot):
    url = site.url + "/pooling"
    panel.open_verdict(Checked("<b>The pool holds 10.</b>", url, "contradicted", LIMIT, "The page says 100."))
    reader = wait_for_reader(qtbot, panel, url)
    qtbot.wait(1)
    assert highlighted_in_view(reader.text) == LIMIT
    assert (reader.verdict.badge.text(), reader.verdict.detail.text()) == ("Contradicted", "The page says 100.")
    assert reader.verdict.claim.textFormat() == Qt.TextFormat.PlainText


def test_scripts_images_and_styles_do_nothing(panel, site, qtbot):
    site.routes["/hostile"] = article(
        "&lt;img src='/title.png'&gt; A title",
        *filler(3),
        "<script>fetch('/script')</script><p>Look <img src='/image.png'> here.</p><iframe src='/frame'></iframe>",
        head="<link rel='stylesheet' href='/style.css'>",
    )
    text = read(qtbot, panel, site.url + "/hostile").text
    text.grab()
    assert text.toPlainText().startswith("<img src='/title.png'> A title")
    assert paths_asked(site) == ["/hostile"]


def test_the_view_reads_no_local_file_whatever_it_is_given(panel, tmp_path):
    picture = QImage(4, 4, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(tmp_path / "private.png"))
    address = QUrl.fromLocalFile(tmp_path / "private.png")
    assert not panel.stage.reader.text.document().resource(QTextDocument.ResourceType.ImageResource, address)


@pytest.mark.parametrize("address", ["file:///etc/hostname", "javascript:alert(1)", "mailto:a@example.org"])
def test_only_web_addresses_open(panel, services, outside, qtbot, address):
    for attempt in (lambda: panel.open_page(address), lambda: type_in(qtbot, panel.bar.address, address)):
        with qtbot.waitSignal(services.notice):
            attempt()
    panel.open_outside()
    assert not panel.url and not outside


def test_links_back_forward_and_reload(panel, site, outside, qtbot):
    first, second = site.url + "/first", site.url + "/pooling"
    site.routes["/first"] = article("First", *filler(40), "<p>Read about <a href='/pooling'>the pools</a> next.</p>")
    type_in(qtbot, panel.bar.address, f"  {first} ")
    text = wait_for_reader(qtbot, panel, first).text
    assert text.hasFocus() and not panel.bar.back.isEnabled()
    click_link(qtbot, text, second)
    place = text.verticalScrollBar().value()
    wait_for_reader(qtbot, panel, second)
    assert panel.bar.address.text() == second and text.verticalScrollBar().value() == 0

    click(qtbot, panel.bar.back)
    assert text.toPlainText().startswith("First") and text.verticalScrollBar().value() == place > 0
    click(qtbot, panel.bar.forward)
    site.routes["/pooling"] = article("Rewritten", *filler(4))
    click(qtbot, panel.bar.reload)
    until(qtbot, lambda: text.toPlainText().startswith("Rewritten"))
    assert paths_asked(site) == ["/first", "/pooling", "/pooling"]
    panel.open_outside()
    assert outside == [second]


def test_a_slow_page_never_replaces_a_later_one(panel, site, qtbot):
    site.routes["/slow"] = Reply(article("Slow", *filler(3)), delay=0.3)
    panel.open_page(site.url + "/slow")
    until(qtbot, lambda: site.requests)
    reader = read(qtbot, panel, site.url + "/pooling")
    qtbot.wait(400)
    assert reader.text.toPlainText().startswith("Connection pools")


def test_find_steps_through_matches(panel, site, qtbot):
    text = read(qtbot, panel, site.url + "/pooling").text
    panel.show_find()
    type_in(qtbot, panel.find_bar.box, "SECTION 4", enter=False)
    assert panel.find_bar.count.text() == "1 of 6"
    qtbot.keyClick(panel.find_bar.box, Qt.Key.Key_Return)
    *_, mark = text.extraSelections()
    current = mark.cursor
    assert panel.find_bar.count.text() == "2 of 6" and current.block().text().startswith("Section 40")
    assert current.selectedText() == "Section 4" and text.viewport().rect().contains(text.cursorRect(current))
    qtbot.keyClick(panel.find_bar.box, Qt.Key.Key_Escape)
    assert not text.extraSelections() and text.hasFocus()
    with qtbot.waitSignal(panel.close_requested):
        qtbot.keyClick(text, Qt.Key.Key_Escape)


def test_a_private_address_is_refused_with_the_way_to_allow_it(panel, site, settings, qtbot):
    settings.reset(ALLOWED_HOSTS)
    panel.open_page(site.url + "/pooling")
    until(qtbot, lambda: panel.stage.message.title.text() == "This address is private")
    with qtbot.waitSignal(panel.settings_requested) as asked:
        click(qtbot, panel.stage.message.buttons[0])
    assert asked.args == ["network"] and not site.requests


def test_a_dead_link_says_why_and_can_be_tried_again(panel, site, qtbot):
    panel.open_page(site.url + "/later")
    until(qtbot, lambda: "404" in panel.stage.message.text.text())
    site.routes["/later"] = site.routes["/pooling"]
    click(qtbot, panel.stage.message.buttons[0])
    wait_for_reader(qtbot, panel, site.url + "/later")


def test_the_header_leads_to_the_citing_message_and_says_what_is_saved(panel, site, library, tmp_path, qtbot):
    write_dsh(tmp_path, "one", ["Why?", f"See {site.url}/pooling for that."])
    library.add_source(tmp_path)
    library.sync()
    library.settings.set(PRIVATE, True)
    reader = read(qtbot, panel, site.url + "/pooling")
    assert "not saved" in reader.facts.text() and reader.cited.text() == "cited in 1 session"
    with qtbot.waitSignal(panel.citation_requested) as jump:
        click(qtbot, reader.cited)
    assert library.resolve(*jump.args).message.text.startswith("See ")


def test_the_keyboard_reaches_everything_in_a_narrow_panel(panel, site, qtbot):
    panel.resize(360, 500)
    reader = read(qtbot, panel, site.url + "/pooling")
    panel.show_find()
    qtbot.wait(1)
    stops = tab_stops(qtbot, panel, panel.bar.reload)
    assert panel.width() == 360 and stops[-3:] == [reader.badge, reader.brief, reader.text]


def test_an_abandoned_page_never_covers_the_next_one(panel, site, qtbot):
    site.routes["/slow"] = Reply("", delay=600)
    reader = read(qtbot, panel, site.url + "/pooling")
    panel.open_page(site.url + "/slow")
    until(qtbot, lambda: "/slow" in paths_asked(site))
    time.sleep(0.2)  # the "Reading…" message is now due
    panel.back()
    qtbot.wait(300)
    assert panel.stage.currentWidget() is reader


MANUAL = article(
    "Ferries",
    '<p>See <a href="#halt">how to halt</a> before you sail, and read the timetable too.</p>',
    *filler(30),
    '<h2 id="calls">Calls</h2><dl><dt id="halt">Ferry.halt()</dt><dd><p>Drops the anchor in a storm.</p>',
    '<img src="anchor.png" alt="An anchor"><p>Then the engine stops.</p></dd></dl>',
    '<pre class="language-python">import ferry</pre>',
    *filler(30, 30),
    "<h2>Fares</h2><table>" + f"<tr>{'<td>standard_adult_fare</td>' * 8}</tr>" * 2 + "</table>",
    *filler(30, 60),
)


def top_line(text):
    return text.cursorForPosition(QPoint(60, 16)).block().text()


@pytest.fixture
def manual(site):
    site.routes["/manual"] = MANUAL
    return site.url + "/manual"


def test_a_fragment_a_link_and_the_contents_lead_to_their_section(panel, site, manual, qtbot):
    panel.open_page(manual + "#calls")
    reader = wait_for_reader(qtbot, panel, manual)
    assert top_line(reader.text) == "Calls"
    reader.text.scroll_to(0)
    click_link(qtbot, reader.text, manual + "#halt")
    assert top_line(reader.text) == "Ferry.halt()"
    panel.back()
    assert reader.text.verticalScrollBar().value() == 0
    click(qtbot, reader.show_contents)
    [fares] = reader.contents.findItems("Fares", Qt.MatchFlag.MatchRecursive)
    click(qtbot, reader.contents.viewport(), reader.contents.visualItemRect(fares).center())
    assert top_line(reader.text) == "Fares" and reader.contents.isHidden()
    assert paths_asked(site) == ["/manual"]


def test_a_result_opens_at_its_matching_passage_though_a_picture_parts_it(panel, manual, qtbot):
    panel.open_page(manual, query="anchor in a storm")
    marked = highlighted_in_view(wait_for_reader(qtbot, panel, manual).text)
    assert marked.startswith("Drops the anchor") and "[Image: An anchor]" in marked and marked.endswith("stops.")


def table_bars(text):
    return [bar for bar in text.findChildren(QScrollBar) if bar.isVisible() and bar is not text.verticalScrollBar()]


def test_code_is_coloured_and_only_a_wide_table_scrolls_sideways(panel, site, manual, qtbot):
    text = read(qtbot, panel, manual, "standard_adult_fare").text
    assert text.document().find("import").charFormat().foreground().color().name() == colours().keyword
    [bar] = until(qtbot, lambda: table_bars(text))
    prose, cell = text.document().find("Fares"), text.document().find("standard_adult_fare")
    before = [text.cursorRect(each).left() for each in (prose, cell)]
    qtbot.keyClick(bar, Qt.Key.Key_End)
    assert [text.cursorRect(each).left() for each in (prose, cell)] == [before[0], before[1] - bar.maximum()]
    assert text.cursorRect(cell.currentTable().lastCursorPosition()).right() < text.viewport().width()
    text.find_text("standard_adult_fare", 0)
    assert text.cursorRect(cell).left() > 0
    site.routes["/narrow"] = MANUAL.replace("<td>standard_adult_fare</td>" * 8, "<td>a</td><td>b</td>")
    read(qtbot, panel, site.url + "/narrow", "Fares")
    until(qtbot, lambda: not table_bars(text))

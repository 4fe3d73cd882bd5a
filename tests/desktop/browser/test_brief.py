from PySide6.QtWidgets import QApplication, QFileDialog

from tests.desktop.browsing import click, click_link, highlighted_in_view, until, wait_for_reader


def briefed(qtbot, panel, urls):
    panel.open_brief(urls, "connection pool")
    until(qtbot, lambda: panel.stage.brief.isVisible())
    return panel.stage.brief


def test_each_citation_opens_its_passage_and_back_returns(panel, site, qtbot):
    view = briefed(qtbot, panel, [site.url + "/pooling", site.url + "/gone"])
    assert site.url + "/gone" in view.text.toPlainText() and view.brief.quotes
    for number, quote in enumerate(view.brief.quotes):
        click_link(qtbot, view.text, f"passage:{number}")
        assert highlighted_in_view(wait_for_reader(qtbot, panel, quote.url).text).split() == quote.text.split()
        click(qtbot, panel.bar.back)
    assert len(site.requests) == 2


def test_copying_and_saving(panel, site, services, tmp_path, qtbot):
    view = briefed(qtbot, panel, [site.url + "/pooling"])
    click(qtbot, view.copy)
    assert QApplication.clipboard().text() == view.brief.markdown()
    for action, name, content in (
        (view.save_markdown, "简报.md", view.brief.markdown()),
        (view.save_html, "简报.html", view.brief.html()),
    ):
        click(qtbot, action)
        with qtbot.waitSignal(services.notice):
            view.findChildren(QFileDialog)[-1].fileSelected.emit(str(tmp_path / name))
        view.findChildren(QFileDialog)[-1].close()
        assert (tmp_path / name).read_text(encoding="utf-8") == content


def test_with_nothing_read_there_is_no_brief(panel, site, qtbot):
    panel.open_brief([site.url + "/gone"])
    until(qtbot, lambda: panel.stage.message.title.text() == "There is no brief")
    assert "404" in panel.stage.message.text.text()

"""These run the real QtWebEngine."""

import os
import sys

import psutil
import pytest
from PySide6.QtCore import QPoint, QUrl

from hindsift.web.options import PROXY
from hindsift_desktop.browser.probe import allow_root
from tests.desktop.browsing import (
    FILLER,
    article,
    click,
    filler,
    paths_asked,
    prompt,
    run_script,
    type_in,
    until,
    wait_for_live,
    wait_for_reader,
)
from tests.support.loopback import Loopback, Reply

BIG_LINK = "<title>{title}</title><a href='{href}' {more} style='position:fixed;inset:0'>link</a>"


def go_live(qtbot, panel, url, title):
    click(qtbot, panel.bar.live)
    panel.open_page(url)
    return wait_for_live(qtbot, panel, title)


def click_page(qtbot, view, until_done):
    """Chromium drops clicks until it has drawn its first frame."""

    def clicked():
        if not until_done():
            click(qtbot, view.focusProxy(), QPoint(50, 50))
            qtbot.wait(300)
        return until_done()

    until(qtbot, clicked)


def test_browsing_without_a_trace(panel, site, library, qtbot):
    site.routes["/start"] = Reply(BIG_LINK.format(title="Start", href="/pooling", more="target=_blank"))
    window_id = panel.winId()
    view = go_live(qtbot, panel, site.url + "/start", "Start")
    assert panel.winId() == window_id, "the window was recreated, which flickers"
    assert view.page().profile().isOffTheRecord() and view.page().webChannel() is None

    click_page(qtbot, view, lambda: "/pooling" in paths_asked(site))
    wait_for_live(qtbot, panel, "Connection pools")
    assert panel.bar.address.text() == site.url + "/pooling"
    panel.zoom_in()
    assert view.zoomFactor() == pytest.approx(1.1)
    panel.show_find()
    type_in(qtbot, panel.find_bar.box, "Section 4", enter=False)
    until(qtbot, lambda: panel.find_bar.count.text() == "1 of 6")
    assert not library.sessions()

    click(qtbot, panel.stage.save_live)
    until(qtbot, lambda: library.find("streamed response"))
    click(qtbot, panel.bar.back)
    wait_for_live(qtbot, panel, "Start")
    assert not panel.bar.back.isEnabled()
    click(qtbot, panel.bar.reader)
    until(qtbot, lambda: view.url() == QUrl("about:blank"))


def test_a_page_gets_no_file_permission_pop_up_or_download(panel, site, outside, tmp_path, qtbot):
    (tmp_path / "private.html").write_text("<title>Private</title>")
    private = QUrl.fromLocalFile(tmp_path / "private.html")
    site.routes["/file.zip"] = Reply(b"PK", headers={"Content-Disposition": "attachment; filename=file.zip"})
    view = go_live(qtbot, panel, site.url + "/pooling", "Connection pools")

    run_script(qtbot, panel, "Notification.requestPermission().then(answer => document.title = answer); 1")
    wait_for_live(qtbot, panel, "denied")
    assert (
        run_script(qtbot, panel, "alert('a'); `${confirm('b')} ${prompt('c')} ${open('/pop-up')}`") == "false null null"
    )
    assert run_script(qtbot, panel, "typeof qt") == "undefined"

    downloads = []
    view.page().profile().downloadRequested.connect(lambda download: downloads.append(download.state().name))
    run_script(qtbot, panel, "location = '/file.zip'; 1")
    question = prompt(qtbot)
    assert not outside
    click(qtbot, question.confirm)
    assert outside == [site.url + "/file.zip"] and panel.stage.live.showing_page
    assert downloads == ["DownloadCancelled"] and "/pop-up" not in paths_asked(site)

    ended = []
    view.page().loadingChanged.connect(lambda load: ended.append(load.status().name) if load.url() == private else None)
    view.load(private)
    until(qtbot, lambda: set(ended) - {"LoadStartedStatus"})
    assert "LoadSucceededStatus" not in ended and view.title() != "Private"


def test_closing_the_panel_stops_the_page_and_only_reopening_on_it_asks_again(panel, site, qtbot):
    site.routes["/next"] = Reply(article("Next"), headers={"Cache-Control": "no-store"})
    view = go_live(qtbot, panel, site.url + "/pooling", "Connection pools")
    panel.hide()
    until(qtbot, lambda: view.url() == QUrl("about:blank"))
    panel.show()
    assert not panel.stage.live.url
    panel.open_page(site.url + "/next")
    wait_for_live(qtbot, panel, "Next")
    panel.hide()
    until(qtbot, lambda: view.url() == QUrl("about:blank"))
    panel.show()
    until(qtbot, lambda: paths_asked(site).count("/next") == 2)
    assert paths_asked(site).count("/pooling") == 1


def test_a_crashed_renderer_offers_a_reload(panel, site, qtbot):
    view = go_live(qtbot, panel, site.url + "/pooling", "Connection pools")
    renderer = psutil.Process(view.page().renderProcessPid())
    assert psutil.Process() in renderer.parents()
    renderer.kill()
    message = panel.stage.live.message
    until(qtbot, lambda: message.isVisible() and message.title.text() == "This page crashed")
    click(qtbot, message.buttons[0])
    until(qtbot, lambda: paths_asked(site).count("/pooling") == 2)
    wait_for_live(qtbot, panel, "Connection pools")

    with Loopback() as stopped:
        pass
    panel.open_page(stopped.url)
    until(qtbot, lambda: message.isVisible() and message.title.text() == "This page did not load")


def test_a_page_that_needs_scripts_is_read_from_live(panel, site, qtbot):
    written = "".join(f"<p>{text}</p>" for text in filler(5))
    site.routes["/app"] = (
        "<title>App</title><noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>"
        f"<script>root.innerHTML = '<article>{written}</article>'</script>"
    )
    panel.open_page(site.url + "/app")
    until(qtbot, lambda: panel.stage.message.title.text() == "This page needs a browser")
    click(qtbot, panel.stage.message.buttons[0])
    wait_for_live(qtbot, panel, "App")
    click(qtbot, panel.stage.read_live)
    assert FILLER.format(n=3) in wait_for_reader(qtbot, panel, site.url + "/app").text.toPlainText()


def test_live_pages_use_the_proxy(panel, site, settings, qtbot):
    settings.set(PROXY, site.url)
    site.routes["/proxied"] = article("Through the proxy")
    go_live(qtbot, panel, "http://pages.example/proxied", "Through the proxy")
    assert site.requests[0].headers["Host"] == "pages.example"


def test_where_the_engine_cannot_start_the_system_browser_does(panel, site, outside, monkeypatch, qtbot):
    monkeypatch.setenv("QTWEBENGINEPROCESS_PATH", os.devnull)
    click(qtbot, panel.bar.live)
    panel.open_page(site.url + "/pooling")
    assert until(qtbot, lambda: outside) == [site.url + "/pooling"]
    assert panel.stage.live.view is None
    click(qtbot, panel.stage.live.message.buttons[0])
    wait_for_reader(qtbot, panel, site.url + "/pooling")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux refuses the sandbox to root")
@pytest.mark.parametrize(("user", "switch"), [(0, "1"), (1000, None)])
def test_only_root_goes_without_the_sandbox(monkeypatch, user, switch):
    monkeypatch.delenv("QTWEBENGINE_DISABLE_SANDBOX", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    allow_root()
    assert os.environ.get("QTWEBENGINE_DISABLE_SANDBOX") == switch

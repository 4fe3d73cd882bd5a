"""The program as it is started and ended."""

import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QCoreApplication, QLocale

from hindsift import Library
from hindsift.i18n import tr
from hindsift.sessions.options import INDEX_FOLDER
from hindsift.settings.window import LANGUAGE, THEME
from hindsift_desktop.application import Application
from hindsift_desktop.crash import CrashNotice
from hindsift_desktop.system import platform_advice, prepare_input_method
from hindsift_desktop.window import library_watcher
from tests.desktop.browsing import click, prompt, until
from tests.desktop.steps import chatter, find, land, landed_text
from tests.support.commands import hindsift
from tests.support.logs import write_dsh

COMMAND = [sys.executable, "-m", "hindsift_desktop.main"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about X11 and Wayland")


@pytest.fixture
def application(qtbot, loop, home):
    running = Application(home)
    yield running
    running.quit()
    until(qtbot, lambda: not running._closing)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@pytest.mark.skipif(sys.platform == "win32", reason="asks to quit with a signal")
def test_a_second_launch_defers_and_quitting_while_indexing_leaves_no_process(home):
    for number in range(200):
        write_dsh(Path.home() / ".dsh", f"s{number}", chatter(200))
    with psutil.Popen(COMMAND, stderr=subprocess.PIPE) as first:
        try:
            children = wait_for(lambda: first.children(recursive=True))
            assert subprocess.run(COMMAND, timeout=60).returncode == 0
            assert first.poll() is None
        finally:
            first.terminate()
        assert first.wait(60) == 0 and b"Traceback" not in first.stderr.read()
    assert not any(child.is_running() for child in children)
    assert json.loads((home / "window.json").read_text())["geometry"]
    assert not (home / "window.lock").exists()


def test_starting_loads_no_web_parser_or_model_library():
    heavy = ("httpx", "lxml", "keyring", "onnxruntime", "numpy", "markdown_it", "pygments", "PySide6.QtWebEngineCore")
    script = f"import sys, hindsift_desktop.application; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_an_agent_that_is_first_used_while_the_window_is_open_is_found(qtbot, application, monkeypatch):
    monkeypatch.setattr(library_watcher, "_DISCOVERY_SECONDS", 0)
    application.open(demo=False)
    until(qtbot, lambda: application.window.upkeep.state)
    write_dsh(Path.home() / ".dsh", "late", ["walrus"])
    until(qtbot, lambda: find(qtbot, application.window, "walrus") == ["late"])


def test_the_samples_are_kept_apart(qtbot, application, home, settings, tmp_path):
    write_dsh(Path.home() / ".dsh", "mine", ["My own 连接池."])
    settings.set(INDEX_FOLDER, str(tmp_path / "index"))
    application.open(demo=True)
    window = application.window
    until(qtbot, lambda: window.upkeep.state)
    assert len(found := find(qtbot, window, "连接池")) >= 4 and "mine" not in found
    assert landed_text(land(qtbot, window, "UserById")) == "UserById"
    assert not (tmp_path / "index").exists()
    with Library.open(home) as own:
        assert own.sessions() == []
    click(qtbot, window.status.leave_demo)
    until(qtbot, lambda: application.window is not window and application.window.sidebar.shown)
    until(qtbot, lambda: find(qtbot, application.window, "连接池") == ["mine"])


def test_a_change_of_language_applies_at_once(qtbot, application):
    application.open(demo=False)
    for choice, word in (("zh_CN", "取消"), ("en", "Cancel")):
        before = application.window
        before.services.change(LANGUAGE, choice)
        until(qtbot, lambda before=before: application.window is not before)
        assert QCoreApplication.translate("QPlatformTheme", "Cancel") == word
        assert QLocale().name().startswith(choice)


def test_quitting_waits_for_an_earlier_window_that_is_still_closing(qtbot, application, monkeypatch):
    application.open(demo=False)
    services = application.window.services
    close = services.close

    async def close_slowly():
        await asyncio.sleep(0.3)
        await close()

    monkeypatch.setattr(services, "close", close_slowly)
    application.open(demo=False)
    application.quit()
    until(qtbot, lambda: not application._closing)


def test_an_unexpected_error_is_announced_and_logged_without_its_text(qtbot, loop, home):
    def leak(secret):
        raise KeyError(secret)

    notice = CrashNotice(home)
    try:
        try:
            leak("tvly-" + "sEcReT")
        except KeyError as error:
            raise ValueError("what the user said") from error
    except ValueError as error:
        notice.report(error)
    shown = prompt(qtbot)
    log = notice.log.read_text()
    assert "builtins.KeyError" in log and " leak" in log and str(notice.log) in shown.text.text()
    assert "sEcReT" not in log and "user said" not in log
    shown.accept()


@linux_only
def test_no_display_is_explained():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    result = subprocess.run(COMMAND, env=bare, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and "needs a graphical display" in result.stderr


@linux_only
def test_a_missing_library_is_named(tmp_path):
    advice = platform_advice({"DISPLAY": "somewhere"}, tmp_path, "")
    assert "libqxcb.so" in advice and "apt install" in advice


@pytest.mark.parametrize(
    ("given", "modules"),
    [
        ({"QT_IM_MODULE": "fcitx"}, "ibus"),
        ({"QT_IM_MODULES": "wayland;fcitx5"}, "wayland;ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "ibus"),
        ({"XMODIFIERS": "@im=fcitx", "WAYLAND_DISPLAY": "wayland-0"}, None),
        ({"QT_IM_MODULE": "ibus"}, None),
    ],
)
def test_fcitx_is_reached_through_its_ibus_portal(given, modules):
    prepare_input_method(given)
    assert (given.get("QT_IM_MODULES"), given.get("IBUS_USE_PORTAL")) == (modules, modules and "1")


def test_a_theme_and_a_language_set_by_command_apply_at_once(qtbot, application):
    application.open(demo=False)
    first = application.window
    with qtbot.waitSignal(first.services.theme.changed):
        assert hindsift("config", "set", THEME.key, "dark").status == 0
    assert hindsift("config", "set", LANGUAGE.key, "zh_CN").status == 0
    until(qtbot, lambda: application.window is not first)
    assert tr("Settings") == "设置"
    assert hindsift("config", "set", LANGUAGE.key, "en").status == 0
    until(qtbot, lambda: tr("Settings") == "Settings")
    until(qtbot, lambda: not application._closing)

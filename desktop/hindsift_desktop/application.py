"""The running program: it opens the window, swaps it for the samples', and alone decides when to quit."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import (
    QFileSystemWatcher,
    QLibraryInfo,
    QMessageLogContext,
    QObject,
    Qt,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication, QDialog

from hindsift import __version__
from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.service.served_library import ServedLibrary
from hindsift.settings.window import LANGUAGE, THEME
from hindsift.system.state_folder import state_folder
from hindsift.system.threads import off_loop
from hindsift_desktop.crash import CrashNotice
from hindsift_desktop.demo import open_demo_library
from hindsift_desktop.event_loop import qt_event_loop
from hindsift_desktop.garbage_collection import collecting_on_this_thread
from hindsift_desktop.instance import SingleInstance
from hindsift_desktop.language import Language
from hindsift_desktop.services import Services
from hindsift_desktop.system import leave, platform_advice, refuse
from hindsift_desktop.theme.icons import application_icon
from hindsift_desktop.widgets.dialogs import tell
from hindsift_desktop.window.main_window import MainWindow

_TIMEOUT = 0.4  # seconds that work is given to stop


class Application(QObject):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home = home
        self._language = Language(self)
        self._closing: set[asyncio.Task[None]] = set()
        self.window: MainWindow | None = None
        self._applied: dict[str, str] = {}  # the theme and language in force
        # The settings file is replaced on each change, which ends a watch on the file itself.
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._follow_settings_file)

    def open(self, demo: bool) -> None:
        """A window on the user's library or on the samples, in place of any other."""
        library = open_demo_library(self._home) if demo else ServedLibrary.open(self._home)
        previous = self.window
        if previous:
            previous.save_state()
        self._language.apply(library.settings.get(LANGUAGE))
        self._applied = {setting.key: library.settings.get(setting) for setting in (THEME, LANGUAGE)}
        self._watcher.addPath(str(library.settings.home))
        self.window = window = MainWindow(Services(library), demo)
        window.library_requested.connect(self.open, Qt.ConnectionType.QueuedConnection)
        window.close_requested.connect(self.quit)
        window.services.setting_changed.connect(self._follow_language, Qt.ConnectionType.QueuedConnection)
        if previous:
            window.restoreGeometry(previous.saveGeometry())
            self._close(previous)
        window.show()

    def come_forward(self, demo: bool) -> None:
        if self.window and demo and not self.window.demo:
            self.open(demo)
        elif self.window:
            self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
            self.window.raise_()
            self.window.activateWindow()

    def quit(self) -> None:
        """Harmless to ask for twice."""
        if window := self.window:
            self.window = None
            window.save_state()
            self._close(window)
            asyncio.gather(*self._closing).add_done_callback(lambda _: QApplication.exit())

    def _follow_language(self, key: str) -> None:
        if key != LANGUAGE.key or not self.window:
            return
        if self.window.services.settings.get(LANGUAGE) != self._applied[key]:
            in_settings = any(dialog.isVisible() for dialog in self.window.findChildren(QDialog, "settings"))
            self.open(self.window.demo)
            if in_settings:
                self.window.show_settings("general")

    def _follow_settings_file(self) -> None:
        """Apply a theme or language that another process set, as `hindsift config set` does."""
        if not self.window:
            return
        services = self.window.services
        with suppress(HindsiftError):  # a damaged file is reported by whatever next needs a setting
            if (theme := services.settings.get(THEME)) != self._applied[THEME.key]:
                self._applied[THEME.key] = theme
                services.setting_changed.emit(THEME.key)
            if services.settings.get(LANGUAGE) != self._applied[LANGUAGE.key]:
                services.setting_changed.emit(LANGUAGE.key)

    def _close(self, window: MainWindow) -> None:
        async def in_stages() -> None:
            # Unlike a timeout, this does not wait for work that is slow to take its cancellation.
            for stage in (window.services.close(), off_loop(window.services.library.close)):
                await asyncio.wait([asyncio.ensure_future(stage)], timeout=_TIMEOUT)
            window.deleteLater()
            window.services.deleteLater()

        window.shut_down()
        task = asyncio.ensure_future(in_stages())
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)


def _start_qt() -> QApplication:
    def explain(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            refuse(platform_advice(os.environ, Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)), text))

    # The web engine starts later, and needs both if the window is not to be made anew.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    qInstallMessageHandler(explain)
    qt = QApplication(["hindsift"])
    qInstallMessageHandler(None)
    qt.setApplicationName("Hindsift")
    qt.setApplicationVersion(__version__)
    qt.setDesktopFileName("hindsift")
    qt.setWindowIcon(application_icon())
    qt.setQuitOnLastWindowClosed(False)
    return qt


def run(demo: bool) -> NoReturn:
    qt, home = _start_qt(), state_folder()
    # Painting calls into Python many times, and each call may have to wait this long for a busy thread.
    sys.setswitchinterval(0.0005)
    with collecting_on_this_thread(), qt_event_loop(qt) as loop:
        application, instance = Application(home), SingleInstance(home)
        CrashNotice(home, application).install(loop)
        try:
            if not instance.claim(demo):
                leave(0)
            application.open(demo)
        except HindsiftError as error:
            print(error.message, file=sys.stderr)
            tell(None, tr("Hindsift cannot start"), error.message).finished.connect(lambda: qt.exit(2))
        instance.launched_again.connect(application.come_forward)
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(number, lambda: application.quit() if application.window else qt.exit(2))
        gc.freeze()  # modules live for ever, and looking through them again would stall the window
        status = qt.exec()
        instance.release()
        leave(status)

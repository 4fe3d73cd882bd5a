"""One window for each state folder: a second launch asks the first to come forward."""

import ctypes
import os
import sys
from hashlib import blake2b
from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QLockFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.system.state_folder import private_folder

_DEMO, _LIBRARY = b"d", b"l"
_ANY_PROCESS = -1


class SingleInstance(QObject):
    launched_again = Signal(bool)  # whether it asked for the samples

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home = home
        self._name = "hindsift-" + blake2b(os.fsencode(home.resolve()), digest_size=8).hexdigest()
        self._lock = QLockFile(str(home / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only when its process is gone
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self, demo: bool) -> bool:
        """False when another window has been told instead. That one may be just starting, or just quitting."""
        private_folder(self._home)
        deadline = QDeadlineTimer(5000)
        while not self._lock.tryLock(0) and self._lock.error() == QLockFile.LockError.LockFailedError:
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(200):
                if sys.platform == "win32":  # or the other window only flashes in the taskbar
                    ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
                socket.write(_DEMO if demo else _LIBRARY)
                socket.waitForBytesWritten(1000)
                return False
            if deadline.hasExpired():
                raise HindsiftError(tr("Hindsift is already running, but does not answer. Close it and try again."))
            QThread.msleep(50)
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.readyRead.connect(lambda: self.launched_again.emit(socket.readAll().data() == _DEMO))
        socket.disconnected.connect(socket.deleteLater)

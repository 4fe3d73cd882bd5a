"""Which of the files that PyInstaller finds belong in the app."""

import re
import sys
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]  # place in the app, source, kind

# What the window and the web engine link to. All are under the LGPL; several modules in the wheels are GPL only.
QT_MODULES = frozenset(
    """Core DBus Gui Network OpenGL Positioning PrintSupport Qml QmlMeta QmlModels QmlWorkerScript Quick QuickWidgets
    Svg WaylandClient WebChannel WebEngineCore WebEngineWidgets Widgets XcbQpa""".split()  # noqa: SIM905
)
UNWANTED_IMPORTS = [
    *("readline", "dbm.gnu", "_gdbm", "_dbm"),  # they link to GPL libraries
    *("PySide6.QtOpenGL", "PySide6.QtPositioning", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtQuickWidgets"),
    *("curses", "hypothesis", "mypy", "psutil", "pytest", "setuptools", "tkinter", "yaml"),
]
_QT_LIBRARY = re.compile(r"Qt6(\w+)\.(?:so|dll)|Qt(\w+)\.framework|^Qt([A-Z]\w+)$")
_UNUSED = re.compile(
    r"""PySide6/(Qt/)?(
        qml/
      | plugins/(egldeviceintegrations|generic|networkinformation|position|printsupport|qmltooling|tls)/
      | plugins/platforms/\w*(eglfs|linuxfb|minimal|vkkhr|vnc)
      | plugins/wayland-(shell-integration/(?!libxdg-shell)|graphics-integration-client/.*-server)
      | translations/(?!qtbase_zh_CN|qtwebengine_locales)
    )
    | qtwebengine_devtools_resources
    | locales/(?!en-US|zh-CN)[\w-]+\.pak
    | spellchecker/resources/(?!en\.)""",
    re.VERBOSE,
)
# Python's own needs, and the X11 helpers that desktops often lack. The rest must match the user's graphics drivers,
# fonts and sound, so it comes from the user's system.
_CARRIED_ON_LINUX = re.compile(
    r"lib(python|bz2|crypto|ffi|lzma|mpdec|sqlite3|ssl|uuid|zstd|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)


def wanted(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if _is_wanted(*entry)]


def is_system_library(place: str, source: str) -> bool:
    return sys.platform == "linux" and place.startswith("lib") and source.startswith(("/lib", "/usr/lib"))


def _is_wanted(place: str, source: str, kind: str) -> bool:
    place = PurePath(place).as_posix()
    if _UNUSED.search(place) or not _qt_allows(place):
        return False
    if kind == "BINARY" and "/plugins/" in place:
        return all(_qt_allows(Path(needed).name) for needed, _ in get_imports(source))
    return "/" in place or not is_system_library(place, source) or bool(_CARRIED_ON_LINUX.match(place))


def _qt_allows(place: str) -> bool:
    library = _QT_LIBRARY.search(place)
    return not library or "".join(library.groups("")) in QT_MODULES

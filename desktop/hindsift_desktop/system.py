"""What the machine must offer before a window can open, and what to say when it does not."""

import ctypes
import os
import sys
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import NoReturn

from hindsift.i18n import tr

_M_ARENA_MAX, _ERROR_ICON = -8, 0x10
_DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4"
    " libxcb-keysyms1 libxcb-shape0 libxcb-image0 libxcb-render-util0 libxcb-xinerama0"
    " libwayland-cursor0 libwayland-egl1"
)


def leave(status: int) -> NoReturn:
    """End at once. A usual exit would wait for threads that are stuck in a keyring or a name look-up."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)


def refuse(advice: str) -> NoReturn:
    print(advice, file=sys.stderr)
    if sys.platform == "win32":  # a windowed program has no terminal to print in
        ctypes.windll.user32.MessageBoxW(None, advice, "Hindsift", _ERROR_ICON)
    leave(2)


def missing_library_advice(error: Exception) -> str:
    if sys.platform != "linux":
        return tr("Hindsift's window cannot start: {reason}", reason=error)
    return tr(
        "Hindsift's window needs a system library that is missing ({reason}).\n"
        "On Debian and Ubuntu: sudo apt install {packages}\n"
        "Elsewhere, install the packages for Qt 6 on X11. The `hindsift` command works without them.",
        reason=error,
        packages=_DEBIAN_PACKAGES,
    )


def platform_advice(environment: Mapping[str, str], plugins: Path, qt_says: str) -> str:
    """Why Qt could not start: its own words blame a missing library even when there is just no display."""
    if sys.platform == "linux" and not environment.get("QT_QPA_PLATFORM", "").startswith(("off", "min")):
        if not (display := environment.get("DISPLAY") or environment.get("WAYLAND_DISPLAY")):
            return tr(
                "Hindsift's window needs a graphical display, and neither DISPLAY nor WAYLAND_DISPLAY is set.\n"
                "Start it from a desktop, or with `ssh -X`. The `hindsift` command works in any terminal."
            )
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            return missing_library_advice(error)
        return tr("Hindsift cannot connect to the display {display}. Check that it is running.", display=display)
    return tr("Hindsift's window cannot start: {reason}", reason=qt_says)


def share_memory_between_threads() -> None:
    """glibc gives each thread a heap of its own, so every thread that has ever searched would keep its peak."""
    if configure := getattr(ctypes.CDLL(None), "mallopt", None):
        configure(_M_ARENA_MAX, 2)


def prepare_input_method(environment: MutableMapping[str, str]) -> None:
    """PySide6 has no plug-in for fcitx, but fcitx5 also answers as IBus's portal, and there is a plug-in for that."""
    listed = environment.get("QT_IM_MODULES") or environment.get("QT_IM_MODULE")
    if not listed and "fcitx" in environment.get("XMODIFIERS", "") and not environment.get("WAYLAND_DISPLAY"):
        listed = "fcitx"
    if listed and "fcitx" in listed:
        modules = ["ibus" if name.startswith("fcitx") else name for name in listed.split(";")]
        environment.update(QT_IM_MODULES=";".join(modules), QT_IM_MODULE="ibus", IBUS_USE_PORTAL="1")

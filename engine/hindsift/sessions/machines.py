"""Sessions from other machines.

Their folders are stored as `laptop:/home/me/app`, as scp writes them. No comparison of paths can then take one for
the folder of the same name here, so no agent is given it by accident.
"""

import re

from hindsift.errors import InputError
from hindsift.i18n import tr

THIS_MACHINE = ""
_LONGEST_MADE_NAME = 40
_NAME = re.compile(r"\w[\w.-]{1,62}")  # a single letter would be a Windows drive
_ON_MACHINE = re.compile(rf"({_NAME.pattern}):(.+)", re.DOTALL)


def checked_machine(name: str) -> str:
    """The name without spaces around it. Empty means this machine."""
    name = name.strip()
    if name and not _NAME.fullmatch(name):
        raise InputError(
            tr("“{name}” cannot name a machine. Use 2 to 63 letters, digits, dots or hyphens, as in laptop.", name=name)
        )
    return name


def split_folder(folder: str) -> tuple[str, str]:
    """The machine, and the folder as it is called there."""
    elsewhere = _ON_MACHINE.fullmatch(folder)
    return (elsewhere[1], elsewhere[2]) if elsewhere else (THIS_MACHINE, folder)


def on_machine(machine: str, folder: str | None) -> str | None:
    """The folder as it is stored for a source of that machine, whichever machine it named before."""
    if not folder:
        return folder
    bare = split_folder(folder)[1]
    return f"{machine}:{bare}" if machine else bare


def moved(folder: str | None, before: str, after: str) -> str | None:
    """Once its source's machine has another name. A folder on a third machine, as in a remote window, stays there."""
    return on_machine(after, folder) if folder and split_folder(folder)[0] == before else folder


def machine_named_after(text: str) -> str:
    """A usable name from a host's or a folder's."""
    name = re.sub(r"[^\w.-]+", "-", text).strip(".-")[:_LONGEST_MADE_NAME]
    return name if _NAME.fullmatch(name) else "other"

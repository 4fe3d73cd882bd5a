"""The small files in which agents keep a session's title and folder, beside its log."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from hindsift.sessions.machines import machine_named_after, on_machine
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Row
from hindsift.sessions.sources.collector import MISSHAPEN

_LARGEST = 32 << 20
_DRIVE = re.compile(r"/[A-Za-z]:")
_Facts = TypeVar("_Facts")


def read_sidecar(path: Path, parse: Callable[[bytes], _Facts]) -> _Facts | None:
    """None if it is absent or damaged. What `parse` gives is kept until the file changes, so it should be small."""
    try:
        status = os.stat(path)
        facts: _Facts = _parsed(path, parse, status.st_size, status.st_mtime_ns)
    except (OSError, *MISSHAPEN):
        return None
    return facts


@lru_cache(maxsize=20_000)
def _parsed(path: Path, parse: Callable[[bytes], Any], _size: int, _modified_ns: int) -> Any:
    with path.open("rb") as file:
        return parse(file.read(_LARGEST).removeprefix(BOM_UTF8))


def plain_fields(content: bytes) -> Row:
    """Of a JSON object, those that hold no list or object."""
    return {name: value for name, value in lines.decode(content).items() if not isinstance(value, dict | list)}


def fields_in(path: Path) -> Row:
    return read_sidecar(path, plain_fields) or {}


def workspace_folder(storage: Path) -> str | None:
    """The folder that is open in the VS Code window to which this part of `workspaceStorage` belongs."""
    workspace = fields_in(storage / "workspace.json")
    if isinstance(file := workspace.get("workspace"), str):
        return path_of_uri(file.rpartition("/")[0])
    return path_of_uri(workspace.get("folder"))


def path_of_uri(uri: object) -> str | None:
    """Of a URI as VS Code writes one, in text or as an object. A remote window's path names its machine."""
    if isinstance(uri, dict):
        scheme, host, path = uri.get("scheme"), str(uri.get("authority") or ""), uri.get("path") or uri.get("fsPath")
    elif isinstance(uri, str):
        parts = urlsplit(uri)
        scheme, host, path = parts.scheme, unquote(parts.netloc), unquote(parts.path)
    else:
        return None
    if not path or not isinstance(path, str):
        return None
    if scheme == "vscode-remote":
        return on_machine(machine_named_after(host.removeprefix("ssh-remote+")), path)
    if host:
        return f"//{host}{path}".replace("/", "\\")
    return path[1:].replace("/", "\\") if _DRIVE.match(path) else path

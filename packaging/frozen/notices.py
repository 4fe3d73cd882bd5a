"""The app's `licences` folder: the terms of everything that it carries."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from string import Template

from contents import Entry, is_system_library
from PySide6.QtCore import qVersion

_HERE = Path(__file__).parent
_TERMS = re.compile(r"licen[cs]e|copying|notice|authors|\.spdx$", re.IGNORECASE)


def write_notices(folder: Path, entries: list[Entry]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_HERE / "licences", folder)
    _copy(_HERE.parents[1] / "LICENSE", folder / "hindsift" / "LICENSE")
    rows = [_python(folder), *_distributions(folder, {source for _, source, _ in entries})]
    rows += _system_libraries(folder, [source for place, source, _ in entries if is_system_library(place, source)])
    readme = folder / "README.txt"
    text = Template(readme.read_text(encoding="utf-8")).substitute(qt=qVersion(), components="\n".join(rows))
    readme.write_text(text, encoding="utf-8")


def _python(folder: Path) -> str:
    source = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    _copy(Path(source, "LICENSE.txt"), folder / "python" / "LICENSE.txt")
    return f"Python {platform.python_version()}: PSF-2.0"


def _distributions(folder: Path, carried: set[str]) -> list[str]:
    rows = []
    for package in metadata.distributions():
        files = package.files or []
        if package.name == "hindsift" or carried.isdisjoint(str(file.locate()) for file in files):
            continue
        # Some wheels state their terms in their metadata alone.
        for file in files:
            if file.name == "METADATA" or (_TERMS.search(file.as_posix()) and file.suffix not in (".py", ".pyc")):
                place = [part for part in file.parts if part != ".." and not part.endswith(".dist-info")]
                _copy(Path(file.locate()), folder.joinpath(package.name, *place))
        rows.append(f"{package.name} {package.version}: {_licence_name(package)}")
    return sorted(rows, key=str.lower)


def _licence_name(package: metadata.Distribution) -> str:
    fields = package.metadata
    classified = [line.rpartition(":: ")[2] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    stated = fields.get("License-Expression") or ", ".join(classified) or fields.get("License") or "see its folder"
    return stated.strip().splitlines()[0]


def _system_libraries(folder: Path, libraries: list[str]) -> list[str]:
    if not shutil.which("dpkg-query"):
        return [f"{Path(library).name}: see the package that supplied it" for library in libraries]
    rows = set()
    for library in libraries:
        owner = subprocess.check_output(["dpkg-query", "--search", f"*/{Path(library).name}"], text=True).split(":")[0]
        _copy(Path("/usr/share/doc", owner, "copyright"), folder / owner / "copyright")
        rows.add(f"{owner}: see its folder")
    return sorted(rows)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)

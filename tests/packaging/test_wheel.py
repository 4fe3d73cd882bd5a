"""What an install gets: every file, and a declared source for every import."""

import ast
import re
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import hindsift

ROOT = Path(__file__).parents[2]
PACKAGES = [ROOT / "engine/hindsift", ROOT / "desktop/hindsift_desktop", ROOT / "resources/hindsift_resources"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def test_the_wheel_holds_every_module_and_resource_and_nothing_else(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [(file, package.parent) for package in PACKAGES for file in package.rglob("*") if file.is_file()]
    assert held == {file.relative_to(top).as_posix() for file, top in files if "__pycache__" not in file.parts}
    assert f"hindsift-{hindsift.__version__}-" in wheel


def test_every_imported_library_is_a_dependency():
    imported = set()
    for source in (file for package in PACKAGES for file in package.rglob("*.py")):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    suppliers, declared = metadata.packages_distributions(), names(PROJECT["dependencies"])
    foreign = imported - sys.stdlib_module_names - {package.name for package in PACKAGES}
    suppliers |= {"PySide6": ["PySide6"], "shiboken6": ["PySide6"]}  # that distribution only gathers Qt's wheels
    assert {name for name in foreign if declared.isdisjoint(names(suppliers.get(name, [name])))} == set()


def test_every_dependency_is_pinned_for_the_set_up_scripts():
    extras = PROJECT["optional-dependencies"]
    pinned = re.findall(r"^(\S+)==", (ROOT / "packaging/constraints.txt").read_text(encoding="utf-8"), re.MULTILINE)
    assert names([*PROJECT["dependencies"], *extras["test"], *extras["lint"], *extras["freeze"]]) <= names(pinned)

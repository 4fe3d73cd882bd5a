"""PyInstaller's recipe: one folder with `hindsift-desktop` and `hindsift`, and on macOS Hindsift.app around it."""

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from contents import UNWANTED_IMPORTS, wanted
from icon import render_icon
from notices import write_notices

from hindsift import __version__
from hindsift_resources import resource

HERE, WORK, APP = Path(SPECPATH), Path(workpath), Path(DISTPATH, "hindsift")
ICON_NAME = {"win32": "hindsift.ico", "darwin": "hindsift.icns"}.get(sys.platform)
icon = ICON_NAME and render_icon(WORK / ICON_NAME)

analysis = Analysis(
    [str(HERE / "entry.py")],
    # Package roots export lazily, and commands and pickles name their modules, which PyInstaller cannot see.
    hiddenimports=[
        *collect_submodules("hindsift", on_error="raise"),
        *collect_submodules("hindsift_desktop", on_error="raise"),
        "httpcore2",
    ],
    datas=[
        *collect_data_files("hindsift_resources"),
        *collect_data_files("publicsuffixlist", includes=["*.dat"]),
        *collect_data_files("spellchecker"),
        *(file for name in ("mcp", "httpx2", "httpcore2") for file in copy_metadata(name)),
    ],
    excludes=UNWANTED_IMPORTS,
    module_collection_mode={"chardet": "py"},  # it is under the LGPL, so it stays replaceable
)
binaries, datas = wanted(analysis.binaries), wanted(analysis.datas)
write_notices(WORK / "licences", [*analysis.pure, *analysis.scripts, *binaries, *datas])

archive = PYZ(analysis.pure)
programs = [
    EXE(
        archive,
        analysis.scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        upx=False,
    )
    for name, console in (("hindsift-desktop", False), ("hindsift", True))
]
folder = COLLECT(*programs, binaries, datas, name=APP.name, upx=False)
shutil.copytree(WORK / "licences", APP / "licences")

if sys.platform == "linux":
    shutil.copytree(HERE.parent / "linux", APP, dirs_exist_ok=True)
    shutil.copy(resource("icons", "hindsift.svg"), APP)
elif sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(WORK / "licences"), prefix="licences"),
        name="Hindsift.app",
        icon=icon,
        version=__version__,
        bundle_identifier="app.hindsift.Hindsift",
        info_plist={
            "CFBundleExecutable": "hindsift-desktop",
            "CFBundleLocalizations": ["en", "zh-Hans"],
            "LSApplicationCategoryType": "public.app-category.developer-tools",
            "LSBackgroundOnly": False,  # PyInstaller would infer True from the console program
            "NSHighResolutionCapable": True,
        },
    )

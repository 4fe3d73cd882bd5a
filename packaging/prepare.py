"""Set-up shared by start.py and check.py: system packages, then a private environment in .venv."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PINS = "packaging/constraints.txt"

QT_PACKAGES = """
libasound2 libdbus-1-3 libegl1 libfontconfig1 libgbm1 libgl1 libglib2.0-0 libgssapi-krb5-2 libnss3 libxcomposite1
libxdamage1 libxfixes3 libxi6 libxkbcommon-x11-0 libxkbfile1 libxrandr2 libxtst6 libxcb-cursor0 libxcb-icccm4
libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xinerama0 libwayland-cursor0 libwayland-egl1
ca-certificates fonts-dejavu-core fonts-inter fonts-noto-cjk fonts-noto-color-emoji
"""


def run(*command: "str | Path") -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(f"This step failed (exit status {status}): {' '.join(map(str, command))}")


def prepare(extras: str = "", packages: str = "", where_offered: str = "") -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit(f"Hindsift needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}.")
    if sys.platform == "linux":
        _install_system_packages((QT_PACKAGES + packages).split(), where_offered.split())
    inputs = (ROOT / "pyproject.toml").read_bytes() + (ROOT / PINS).read_bytes() + f"{ROOT}{sys.version}".encode()
    done = ENVIRONMENT / f"installed-{extras}-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if not done.exists():
        print(f"Installing Python packages into {ENVIRONMENT}. The first time takes a few minutes.", flush=True)
        run(sys.executable, "-m", "venv", ENVIRONMENT)
        # Some pinned releases have no wheel for Intel Macs or for macOS 14, where earlier ones do.
        pins = [] if sys.platform == "darwin" else ["-c", PINS]
        project = f".[{extras}]" if extras else "."
        run(PROGRAMS / "python", "-m", "pip", "install", "-q", "--prefer-binary", *pins, "-e", project)
        done.touch()


def _install_system_packages(needed: "list[str]", where_offered: "list[str]") -> None:
    if not shutil.which("apt-get"):
        print("If something is missing, install your system's equivalents of these Debian packages:", *needed)
        return
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        needed.append(f"python3.{sys.version_info.minor}-venv")
    listing = _output("dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n")
    installed = {line.split()[1].removesuffix("t64") for line in listing.splitlines() if line.startswith("installed ")}
    if not (missing := [name for name in needed if name not in installed]) and installed.issuperset(where_offered):
        return
    print("Installing system packages:", *missing, *sorted(set(where_offered) - installed), flush=True)
    if os.geteuid() and not shutil.which("sudo"):
        sys.exit("That needs root. Ask an administrator to install them with apt-get, then run this again.")
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    run(*apt, "update")
    offered = set(_output("apt-cache", "pkgnames").split())
    # Debian 13 and Ubuntu 24.04 renamed some libraries.
    names = [f"{name}t64" if f"{name}t64" in offered else name for name in missing]
    run(*apt, "install", "-y", "--no-install-recommends", *names, *offered.intersection(where_offered))


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout

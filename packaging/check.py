"""Set up what is missing, then run the tests. Arguments go to pytest; --lint runs the static checks instead."""

import os
import shutil
import subprocess
import sys

from prepare import ENVIRONMENT, PROGRAMS, ROOT, prepare, run

TEST_PACKAGES = "dbus-daemon gnome-keyring iproute2 xauth xdotool xvfb"


def models() -> dict[str, str]:
    """Fetched here, since the tests themselves may not leave loopback."""
    if "HINDSIFT_TEST_MODELS" in os.environ:
        return {}
    home = ENVIRONMENT / "test-models"
    install = subprocess.run(
        [PROGRAMS / "hindsift", "models", "install"], env=os.environ | {"HINDSIFT_HOME": str(home)}
    )
    if install.returncode:
        if os.environ.get("CI") == "true":
            sys.exit("The local models could not be fetched, and CI does not go on without them.")
        print("The local models could not be fetched, so their tests will be skipped.")
        return {}
    return {"HINDSIFT_TEST_MODELS": str(home / "models")}


def without_network() -> list[str]:
    """Where the system allows it, a network of loopback alone, which also holds in dsh and Chromium."""
    wrapper = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    works = shutil.which("unshare") and not subprocess.run([*wrapper, "true"], capture_output=True).returncode
    return wrapper if works else []


prepare("test,lint", TEST_PACKAGES, where_offered="searx")
if sys.argv[1:] == ["--lint"]:
    run(PROGRAMS / "ruff", "check", ".")
    run(PROGRAMS / "ruff", "format", "--check", ".")
    run(PROGRAMS / "mypy")
    run(PROGRAMS / "lint-imports")
else:
    command = [*without_network(), str(PROGRAMS / "python"), "-m", "pytest", "-q", *sys.argv[1:]]
    sys.exit(subprocess.run(command, cwd=ROOT, env=os.environ | models()).returncode)

import configparser
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "packaging/linux/add-to-menu"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="about desktop entries")


def installed():
    return sorted(file for file in Path.home().rglob("hindsift.*"))


def test_the_entry_names_the_program_wherever_it_is_and_can_be_removed(tmp_path):
    program = tmp_path / '我的 "apps" 100%' / "hindsift-desktop"
    program.parent.mkdir()
    program.touch(0o755)
    subprocess.run(["sh", SCRIPT, program.name], cwd=program.parent, check=True)
    entry, icon = installed()
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(entry, encoding="utf-8")
    fields = parser["Desktop Entry"]
    assert shlex.split(fields["Exec"].replace("\\\\", "\\").replace("%%", "%")) == ["env", str(program)]
    assert icon.name == fields["Icon"] + ".svg"
    subprocess.run(["sh", SCRIPT, "--remove"], check=True)
    assert installed() == []


def test_a_missing_program_is_refused(tmp_path):
    ran = subprocess.run(["sh", SCRIPT, tmp_path / "nothing"], capture_output=True, text=True)
    assert (ran.returncode, "was not found" in ran.stderr, installed()) == (2, True, [])

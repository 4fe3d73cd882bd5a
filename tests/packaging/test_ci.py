"""CI cannot pass with the tests of the models, searx or the keyring left out."""

import os
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

ROOT = Path(__file__).parents[2]
NEEDY_TESTS = """
from tests.support.models import with_models
from tests.support.searx import searx
from tests.support.secret_service import secret_service

def test_models(with_models): ...
def test_searx(searx): ...
def test_keyring(secret_service): ...
"""


@pytest.mark.parametrize(("ci", "outcome"), [("true", "3 errors"), ("", "3 skipped")])
def test_a_missing_need_fails_in_ci_alone(tmp_path, ci, outcome):
    (tmp_path / "test_needy.py").write_text(NEEDY_TESTS)
    environment = os.environ | {"CI": ci, "PATH": "", "HINDSIFT_TEST_MODELS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.conftest", "-p", "no:cacheprovider", tmp_path]
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    assert outcome in run.stdout
    assert run.stdout.count("\nCI may not skip this test") == (3 if ci else 0)


@pytest.mark.parametrize("ci", ["true", ""])
def test_check_stops_in_ci_when_the_models_cannot_be_fetched(tmp_path, monkeypatch, ci):
    prepare = SimpleNamespace(ENVIRONMENT=tmp_path, PROGRAMS=tmp_path, ROOT=ROOT, prepare=mock.Mock(), run=None)
    monkeypatch.setitem(sys.modules, "prepare", prepare)
    monkeypatch.setattr(sys, "argv", ["check.py"])
    monkeypatch.setenv("CI", ci)
    monkeypatch.delenv("HINDSIFT_TEST_MODELS", raising=False)
    commands = []

    def run(command, **_):
        commands.append(command)
        return SimpleNamespace(returncode=int("install" in command))

    monkeypatch.setattr(subprocess, "run", run)
    with pytest.raises(SystemExit) as stopped:
        runpy.run_path(str(ROOT / "packaging" / "check.py"))
    assert bool(stopped.value.code) == bool(ci)
    assert any("pytest" in command for command in commands) != bool(ci)

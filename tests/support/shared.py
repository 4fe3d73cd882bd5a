"""Third-party data is read in place from the folder `shared` beside the checkout."""

import json
from pathlib import Path

import pytest
import zstandard

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

needs_shared = pytest.mark.skipif(not DATA.is_dir(), reason="the third-party data in ../shared is absent")


def rows(relative_path):
    """The rows of a compressed JSON Lines file under DATA."""
    with zstandard.open(DATA / relative_path, "rb") as file:
        return [json.loads(line) for line in file.read().split(b"\n") if line]

"""The real models, for tests and benchmarks: HINDSIFT_TEST_MODELS names a folder of installed ones."""

import os
from pathlib import Path

import pytest

from hindsift.settings.store import Settings
from tests.support.needs import missing

MODELS_FOLDER = Path(os.environ["HINDSIFT_TEST_MODELS"]).absolute() if os.environ.get("HINDSIFT_TEST_MODELS") else None


def link_models(home):
    """Settings of the state folder `home`, which now has the models. They are loaded once for all homes."""
    Path(home).mkdir(parents=True, exist_ok=True)
    Path(home, "models").symlink_to(MODELS_FOLDER, target_is_directory=True)
    return Settings(home)


def need_models():
    if not MODELS_FOLDER:
        missing("set HINDSIFT_TEST_MODELS to the `models` folder that `hindsift models install` made")


@pytest.fixture
def with_models(home):
    need_models()
    return link_models(home)

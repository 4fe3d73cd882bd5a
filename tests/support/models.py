"""The real models, for tests and benchmarks: HINDSIFT_TEST_MODELS names a folder of installed ones."""

import os
from pathlib import Path

import pytest

from hindsift.settings.store import Settings

MODELS_FOLDER = Path(os.environ["HINDSIFT_TEST_MODELS"]).absolute() if os.environ.get("HINDSIFT_TEST_MODELS") else None


def link_models(home):
    """Settings of the state folder `home`, which now has the models. They are loaded once for all homes."""
    Path(home).mkdir(parents=True, exist_ok=True)
    Path(home, "models").symlink_to(MODELS_FOLDER, target_is_directory=True)
    return Settings(home)


@pytest.fixture
def with_models(home):
    if not MODELS_FOLDER:
        pytest.skip("set HINDSIFT_TEST_MODELS to the `models` folder that `hindsift models install` made")
    return link_models(home)

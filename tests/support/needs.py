"""What a test does without something that CI must have."""

import os

import pytest


def missing(reason):
    """Skip the test, or fail it in CI, where a skip would pass unnoticed."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI may not skip this test: {reason}", pytrace=False)
    pytest.skip(reason)

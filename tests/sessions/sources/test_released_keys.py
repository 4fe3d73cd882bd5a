"""Citations hang on events' keys, so a reader must go on giving every key that the first release gave."""

import json

import pytest

from tests.support.reading import sessions_in
from tests.support.samples import RECORDED

RELEASED = json.loads((RECORDED / "first_release_keys.json").read_bytes())


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_key_is_still_given(name):
    given = {f"{event.key:x}" for _, events in sessions_in(RECORDED / name).values() for event in events}
    assert set(RELEASED[name].split()) - given == set()

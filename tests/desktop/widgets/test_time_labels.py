import time

import pytest

from hindsift_desktop.widgets.time_labels import short_time


@pytest.mark.parametrize(("seconds_ago", "shown"), [(-20, "now"), (5, "now"), (310, "5 min"), (7300, "2 h")])
def test_recent_times_are_ages(qapp, seconds_ago, shown):
    assert short_time(round((time.time() - seconds_ago) * 1000)) == shown

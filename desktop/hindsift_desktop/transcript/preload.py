"""Loads what the first transcript will need while the user is still reading the list."""

from hindsift.research.ratings import Ratings
from hindsift.settings.store import Settings
from hindsift_desktop.transcript import fold_rows, message_rows  # noqa: F401
from hindsift_desktop.transcript.marking import markdown_rows


def warm_up(settings: Settings) -> None:
    markdown_rows("```python\npass\n```\n```bash\ntrue\n```", "", lambda text: [])
    Ratings(settings.home).rate("https://example.org")

"""Results as JSON, the same for `--json` and for agents."""

from typing import Any

Json = dict[str, Any]

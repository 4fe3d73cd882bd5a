"""Which of a backup's settings a restore takes. It lifts no exclusion, and grants no permission unless asked to."""

import json
from fnmatch import fnmatchcase
from typing import Any

from hindsift.sessions.options import EXCLUDED_PROJECTS, EXCLUDED_SESSIONS

# What agents may read, which programs are run, and where queries, claims and keys are sent.
_PERMISSIONS = (
    *("agents.*", "providers.channels", "providers.*.command", "providers.*.base_url"),
    *("providers.*.use_environment_key", "network.proxy", "fetch.allowed_hosts", "research.private"),
    *("judge.enabled", "judge.base_url", "models.base_url"),
)


def restored_settings(ours: dict[str, Any], theirs: dict[str, Any], permissions_too: bool) -> tuple[bytes, list[str]]:
    """Returns the new settings file, and the keys whose values in the backup were not taken."""
    merged, withheld = dict(theirs), []
    for key in (EXCLUDED_SESSIONS.key, EXCLUDED_PROJECTS.key):
        if key in ours:
            merged[key] = list(dict.fromkeys([*ours[key], *theirs.get(key, ())]))
    for key in sorted(ours.keys() | theirs.keys()):
        if permissions_too or ours.get(key) == theirs.get(key) or not _is_permission(key):
            continue
        if key in theirs:
            withheld.append(key)
            del merged[key]
        if key in ours:
            merged[key] = ours[key]
    return json.dumps(merged, ensure_ascii=False, indent=2, sort_keys=True).encode() + b"\n", withheld


def _is_permission(key: str) -> bool:
    return any(fnmatchcase(key, pattern) for pattern in _PERMISSIONS)

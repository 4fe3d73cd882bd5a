"""Tool arguments as models write them: a usual name for one is understood, and anything else is refused in words."""

import re
from collections.abc import Collection, Sequence

from pydantic import BeforeValidator, ValidationError

from hindsift.errors import InputError
from hindsift.serialize import Json

AS_LIST = BeforeValidator(lambda value: value if value is None or isinstance(value, list) else [value])

# No tool has two parameters of one group.
_SYNONYMS = [
    group.split()
    for group in (
        "session session_id",
        "query queries pattern text q",
        "limit count top top_n top_k max_results num_results",
        "types type",
        "sites site",
        "providers provider channels channel",
        "from_seq seq_from start_seq seq_start min_seq",
        "to_seq seq_to end_seq seq_end max_seq",
        "after since from_time",
        "before until to_time",
        "regex is_regex regexp",
        "all_sessions include_subagents all",
    )
]


def under_own_names(arguments: Json, parameters: Sequence[str], required: Collection[str] = ()) -> Json:
    """The arguments by the tool's own names, without nulls. In a `required` one, "null" is a word like any other."""
    if "claims" in parameters and "claim" in arguments:
        return {"claims": [arguments]}
    named: Json = {}
    for given, value in arguments.items():
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", given).lower()
        meant = next((group for group in _SYNONYMS if name in group), [name])
        if not (parameter := next((one for one in parameters if one in meant), None)):
            raise InputError(f"This tool has no argument `{given}`. It takes: {', '.join(parameters)}.")
        if parameter in named:
            raise InputError(f"`{given}` repeats `{parameter}`. Give it once.")
        if parameter not in required and isinstance(value, list) and value:
            value = [item for item in value if not _is_null(item)] or None
        if value is not None and (parameter in required or not _is_null(value)):
            named[parameter] = value
    return named


def _is_null(value: object) -> bool:
    """Models write null for what they mean to leave out, and some clients pass that on as text."""
    return value is None or (
        isinstance(value, str) and value.strip() in ("null", "None", "undefined", "[null]", '["null"]')
    )


def complaint(error: ValidationError) -> str:
    return " ".join(f"`{'.'.join(map(str, one['loc']))}`: {one['msg']}." for one in error.errors()[:5])

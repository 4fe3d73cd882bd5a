"""The user's regular expressions. They are RE2's, which takes linear time whatever the pattern."""

import re
from typing import cast

from hindsift.errors import InputError
from hindsift.i18n import tr


def compile_pattern(pattern: str) -> re.Pattern[str]:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return cast(re.Pattern[str], re2.compile(pattern, options))
    except (re2.error, UnicodeError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise InputError(
            tr(
                "This regular expression cannot be used ({reason}). Look-around and back-references are not supported.",
                reason=reason,
            )
        ) from error

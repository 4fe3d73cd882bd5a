"""Hiding secrets. Everything here answers from one table of rules, in `hindsift.text.secrets`."""

import re
from urllib.parse import unquote

MASK = "[secret]"

_SHORTEST_SURE_KEY = 16


def mask(text: str) -> str:
    """The text with MASK for each secret. Line numbers stay true, and time is linear in the text's length."""
    return _replaced(text, secret_spans(text), MASK)


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each secret, in no order. They may overlap."""
    from hindsift.text.secrets import scan

    return scan.secret_spans(text)


def holds_secret(text: str) -> bool:
    """Whether an address or a command line would present a user name, password, token or signature."""
    has_user = re.match(r"\s*https?://[^/?#\s]*@", text, re.IGNORECASE)
    return bool(has_user or secret_spans(text) or secret_spans(unquote(text)))


def is_secret_name(name: str) -> bool:
    """Whether a variable, header, flag or setting of this name is meant for a secret."""
    from hindsift.text.secrets.names import is_secret_name

    return is_secret_name(name)


def without_keys(query: str) -> str:
    """A web query should lose no ordinary word, so only what is a secret beyond doubt is taken out."""
    certain = [
        (start, end)
        for start, end in secret_spans(query)
        if query.startswith("@", end) or (end - start >= _SHORTEST_SURE_KEY and re.search(r"\d", query[start:end]))
    ]
    return _replaced(query, certain, "")


def _replaced(text: str, spans: list[tuple[int, int]], stand_in: str) -> str:
    pieces, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            pieces += [text[at:start], stand_in]
        pieces.append("\n" * text.count("\n", max(at, start), end))
        at = max(at, end)
    return "".join([*pieces, text[at:]])

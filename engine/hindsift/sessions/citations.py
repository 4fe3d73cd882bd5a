"""A citation names a session and an event by digests of their content, so renumbering does not disturb it."""

import re
from hashlib import blake2b, sha256

_CITATION = re.compile(r"hs-([0-9a-f]{14})-([0-9a-f]{16})", re.IGNORECASE)
_WRAPPING = " \t\r\n\u3000\"'`<>[]().,;“”‘’，。（）"


def digest(text: str) -> int:
    """56 bits: a positive SQLite integer."""
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest())


def content_digest(content: bytes) -> bytes:
    """Names an image or a block of steps, so that it is stored once."""
    return sha256(content).digest()[:16]


def session_tag(source: str, session_id: str) -> int:
    return digest(f"{source}\n{session_id}")


def key_salt(source: str) -> int:
    """An event's key is unique within its format. Combined with this by XOR, it is unique in the library."""
    return digest(source)


def cite(tag: int, key: int) -> str:
    """From `sessions.tag` and `messages.key`."""
    return f"hs-{tag:014x}-{key:016x}"


def unwrapped(pasted: str) -> str:
    """Without the quotes, brackets and full stops that come along when copying from prose."""
    return pasted.strip(_WRAPPING)


def parse_citation(text: str) -> tuple[int, int] | None:
    """The session's tag and the event's key."""
    match = _CITATION.fullmatch(unwrapped(text))
    if not match or int(match[2], 16) >> 63:
        return None
    return int(match[1], 16), int(match[2], 16)

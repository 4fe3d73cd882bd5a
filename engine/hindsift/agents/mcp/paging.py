"""Keeping a reply small and in time. dsh cuts the middle out of a result of 50,000 bytes, and gives up after 60 s."""

import json
import time

from hindsift.serialize import Json

REPLY_BYTES = 20_000  # a reply is sent twice, as text and as data
WORK_SECONDS = 25  # on top of what waiting for the first import may take


def as_text(value: object) -> str:
    """Not indented: the model pays for every token."""
    return json.dumps(value, ensure_ascii=False)


def size_of(value: object) -> int:
    return len(as_text(value).encode(errors="replace"))


class ReplyPage:
    def __init__(self, limit: int) -> None:
        self.items: list[Json] = []
        self._limit, self._room = limit, REPLY_BYTES
        self._until = time.monotonic() + WORK_SECONDS

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._until

    def add(self, item: Json) -> bool:
        """False, and the item left out, once the page is full."""
        self._room -= size_of(item)
        if len(self.items) >= self._limit or (self._room < 0 and self.items):
            return False
        self.items.append(item)
        return True


def clipped(event: Json, most_bytes: int, start: int = 0) -> Json:
    """The event with as much of its text from `start` as fits, and where the rest begins."""
    text = event["text"][start : start + most_bytes]
    while size_of(text) > most_bytes + 32:
        text = text[: len(text) * 3 // 4]
    end = start + len(text)
    return event | {"text": text} | ({"more_at_text_offset": end} if end < len(event["text"]) else {})

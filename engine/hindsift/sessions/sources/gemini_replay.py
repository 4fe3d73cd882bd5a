"""Gemini CLI's log of edits, replayed so that no message is lost."""

from typing import Any

from hindsift.sessions.sources.base import Row
from hindsift.sessions.sources.collector import Collector

SNAPSHOT = "<state_snapshot>"


class GeminiHistory:
    def __init__(self) -> None:
        self.metadata: Row = {}
        self._messages: dict[str, Row] = {}  # all that there ever were
        self._live: dict[str, None] = {}  # those that the model still sees, in its order
        self._withdrawn: set[str] = set()
        self._originals: dict[str, str] = {}  # by the id of the copy

    def apply(self, row: Row) -> None:
        if "$rewindTo" in row:
            live = list(self._live)
            if row["$rewindTo"] in self._live:
                self._rewind(live[live.index(row["$rewindTo"]) :])
        elif "$patch" in row:
            self._patch(row["$patch"])
        elif "id" in row:
            self._put(row)
        else:
            changes = dict(row.get("$set", row))
            if "messages" in changes:
                self._replace(changes.pop("messages"))
            self.metadata.update(changes)

    def document(self) -> Row:
        """As older releases wrote it, with each message marked as withdrawn or as a copy where it is one."""
        messages = [
            message | {"withdrawn": key in self._withdrawn, "repeated": key in self._originals}
            for key, message in self._messages.items()
        ]
        return self.metadata | {"messages": messages}

    def _put(self, message: Row) -> None:
        self._messages[message["id"]], self._live[message["id"]] = message, None
        self._withdrawn.discard(message["id"])

    def _replace(self, messages: list[Row]) -> None:
        kept = {message["id"] for message in messages}
        removed = [key for key in self._live if key not in kept]
        for message in messages:
            self._put(message)
        self._remove(removed)
        self._order([message["id"] for message in messages])

    def _patch(self, patch: Row) -> None:
        for update in patch.get("updates", ()):
            self._messages.get(update["id"], {}).update(update)
        self._remove(patch.get("removeIds", ()))
        self._order(patch.get("orderIds") or [])

    def _order(self, keys: list[str]) -> None:
        """Messages that the model no longer sees keep their places."""
        self._live = {key: None for key in keys if key in self._live} | self._live
        if len(self._live) == len(self._messages):
            self._messages = {key: self._messages[key] for key in self._live}

    def _rewind(self, keys: list[str]) -> None:
        for key in keys:
            del self._live[key]
            self._withdrawn.update([key, self._originals.get(key, key)])

    def _remove(self, keys: list[str]) -> None:
        """A compression adds a snapshot and copies of the last turns, then removes all that came before."""
        removed = {key for key in keys if key in self._live}
        if not removed:
            return
        live = list(self._live)
        added = live[max(at for at, key in enumerate(live) if key in removed) + 1 :]
        unmatched: dict[str, list[str]] = {}
        for key in live:
            if key in removed:
                unmatched.setdefault(_likeness(self._messages[key]), []).append(key)
                del self._live[key]
        for key in reversed(added):
            if alike := unmatched.get(_likeness(self._messages[key])):
                original = alike.pop()
                self._originals[key] = self._originals.get(original, original)
        if not any(SNAPSHOT in text_of(self._messages[key].get("content")) for key in added):
            self._withdrawn.update(key for alike in unmatched.values() for key in alike)


def parts_of(content: object) -> list[Row]:
    parts: list[Any] = content if isinstance(content, list) else [content] if content else []
    return [{"text": part} if isinstance(part, str) else part for part in parts]


def text_of(content: object) -> str:
    return "".join(part["text"] for part in parts_of(content) if "text" in part and not part.get("thought"))


def calls_of(message: Row) -> list[Row]:
    """A resume repeats `toolCalls` as parts."""
    parts = parts_of(message.get("content"))
    return message.get("toolCalls") or [part["functionCall"] for part in parts if "functionCall" in part]


def read_images(found: Collector, parts: list[Row], call_id: object = None) -> None:
    for inline in [part["inlineData"] for part in parts if "inlineData" in part]:
        if str(inline.get("mimeType")).startswith("image/"):
            found.add_encoded_image(inline["mimeType"], inline.get("data"), call_id)


def _likeness(message: Row) -> str:
    """The same for a message and its copy."""
    return repr(
        (message.get("type"), text_of(message.get("content")), [call.get("name") for call in calls_of(message)])
    )

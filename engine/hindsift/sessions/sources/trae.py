"""Trae CLI: Codex's rollouts, in which one message may come in several kinds of record."""

from pathlib import PurePosixPath

from hindsift.sessions.sources.base import Row
from hindsift.sessions.sources.codex import Codex
from hindsift.sessions.sources.collector import Collector, text_in
from hindsift.sessions.sources.database_memory import checksum

_REMEMBERED_ITEMS = 100
_TEXT_TYPES = ("Text", "text", "input_text", "output_text")
_ROLES = {"user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant"}


class Trae(Codex):
    variant_of = ("codex",)
    place_marks = (".trae/",)

    def resume_command(self, session_id: str) -> list[str]:
        return ["traex", "resume", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        kind, payload = row["type"], row["payload"]
        notice = payload.get("item") or payload if kind == "event_msg" else {}
        if role := _ROLES.get(notice.get("type", "")):
            text = notice.get("message") or text_in(notice.get("content"), *_TEXT_TYPES)
            carrier, items = (
                notice["type"],
                [{"type": "message", "role": role, "content": [{"type": "text", "text": text}]}],
            )
        elif kind in ("response_item", "history_mutation"):
            # A replacement repeats what the log already holds.
            given = (
                [payload] if kind == "response_item" else payload["items"] if payload["operation"] == "append" else []
            )
            # Trae files its own notices under the user's name, so only an event proves a prompt.
            carrier, items = (
                kind,
                [item | {"role": "developer"} if item.get("role") == "user" else item for item in given],
            )
        else:
            super().read_row(found, row, line, name)
            return
        for item in items:
            if _is_news(found, item, carrier):
                super().read_row(found, row | {"type": "response_item", "payload": item}, line, name)


def _is_news(found: Collector, item: Row, carrier: str) -> bool:
    """The same item in another kind of record is a repeat. In the same kind, it was said again."""
    content = item.get("call_id") or text_in(item.get("content") or item.get("summary"), *_TEXT_TYPES, "summary_text")
    seen, likeness = found.state.setdefault("seen", {}), str(checksum((item["type"], item.get("role"), content)))
    carriers = seen.pop(likeness, [carrier])
    is_news = carrier in carriers
    seen[likeness] = [carrier] if is_news else [*carriers, carrier]
    if len(seen) > _REMEMBERED_ITEMS:
        del seen[next(iter(seen))]
    return is_news

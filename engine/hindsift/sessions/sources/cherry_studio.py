"""Cherry Studio's agents: Claude Code's logs, in which a reply is written again each time that it has grown."""

from pathlib import PurePosixPath

from hindsift.sessions.sources.base import Row
from hindsift.sessions.sources.claude_code import ClaudeCode
from hindsift.sessions.sources.collector import Collector, text_in


class CherryStudio(ClaudeCode):
    variant_of = ("claude-code",)
    place_marks = ("cherrystudio",)

    def resume_command(self, session_id: str) -> None:
        return None

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        is_reply = row.get("type") == "assistant" and bool(found.facts.id)
        with found.record():
            if "held" in found.state and is_reply and _continues(row["message"], found.state["held"][0]["message"]):
                del found.state["held"]
        self._release(found)
        if is_reply:
            found.state["held"] = row, line
        else:
            super().read_row(found, row, line, name)

    def add_unfinished(self, found: Collector) -> None:
        self._release(found)
        super().add_unfinished(found)

    def _release(self, found: Collector) -> None:
        if held := found.state.pop("held", None):
            with found.record():
                super().read_row(found, held[0], held[1], PurePosixPath())


def _continues(message: Row, earlier: Row) -> bool:
    def calls(each: Row) -> set[str]:
        return {block["id"] for block in each["content"] if isinstance(block, dict) and "id" in block}

    return (
        message.get("id") == earlier.get("id")
        and calls(message) >= calls(earlier)
        and all(
            text_in(message["content"], kind, field=kind).startswith(text_in(earlier["content"], kind, field=kind))
            for kind in ("text", "thinking")
        )
    )

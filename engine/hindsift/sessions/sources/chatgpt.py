"""ChatGPT's data export."""

import re
from urllib.parse import quote

from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import MISSHAPEN, Collector
from hindsift.sessions.sources.exports import ExportFormat, thread

_CITATION_MARKS = re.compile("\ue200[^\ue200\ue201]*\ue201|【\\d+(?::\\d+)?†[^【】]*】")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')  # shown as its name


class ChatGpt(ExportFormat):
    name = "chatgpt"
    label = "ChatGPT"
    marker = "mapping"

    def web_address(self, session_id: str) -> str:
        return f"https://chatgpt.com/c/{quote(session_id, safe='')}"

    def read_conversation(self, found: Collector, conversation: Row) -> None:
        facts, nodes = found.facts, conversation["mapping"]
        facts.id = str(conversation.get("conversation_id") or conversation["id"])
        facts.title, facts.archived = conversation.get("title"), bool(conversation.get("is_archived"))
        found.note_time(_milliseconds(conversation))
        leaf = conversation.get("current_node")
        if leaf not in nodes:
            leaves = [key for key, node in nodes.items() if not node.get("children")]
            leaf = max(leaves, key=lambda key: _milliseconds(nodes[key].get("message") or {}))
        for seq, node in enumerate(thread(nodes, leaf, lambda node: node.get("parent"))):
            try:
                if message := node.get("message"):
                    found.begin(seq, _milliseconds(message), found.unique(message.get("id")))
                    _read_message(found, message)
            except MISSHAPEN:
                found.bad_lines += 1
        found.note_time(_milliseconds(conversation, "update_time"))


def _milliseconds(record: Row, field: str = "create_time") -> float:
    seconds = record.get(field, 0)
    return float(seconds) * 1000 if hasattr(seconds, "__float__") else 0


def _read_message(found: Collector, message: Row) -> None:
    content, role, recipient = message["content"], message["author"]["role"], message.get("recipient") or "all"
    kind = content.get("content_type")
    # A spoken turn keeps its words in an object among the parts.
    parts = [part if isinstance(part, str) else part.get("text") for part in content.get("parts") or () if part]
    text = "\n\n".join(filter(None, parts)) or content.get("text") or content.get("result") or ""
    text = _CITATION_MARKS.sub("", _ENTITY.sub(r"\1", text))
    if kind in ("thoughts", "reasoning_recap"):
        thoughts = [thought.get("content") or "" for thought in content.get("thoughts") or ()]
        found.add(EventKind.REASONING, "\n\n".join(thoughts) or content.get("content") or "")
    elif role == "tool":
        found.add(EventKind.TOOL_RESULT, text, str(message["author"].get("name") or ""))
    elif recipient != "all":
        found.add(EventKind.TOOL_CALL, text, str(recipient))
    elif (
        role not in ("user", "assistant")
        or kind not in ("text", "multimodal_text")
        or (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    ):
        found.add(EventKind.INJECTED, text or content.get("user_instructions") or "")
    elif role == "user":
        found.add_prompt(text)
    else:
        found.add(EventKind.ASSISTANT, text)

"""Claude.ai's data export, and single saved chats."""

import re
from urllib.parse import quote

from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.claude_tools import read_tools
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, text_in
from hindsift.sessions.sources.exports import ExportFormat, thread

# Chats from 2024 hold reasoning and artifacts inside the text.
_THINKING = re.compile(r"<antThinking>(.*?)(?:</antThinking>\s*|\Z)", re.DOTALL)
_ARTIFACT = re.compile(r"<antArtifact\b[^<>]*>\n?(.*?)\n?(?:</antArtifact>|\Z)", re.DOTALL)
_PLACEHOLDER = re.compile(r"```\s*This block is not supported on your current device yet\.\s*```\s*")


class ClaudeAi(ExportFormat):
    name = "claude-ai"
    label = "Claude.ai"
    marker = "chat_messages"

    def web_address(self, session_id: str) -> str:
        return f"https://claude.ai/chat/{quote(session_id, safe='')}"

    def read_conversation(self, found: Collector, conversation: Row) -> None:
        found.facts.id, found.facts.title = str(conversation["uuid"]), conversation.get("name")
        found.note_time(conversation.get("created_at"))
        messages = conversation["chat_messages"]
        if all(message.get("parent_message_uuid") for message in messages[1:]):
            nodes = {message.get("uuid"): message for message in messages}
            leaf = conversation.get("current_leaf_message_uuid")
            messages = thread(nodes, leaf, lambda message: message.get("parent_message_uuid")) or messages
        for seq, message in enumerate(messages):
            try:
                found.begin(seq, message.get("created_at"), found.unique(message.get("uuid")))
                _read_message(found, message)
            except MISSHAPEN:
                found.bad_lines += 1
        found.note_time(conversation.get("updated_at"))


def _read_message(found: Collector, message: Row) -> None:
    blocks = message.get("content") or []
    text = text_in(blocks, "text", "voice_note") if blocks else _PLACEHOLDER.sub("", message.get("text") or "")
    if message["sender"] not in ("human", "assistant"):
        raise ValueError("unknown sender")
    if message["sender"] == "human":
        uploads = [attachment.get("extracted_content") or "" for attachment in message.get("attachments") or ()]
        found.add(EventKind.INJECTED, "\n\n".join(uploads))
        found.add_prompt(text)
        return
    thoughts = [text_in(blocks, "thinking", field="thinking"), *_THINKING.findall(text)]
    found.add(EventKind.REASONING, "\n\n".join(filter(None, thoughts)))
    read_tools(found, blocks)
    found.add(EventKind.ASSISTANT, _ARTIFACT.sub(r"\n````\n\1\n````\n", _THINKING.sub("", text)))

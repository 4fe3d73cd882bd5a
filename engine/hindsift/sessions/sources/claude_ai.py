"""Claude.ai's data export, and single saved chats."""

import re
from urllib.parse import quote

from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.claude_tools import read_images, read_tools
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, text_in
from hindsift.sessions.sources.exports import ExportFormat, branches, link

# Chats from 2024 hold reasoning and artifacts inside the text.
_THINKING = re.compile(r"<antThinking>(.*?)(?:</antThinking>\s*|\Z)", re.DOTALL)
_ARTIFACT = re.compile(r"<antArtifact\b[^<>]*>\n?(.*?)\n?(?:</antArtifact>|\Z)", re.DOTALL)
_PASTE = re.compile(r"(?:paste(?:-\d+)?\.txt)?")
_PLACEHOLDER = re.compile(r"```\s*This block is not supported on your current device yet\.\s*```\s*")


class ClaudeAi(ExportFormat):
    version = 2
    marker = "chat_messages"
    message_field = "sender"

    def web_address(self, session_id: str) -> str:
        return f"https://claude.ai/chat/{quote(session_id, safe='')}"

    def read_conversation(self, found: Collector, conversation: Row) -> None:
        found.facts.id, found.facts.title = str(conversation["uuid"]), conversation.get("name")
        found.note_time(conversation.get("created_at"))
        messages = conversation["chat_messages"]
        nodes = {message.get("uuid"): message for message in messages}
        leaf = conversation.get("current_leaf_message_uuid")
        if leaf in nodes and all(message.get("parent_message_uuid") for message in messages[1:]):
            tree = branches(nodes, leaf, lambda message: message.get("parent_message_uuid"))
            ordered = [(seq, nodes[key], withdrawn) for seq, key, withdrawn in tree]
        else:
            ordered = [(seq, message, False) for seq, message in enumerate(messages)]
        for seq, message, withdrawn in ordered:
            try:
                found.begin(seq, message.get("created_at"), found.unique(message.get("uuid")))
                found.withdrawn = withdrawn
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
        _read_attachments(found, message.get("attachments") or [])
        found.add_prompt(text)
        read_images(found, blocks)
        return
    thoughts = [text_in(blocks, "thinking", field="thinking"), *_THINKING.findall(text)]
    found.add(EventKind.REASONING, "\n\n".join(filter(None, thoughts)))
    read_tools(found, blocks)
    linked = text_in([_with_links(block) for block in blocks], "text", "voice_note") or text
    found.add(EventKind.ASSISTANT, _as_shown(linked), keyed_as=_as_shown(text))


def _as_shown(text: str) -> str:
    return _ARTIFACT.sub(r"\n````\n\1\n````\n", _THINKING.sub("", text))


def _read_attachments(found: Collector, attachments: list[Row]) -> None:
    """A long paste becomes an attachment, but it is the user's text as much as a short one."""
    texts = [attachment.get("extracted_content") or "" for attachment in attachments]
    pastes = [
        text for text, each in zip(texts, attachments, strict=True) if _PASTE.fullmatch(each.get("file_name") or "")
    ]
    if pastes == texts:
        found.add(EventKind.USER, "\n\n".join(pastes), was=EventKind.INJECTED)
    else:
        found.add(EventKind.INJECTED, "\n\n".join(texts))
        found.add(EventKind.USER, "\n\n".join(pastes))


def _with_links(block: Row) -> Row:
    """The block with each citation as a link after the words that it supports."""
    if not block.get("citations") or not (text := block.get("text")):
        return block
    cited: dict[int, dict[str, None]] = {}
    for citation in block["citations"]:
        source = citation.get("details") or citation
        if shown := link("", source.get("url")):
            cited.setdefault(citation.get("end_index") or len(text), {})[shown] = None
    for end in sorted(cited, reverse=True):
        text = f"{text[:end]} ({', '.join(cited[end])}){text[end:]}"
    return block | {"text": text}

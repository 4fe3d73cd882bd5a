"""ChatGPT's data export."""

import re
from urllib.parse import quote

from hindsift.sessions.actions import Command, Plan
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, parsed
from hindsift.sessions.sources.exports import ExportFormat, branches, link
from hindsift.sessions.sources.tools import answer_in, heading_of

_CITATION_MARKS = re.compile("\ue200[^\ue200\ue201]*\ue201|【\\d+(?::\\d+)?†[^【】]*】")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')  # shown as its name


class ChatGpt(ExportFormat):
    version = 2
    marker = "mapping"
    message_field = "author"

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
        for seq, key, withdrawn in branches(nodes, leaf, lambda node: node.get("parent")):
            found.withdrawn = withdrawn
            try:
                if message := nodes[key].get("message"):
                    identity = found.unique(message.get("id") or (found.withdrawn and key))
                    found.begin(seq, _milliseconds(message), identity)
                    _read_message(found, message)
                    _read_images(found, message)
                    _read_report(found, message)
            except MISSHAPEN:
                found.bad_lines += 1
        found.note_time(_milliseconds(conversation, "update_time"))


def _milliseconds(record: Row, field: str = "create_time") -> float:
    seconds = record.get(field, 0)
    return float(seconds) * 1000 if hasattr(seconds, "__float__") else 0


def _read_message(found: Collector, message: Row) -> None:
    content, role, recipient = message["content"], message["author"]["role"], message.get("recipient") or "all"
    kind = content.get("content_type")
    text = _CITATION_MARKS.sub("", _ENTITY.sub(r"\1", _text_of(content)))
    if kind in ("thoughts", "reasoning_recap"):
        thoughts = [thought.get("content") or "" for thought in content.get("thoughts") or ()]
        found.add(EventKind.REASONING, "\n\n".join(thoughts) or content.get("content") or "")
    elif role == "tool":
        found.add(EventKind.TOOL_RESULT, text, str(message["author"].get("name") or ""))
    elif recipient != "all":
        _read_call(found, str(recipient), text)
    elif (
        role not in ("user", "assistant")
        or kind not in ("text", "multimodal_text")
        or (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    ):
        found.add(EventKind.INJECTED, text or content.get("user_instructions") or "")
    elif role == "user":
        found.add_prompt(text)
    else:
        found.add(EventKind.ASSISTANT, _with_links(message), keyed_as=text)


def _text_of(content: Row) -> str:
    # A spoken turn keeps its words in an object among the parts.
    parts = [part if isinstance(part, str) else part.get("text") for part in content.get("parts") or () if part]
    return "\n\n".join(filter(None, parts)) or content.get("text") or content.get("result") or ""


def _read_call(found: Collector, tool: str, text: str) -> None:
    if canvas := answer_in(tool, parsed(text)):
        found.add(EventKind.ASSISTANT, canvas[0], tool, action=canvas[1], keyed_as=text, was=EventKind.TOOL_CALL)
    else:
        found.add(EventKind.TOOL_CALL, text, tool, action=Command(text) if tool == "python" else None)


def _read_images(found: Collector, message: Row) -> None:
    for part in message["content"].get("parts") or ():
        if isinstance(part, dict) and part.get("content_type") == "image_asset_pointer":
            found.add_exported_image(str(part.get("asset_pointer")).rpartition("/")[2])


def _read_report(found: Collector, message: Row) -> None:
    """Deep Research keeps its report in the state of a widget."""
    widget = parsed(((message.get("metadata") or {}).get("chatgpt_sdk") or {}).get("widget_state"))
    if isinstance(widget, dict) and widget.get("report_message"):
        report = _with_links(widget["report_message"])
        found.add(EventKind.ASSISTANT, report, action=Plan(heading_of(report), "report"))


def _with_links(message: Row) -> str:
    """The text with each citation mark as links to what it cites."""
    text, metadata = _ENTITY.sub(r"\1", _text_of(message["content"])), message.get("metadata") or {}
    sources: dict[str, list[Row]] = {}
    for reference in metadata.get("content_references") or ():
        items = reference.get("items") or reference.get("fallback_items") or [reference.get("item") or reference]
        supporting = [site for item in items for site in item.get("supporting_websites") or ()]
        sources[reference.get("matched_text")] = items + supporting
    for citation in metadata.get("citations") or ():  # the older form
        mark = _text_of(message["content"])[citation.get("start_ix") : citation.get("end_ix")]
        sources.setdefault(mark, [citation.get("metadata") or {}])

    def links(mark: re.Match[str]) -> str:
        kind, *fields = mark[0][1:-1].split("\ue202")
        cited = {item["url"]: item for item in sources.get(mark[0], ()) if item.get("url")}
        if kind == "url" and fields:
            return link(fields[0], next(iter(cited), fields[-1]))
        shown = ", ".join(link(item.get("attribution") or item.get("title"), url) for url, item in cited.items())
        space = "" if text[mark.start() - 1 : mark.start()].isspace() else " "
        return f"{space}({shown})" if shown else ""

    return _CITATION_MARKS.sub(links, text)

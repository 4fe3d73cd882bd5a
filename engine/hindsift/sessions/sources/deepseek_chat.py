"""The data export of DeepSeek's chat service."""

import re
from urllib.parse import quote

from hindsift.sessions.actions import Outcome, Search
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import Collector, milliseconds
from hindsift.sessions.sources.exports import ExportFormat, branches, link

_CITATION = re.compile(r" ?\[citation:(\d+)\]")


class DeepSeekChat(ExportFormat):
    marker = "mapping"
    message_field = "fragments"

    def web_address(self, session_id: str) -> str:
        return f"https://chat.deepseek.com/a/chat/s/{quote(session_id, safe='')}"

    def read_conversation(self, found: Collector, conversation: Row) -> None:
        found.facts.id, found.facts.title = str(conversation["id"]), conversation.get("title")
        found.note_time(conversation.get("inserted_at"))
        nodes = conversation["mapping"]
        # The export does not say which branch is shown, so it is taken to be the one that was written to last.
        leaves = [key for key, node in reversed(nodes.items()) if not node.get("children")]
        leaf = max(leaves, key=lambda key: milliseconds((nodes[key].get("message") or {}).get("inserted_at")))
        for seq, key, found.withdrawn in branches(nodes, leaf, lambda node: node.get("parent")):
            with found.record():
                if message := nodes[key].get("message"):
                    found.begin(seq, message.get("inserted_at"), f"{found.facts.id}/{key}")
                    _read_fragments(found, message["fragments"])
        found.note_time(conversation.get("updated_at"))


def _read_fragments(found: Collector, fragments: list[Row]) -> None:
    pages: dict[str, str] = {}  # links, by the number that cites them

    def cited(mark: re.Match[str]) -> str:
        return f" ({pages[mark[1]]})" if pages.get(mark[1]) else ""

    for fragment in fragments:
        text = fragment.get("content") or ""
        match fragment["type"]:
            case "REQUEST":
                found.add_prompt(text)
            case "RESPONSE" | "TEMPLATE_RESPONSE":
                found.add(EventKind.ASSISTANT, _CITATION.sub(cited, text), keyed_as=text)
            case "THINK":
                found.add(EventKind.REASONING, text)
            case "SEARCH":
                results = fragment.get("results") or []
                pages |= {str(page.get("cite_index")): link("", page.get("url")) for page in results}
                query = "; ".join(each["query"] for each in fragment.get("queries") or ())
                found.add_call(found.identity, "search", {"query": query}, Search(query, web=True))
                listed = "\n".join(link(page.get("title"), page.get("url")) for page in results)
                found.add_result(found.identity, listed, Outcome())
            case other:
                found.note_unknown(other)

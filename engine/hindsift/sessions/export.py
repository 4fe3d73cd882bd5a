"""A session as Markdown that shows its text and does nothing else: no HTML, no image, no script address."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hindsift.i18n import phrase, tr
from hindsift.sessions.records import Message
from hindsift.sessions.transcript import Transcript
from hindsift.text.markdown import block, fenced, link, plain

_SPEAKERS = {
    "user": phrase("You"),
    "assistant": phrase("Assistant"),
    "tool_call": phrase("Tool call"),
    "tool_result": phrase("Tool result"),
}
_HARMLESS_ADDRESS = re.compile(r"https?://|mailto:|[^:]*$", re.IGNORECASE)
_NEEDS_PARSING = re.compile(r"<|!\[|\]:|\]\((?!https?://)|```|~~~")
_PROBE = "\n\n# end"


def as_markdown(transcript: Transcript) -> str:
    session = transcript.session
    facts = [session.source, session.session_id, session.cwd, _moment(session.created_ms)]
    parts = [f"# {plain(session.title)}", " · ".join(plain(fact) for fact in facts if fact)]
    # Viewers differ in whether they know tables, which changes where code begins and ends.
    parsers = [_parser(), _parser().enable("table")]
    for message in transcript:
        body = _page(message.detail) if message.tool == "page" and message.detail else _inert(message, parsers)
        parts += [f"## {_heading(message)}", body, f"`{message.citation}`"]
    return "\n\n".join(parts) + "\n"


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # see links as the laxest viewer does
    return parser


def _heading(message: Message) -> str:
    is_trail_entry = message.tool and message.kind in ("user", "assistant")
    speaker = plain(message.tool.capitalize()) if is_trail_entry else tr(_SPEAKERS[message.kind])
    return " · ".join(filter(None, [speaker, _moment(message.time_ms)]))


def _inert(message: Message, parsers: list[MarkdownIt]) -> str:
    """The message's own Markdown where that is harmless; otherwise the same text, as it is, in a code block."""
    text = message.text.strip("\n")
    if message.kind in ("user", "assistant") and (
        not _NEEDS_PARSING.search(text) or all(_is_harmless(text, parser) for parser in parsers)
    ):
        return text
    return fenced(text, "text")


def _page(article: dict[str, Any]) -> str:
    """A trail keeps a page's words as they are, so that any phrase is found, and its structure beside them."""
    blocks = (block(each["kind"], article["text"][each["start"] : each["end"]]) for each in article["blocks"])
    return "\n\n".join([f"### {link(article['title'] or article['url'], article['url'])}", *blocks])


def _is_harmless(text: str, parser: MarkdownIt) -> bool:
    found: dict[str, object] = {}
    tokens = parser.parse(text + _PROBE, found)
    # An open code block or a link's definition would change how the other messages are read.
    if tokens[-1].type != "heading_close" or found.get("references"):
        return False
    return not any(
        token.type in ("html_block", "html_inline", "image")
        or (token.type == "link_open" and not _HARMLESS_ADDRESS.match(str(token.attrs["href"])))
        or token.level >= parser.options["maxNesting"] - 2  # the parser looks no deeper
        for token in _flattened(tokens)
    )


def _flattened(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _moment(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC") if time_ms else ""

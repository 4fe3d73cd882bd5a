"""A session as Markdown that shows its text and does nothing else: no HTML, no image, no script address."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hindsift.sessions.export.contents import bodies_of, contents, heading_of, session_facts, subject_of
from hindsift.sessions.records import Message
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.folds import fold_summary
from hindsift.sessions.work.steps import Step
from hindsift.text.markdown import block, code, fenced, link, plain
from hindsift.text.markdown_parser import document_parser

_HARMLESS_ADDRESS = re.compile(r"https?://|mailto:|[^:]*$", re.IGNORECASE)
_NEEDS_PARSING = re.compile(r"<|!\[|\]:|\]\((?!https?://)|```|~~~")
# A prompt was typed as plain text. With any of these, a viewer would swallow some of its characters.
_READ_AS_MARKUP = re.compile(r"\\|__|(?<!\*)\*(?![*\s])|&#?\w+;")
_PROBE = "\n\n# end"


def as_markdown(transcript: Transcript, positions: range, steps: bool) -> str:
    parts = [f"# {plain(transcript.session.title)}", " · ".join(map(plain, session_facts(transcript)))]
    # Viewers differ in whether they know tables, which changes where code begins and ends.
    parsers = [_parser().disable("table"), _parser()]
    for each in contents(transcript, positions, steps):
        if isinstance(each, Message):
            body = saved_page(each.detail) if each.tool == "page" and each.detail else _inert(each, parsers)
            parts += [f"## {plain(heading_of(each))}", body, f"`{each.citation}`"]
        else:
            parts += _fold(each)
    return "\n\n".join(parts) + "\n"


def _parser() -> MarkdownIt:
    parser = document_parser()
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # see links as the laxest viewer does
    return parser


def _fold(steps: list[Step]) -> Iterator[str]:
    yield f"### {plain(fold_summary(steps))}"
    for step in steps:
        line = f"**{plain(step.label)}** {code(subject_of(step))}".rstrip()
        yield " · ".join(filter(None, [line, step.status, f"`{step.call.citation}`"]))
        yield from (fenced(text, language) for language, text in bodies_of(step))


def _inert(message: Message, parsers: list[MarkdownIt]) -> str:
    """The message's own Markdown where that is harmless; otherwise the same text, as it is, in a code block."""
    text = message.text.strip("\n")
    is_misread = message.kind == "user" and _READ_AS_MARKUP.search(text)
    is_harmful = _NEEDS_PARSING.search(text) and not all(_is_harmless(text, parser) for parser in parsers)
    return fenced(text, "text") if is_misread or is_harmful else text


def saved_page(article: dict[str, Any]) -> str:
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

"""A session as one HTML page that runs nothing and loads nothing."""

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hindsift.sessions.actions import Image
from hindsift.sessions.export.contents import bodies_of, contents, heading_of, session_facts, subject_of
from hindsift.sessions.export.markdown import saved_page
from hindsift.sessions.records import Message
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.folds import fold_summary
from hindsift.sessions.work.steps import Step
from hindsift.text.markdown_parser import message_parser

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PLAIN_IMAGES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})  # an SVG can hold a script
_DIFF_CLASSES = {"+": "added", "-": "removed"}
_STYLE = """
:root { color-scheme: light dark; --muted: light-dark(#626a78, #9aa2b1); --line: light-dark(#dfe2e8, #363b45);
  --shade: light-dark(#f2f4f8, #23272f) }
body { font: 15px/1.55 system-ui, sans-serif; max-width: 54rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }
header p, summary, .about { color: var(--muted); font-size: 13px; margin: .3rem 0 }
h1 { font-size: 22px; margin: 0 }
article { margin: 1rem 0 }
article.user { background: var(--shade); border-radius: 10px; padding: .5rem .9rem }
.typed { white-space: pre-wrap }
summary { cursor: pointer }
.step { border-left: 2px solid var(--line); margin-left: .3rem; padding: .15rem 0 .15rem .8rem }
code, pre { font: 13px/1.5 ui-monospace, monospace }
pre { border: 1px solid var(--line); border-radius: 8px; padding: .5rem .7rem; margin: .3rem 0; overflow: auto;
  max-height: 22rem; white-space: pre-wrap }
.added { background: light-dark(#e3f6e8, #17361f) }
.removed { background: light-dark(#fdeaea, #451d1f) }
.failed { color: light-dark(#c11d24, #ff8b8b) }
table { border-collapse: collapse }
td, th { border: 1px solid var(--line); padding: .2rem .6rem }
img { max-width: 100% }
"""


def as_html(transcript: Transcript, positions: range, steps: bool) -> str:
    title, parser = escape(transcript.session.title), message_parser()
    parts = [
        '<!doctype html>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta name="referrer" content="no-referrer">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>",
        f"<header><h1>{title}</h1><p>{escape(' · '.join(session_facts(transcript)))}</p></header>",
    ]
    for each in contents(transcript, positions, steps):
        parts += [_message(each, parser)] if isinstance(each, Message) else _fold(each, transcript)
    return "\n".join(parts) + "\n"


def _message(message: Message, parser: MarkdownIt) -> str:
    if message.tool == "page" and message.detail:
        body = _rendered(saved_page(message.detail), message_parser(escaped=True))
    elif message.kind == "user":
        body = f'<div class="typed">{escape(message.text.strip())}</div>'
    else:
        body = _rendered(message.text, parser)
    about = f'<p class="about">{escape(heading_of(message))} · {message.citation}</p>'
    return f'<article class="{message.kind}" id="{message.citation}">{about}{body}</article>'


def _rendered(markdown: str, parser: MarkdownIt) -> str:
    found: dict[str, Any] = {}
    tokens = parser.parse(markdown, found)
    for token in tokens:
        token.children = token.children and list(map(_harmless, token.children))
    return str(parser.renderer.render(tokens, parser.options, found))


def _harmless(token: Token) -> Token:
    """An image becomes its words, and only a link to the web keeps its address."""
    if token.type == "image":
        return Token("text", "", 0, content=f"![{token.content}]({token.attrs['src']})")
    if token.type == "link_open" and not _WEB_ADDRESS.match(str(token.attrs["href"])):
        token.attrs = {"title": token.attrs["href"]}
    return token


def _fold(steps: list[Step], transcript: Transcript) -> Iterator[str]:
    yield f"<details><summary>{escape(fold_summary(steps))}</summary>"
    for step in steps:
        status = f'<span class="{"failed" if step.failed else "about"}">{escape(step.status)}</span>'
        yield f'<div class="step" id="{step.call.citation}">'
        yield f'<span class="about">{escape(step.label)}</span> <code>{escape(subject_of(step))}</code> {status}'
        for language, text in bodies_of(step):
            lines = map(_diff_line if language == "diff" else escape, text.split("\n"))
            yield "<pre>" + "\n".join(lines) + "</pre>"
        for event in (step.call, *step.images):
            # Nothing can mask a secret in a picture.
            if isinstance(event.action, Image) and event.action.media_type in _PLAIN_IMAGES and not transcript.masks:
                content = b64encode(transcript.image(event)).decode()
                yield f'<img alt="" src="data:{event.action.media_type};base64,{content}">'
        yield "</div>"
    yield "</details>"


def _diff_line(line: str) -> str:
    name = _DIFF_CLASSES.get(line[:1])
    return f'<span class="{name}">{escape(line)}</span>' if name else escape(line)

"""A fetched body as a page of text."""

import io
import logging
import re
import threading
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import urldefrag, urlsplit

from hindsift.i18n import tr
from hindsift.text.urls import host_of
from hindsift.web.errors import FetchError
from hindsift.web.providers.base import Reply
from hindsift.web.records import Page

MOST_PDF_PAGES = 2000
_LONGEST_STUB = 4000
_UNTYPED = ("", "application/octet-stream", "binary/octet-stream", "application/download", "application/force-download")
_TEXT_TYPE = re.compile(r"text/.*|application/(?:.*\+)?(?:x-)?(?:json|xml|javascript|yaml|toml|sh)")

# Without a handler, pypdf's remarks about a sloppy file would go to the user's terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def _media_type(reply: Reply) -> str:
    return re.split("[;,]", reply.headers.get("content-type", ""))[0].strip().lower()


def require_readable(head: Reply) -> None:
    """Judge a reply by its status and type, so that a film is never downloaded."""
    host, status, media_type = host_of(head.url), head.status, _media_type(head)
    if status in (401, 402):
        raise FetchError(tr("{host} wants a sign-in or a subscription ({status}).", host=host, status=status), "denied")
    if status in (403, 412, 429, 451, 999) or "cf-mitigated" in head.headers or "x-amzn-waf-action" in head.headers:
        message = tr("{host} will not give this page to a program ({status}).", host=host, status=status)
        raise FetchError(message, "denied")
    if status in (404, 410):
        raise FetchError(tr("{host} has no such page ({status}).", host=host, status=status))
    if not 200 <= status < 300:
        raise FetchError(tr("{host} answered with an error ({status}).", host=host, status=status))
    if not (media_type in _UNTYPED or media_type.endswith("pdf") or _TEXT_TYPE.fullmatch(media_type)):
        raise _other_type(media_type)


def _other_type(media_type: str) -> FetchError:
    return FetchError(
        tr("This is a file of type {type}. Only web pages, text, Markdown and PDF can be read.", type=media_type),
        "type",
    )


def text_of(reply: Reply) -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(reply.headers.get("content-type"), reply.body)[1]


def page_of(reply: Reply, abandoned: threading.Event) -> Page:
    if reply.body[:1024].lstrip().startswith(b"%PDF-"):
        return _pdf_page(reply, abandoned)
    text = text_of(reply)
    if "\0" in text[:1024] and _media_type(reply) != "text/html":
        raise _other_type(_media_type(reply) or "application/octet-stream")
    return Page(reply.url, _kind(reply, text), text)


def moved_to(page: Page) -> str:
    """Where a stub page sends browsers on to, which is how static documentation sites redirect."""
    if page.kind != "html" or len(page.text) > _LONGEST_STUB or "refresh" not in page.text.lower():
        return ""
    from w3lib.html import get_meta_refresh

    with suppress(ValueError):
        seconds, url = get_meta_refresh(page.text, page.url)
        if url and seconds is not None and seconds <= 1 and urldefrag(url).url != urldefrag(page.url).url:
            return url
    return ""


def _kind(reply: Reply, text: str) -> Literal["html", "text", "markdown"]:
    media_type = _media_type(reply)
    if "html" in media_type or (not _TEXT_TYPE.fullmatch(media_type) and text.lstrip().startswith("<")):
        return "html"
    # Code hosts serve Markdown as plain text.
    suffix = PurePosixPath(urlsplit(reply.url).path).suffix.lower()
    return "markdown" if "markdown" in media_type or suffix in (".md", ".markdown", ".mdx") else "text"


def _pdf_page(reply: Reply, abandoned: threading.Event) -> Page:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    texts = []
    try:
        reader = PdfReader(io.BytesIO(reply.body))
        too_long = len(reader.pages) > MOST_PDF_PAGES
        for page in reader.pages:
            if too_long or abandoned.is_set():
                break
            texts.append(page.extract_text().strip())
        title = str(reader.metadata.title or "") if reader.metadata else ""
    except FileNotDecryptedError as error:
        raise FetchError(tr("The PDF is protected by a password."), "type") from error
    except Exception as error:  # a damaged file can raise nearly anything in pypdf
        raise FetchError(tr("The PDF is damaged and cannot be read."), "type") from error
    if too_long:
        raise FetchError(tr("The PDF has more than the limit of {count} pages.", count=MOST_PDF_PAGES), "limit")
    if not any(texts):
        raise FetchError(tr("The PDF holds no text, only pictures."), "type")
    text = "\n\n".join(filter(None, texts)).encode(errors="replace").decode()
    return Page(reply.url, "pdf", text, title)

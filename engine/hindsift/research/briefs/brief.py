"""A brief, and its Markdown and HTML forms. In both, what came from a page stays text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from operator import attrgetter

from hindsift.i18n import tr
from hindsift.research.briefs.parts import Quote, QuotedPage, UnreadPage
from hindsift.text import markdown
from hindsift.text.markdown import plain
from hindsift.text.urls import is_web_url

_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.6 system-ui, sans-serif; max-width: 46em; margin: 3em auto; padding: 0 1em }
h1 { font-size: 1.6em; line-height: 1.25 } h2 { font-size: 1.1em; margin-top: 2em } li { margin: .5em 0 }
a { text-decoration: none } pre { background: #8882; padding: .8em 1em; border-radius: 6px; overflow-x: auto }
.high, .medium, .low { font-size: .85em; padding: .1em .5em; border-radius: 1em; white-space: nowrap }
.high { background: #2a63 } .medium { background: #c903 } .low { background: #d443 }
"""


@dataclass(frozen=True, slots=True)
class Brief:
    query: str
    points: tuple[Quote, ...]
    data: tuple[Quote, ...]
    sources: tuple[QuotedPage, ...]
    unreachable: tuple[UnreadPage, ...]

    @property
    def title(self) -> str:
        return self.query or self.sources[0].title

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return self.points + self.data

    def markdown(self) -> str:
        parts = [f"# {plain(self.title)}"]
        for heading, quotes in self._sections():
            parts += [f"## {heading}", "\n".join(map(_markdown_quote, quotes))]
        sources = (
            f"{source.number}. {markdown.link(source.title, source.url)}"
            f" · **{source.rating.badge}** · {plain(source.rating.reason)}"
            for source in self.sources
        )
        parts += [f"## {tr('Sources')}", "\n".join(sources)]
        if self.unreachable:
            failures = (f"- {markdown.link(page.url, page.url)} · {plain(page.reason)}" for page in self.unreachable)
            parts += [f"## {tr('Unreachable')}", "\n".join(failures)]
        return "\n\n".join(parts) + "\n"

    def html(self) -> str:
        return (
            '<!doctype html>\n<html><head><meta charset="utf-8">\n'
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            '<meta name="viewport" content="width=device-width"><meta name="referrer" content="no-referrer">\n'
            f"<title>{escape(self.title)}</title><style>{_STYLE}</style></head>\n"
            f"<body>\n{self.html_body()}\n</body></html>\n"
        )

    def html_body(self, link: Callable[[Quote], str] | None = None) -> str:
        """`link` gives each citation its target, in place of the passage on the web."""

        def citation(quote: Quote) -> str:
            label = f"[{quote.source}]"
            return f'<a href="{escape(link(quote))}">{label}</a>' if link else _html_link(label, quote.link)

        parts = [f"<h1>{escape(self.title)}</h1>"]
        for heading, quotes in self._sections():
            parts.append(f"<h2>{heading}</h2>")
            for kind, group in groupby(quotes, attrgetter("kind")):
                if kind == "code":
                    parts += (f"<pre>{escape(quote.text)}\n{citation(quote)}</pre>" for quote in group)
                else:
                    items = (f"<li>“{escape(quote.text)}”&nbsp;{citation(quote)}</li>" for quote in group)
                    parts += ["<ul>", *items, "</ul>"]
        sources = (
            f"<li>{_html_link(escape(source.title), source.url)}"
            f' <span class="{source.rating.level}">{source.rating.badge}</span>'
            f"<br><small>{escape(source.rating.reason)}</small></li>"
            for source in self.sources
        )
        parts += [f"<h2>{tr('Sources')}</h2>", "<ol>", *sources, "</ol>"]
        if self.unreachable:
            failures = (f"<li>{escape(p.url)}<br><small>{escape(p.reason)}</small></li>" for p in self.unreachable)
            parts += [f"<h2>{tr('Unreachable')}</h2>", "<ul>", *failures, "</ul>"]
        return "\n".join(parts).replace("</ul>\n<ul>\n", "")

    def _sections(self) -> Iterator[tuple[str, tuple[Quote, ...]]]:
        if self.points:
            yield tr("Key points"), self.points
        if self.data:
            yield tr("Key data"), self.data


def _markdown_quote(quote: Quote) -> str:
    citation = f"[{markdown.link(str(quote.source), quote.link)}]"
    if quote.kind != "code":
        return f"- “{plain(quote.text)}” {citation}"
    return "- " + "\n  ".join([citation, *markdown.fenced(quote.text).splitlines()])


def _html_link(label: str, url: str) -> str:
    return f'<a href="{escape(url.strip())}">{label}</a>' if is_web_url(url) else label

"""A brief, and its Markdown and HTML forms. In both, what came from a page stays text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape

from hindsift.i18n import tr
from hindsift.research.briefs.parts import Quote, QuotedPage, UnreadPage
from hindsift.text import markdown
from hindsift.text.markdown import plain
from hindsift.text.urls import is_web_url

_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.6 system-ui, sans-serif; max-width: 46em; margin: 3em auto; padding: 0 1em }
h1 { font-size: 1.6em; line-height: 1.25 } h2 { font-size: 1.1em; margin-top: 2em } li { margin: .5em 0 }
h3 { font-size: 1em; margin: 1.6em 0 .4em } blockquote { margin: 0; padding-left: 1em; border-left: 3px solid #8885 }
a { text-decoration: none } pre { background: #8882; padding: .8em 1em; border-radius: 6px; overflow-x: auto }
.high, .medium, .low, .unrated { font-size: .85em; padding: .1em .5em; border-radius: 1em; white-space: nowrap }
.high { background: #2a63 } .medium { background: #c903 } .low { background: #d443 } .unrated { background: #8883 }
"""


@dataclass(frozen=True, slots=True)
class Brief:
    query: str
    points: tuple[Quote, ...]
    data: tuple[Quote, ...]
    sources: tuple[QuotedPage, ...]
    unreachable: tuple[UnreadPage, ...]
    is_answer: bool = True  # False where the points are the pages' own, for want of a query or of a match

    @property
    def title(self) -> str:
        return self.query or self.sources[0].title

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return self.points + self.data

    def markdown(self, badges: bool = True) -> str:
        parts = [f"# {plain(self.title)}"]
        parts += self._remarks()
        for heading, quotes in self._sections():
            parts += [f"## {heading}", *(_markdown_quote(quote, self._place_of(quote)) for quote in quotes)]
        sources = (
            f"{source.number}. {markdown.link(source.title, source.url)}"
            + (f" · **{source.rating.badge}** · {plain(source.rating.reason)}" if badges else "")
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

        parts = [f"<h1>{escape(self.title)}</h1>", *(f"<p>{remark}</p>" for remark in self._remarks())]
        for heading, quotes in self._sections():
            parts.append(f"<h2>{heading}</h2>")
            for quote in quotes:
                parts.append(f"<h3>{escape(self._place_of(quote))}&nbsp;{citation(quote)}</h3><blockquote>")
                for text, is_code in quote.blocks:
                    parts.append(f"<pre>{escape(text)}</pre>" if is_code else f"<p>{escape(text)}</p>")
                parts.append("</blockquote>")
        sources = (
            f"<li>{_html_link(escape(source.title), source.url)}"
            f' <span class="{source.rating.level if source.rating.rated else "unrated"}">{source.rating.badge}</span>'
            f"<br><small>{escape(source.rating.reason)}</small></li>"
            for source in self.sources
        )
        parts += [f"<h2>{tr('Sources')}</h2>", "<ol>", *sources, "</ol>"]
        if self.unreachable:
            failures = (f"<li>{escape(p.url)}<br><small>{escape(p.reason)}</small></li>" for p in self.unreachable)
            parts += [f"<h2>{tr('Unreachable')}</h2>", "<ul>", *failures, "</ul>"]
        return "\n".join(parts)

    def _remarks(self) -> list[str]:
        is_unanswered = self.query and not self.is_answer
        return [tr("No passage matches the query. These are the pages’ own main points.")] if is_unanswered else []

    def _place_of(self, quote: Quote) -> str:
        return quote.section or self.sources[quote.source - 1].title

    def _sections(self) -> Iterator[tuple[str, tuple[Quote, ...]]]:
        if self.points:
            yield tr("Key points"), self.points
        if self.data:
            yield tr("Key data"), self.data


def _markdown_quote(quote: Quote, place: str) -> str:
    blocks = "\n\n".join(markdown.fenced(text) if is_code else plain(text) for text, is_code in quote.blocks)
    quoted = "\n".join(f"> {line}".rstrip() for line in blocks.splitlines())
    return f"### {plain(place)} [{markdown.link(str(quote.source), quote.link)}]\n\n{quoted}"


def _html_link(label: str, url: str) -> str:
    return f'<a href="{escape(url.strip())}">{label}</a>' if is_web_url(url) else label

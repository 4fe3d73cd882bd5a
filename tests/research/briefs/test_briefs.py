from html import escape

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hindsift.research import brief, extract
from hindsift.research.articles import article_from_text
from hindsift.research.briefs import NothingReadError, UnreadPage, compose_brief

SHARED = "A connection pool keeps sockets open between requests, so later calls skip the handshake."
POOLS = extract(
    f"<h1>Pools</h1><p>{SHARED}</p><p>Idle connections are closed by the pool when their timeout passes.</p>"
    "<p>Reusing a connection cut the median latency by 40% in the pool benchmark.</p>"
    "<p>Connection limits for each host arrived in version 2.4 of the library.</p>"
    "<p>The first pool implementation was announced on 3 March 2019 in Oslo.</p>"
    "<p>Create the pool once:</p><pre>pool = Pool(size=10)\npool.open()</pre>"
    "<h2>Logging</h2><p>Log records are written to standard error unless a handler is installed.</p>",
    "https://docs.python.org/pools",
)
COPY = article_from_text(
    f"Notes\n\n{SHARED.replace('later', 'subsequent')}\n\nAn exhausted pool makes callers wait in a queue. "
    "It never opens more than its size allows.",
    "https://ann.blogspot.com/notes",
)
CHINESE = article_from_text(
    "连接池\n\n今天的天气非常好，大家都去公园散步了。连接池会在请求之间保持连接，从而省去握手。\n\n"
    "使用连接池以后，平均延迟下降了百分之四十。",
    "https://site.example/zh",
)


def texts(brief):
    return [quote.text for quote in brief.quotes]


def test_every_line_is_a_cited_quotation_of_its_page():
    articles = [POOLS, COPY]
    made = compose_brief("pool", articles)
    assert {quote.source for quote in made.quotes} == {1, 2}
    for quote in made.quotes:
        article = articles[quote.source - 1]
        assert (quote.text, quote.url) == (article.text[quote.start : quote.end], article.url)
    assert [source.rating.level for source in made.sources] == ["high", "low"]


def test_the_answer_comes_first_under_its_section_and_other_pages_add_no_filler():
    made = brief("where do log records go", [COPY, CHINESE, POOLS])
    assert [(quote.section, quote.text[:11], quote.source) for quote in made.quotes] == [("Logging", "Log records", 3)]
    assert "### Logging [[3]" in made.markdown()


def test_a_query_that_nothing_matches_says_so():
    made = brief("marsupials", [POOLS])
    assert made.points and not made.is_answer
    assert "No passage matches" in made.markdown() and "No passage matches" in made.html()


def test_chinese_queries():
    assert "省去握手" in texts(brief("连接池的作用", [COPY, CHINESE]))[0]


def test_further_figures_and_listings_are_filed_as_data():
    ferries = ("north", "south", "east", "west", "river", "lake", "night")
    facts = ("is red", "is old", "has a bar", "is slow", "is wide", "takes 40 minutes", "began in May 2019")
    html = "".join(f"<h2>{name}</h2><p>The {name} ferry {fact}.</p>" for name, fact in zip(ferries, facts, strict=True))
    assert [quote.kind for quote in brief("ferry", [extract(html, "https://a.example")]).data] == ["figure", "date"]


def test_a_repeat_is_dropped_and_a_disagreement_is_kept():
    pages = [
        article_from_text(
            f"Reusing a connection cut the median latency by {share} in the benchmark.", f"http://{at}.example"
        )
        for at, share in enumerate(("40%", "40%", "4%"))
    ]
    assert [quote.source for quote in brief("latency", pages).quotes] == [1, 3]


def test_unreachable_pages_are_listed_and_nothing_read_is_no_brief():
    dead = UnreadPage("https://dead.example/a_b", "The server answered 404.")
    brief = compose_brief("pool", [POOLS, extract("", "https://blank.example")], [dead])
    for export in (brief.markdown(), brief.html()):
        assert all(part in export for part in (dead.url, dead.reason, "blank.example", "High"))
    assert len(brief.sources) == 1
    with pytest.raises(NothingReadError, match="404"):
        compose_brief("pool", [], [dead])


def test_citations_lead_to_the_passage():
    brief = compose_brief("handshake", [POOLS])
    assert brief.points[0].link.startswith(f"{POOLS.url}#:~:text=A%20connection%20pool%20keeps,")
    assert '<a href="passage:0">[1]</a>' in brief.html_body(lambda quote: f"passage:{brief.quotes.index(quote)}")


_MARKUP = [
    "<script>",
    "<img src=x>",
    "![a](http://t.example)",
    "[a](javascript:b)",
    "```",
    "`",
    "[",
    "]",
    "**",
    "_",
    "&lt;",
    "\\",
]
_HOSTILE = st.lists(st.sampled_from([*_MARKUP, " ", "\n", "word ", "#", "|", "~~", ")", "。"]), min_size=1, max_size=12)


@given(_HOSTILE.map("".join), st.sampled_from(["https://a.example/", "javascript:"]))
def test_page_text_stays_text_in_both_exports(words, origin):
    text = escape(words)
    html = f"<title>{text}</title><p>Pools reuse {text} their sockets well.</p><pre>open the pool\n{text}</pre>"
    brief = compose_brief(f"pool {words}", [extract(html, origin + words)], [UnreadPage(words, words)])
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(brief.markdown())
    for export in (rendered, brief.html_body()):
        tree = lxml.html.fragment_fromstring(export, create_parent=True)
        ours = {
            "div",
            "h1",
            "h2",
            "h3",
            "blockquote",
            "ul",
            "ol",
            "li",
            "p",
            "a",
            "pre",
            "code",
            "strong",
            "span",
            "br",
            "small",
        }
        assert {element.tag for element in tree.iter()} <= ours
        assert all(link.startswith("https://a.example/") for link in tree.xpath("//@href"))
        for passage in (brief.title, *(text for quote in brief.quotes for text, _ in quote.blocks)):
            assert " ".join(passage.split()) in " ".join(tree.text_content().split())


@given(st.text(min_size=1).map(lambda text: article_from_text(f"{text} a", "https://a.example")), st.text())
def test_any_page_with_text_gives_a_brief(article, query):
    brief = compose_brief(query, [article])
    assert brief.quotes and all(quote.text == article.text[quote.start : quote.end] for quote in brief.quotes)

import re
from types import SimpleNamespace

import lxml.html
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QTextDocument

from hindsift.research import extract
from hindsift.research.articles import UnreadableError, article_of, find_passage
from tests.support.shared import needs_shared, rows

URL = "https://site.example/guide/page.html"
PROSE = (
    "A connection pool keeps sockets open between requests, so that later calls skip the handshake, and it closes "
    "those that have been idle for too long."
)
SAFE_TAGS = set(
    re.findall(r"\w+", "div h2 h3 h4 h5 h6 p ul ol li pre code blockquote table tr th td a b i s sub sup br hr")
)
SAFE_ATTRIBUTES = {"href", "start", "colspan", "rowspan", "border", "cellspacing", "cellpadding", "class", "lang"}


def links(label, count):
    return "".join(f'<li class="item"><a href="/{label}/{n}">{label} link {n}</a></li>' for n in range(count))


def bare(content):
    return f"<html><head><title>Pooling - Site</title></head><body><h1>Pooling</h1>{content}</body></html>"


def simple(content):
    return (
        f"<title>Pooling - Site</title><nav><ul>{links('Menu', 3)}</ul></nav><article><h1>Pooling</h1>{content}"
        "</article><aside>Chrome: buy our course today and save.</aside><footer>Chrome: all rights reserved.</footer>"
    )


def cluttered(content):
    boxes = "".join(f'<div class="box{c}"><ul>{links("Menu", 6)}</ul></div>' for c in "abcdefghij")
    return (
        f'<title>Pooling - Site</title><div id="top">{boxes}</div><div class="wrap"><div class="sidebar"><ul>'
        f'{links("Menu", 30)}</ul></div><div class="content"><h1>Pooling</h1>{content}</div></div>'
        '<div class="cookie-banner"><p>Chrome: we use cookies to improve your experience on this site.</p></div>'
        '<div class="footer"><p>Chrome: copyright 2024, all rights reserved.</p></div>'
    )


pages = pytest.mark.parametrize("dress", [bare, simple, cluttered])


def page(text, kind="html"):
    return SimpleNamespace(url=URL, kind=kind, text=text)


def shown(article):
    document = QTextDocument()
    document.setHtml(re.sub('<p class="picture">.*?</p>', "", article.html))
    return document.toPlainText()


def assert_sound(article):
    assert "".join(shown(article).split()) == "".join(article.text.split())
    for element in lxml.html.fragment_fromstring(article.html, create_parent=True).iter():
        assert element.tag in SAFE_TAGS
        assert set(element.attrib) <= SAFE_ATTRIBUTES
        assert element.get("href", "http://").lower().startswith(("http://", "https://"))
    assert all(article.text[block.start : block.end].strip() for block in article.blocks)


@pages
def test_code_tables_and_lists_survive(dress, qapp):
    article = extract(
        dress(
            f'<p>{PROSE}</p><h2>Install<a class="headerlink" href="#i">¶</a></h2>'
            '<div class="highlight"><pre><span class="linenos">1</span>if a &lt; b:\n    <span>run</span>()</pre></div>'
            "<h2>Limits</h2><table><tr><th>Name</th><th>Default</th></tr>"
            "<tr><td><p>max_size</p></td><td>100</td></tr></table>"
            '<ol start="3"><li>Open<ul><li>gently</li></ul></li><li>Close</li></ol>'
            f"<p>{PROSE.replace('pool', 'cache')}</p><pre>pip install pool</pre>"
        ),
        URL,
    )
    assert article.title == "Pooling"
    assert article.text.startswith(PROSE)
    assert "Install\n\nif a < b:\n    run()\n\nLimits\n\nName\tDefault\nmax_size\t100" in article.text
    assert '<ol start="3"><li>Open<ul><li>gently</li></ul></li><li>Close</li></ol>' in article.html
    assert article.text.endswith("pip install pool")
    assert "Menu" not in article.text and "Chrome" not in article.text
    assert_sound(article)


ANSWERS = [
    "Raise the pool's size, since every worker holds a connection for as long as its request runs.",
    "Use a semaphore.",
    "I had the same trouble last year, and it turned out that we never closed the response after an error.",
    "升级到 2.0 就好了。",
]


@pages
@pytest.mark.parametrize("url", [URL, "https://site.example/questions/12/pool"])
@pytest.mark.parametrize(
    "post",
    [
        '<div class="answer"><div class="votes">3</div><div class="post-text"><p>{}</p></div></div>',
        '<article class="post"><div class="author"><a href="/u/1">ann</a></div><div class="body">{}</div></article>',
        '<table class="plhin"><tr><td class="pls"><a href="/u/1">ann</a></td><td class="t_f">{}</td></tr></table>',
        '<div class="reply"><p>{}</p></div>',
    ],
)
def test_every_answer_of_a_thread_survives(dress, url, post):
    text = extract(dress("".join(post.format(words) for words in [PROSE * 3, *ANSWERS])), url).text
    assert [answer for answer in ANSWERS if answer not in text] == []


@pages
def test_replies_called_comments_belong_to_a_thread_and_not_to_a_story(dress):
    replies = "".join(f'<div class="comment"><div class="comment-body"><p>{words}</p></div></div>' for words in ANSWERS)
    html = dress(f'<div class="entry">{f"<p>{PROSE}</p>" * 4}</div><div id="comments">{replies}</div>')
    thread, story = (extract(html, f"https://site.example/{path}").text for path in ("forum/1", "2024/05/pools"))
    assert all(answer in thread for answer in ANSWERS)
    assert PROSE in story and not any(answer in story for answer in ANSWERS)


def test_nothing_live_or_remote_reaches_the_html(qapp):
    article = extract(
        bare(
            f'<p onclick="go()" style="background:url(http://t.example/a)">{PROSE} <img src="http://t.example/b">'
            '<a href="javascript:go()">one</a> <a href="file:///etc/hosts">two</a> <a href="../up?a=1&b=&quot;">up</a>'
            " &lt;img src=x&gt;</p><script>go()</script><style>p{}</style><iframe src='http://t.example'></iframe>"
            '<p hidden>Unseen.</p><p style="color:red; display: none">Unseen.</p>'
        ),
        URL,
    )
    assert article.text == f"{PROSE} one two up <img src=x>"
    assert re.findall('href="(.*?)"', article.html) == ["https://site.example/up?a=1&amp;b=&quot;"]
    assert_sound(article)


def test_links_follow_the_base_element():
    html = f'<head><base href="/v2/"></head><p>{PROSE} See <a href="pool">this</a>.</p>'
    assert 'href="https://site.example/v2/pool"' in extract(html, URL).html


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("<title>Pooling connections | Site</title>", "Pooling connections"),
        ("<title>Site - How pools really work</title>", "How pools really work"),
        ("<title>连接池详解_某某博客</title>", "连接池详解"),
        ("<title>A - B tests - Site</title><h1>A - B tests</h1>", "A - B tests"),
        ("<h1>Only a heading</h1>", "Only a heading"),
        ("", "page.html"),
    ],
)
def test_titles(head, title):
    assert extract(f"{head}<p>{PROSE}</p>", URL).title == title


def test_a_page_that_is_blank_without_scripts_gives_its_noscript_text():
    assert PROSE in extract(f'<div id="app"></div><noscript><div><p>{PROSE}</p></div></noscript>', URL).text


@pytest.mark.parametrize("html", ["", " \n", "\ufeff", "<!-- -->", "<html></html>", "<?xml version='1.0'?>", "\0"])
def test_empty_input_has_no_text(html):
    assert extract(html, URL).text == ""


@pytest.mark.parametrize(
    "html",
    [
        f'<?xml version="1.0" encoding="gbk"?><meta charset="gbk"><p>{PROSE}</p>',
        f"<html><body></body></html><p>{PROSE}</p>",
        "<div>" * 1500 + PROSE,
        "<div>" * 5000 + PROSE,
        "<table><tr><td><code>a" * 1500 + PROSE,
        f"<p>{PROSE}</p>" * 20_000,
        f"<head><x-meta></x-meta><title>T</title><div>{PROSE}</div>",
        PROSE,
    ],
    ids=[
        "declared",
        "after the end",
        "deep",
        "deeper than the parser goes",
        "nested tables",
        "broad",
        "unclosed head",
        "no tags",
    ],
)
def test_odd_pages_keep_their_text(html):
    assert PROSE in extract(html, URL).text


_TAGS = "p div ul ol li table tr td th caption pre code h1 h3 blockquote dl dd a b sub br title form noscript x-y nav"
_SOUP = st.lists(
    st.sampled_from([form.format(tag) for tag in _TAGS.split() for form in ("<{}>", "</{}>")])
    | st.sampled_from([PROSE, " ", "\n", "&#1;", "&#xfdd0;", "&nbsp;", "😀", "\ud800", "中文。", "<tr><th>a<td>b"])
    | st.sampled_from(['<a href="http://[">', "<a href=//b.example>", "<td colspan=99 rowspan=3>", "<div hidden>"])
    | st.text(max_size=5),
    max_size=60,
).map("".join)


@given(_SOUP)
@example("<table><tr><th rowspan=3>a<td>b<tr><td colspan=99>c<tr>loose<td>d</table>")
@settings(max_examples=300)
def test_any_markup_gives_safe_html_in_step_with_the_text(qapp, html):
    assert_sound(extract(html, URL))


@given(_SOUP, st.sampled_from(["text", "markdown", "pdf"]))
def test_any_text_gives_safe_html_in_step_with_the_text(qapp, text, kind):
    assert_sound(article_of(page(f"Words.\n\n{text}", kind)))


@needs_shared
def test_passages_of_real_pages_are_found_where_qt_shows_them(qapp):
    for row in rows("quality/extraction/magic.jsonl.zst")[::4]:
        article = extract(row["html"], row["url"])
        assert_sound(article)
        last, text = article.text[article.blocks[-1].start :], shown(article)
        start, end = find_passage(text, last, near=len(text))
        assert text[start:end].split() == last.split() and not text[end:].strip()


def test_the_nearest_occurrence_of_a_passage_is_found():
    assert find_passage("a b, x, a\n\xa0b", "a b") == (0, 3)
    assert find_passage("a b, x, a\n\xa0b", "a b", near=7) == (8, 12)
    assert find_passage("a b", "c") is None and find_passage("a b", " ") is None


def test_markdown_keeps_its_structure():
    article = article_of(
        page("\ufeff# Pools\r\n\r\nUse *one*.\n\n```py\na = 1\n```\n\n|k|v|\n|-|-|\n|x|2|", "markdown")
    )
    assert (article.title, article.text) == ("Pools", "Use one.\n\na = 1\n\nk\tv\nx\t2")
    assert [block.kind for block in article.blocks] == ["paragraph", "code", "row", "row"]


def test_wrapped_lines_are_joined_and_markup_stays_text():
    lines = ["A pool keeps <b>sockets</b> open between requests, so that", "later calls skip the handshake."]
    text = "Notes\r\n\r\n" + "\r\n".join(lines) + "\n\n    if (a) {\n      b();\n    }\n"
    article = article_of(page(text, "text"))
    assert (article.title, article.text) == ("Notes", f"Notes\n\n{' '.join(lines)}\n\nif (a) {{\n  b();\n}}")


def test_pdf_text_is_mended():
    text = (
        "The ﬁrst pool is known to keep its sockets well, and infor-\n"
        "mation about each one is held in a simple and well-\n"
        "known table.\f连接池会在请求之间保持套接字打开，因此后续的调\n用可以跳过握手。"
    )
    assert article_of(page(text, "pdf")).text == (
        "The first pool is known to keep its sockets well, and information about each one is held in a simple and "
        "well-known table.\n\n连接池会在请求之间保持套接字打开，因此后续的调用可以跳过握手。"
    )


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ('<div id="root"></div><script src="app.js"></script>', "scripts"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>", "scripts"),
        ("<nav><a href=/>Home</a></nav><noscript>Please enable JavaScript.</noscript><script></script>", "scripts"),
        ("<p>Loading…</p><script></script>", "scripts"),
        (simple(f"<p>{PROSE}</p><div class=paywall>Subscribe now to continue reading.</div>"), "paywall"),
        (simple(f'<script>{{"isAccessibleForFree": false}}</script><p>{PROSE}</p>'), "paywall"),
        (simple("<p>连接池会保持套接字打开。</p><p>订阅后继续阅读</p>"), "paywall"),
        ("<p> </p>", "empty"),
    ],
)
def test_withheld_content_is_an_error_that_names_the_cause(html, cause):
    with pytest.raises(UnreadableError, match="Live") as caught:
        article_of(page(html))
    assert caught.value.cause == cause


@pytest.mark.parametrize(
    "html",
    [
        simple(f"<p>{PROSE}</p>" * 15 + "<p>Subscribe to continue reading our other stories.</p>"),
        simple(f"<p>{PROSE}</p><noscript>Please enable JavaScript to see comments.</noscript><script></script>"),
        simple(f"<p>{PROSE}</p><script>const text = 'Subscribe to continue reading'</script>"),
        simple("<p>The dashboard works without JavaScript.</p>"),
        "<p>Version 2.0 is out.</p><script></script>",
    ],
)
def test_whole_pages_are_not_refused(html):
    assert article_of(page(html)).text


def test_posts_are_ruled_apart():
    author = '<div class="author"><a href="/u">ann</a></div>'
    post = f'<div class="post">{author}<div class="text"><p>{{0}}</p><p>{{0}}</p></div></div>'
    article = extract(simple("".join(map(post.format, ANSWERS))), "https://site.example/forum/1")
    assert article.html.count("<hr>") == len(ANSWERS) - 1


def test_a_comment_that_opens_a_listing_is_not_a_readers_comment():
    listing = '<div><pre><span class="hljs-comment"># once</span>\npool.open()</pre></div>'
    assert "# once\npool.open()" in extract(cluttered(f"<p>{PROSE}</p>" * 3 + listing), "https://a.example/blog/1").text


@pages
def test_a_footnote_is_not_taken_for_a_sidebar(dress):
    footnote = '<aside class="footnote brackets"><p>Idle sockets are closed only on Linux.</p></aside>'
    assert "only on Linux" in extract(dress(f"<p>{PROSE}</p>" * 4 + footnote), URL).text

import numpy as np
import pytest

from hindsift.research import extract
from hindsift.research.articles import selection
from tests.research.articles.test_extraction import PROSE, URL, assert_sound, cluttered, pages, simple

NAMES = ("open", "close", "cookies", "comments", "share")
# How each generator writes one entry of a manual.
ENTRIES = {
    "sphinx": '<dl class="py method"><dt class="sig sig-object py" id="{0}"><span>{0}</span>'
    '<a class="headerlink" href="#{0}">¶</a></dt><dd><p>{1}</p></dd></dl>',
    "docbook": '<dl><dt><code>{0}</code><a id="{0}"></a></dt><dd><div class="note"><h3>Note</h3><p>Be careful.</p>'
    "</div><p>{1}</p></dd></dl>",
    "markdown": '<h2 id="{0}"><a href="#{0}">{0}</a></h2><p>{1}</p>',
    "javadoc": '<section class="detail" id="{0}"><h3>{0}</h3><div class="member-signature">void run()</div>'
    '<div class="block">{1}</div></section>',
    "rustdoc": '<details open><summary><section id="{0}"><h4>{0}</h4></section></summary>'
    '<div class="docblock"><p>{1}</p></div></details>',
    "doxygen": '<a id="{0}"></a><h2><span><a href="#{0}">◆&nbsp;</a></span>{0}</h2><div><p>{1}</p></div>',
    "by hand": '<a name="{0}"></a><hr><p><b>{0}</b><p>{1}',
}


@pages
@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_each_entry_of_a_manual_is_a_section_that_its_fragment_leads_to(dress, entry, qapp):
    article = extract(dress("".join(entry.format(name, f"{PROSE} About {name}.") for name in NAMES)), URL)
    for name in NAMES:
        start, end = article.span_of(f"{URL}#{name}")
        assert article.text[start:end].startswith(name) and article.text[start:end].endswith(f"About {name}.")
        assert article.text[start:end].count(PROSE) == 1
        assert [section.title for section in article.sections_at(end - 1)] == [name]
    assert "Menu" not in article.text and "Chrome" not in article.text
    assert_sound(article)


def test_sections_nest_and_end_with_their_boxes():
    article = extract(
        simple(
            f"<h2>Options</h2><dl><dt>-f</dt><dt>--force</dt><dd><p>{PROSE} One.</p><dl><dt>now</dt><dd>{PROSE} Two."
            f"</dd></dl><p>{PROSE} Three.</p></dd></dl><p>{PROSE} Four.</p><h3>Rare</h3><p>{PROSE} Five.</p>"
            f"<h2>Files</h2><p>{PROSE} Six.</p>"
        ),
        URL,
    )
    words = ("One", "Two", "Three", "Four", "Five", "Six")
    assert [" > ".join(s.title for s in article.sections_at(article.text.index(word))) for word in words] == [
        *("Options > -f, --force", "Options > -f, --force > now", "Options > -f, --force"),
        *("Options", "Options > Rare", "Files"),
    ]


def test_fragments_may_be_escaped_quote_words_or_lead_nowhere():
    article = extract(simple(f'<p>{PROSE}</p><h2 id="user-content-安装">安装</h2><p>Run the installer twice.</p>'), URL)
    assert article.span_of("#%E5%AE%89%E8%A3%85") == (article.text.index("安装"), len(article.text))
    assert article.span_of("#:~:text=the%20installer") == (article.text.index("Run"), len(article.text))
    assert article.span_of("#gone") is article.span_of(URL) is None


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<math><msup><mn>10</mn><mn>4</mn></msup></math>", "10^4"),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math>", "2 1/(n+1)"),
        ("<math><msqrt><mn>16</mn></msqrt></math>", "√16"),
        ('<script type="math/tex">e^x</script>', "e^x"),
        ('<img class="math" alt="x^2" src="a.png">', "x^2"),
        ("2<sup>31</sup>", "2^31"),
        ("the 4<sup>th</sup>", "the 4th"),
        ('1976<sup><a href="#n">2</a></sup>', "1976[2]"),
        ('<span><button type="button">a sluice</button></span>', "a sluice"),
        ('<img alt="gear" src="g.png">', "[gear]"),
    ],
)
def test_a_sentence_keeps_its_formulas_buttons_and_icons(markup, text, qapp):
    article = extract(simple(f"<p>{PROSE} It is {markup} here.<button>Copy</button></p>"), URL)
    assert article.text == f"{PROSE} It is {text} here."
    assert_sound(article)


@pages
@pytest.mark.parametrize(
    "notes",
    [
        '<div class="footnote"><hr><ol><li id="n1"><p>Not in 1976. <a href="#r1">↩</a></p></li></ol></div>',
        '<footer><aside class="footnote" id="n1"><span>[1]</span><p>Not in 1976.</p></aside></footer>',
    ],
)
def test_footnotes_are_kept(dress, notes):
    article = extract(dress(f'<p>{PROSE}<sup id="r1"><a href="#n1">1</a></sup></p>{f"<p>{PROSE}</p>" * 5}{notes}'), URL)
    assert article.text.endswith("Not in 1976.")


@pytest.mark.parametrize("hiding", ['hidden id="S:1"', 'style="display:none"'])
def test_an_article_that_scripts_would_reveal_is_read(hiding):
    footer = f"<footer><p>{'We are open on Saturdays. ' * 12}</p></footer>"
    html = f"<main><p>Loading…</p></main>{footer}<div {hiding}><article>{f'<p>{PROSE}</p>' * 4}</article></div>"
    assert PROSE in extract(html, URL).text


def test_a_picture_leaves_a_placeholder_and_a_listing_names_its_language():
    listing = '<div class="highlight-python"><div><pre>run()</pre></div></div>'
    article = extract(cluttered(f'<p>{PROSE}</p><img src="a.png" alt="A <pool>"><p>{PROSE}</p>{listing}'), URL)
    assert '[<a href="https://site.example/guide/a.png">Image: A &lt;pool&gt;</a>]' in article.html
    assert '<pre lang="python">run()</pre>' in article.html


def test_weights_fitted_on_other_features_are_refused():
    with np.load(selection.WEIGHTS) as arrays:
        first, second, *others = map(str, arrays["names"])
    with pytest.raises(ValueError, match="other features"):
        selection._fitted((second, first, *others))


def test_a_row_of_buttons_is_left_out_and_its_anchor_leads_to_the_section():
    buttons = (
        '<table><tr><td>[<a href="#a"> &lt; </a>]</td><td>[<a href="#top">Top</a>]</td><td>[ ? ]</td></tr></table>'
    )
    prose = "<p>The ferry leaves the harbour each hour, unless the river stands too high for it.</p>"
    page = extract("".join(f'<a name="{name}"></a>{buttons}<h2>Part {name}</h2>{prose}' for name in "abcde"))
    assert "[" not in page.text
    assert page.text[page.anchors["c"] :].startswith("Part c")

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hindsift.text.markdown import link, plain

MARKUP = st.lists(st.sampled_from([*"\\`*_[]()<>!#&;:~|a1 ", "://", "www.", "&amp;", "<b>", "](x)"])).map("".join)


def inline(markdown):
    [tokens] = (token.children for token in MarkdownIt().enable("strikethrough").parseInline(markdown))
    return [token.type for token in tokens if token.type != "text"], "".join(token.content for token in tokens)


@given(MARKUP)
def test_text_and_labels_read_back_as_they_were(text):
    shown = " ".join(text.split())
    assert inline(plain(text)) == ([], shown)
    assert inline(link(text, "https://example.org/a (b)")) == (["link_open", "link_close"], shown)

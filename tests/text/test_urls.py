import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.text import urls


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://a.test/x.", ["https://a.test/x"]),
        ("(see https://a.test/Go_(game)), then", ["https://a.test/Go_(game)"]),
        ('[Go](https://a.test/Go_(game) "title")', ["https://a.test/Go_(game)"]),
        ("[https://a.test/x](https://b.test/y)", ["https://a.test/x", "https://b.test/y"]),
        ("[a](https://a.test/1)[b](https://a.test/2)", ["https://a.test/1", "https://a.test/2"]),
        (
            "**https://a.test/x**, `https://b.test` _https://c.test/y_",
            ["https://a.test/x", "https://b.test", "https://c.test/y"],
        ),
        ("https://a.test/x[1] and <https://b.test/y.>", ["https://a.test/x", "https://b.test/y."]),
        ("见https://a.test/x，还有（https://b.test/y）。", ["https://a.test/x", "https://b.test/y"]),
        ("打开https://a.test/docs然后登录https://b.test即可", ["https://a.test/docs", "https://b.test"]),
        (
            "https://zh.a.test/wiki/C语言。https://a.test/文档/入门",
            ["https://zh.a.test/wiki/C语言", "https://a.test/文档/入门"],
        ),
        ("[文档](https://a.test/v2文档)", ["https://a.test/v2文档"]),
        ("get('https://a.test/x').json()", ["https://a.test/x"]),
        ("http://[::1]:80/a?b[]=1&c=2!", ["http://[::1]:80/a?b[]=1&c=2"]),
        ("https://a.test/1,https://a.test/2 https://a.test/1", ["https://a.test/1", "https://a.test/2"]),
        ("https://old.test/2020/https://a.test/x", ["https://old.test/2020/https://a.test/x"]),
        ("https:// and http://a.test:port/ and ftp://a.test", []),
    ],
)
def test_addresses_are_found_without_the_punctuation_around_them(text, expected):
    assert urls.find_urls(text) == expected


@pytest.mark.parametrize(
    "same",
    [
        "http://www.A.test/wiki/%E5%A4%A7_%28x%29/?b=2&a=1",
        "https://a.test:443/wiki/大_(x)?a=1&utm_source=z&b=2&fbclid=9#part",
        " https://a.test./wiki/%e5%a4%a7_(x)?a=1&b=2&",
    ],
)
def test_spellings_of_one_page_share_a_key(same):
    assert urls.page_key(same) == urls.page_key("https://a.test/wiki/大_(x)?a=1&b=2")


def test_different_pages_have_different_keys():
    tails = "/a /A /a/b /a%2Fb /a?id=1 /a?id=2 /a?ref=dev /a?q=c%2B%2B /a?q=c++ /#/one /#/two :8080/a /%B4%F3 /%B4%F4"
    tails += " /a?x=1&x=2 /a?x=2&x=1 /a?x=1%26y=2 /a?x=1&y=2"
    pages = [f"https://a.test{tail}" for tail in tails.split()] + ["https://docs.a.test/a"]
    assert len({urls.page_key(page) for page in pages}) == len(pages)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" a.test/x?y=1\n", "https://a.test/x?y=1"),
        ("localhost:8080/x", "http://localhost:8080/x"),
        ("127.0.0.1", "http://127.0.0.1"),
        ("a.test:8443", "https://a.test:8443"),
        ("<HTTP://a.test>", "HTTP://a.test"),
        ("https：//a.test/my file", "https://a.test/my file"),
        *((other, None) for other in ("two words.com", "python", "3.11", "file:///etc/x", "javascript:a.b", "")),
    ],
)
def test_what_is_typed_in_an_address_bar(typed, expected):
    assert urls.typed_url(typed) == expected


def test_hosts_match_at_domain_boundaries():
    assert urls.host_of("https://me@WWW.Bücher.test.:8/") == "www.xn--bcher-kva.test"
    assert urls.site_of("https://www.a.test/") == "a.test"
    assert urls.within("docs.a.test", "a.test")
    assert not urls.within("nota.test", "a.test")


@given(st.lists(st.sampled_from(["http://", "a.test", *"[]()/:@?#%*'，大 \ud800"]) | st.text(max_size=3)).map("".join))
def test_no_text_is_an_error(text):
    assert all(urls.is_web_url(url) and url in text for url in urls.find_urls(text))
    assert urls.page_key(text) == urls.page_key(f" {text} ")
    assert urls.is_web_url(urls.typed_url(text) or "http://a.test")

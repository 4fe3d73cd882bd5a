from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.i18n import Translated
from hindsift.research import credibility
from hindsift.research.ratings.address import address_of
from hindsift.research.ratings.kinds import KINDS
from hindsift.research.ratings.table import written_rules


@pytest.mark.parametrize(
    ("url", "level", "reason"),
    [
        ("https://docs.python.org/3/library/asyncio.html", "high", "documentation of Python"),
        ("HTTPS://Docs.Python.ORG.:443/3/", "high", "Python"),
        ("developer.mozilla.org/zh-CN/docs/Web", "high", "MDN"),
        ("https://requests.readthedocs.io/en/latest/", "high", "Requests"),
        ("https://cloud.tencent.com/document/product/1", "high", "Tencent Cloud"),
        ("https://www.rfc-editor.org/rfc/rfc9110", "high", "standards body"),
        ("https://www.gov.uk/tax", "high", "government"),
        ("https://www.gov.cn/zhengce/", "high", "government"),
        ("https://design-system.service.gov.uk/", "high", "government"),
        ("https://health.nsw.gov.au/", "high", "government"),
        ("https://www.mhlw.go.jp/", "high", "government"),
        ("https://www.tsinghua.edu.cn/", "high", "university"),
        ("https://www.ox.ac.uk/research", "high", "university"),
        ("https://pubmed.ncbi.nlm.nih.gov/1/", "high", "peer-reviewed"),
        ("https://www.theguardian.com/world/a", "high", "news outlet"),
        ("https://www.theguardian.com/commentisfree/a", "medium", "opinion"),
        ("https://www.nytimes.com/paidpost/a", "low", "Advertising"),
        ("https://plugins.vuejs.org/a", "medium", "Anyone can publish code"),
        ("https://apnews.com/press-release/a", "low", "press release"),
        ("https://www.brookings.edu/blog/a", "medium", "blog"),
        ("https://www.heart.org/en/blog/a", "medium", "blog"),
        ("https://www.tate.org.uk/shop/prints", "low", "shop"),
        ("https://tea.example/collections/green/products/sencha", "low", "shop"),
        ("https://grades.example/free-essays/hamlet", "low", "mass-produces"),
        ("https://cs.stanford.edu/~ann/notes", "low", "personal"),
        ("https://cs.stanford.edu/%7Eann/", "low", "personal"),
        ("https://people.csail.mit.edu/ann/", "low", "personal"),
        ("https://libguides.mit.edu/cite", "medium", "Course"),
        ("https://discuss.python.org/t/1", "medium", "community"),
        ("https://learn.microsoft.com/en-us/answers/questions/1", "medium", "community"),
        ("https://github.com/python/cpython", "high", "Python"),
        ("https://github.com/python/cpython/issues/1", "medium", "community"),
        ("https://github.com/python-fan/x", "medium", "Anyone"),
        ("https://github.com/python/../fan/x", "medium", "Anyone"),
        ("https://cloud.tencent.com/developer/article/1", "medium", "community"),
        ("https://stackoverflow.com/q/1", "medium", "voted"),
        ("https://zh.wikipedia.org/wiki/大麦", "medium", "Anyone can edit"),
        ("https://docs.github.io/", "medium", "Anyone"),
        ("https://python.readthedocs.io/", "medium", "Anyone"),
        ("https://gov.duckdns.org/", "medium", "under duckdns.org"),
        ("https://docs.google.com/document/d/1", "low", "self-published"),
        ("https://ann.blogspot.com/", "low", "personal"),
        ("https://blog.csdn.net/ann/article/1", "low", "personal"),
        ("https://wenku.baidu.com/view/1", "low", "mass-produces"),
    ],
)
def test_ratings_explain_themselves(url, level, reason):
    rating = credibility(url)
    assert rating.level == level and reason in rating.reason


@pytest.mark.parametrize(
    "url",
    [
        "https://gov.example.com/",
        "https://example.gov.example.com/",
        "https://edu.example.org/",
        "https://docs.example.com/",
        "https://notpython.org/",
        "https://python.org.example.com/",
        "https://python.org@example.com/",
        "https://example.com\\@python.org/",
        "https://example.com/docs.python.org/?u=https://nih.gov",
        "https://pуthon.org/",  # a Cyrillic u
        "https://ac.me/",
        "https://shop.edu.pl/",
        "http://127.0.0.1:8000/",
        "http://[::1]/",
        "javascript://python.org/%0aalert(1)",
        "http://[",
        "",
    ],
)
def test_lookalikes_and_unknown_sites_are_not_rated(url):
    rating = credibility(url)
    assert rating.level == "medium" and "not rated" in rating.reason


@given(st.text() | st.from_regex(r"https?://[a-z.@:\[\]\\%]{0,12}(/.{0,9})?", fullmatch=True))
def test_any_text_gets_a_translatable_rating(text):
    assert isinstance(credibility(text).reason, Translated)


def test_each_rule_is_well_formed_and_written_once():
    rules = list(written_rules())
    assert [key for key, count in Counter((rule.domain, rule.path) for rule in rules).items() if count > 1] == []
    for rule in rules:
        assert address_of(rule.domain).host == rule.domain and "." in rule.domain
        assert rule.kind in KINDS and bool(rule.name) == (rule.kind == "documentation")

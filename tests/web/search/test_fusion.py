from hypothesis import given
from hypothesis import strategies as st

from hindsift.web.records import ProviderHit
from hindsift.web.search.fusion import RankedList, distinct, fuse


def ranking(provider, names, family=None):
    return RankedList(
        provider, family or provider, "q", distinct(ProviderHit(f"https://{name}.example/", name) for name in names)
    )


def titles(*rankings):
    return "".join(result.title for result in fuse(rankings, 50))


def test_agreement_outranks_a_single_first_place():
    assert titles(ranking("one", "abc"), ranking("two", "dec")) == "cadbe"


def test_providers_on_one_index_do_not_confirm_each_other():
    assert titles(ranking("bing", "ac"), ranking("duckduckgo", "dc", family="bing")) == "adc"


def test_two_providers_count_for_more_than_two_queries_of_one():
    again = RankedList("one", "one", "other query", ranking("one", "a").pages)
    assert titles(ranking("one", "a"), again, ranking("two", "b"), ranking("three", "b")) == "ba"


def test_one_page_under_several_spellings_is_one_result():
    first = distinct(
        [
            ProviderHit("http://www.a.example/x?utm_source=feed", "First"),
            ProviderHit("https://a.example/x?id=2", "Other"),
        ]
    )
    second = distinct([ProviderHit("https://a.example/x#top", "Second", "Text", "2026-01-02")])
    merged, other = fuse([RankedList("one", "one", "q", first), RankedList("two", "two", "q", second)], 10)
    assert (merged.title, merged.snippet, merged.published) == ("First", "Text", "2026-01-02")
    assert merged.url.startswith("https:") and merged.providers == ("one", "two")
    assert other.providers == ("one",)


@given(st.text("abcdefghij", max_size=30))
def test_a_single_providers_order_is_kept(names):
    assert titles(ranking("one", names)) == "".join(dict.fromkeys(names))

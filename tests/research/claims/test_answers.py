import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.research.claims import claims_in

A, B = "https://a.example/docs", "https://b.example/x_(y)?q=1"
CLAIM = "The timeout is 30 seconds."


def pairs(answer, fetched=()):
    return [(claim.text, claim.urls) for claim in claims_in(answer, fetched)]


@pytest.mark.parametrize(
    "answer",
    [
        f"The [timeout]({A}) is **30 seconds**.",
        f"The timeout is 30 seconds ([Harbor docs]({A})).",
        f"The timeout is 30 seconds [source]({A}).",
        f"The timeout is 30 seconds. [Harbor manual]({A})",
        f"The timeout is 30 seconds [[1]]({A}).",
        f"The timeout is 30 seconds ({A}).",
        f"The timeout is 30 seconds (see <{A}>).",
        f"The timeout is 30 seconds: {A}",
        f"The timeout is 30 seconds. See {A} for details.",
        f"The timeout is 30 seconds. Source: {A}",
        f"The timeout is 30 seconds.\nSource: {A}",
        f"The timeout is 30 seconds.\n\n{A}",
        f"According to [the docs]({A}), The timeout is 30 seconds.",
        f"According to {A}, The timeout is 30 seconds.",
        f"[The docs]({A}) say that The timeout is 30 seconds.",
        f"{A} says that The timeout is 30 seconds.",
        f"The timeout is 30 seconds, according to [the docs]({A}).",
        f"The timeout is 30 seconds [1].\n\n[1] Harbor docs, {A}",
        f"The timeout is 30 seconds.[1]\r\n\r\n## References\r\n\r\n1. [Harbor docs]({A})\r\n2. [Other]({B})",
        f"The timeout is 30 seconds[^t].\n\n[^t]: The manual says so at {A}.",
        f"The timeout is 30 seconds.¹\n\n¹ {A}",
        f"The [timeout][manual] is 30 seconds.\n\n[manual]: {A}",
        f"The timeout is 30 seconds.\n\n**Sources:**\n- [Harbor docs]({A})",
        f"From [the docs]({A}):\n\n> The timeout is\n> 30 seconds.",
        f"1. The timeout is 30 seconds. ({A})",
    ],
)
def test_each_way_to_cite(answer):
    ((text, urls),) = pairs(answer, [B])
    assert (text.rstrip("."), urls) == (CLAIM.rstrip("."), (A,))


def test_each_sentence_keeps_its_own_citation_and_place():
    first, second = "😀 Harbor 3.11 is fast. [1][2]", f"`a[1]. B` uses [pools. Big ones]({B})."
    answer = f"# Title\n\n- {first} {second} Is it free?\n\n[1]: {A}\n[2]: {B}\n"
    claims = claims_in(answer)
    assert [answer[slice(*claim.span)] for claim in claims] == [first, second]
    assert [claim.urls for claim in claims] == [(A, B), (B,)]
    assert claims[1].text == "`a[1]. B` uses pools. Big ones."


def test_chinese():
    answer = f"好的，我来查一下。根据[官方文档]({A})，默认超时时间为30秒。连接池最多容纳一千个连接【1】。"
    answer += f"还有问题吗？\n\n参考资料：\n1. 手册 {B}"
    assert pairs(answer) == [("默认超时时间为30秒。", (A,)), ("连接池最多容纳一千个连接。", (B,))]


def test_what_is_no_claim():
    answer = """Great question! Here is what I found:

## The timeout is 30 seconds

**Connection pool limits and sizes**

```python
timeout = 30  # The timeout is 30 seconds.
```

    The timeout is 30 seconds.

Do you need a longer timeout? Let me know if the timeout helps.
"""
    assert claims_in(answer, [A]) == []


def test_rows_of_a_table():
    answer = f"| Plan | Limit | Source |\n|---|---|---|\n| Free plan | 100 requests | [pricing]({A}) |\n"
    assert pairs(answer) == [("Free plan 100 requests", (A,))]


def test_fetched_pages_stand_in_for_citations():
    assert [(claim.urls, claim.cited) for claim in claims_in(CLAIM, [A, B, A])] == [((A, B), False)]
    assert [(claim.urls, claim.cited) for claim in claims_in(CLAIM)] == [((), False)]


def test_only_web_addresses_are_cited():
    assert pairs("The [timeout](file:///etc/hosts) is 30 [seconds](javascript:x).") == [(CLAIM, ())]


PIECES = [
    CLAIM,
    "默认超时时间为30秒。",
    A,
    f"[docs]({B})",
    "[1]",
    "[^a]",
    f"[1]: {A}",
    "Sources:",
    "|---|",
    "```",
    "- ",
    "> ",
]
PIECES += [*"[]()`*_|#<>!?.:\\ \t\0\1😀¹【】\x0c\u2028", "\n", "\n\n", "\r\n", "\r"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_claims_are_ordered_and_cite_only_what_is_there(answer):
    end = 0
    for claim in claims_in(answer):
        assert end <= claim.span[0] < claim.span[1] <= len(answer)
        assert claim.text == claim.text.strip() != ""
        assert all(url in answer for url in claim.urls)
        end = claim.span[1]


@pytest.mark.parametrize(
    "opening", ["Please note that ", "I checked the docs, and ", "I searched and found that ", "Here is the point: "]
)
def test_a_polite_opening_does_not_hide_the_claim(opening):
    assert pairs(f"{opening}the timeout is 30 seconds ({A}).") == [("the timeout is 30 seconds.", (A,))]


def test_a_line_that_closes_with_a_citation_needs_no_full_stop():
    answer = f"The timeout is 30 seconds {A}\nThe pool holds 20 connections [source]({B})"
    assert pairs(answer) == [("The timeout is 30 seconds", (A,)), ("The pool holds 20 connections", (B,))]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift_desktop.web_search.result_labels import breadcrumb, term_pattern


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.example.org/docs/pooling/?page=2", "example.org › docs › pooling"),
        ("https://example.org/%E8%BF%9E%E6%8E%A5", "example.org › 连接"),
        ("https://bank.example@other.example/a%0Ab%E2%80%AE", "other.example › ab"),
    ],
)
def test_breadcrumb(url, expected):
    assert breadcrumb(url) == expected


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("the pool", "The Pools of a whirlpool", ["Pools"]),
        ("c++ go", "C++ is good to go", ["C++", "go"]),
        ("连接池", "数据库连接池满", ["连接池"]),
        ("(", "a (b)", []),
    ],
)
def test_terms(query, text, marked):
    assert [found[1] for found in term_pattern(query).finditer(text)] == marked


@given(st.text(), st.text())
def test_any_query_makes_a_pattern(query, text):
    assert all(found[1] for found in term_pattern(query).finditer(text))

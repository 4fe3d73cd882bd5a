import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.research.claims.quantity_parser import find_quantities
from hindsift.research.claims.statements import Statement


def only(text):
    (token,) = [word for word in Statement(text).words if word.quantity]
    return token.quantity


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("1,200", "1.2k"),
        ("一千二百", "1200"),
        ("一千二", "1.2K"),
        ("一千零二", "1002"),
        ("3万5千", "35,000"),
        ("三点五亿", "350 million"),
        ("二〇二三年", "2023"),
        ("a thousand and five", "1005"),
        ("twenty-one", "21"),
        ("百分之十五", "15 per cent"),
        ("1.5 s", "1,500 ms"),
        ("2 hours", "120分钟"),
        ("5千克", "5 kg"),
        ("$5m", "500万美元"),
        ("1.2 million", "1,234,567"),
        ("about 1,200", "1,234"),
        ("more than 100", "120"),
        ("3.11", "v3.11.2"),
        ("3.0", "3"),
        ("3rd", "third"),
        ("the 1990s", "1994"),
        ("20 °C", "20 degrees Celsius"),
        ("１５％", "15%"),
    ],
)
def test_equal_values_agree(claimed, stated):
    assert only(claimed).follows_from(only(stated))


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("15%", "51%"),
        ("3.1", "3.11"),
        ("3.1", "3.10"),
        ("3.11.2", "3.11"),
        ("3.11.2", "3.11.3"),
        ("5 s", "5 ms"),
        ("5 MB", "5 GB"),
        ("$5", "€5"),
        ("5 km", "5 miles"),
        ("-5 °C", "5 °C"),
        ("5%", "5 percentage points"),
        ("1,200", "1,234"),
        ("2 million", "2.4 million"),
        ("at least 8", "at most 8"),
        ("about 2019", "2021"),
        ("5月", "5个月"),
        ("三万", "三千"),
    ],
)
def test_different_values_disagree(claimed, stated):
    assert not only(claimed).follows_from(only(stated))


@pytest.mark.parametrize(
    "text", ["百度十分统一", "It may march on", "one of them", "四川的零售业", "requests per second"]
)
def test_words_that_only_look_like_numbers(text):
    assert not [word for word in Statement(text).words if word.quantity and word.is_exact]


@pytest.mark.parametrize("date", ["2023-10-02", "October 2, 2023", "2nd of Oct 2023", "2023年10月2日"])
def test_dates_in_any_form(date):
    assert {found.dimension: found.amount for found in find_quantities(date)} == {"year": 2023, "month": 10, "day": 2}


@given(st.text(st.sampled_from("0129٣.,-%$ kmMs年月点第一二十百千万亿零多个"), max_size=30))
def test_quantities_are_ordered_and_agree_with_themselves(text):
    end = 0
    for quantity in find_quantities(text):
        assert end <= quantity.start < quantity.end <= len(text)
        assert quantity.follows_from(quantity)
        end = quantity.end

from hypothesis import given
from hypothesis import strategies as st

from hindsift_desktop.web_search.stable_order import steady_order

rankings = st.lists(st.integers(0, 15), unique=True)


@given(rankings, rankings, st.sets(st.integers(-1, 15), max_size=2))
def test_held_rows_stay_and_the_rest_follow_the_ranking(shown, ranked, held):
    order = steady_order(shown, ranked, held, key=int)
    staying = {row: shown[row] for row in held if 0 <= row < len(shown)}
    assert all(order[row] == item for row, item in staying.items())
    assert len(set(order)) == len(order)
    moving = [item for item in ranked if item not in staying.values()]
    assert [item for item in order if item not in staying.values()][: len(moving)] == moving


def test_a_held_row_takes_the_newer_facts():
    order = steady_order([("a", 1), ("b", 1)], [("b", 2), ("a", 2)], {0}, key=lambda item: item[0])
    assert order == [("a", 2), ("b", 2)]

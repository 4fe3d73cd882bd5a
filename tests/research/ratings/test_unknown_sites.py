import pytest

from hindsift.research.ratings import credibility


@pytest.mark.parametrize(
    ("url", "level", "rated"),
    [
        ("https://quince-orchard.com/pruning", "medium", False),
        ("https://quince-orchard.com/blog/pruning", "medium", False),
        ("https://quince-orchard.com/~ann/pruning", "low", True),
        ("https://quinceblog.com/pruning", "low", True),
        ("https://quince.blog/", "low", True),
        ("https://annquince.me/posts/pruning", "low", True),
        ("https://annquince.github.io/2024/03/pruning.html", "low", True),
        ("https://quince.github.io/api/", "medium", True),
        ("https://github.blog/changelog/", None, True),
    ],
)
def test_a_site_is_unrated_unless_there_are_signs_of_a_personal_blog(home, url, level, rated):
    rating = credibility(url)
    assert rating.level == level if level else rating.level != "low"
    assert rating.rated is rated is ("Unrated" not in rating.badge)

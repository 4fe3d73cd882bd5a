import pytest

from tests.support.models import with_models  # noqa: F401


@pytest.fixture(params=["settings", "with_models"], ids=["words", "models"])
def either(request):
    """Settings without the models, then with them."""
    return request.getfixturevalue(request.param)

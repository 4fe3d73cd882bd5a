import pytest

from hindsift.web import Web


@pytest.fixture
async def web(server, settings):
    async with Web(settings) as running:
        yield running

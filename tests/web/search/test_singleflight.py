import asyncio
import gc

from hindsift.web.errors import FetchError
from hindsift.web.search.singleflight import SingleFlight


async def test_a_failure_that_comes_just_as_its_caller_leaves_is_not_reported():
    reported = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: reported.append(context["message"]))

    async def fail():
        callers.pop().cancel()
        raise FetchError("gone")

    callers = [asyncio.create_task(SingleFlight().share("page", fail))]
    await asyncio.wait(list(callers))
    await asyncio.sleep(0)
    gc.collect()
    assert reported == []

import pytest

from tests.support.work import answer, edit, read, run, write_work

FILLER = "We went over the plan for the quarter and agreed on who does what next."


class Shop:
    """A library of sessions about a small shop, each on a day of its own."""

    def __init__(self, library, root):
        self.library, self.root, self.days = library, root, 0

    def write(self, cwd="/home/dev/shop", day=None, **sessions):
        for name, turns in sessions.items():
            self.days += 1
            write_work(self.root, name, turns, cwd, self.days if day is None else day)
        if not self.library.sources():
            self.library.add_source(self.root)

    def add(self, **sessions):
        self.write(**sessions)
        self.library.sync()

    def ids(self, query, reader=None, **options):
        return [hit.session_id for hit in (reader or self.library).recall(query, **options)]

    def sure(self, query, **options):
        return [hit.session_id for hit in self.library.recall(query, **options) if not hit.weak]

    def first(self, query, **options):
        return self.library.recall(query, **options)[0]


@pytest.fixture
def shop(library, claude):
    made = Shop(library, claude)
    made.add(
        stuck=[
            "the checkout suite never finishes",
            run("pytest tests/checkout -x", "E   PoolTimeout: no connection free after 30.0 s", status=1),
            edit("/home/dev/shop/tests/conftest.py", "acquire()", "async with acquire()"),
            answer("The checkout tests hung because the fixture never returned its connection."),
        ],
        long=[turn for _ in range(30) for turn in (f"{FILLER} Add tests.", answer(f"{FILLER} See the checkout."))]
        + ["why would it hang", answer("Look at conftest.py, and run pytest tests/checkout -x")],
        cache=["Cache the CI dependencies", answer("After the checkout step, restore the cache with getCacheKey.")],
        invoice=[
            "rounding is wrong in the invoices",
            read("/home/dev/shop/tax.py", "RATE = lookup_vat_rate(country)"),
            run("git log --oneline --first-parent"),
        ],
        barley=["大麦协议的签名怎么计算", answer("先把参数排序，再计算哈希。")],
    )
    return made

import hashlib
import tracemalloc

import pytest

from hindsift.errors import NotFoundError
from hindsift.sessions.grep.matcher import matcher
from hindsift.sessions.grep.spills import around_spill_line
from tests.support.logs import write_dsh


@pytest.fixture
def spill(tmp_path, dsh, read):
    path = tmp_path / "dsh-spill-x" / f"session-{hashlib.sha256(b'one').hexdigest()[:12]}" / "output.txt"
    path.parent.mkdir(parents=True)
    write_dsh(dsh, "one", ["Count.", ("tool_result", f"(Full formatted result stored at: {path}. Use read)")])
    read(dsh)
    return path


def grep(library, pattern, regex=False):
    found = library.grep(matcher(pattern, regex), "one")
    return [(line.citation, line.text) for line in found]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_keep_their_numbers_all_through_a_long_file(library, spill, newline):
    spill.write_bytes("".join(f"row {number};{newline}" for number in range(1, 80_001)).encode())
    expected = [(f"{spill}:{number}", f"row {number};") for number in range(1000, 80_001, 1000)]
    assert grep(library, "000;") == grep(library, "000;$", regex=True) == expected
    _, lines = around_spill_line(library, f"{spill}:40000", 50_000, 50_000)
    assert [(line.number, line.text) for line in lines] == [(number, f"row {number};") for number in range(1, 80_001)]
    for absent in (0, 80_001):
        with pytest.raises(NotFoundError):
            around_spill_line(library, f"{spill}:{absent}", 2, 2)


def test_many_short_lines_take_little_memory(library, spill):
    spill.write_text("1\n" * 2_000_000 + "needle\n")
    tracemalloc.start()
    try:
        assert grep(library, "needle") == [(f"{spill}:2000001", "needle")]
        assert around_spill_line(library, f"{spill}:2000001", 0, 0)[1][0].text == "needle"
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 100 << 20

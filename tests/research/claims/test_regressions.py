from pathlib import Path

import pytest

from hindsift.research import verify

ALLOWED = {
    "+": {"supported"},
    "-": {"contradicted"},
    "!": {"partial", "contradicted", "not_found"},
    "~": {"supported", "partial"},
    "?": {"not_found"},
}
SURROUNDINGS = "\n".join(f"Chapter {number} of the almanac lists tides, winds and moons." for number in range(200, 260))


def cases(file):
    page = ""
    for line in Path(__file__).with_name(file).read_text("utf-8").splitlines():
        mark, _, text = line.partition(" ")
        if mark in ("==", "="):
            page = text if mark == "==" else f"{page}\n{text}"
        elif mark in ALLOWED:
            yield mark, text, page


@pytest.mark.parametrize("surroundings", ["", SURROUNDINGS], ids=["short", "long"])
@pytest.mark.parametrize("file", ["regressions.txt", "realistic.txt"])
def test_every_case_gets_its_verdict(either, file, surroundings):
    verdicts = [
        (mark, claim, verify(claim, f"{page}\n\n{surroundings}", settings=either)) for mark, claim, page in cases(file)
    ]
    assert len(verdicts) > 100
    wrong = [f"{mark} {claim} {verdict}" for mark, claim, verdict in verdicts if verdict.status not in ALLOWED[mark]]
    assert not wrong, "\n".join(wrong)

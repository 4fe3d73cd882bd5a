"""Near misses written to be hard. They are scored as rates: a case that must pass would become a rule."""

from pathlib import Path
from statistics import fmean

from hindsift.research import verify

TRUE, FALSE = ("+", "~"), ("-", "!", "?")


def cases(file):
    page = ""
    for line in Path(__file__).with_name(file).read_text("utf-8").splitlines():
        mark, _, text = line.partition(" ")
        if mark in ("==", "="):
            page = text if mark == "==" else f"{page}\n{text}"
        elif mark in TRUE + FALSE:
            yield mark, text, page


def test_near_misses_seldom_pass_and_restatements_mostly_do(either):
    claims = [case for file in ("regressions.txt", "realistic.txt") for case in cases(file)]
    verdicts = [(mark, verify(claim, page, settings=either)) for mark, claim, page in claims]

    def share(marks, status):
        return fmean(verdict.status == status for mark, verdict in verdicts if mark in marks)

    has_model = any(verdict.used_models for _, verdict in verdicts)
    assert share(FALSE, "supported") <= (0.015 if has_model else 0.04)
    assert share(TRUE, "contradicted") <= 0.02
    assert share(TRUE, "supported") >= (0.8 if has_model else 0.5)
    assert share(("-",), "contradicted") >= 0.5

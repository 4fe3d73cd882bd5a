"""Claim checking on WiCE, Factcheck-GPT and FEVER Symmetric, through `verify` as shipped."""

import tempfile
import time

import numpy as np

from hindsift.research import verify
from hindsift.settings.store import Settings
from tests.support.models import MODELS_FOLDER, link_models
from tests.support.shared import rows

# A page comes as a list of sentences. Many of WiCE's have no full stop, so how they are joined matters there.
SETS = {
    "wice": ("wice", " "),
    "wice lines": ("wice", "\n"),
    "factcheck": ("factcheck", " "),
    "symmetric": ("symmetric", " "),
}


def print_figures(title, source, labels, verdicts, timing=""):
    labels, statuses = np.array(labels), np.array([verdict.status for verdict in verdicts])
    scores = np.array([verdict.score for verdict in verdicts])
    true, called = labels == "supported", statuses == "supported"
    cut = np.sort(scores[~true])[::-1][int(0.05 * (~true).sum())]
    refuted = f"{called[labels == 'refuted'].mean():.3f}" if "refuted" in labels else "    -"
    print(
        f"{title:7}{source:10} R@5 {(scores[true] > cut).mean():.3f}  R {called[true].mean():.3f}"
        f"  FS {called[~true].mean():.3f}  refuted supported {refuted}"
        f"  true contradicted {(statuses[true] == 'contradicted').mean():.3f}{timing}"
    )


def timed(claim, page, settings):
    start = time.perf_counter()
    return verify(claim, page, settings=settings), (time.perf_counter() - start) * 1000


def measure(title, settings):
    verify("The model is loaded.", "Loading the model is not timed.", settings=settings)
    for source, (name, joint) in SETS.items():
        data = rows(f"quality/verify/{name}.jsonl.zst")
        verdicts, times = zip(*(timed(row["claim"], joint.join(row["page"]), settings) for row in data), strict=True)
        timing = f"  ms {np.mean(times):.0f}, p95 {np.percentile(times, 95):.0f}"
        print_figures(title, source, [row["label"] for row in data], verdicts, timing)
    data = rows("quality/verify/wice.jsonl.zst")
    page = "\n".join(sentence for row in data for sentence in row["page"])[:1_000_000]
    first, *later = (timed(row["claim"], page, settings)[1] for row in data[:21])
    print(f"{title:7}1 MB page  first claim {first:.0f} ms, then {np.mean(later):.0f} ms")


def report():
    print("Checking claims. R: recall of supported; FS: false-supported; R@5: recall where FS is 5%.")
    print("The weights and thresholds were fitted on these rows.")
    with tempfile.TemporaryDirectory() as home:
        measure("words", Settings(home))
        if MODELS_FOLDER:
            measure("models", link_models(home))
        else:
            print("Set HINDSIFT_TEST_MODELS for the figures with models.")


if __name__ == "__main__":
    report()

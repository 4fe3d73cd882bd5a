"""Site ratings against experts' labels, alone and with public lists imported."""

import tempfile
import time
from pathlib import Path

from hindsift.research.ratings import LEVEL_LABELS, Ratings
from tests.support.shared import rows

LISTS = ("wikipedia", "cred1", "copycats")
TARGETS = {("expertqa", False): 0.42, ("news", True): 0.55}


def import_public_lists(ratings, folder):
    """As a user would: one plain list of domains for each level that a public list gives."""
    for name in LISTS:
        entries = rows(f"quality/credibility/lists/{name}.jsonl.zst")
        for level in sorted({entry["label"] for entry in entries}):
            file = folder / f"{name}-{level}.txt"
            file.write_text("\n".join(entry["domain"] for entry in entries if entry["label"] == level), "utf-8")
            ratings.import_file(file, level)


def figures(labels, levels):
    """Macro-F1, recall of low, and the share of low sources shown as high."""
    pairs, low = list(zip(labels, levels, strict=True)), labels.count("low")
    f1 = [2 * pairs.count((level, level)) / (labels.count(level) + levels.count(level)) for level in LEVEL_LABELS]
    return sum(f1) / len(f1), pairs.count(("low", "low")) / low, pairs.count(("low", "high")) / low


def report():
    print(f"{'Credibility':24}{'macro-F1':>9}{'target':>8}{'low recall':>12}{'low as High':>13}{'µs a URL':>10}")
    with tempfile.TemporaryDirectory() as folder:
        ratings = Ratings(folder)
        for with_lists in (False, True):
            if with_lists:
                import_public_lists(ratings, Path(folder))
            ratings.rate("https://example.com")
            for name in ("expertqa", "news"):
                sample = rows(f"quality/credibility/{name}.jsonl.zst")
                started = time.process_time()
                levels = [ratings.rate(row["url"]).level for row in sample]
                each = (time.process_time() - started) / len(sample) * 1e6
                f1, recall, flattered = figures([row["label"] for row in sample], levels)
                title, target = name + (", with lists" if with_lists else ""), TARGETS.get((name, with_lists), "")
                print(f"{title:24}{f1:9.3f}{target:>8}{recall:12.2f}{flattered:13.3f}{each:10.0f}")


if __name__ == "__main__":
    report()

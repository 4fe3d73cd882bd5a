"""Rewriting: F1 of the added terms and the share of complete queries altered, through `rewrite`."""

import re
import time
from functools import cache

import numpy as np

from hindsift.research import Turn, rewrite
from tests.research.rewriting.cases import load
from tests.support.shared import DATA, rows

TARGETS = {"trec": "F1 0.30", "canard": "F1 0.45", "switch": "15% altered"}
_TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


@cache
def _stopwords():
    return frozenset((DATA / "quality" / "stopwords.txt").read_text(encoding="utf-8").split())


def terms(text):
    """Terms as the data's metric defines them, which is not how Hindsift cuts text."""
    kept = (token for token in _TOKEN.findall(text.lower()) if token not in _stopwords())
    return {
        re.sub(r"(?<=..)ies$", "y", token) if re.search("..ies$", token) else re.sub(r"(?<=..[^s])s$", "", token)
        for token in kept
    }


def report():
    print(f"{'':8}{'F1':>7}{'altered':>9}{'median ms':>11}{'p95 ms':>8}   targets (and 10 ms)")
    for name, target in TARGETS.items():
        right = given = wanted = 0
        altered, times = [], []
        for row in rows(f"quality/rewrite/{name}.jsonl.zst"):
            query, elapsed = _timed(row["query"], [Turn(**turn) for turn in row["history"]])
            added = terms(query) - terms(row["query"])
            right += len(added.intersection(row["added"]))
            given += len(added)
            wanted += len(row["added"])
            times.append(elapsed)
            if row["self_contained"]:
                altered.append(bool(added))
        f1 = f"{2 * right / (given + wanted):7.3f}" if wanted else " " * 7
        print(f"{name:8}{f1}{np.mean(altered):9.1%}{np.median(times):11.1f}{np.percentile(times, 95):8.1f}   {target}")
    _report_own_cases()
    _report_large_histories()


def _timed(query, history):
    start = time.perf_counter()
    rewritten = rewrite(query, history).query
    return rewritten, (time.perf_counter() - start) * 1000


def _report_own_cases():
    print("\nOur own English and Chinese cases, mostly programming (model-labelled):")
    for name in ("tuning", "held_out"):
        needy, complete = ([not case.fault() for case in load(name) if bool(case.label) == need] for need in (1, 0))
        print(f"{name:10}{sum(needy)}/{len(needy)} gained the right words, {sum(complete)}/{len(complete)} left alone")


def _report_large_histories():
    print("\nMedian ms with 50 messages of real chat, by characters in each:")
    for language, query in (("en", "how do I test it"), ("zh", "那个怎么测试")):
        text = "\n".join(message["text"] for row in rows(f"chat/{language}.jsonl.zst") for message in row["messages"])
        medians = []
        for size in (1_000, 10_000, 1_000_000):
            times = []
            for start in range(0, 1_000_000, 50_000):
                pieces = (text[at : at + size] for at in range(start, start + 50_000, 1000))
                history = [Turn(("user", "assistant")[at % 2], piece) for at, piece in enumerate(pieces)]
                times.append(_timed(query, history)[1])
            medians.append(f"{size:,}: {np.median(times):.1f}")
        print(f"{language:10}{'   '.join(medians)}")

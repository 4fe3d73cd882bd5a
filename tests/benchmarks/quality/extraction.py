"""The reader against readability-lxml alone, by Zyte's shingle metric."""

import re
import time
from collections import Counter, defaultdict
from statistics import fmean

import lxml.html
from readability import Document

from hindsift.research import extract
from tests.support.shared import rows

TARGETS = {"zyte": 0.96, "wcxb": 0.84, "magic": 0.85}
TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")
SHINGLE = 4


def pages():
    return [{**row, "set": name} for name in TARGETS for row in rows(f"quality/extraction/{name}.jsonl.zst")]


def shingles(tokens):
    return [tuple(tokens[at : at + SHINGLE]) for at in range(max(1, len(tokens) - SHINGLE + 1))] if tokens else []


def precision_and_recall(found, correct):
    found, correct = (Counter(shingles(TOKEN.findall(text))) for text in (found, correct))
    shared = (found & correct).total()
    return (shared / found.total() if found else None), shared / max(1, correct.total())


def f1_by_group(pages, texts):
    groups = defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        scores = precision_and_recall(text, page["text"])
        groups[page["set"]].append(scores)
        if page["set"] != "zyte" and page["kind"] in ("article", "documentation", "forum"):
            groups[f"{page['set']} {page['kind']}"].append(scores)
        if page["set"] == "magic" and page["lang"] == "zh":
            groups["magic Chinese"].append(scores)
    figures = {}
    for name, scores in sorted(groups.items()):
        precision, recall = fmean(p for p, _ in scores if p is not None), fmean(r for _, r in scores)
        figures[name] = 2 * precision * recall / (precision + recall)
    return figures


def report():
    sample, ours, theirs, seconds = pages(), [], [], Counter()
    extract("<p>Loads the model.</p>", "")
    for page in sample:
        started = time.process_time()
        ours.append(extract(page["html"], page["url"]).text)
        between = time.process_time()
        summary = Document(page["html"]).summary()
        seconds.update({("ours", page["set"]): between - started, page["set"]: time.process_time() - between})
        theirs.append(" ".join(lxml.html.fromstring(summary).itertext()))
    baseline, counts = f1_by_group(sample, theirs), Counter(page["set"] for page in sample)
    print(f"{'Reader, F1':22}{'readability':>12}{'Hindsift':>10}{'target':>8}{'ms a page':>11}{'time ratio':>12}")
    for name, score in f1_by_group(sample, ours).items():
        line = f"{name:22}{baseline[name]:12.3f}{score:10.3f}"
        if name in TARGETS:
            spent = seconds["ours", name]
            line += f"{TARGETS[name]:8.2f}{1000 * spent / counts[name]:11.1f}{spent / seconds[name]:12.2f}"
        print(line)
    print("The shipped model was fitted on these pages. For unseen sites, run packaging/training/fit_reader.py.")


if __name__ == "__main__":
    report()

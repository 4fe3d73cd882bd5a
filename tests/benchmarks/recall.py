"""How often recall puts the right session first, and among the first five, for each kind of query.

python -m tests.benchmarks.recall                     # by words; then with the models, if HINDSIFT_TEST_MODELS is set
python -m tests.benchmarks.recall --sets coding --part tuning --misses
"""

import argparse
import runpy
import tempfile
import time
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

from hindsift import Library
from tests.benchmarks.finding import spread
from tests.support import shared
from tests.support.models import MODELS_FOLDER, link_models

SETS = ("coding", "chinese", "longmemeval")
TARGETS = {
    "words": {"coding": ".74 / .86", "chinese": ".75 / .90", "longmemeval": ".91 / .97"},
    "models": {"coding": ".82 / .95", "chinese": ".82 / .93", "longmemeval": ".93 / .98"},
}
# These come in threes about one session, so every third line would be all of one kind.
IN_THREES = ("keywords", "question", "chinese")


class Split:
    """Holds out every third query. No weight or rule was chosen by them."""

    def __init__(self, name, part):
        self.name, self.part, self.seen = name, part, Counter()

    def includes(self, query):
        counter = query["kind"] if self.name == "coding" and query["kind"] in IN_THREES else "all"
        is_held_out = self.seen[counter] % 3 == 2
        self.seen.update({counter, "all"})
        return self.part == "all" or is_held_out == (self.part == "held-out")


def answers(scorer, name, options):
    """By mode: each query, its hits, and the processor's milliseconds."""
    found, split = defaultdict(list), Split(name, options.part)
    with tempfile.TemporaryDirectory() as scratch:
        for number, (home, queries) in enumerate(scorer["libraries"](name, scratch)):
            if not (queries := [query for query in queries if split.includes(query)]):
                continue
            with tempfile.TemporaryDirectory() as state, Library.open(state) as library:
                modes = ["words"]
                if MODELS_FOLDER and not options.no_models and number // 3 % options.model_step == 0:
                    link_models(state)
                    modes.append("models")
                library.add_source(Path(home, ".claude"))
                library.sync()
                for mode in modes:
                    found[mode] += [ask(library, query, meaning=mode == "models") for query in queries]
    return found


def ask(library, query, meaning):
    today = date.fromisoformat(query["date"]) if "date" in query else None
    begun = time.process_time()
    hits = library.recall(query["query"], meaning=meaning, today=today)
    return query, hits, (time.process_time() - begun) * 1000


def report(scorer, name, mode, asked, misses):
    queries = [query for query, _, _ in asked]
    # For a subject never discussed, weak hits are as good as none.
    rankings = [[hit.session_id for hit in hits if query["sessions"] or not hit.weak] for query, hits, _ in asked]
    print(f"\n{name}, {mode} (target {TARGETS[mode][name]})")
    for kind, (count, first, five) in scorer["score"](queries, rankings).items():
        print(f"  {kind:<28}{first:.2f} / {five:.2f}  n={count}")
    right = [hits[0] for query, hits, _ in asked if hits and hits[0].session_id in query["sessions"]]
    print(f"  {'right first hits, but weak':<28}{sum(hit.weak for hit in right) / max(len(right), 1):.2f}")
    print(f"  {'processor time':<28}{spread([spent for _, _, spent in asked])}", flush=True)
    for query, ranking in zip(queries, rankings, strict=True) if misses else ():
        if bool(ranking) != bool(query["sessions"]) or (ranking and ranking[0] not in query["sessions"]):
            print(f"    missed ({query['kind']}): {query['query']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--part", choices=("all", "tuning", "held-out"), default="all")
    parser.add_argument("--no-models", action="store_true")
    parser.add_argument("--model-step", type=int, default=1, metavar="N", help="run the models on 1 in N libraries")
    parser.add_argument("--misses", action="store_true", help="list the queries whose first hit is wrong")
    options = parser.parse_args()
    scorer = runpy.run_path(str(shared.DATA / "recall/score.py"))
    for name in options.sets:
        for mode, asked in answers(scorer, name, options).items():
            report(scorer, name, mode, asked, options.misses)


if __name__ == "__main__":
    main()

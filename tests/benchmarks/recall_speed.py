"""How fast recall answers on a large history.

python -m tests.benchmarks.recall_speed                         # 100 MB of talk
python -m tests.benchmarks.recall_speed --history FOLDER        # any agent's folder, such as one of heavy_history.py

With HINDSIFT_TEST_MODELS set, meaning is timed too. The stored vectors are then random: making real ones for such a
history takes very long, and searching them takes the same time.
"""

import argparse
import json
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from hindsift import Library
from hindsift.models.catalog import EMBEDDER
from hindsift.sessions.index.vector_view import quantized, signs_of
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.schema import Role
from tests.benchmarks import histories
from tests.benchmarks.finding import index_apart, report_searches, row
from tests.benchmarks.peers import size_of
from tests.benchmarks.queries import query_mix
from tests.support import shared
from tests.support.models import MODELS_FOLDER, link_models

WIDTH = 384
MEANING_QUERIES = 30


def remembered_queries():
    files = (shared.DATA / "recall" / name for name in ("coding/queries.jsonl", "chinese.jsonl"))
    return [json.loads(line)["query"] for file in files for line in file.read_text("utf-8").splitlines()][::2]


def add_random_vectors(home):
    """One for each prompt and for a quarter of the answers. No real ones are made afterwards."""
    chance = np.random.default_rng(1)
    with closing(Database(home)) as database, database.writing() as db:
        prompts = db.execute("SELECT id FROM messages WHERE role = ? OR id % 4 = 0", (Role.USER,)).fetchall()
        vectors = (chance.standard_normal(WIDTH, np.float32) for _ in prompts)
        db.executemany(
            "INSERT INTO vectors (message, start, end, signs, vector) VALUES (?, 0, 600, ?, ?)",
            ((message, signs_of(each), quantized(each)) for (message,), each in zip(prompts, vectors, strict=True)),
        )
        db.execute("DELETE FROM vector_backlog")
        db.execute("UPDATE vector_state SET model = ?, through = (SELECT max(id) FROM messages)", (EMBEDDER.revision,))
    return len(prompts)


def measure(home, history):
    if not home.exists():
        row("first index", index_apart(home, history))
    words = sum(file.stat().st_size for file in home.glob("index/*/WORDS*"))
    row("index of words on disk", f"{words / 1e6:.1f} MB, {words / size_of(history):.1%} of the logs")
    typed = list(dict.fromkeys(query for kind in query_mix().values() for query in kind))
    remembered = remembered_queries()
    with Library.open(home) as library:
        by_words = partial(library.recall, meaning=False)
        report_searches("first recall of a process", by_words, ["warm 预热一下"], in_process=True)
        report_searches(f"recall, {len(typed)} short queries as typed", by_words, typed, in_process=True)
        report_searches(f"recall, {len(remembered)} remembered queries", by_words, remembered, in_process=True)
        for sort in ("relevance", "matches"):
            report_searches(f"find by {sort}", partial(library.find, sort=sort), typed, in_process=True)
        if MODELS_FOLDER and not (home / "models").exists():
            row("random vectors", add_random_vectors(home))
            link_models(home)
        if MODELS_FOLDER:
            report_searches("first recall by meaning", library.recall, ["warm the models"])
            questions = [query for query in remembered if by_words(query).meaning_could_help][:MEANING_QUERIES]
            report_searches("recall by words and meaning", library.recall, questions)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=float, default=100, help="of message text")
    parser.add_argument("--history", type=Path)
    parser.add_argument("--state", type=Path, help="keep the library here, or use the one that is")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.state or Path(scratch, "library"), options.history or histories.build(options.megabytes))


if __name__ == "__main__":
    main()

"""Blame and recover on the real sessions: `python tests/benchmarks/blame.py LOGS LINES [--held-out]`.

LOGS is the unpacked Claude Code folder of `shared/data/recall/coding`, and LINES its `lines.jsonl.zst`.
"""

import argparse
import json
import statistics
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path

import zstandard

from hindsift import Library
from hindsift.errors import NotFoundError
from hindsift.sessions.actions import Read
from hindsift.sessions.work.listings import listing_of
from hindsift.sessions.work.steps import pair_steps


def is_held_out(case):
    """A third, by session, since the lines of one commit stand or fall together."""
    return zlib.crc32(min(case["sessions"]).encode()) % 3 == 0


def score_blame(library, cases, folder):
    """Each line is alone in a file of a clone that no session has seen, so its neighbours cannot help."""
    answered, right, seconds = 0, 0, []
    for case in cases:
        file = folder / case["path"]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(case["line"] + "\n")
        library.blame(file, 1)
        begun = time.process_time()
        answers = library.blame(file, 1)
        seconds.append(time.process_time() - begun)
        answered += bool(answers)
        right += bool(answers) and answers[0].session_id in case["sessions"]
    print(f"blame: {len(cases)} lines, {right / len(cases):.1%} named rightly, {right / answered:.1%} of answers right")
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"  processor time, warm: median {median * 1000:.1f} ms, 95th percentile {slow * 1000:.1f} ms")


def score_recover(library):
    """Where an agent read a whole file after changing it, recover the file as it stood just before that read."""
    outcomes = Counter()
    for session in library.sessions():
        changed, previous = set(), None
        for step in pair_steps(library.events(session)):
            listing = isinstance(step.action, Read) and step.action.path in changed and listing_of(step)
            if listing and listing.is_whole:
                changed.remove(step.action.path)
                try:
                    recovered = library.recover(step.action.path, previous.call.citation)
                except NotFoundError:
                    outcomes["not recovered"] += 1
                else:
                    is_exact = recovered.text == "\n".join(listing.lines)
                    outcomes[f"{'exact' if is_exact else 'differs'}, {'gap' if recovered.gaps else 'no gap'}"] += 1
            changed.update(change.path for change in step.changes if not step.failed)
            previous = step
    print("recover:", dict(outcomes))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("logs")
    parser.add_argument("lines", type=Path)
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    with zstandard.open(options.lines, "rt") as lines:
        cases = [case for case in map(json.loads, lines) if is_held_out(case) == options.held_out]
    with tempfile.TemporaryDirectory() as folder, Library.open(Path(folder, "state")) as library:
        library.add_source(options.logs)
        library.sync()
        score_blame(library, cases, Path(folder, "clone"))
        score_recover(library)


if __name__ == "__main__":
    main()

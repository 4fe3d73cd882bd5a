"""Quality on public labelled data: `python -m tests.benchmarks.quality [part...]`."""

import argparse
from importlib import import_module

from tests.support.shared import DATA

PARTS = ("rewriting", "ranking", "credibility", "extraction", "briefs", "verification", "manuals")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.quality", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="part", help=f"any of {', '.join(PARTS)}; all by default")
    parts = parser.parse_args().parts or PARTS
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"unknown part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if not DATA.is_dir():
        parser.error(f"the labelled data is not in {DATA}")
    for part in parts:
        print(f"\n## {part.capitalize()}\n", flush=True)
        import_module(f"{__package__}.{part}").report()


if __name__ == "__main__":
    main()

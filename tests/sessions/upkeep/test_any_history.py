"""However files were added, copied and deleted, the library equals one that reads them for the first time."""

import random
import shutil

import pytest

from hindsift import Library
from hindsift.sessions.options import EXCLUDED_SESSIONS, INDEX_TOOLS
from tests.support.libraries import contents
from tests.support.logs import START_MS, append_claude, append_dsh, write_claude, write_dsh

QUERIES = ["walrus", "turn 1", "https://example.org/3"]
CHANGES = ["new", "fork", "fork", "append", "append", "delete", "copy", "exclude", "tools"]


class History:
    def __init__(self, library, root, settings, seed):
        self.library = library
        self.root, self.settings, self.chance = root, settings, random.Random(seed)
        self.write, self.append = [(write_dsh, append_dsh), (write_claude, append_claude)][seed % 2]
        self.clock = 0
        self.write(root / "first", "anchor", ["anchor"])
        self.write(root / "second", "anchor", ["anchor"])

    def change(self):
        self.clock += 1
        chance, name, start_ms = self.chance, f"s{self.clock}", START_MS + self.clock * 10**6
        logs = sorted(path for path in (self.root / "first").rglob("*.jsonl*") if "anchor" not in str(path))
        kinds = chance.choices(["user", "assistant", "tool_call"], k=chance.randint(1, 3))
        turns = [(kind, f"walrus turn {self.clock} https://example.org/{self.clock % 4}") for kind in kinds]
        log = chance.choice(logs) if logs else None
        match chance.choice(CHANGES) if log else "new":
            case "new":
                self.write(self.root / "first", name, turns, start_ms=start_ms)
            case "fork":
                self.settings.set(EXCLUDED_SESSIONS, [])  # only a fork made meanwhile would lack their text
                self.write(self.root / "first", name, turns, start_ms=start_ms, fork_of=log)
            case "append":
                self.append(log, turns, start_ms=start_ms)
            case "delete":
                log.unlink()
            case "copy":
                copy = self.root / "second" / log.relative_to(self.root / "first")
                copy.parent.mkdir(exist_ok=True)
                shutil.copy(log, copy)
            case "exclude":
                self.library.sync()
                self.settings.set(EXCLUDED_SESSIONS, [f"s{chance.randint(1, self.clock)}" for _ in range(3)])
            case "tools":
                self.settings.set(INDEX_TOOLS, not self.settings.get(INDEX_TOOLS))


@pytest.mark.parametrize("seed", range(4))
def test_it_equals_a_clean_build(library, settings, tmp_path, seed):
    history = History(library, tmp_path, settings, seed)
    for root in ("first", "second"):
        library.set_keep(library.add_source(tmp_path / root)[0].id, False)
    for round_ in range(5):
        for _ in range(8):
            history.change()
            if history.chance.random() < 0.6:
                assert library.catch_up(60)
        library.sync()
        with Library.open(tmp_path / f"clean{round_}") as clean:
            shutil.copy(settings.path, clean.settings.path)
            clean.add_source(tmp_path / "first")
            clean.add_source(tmp_path / "second")
            clean.sync()
            assert contents(library, QUERIES) == contents(clean, QUERIES)
            assert library.status().messages == clean.status().messages

"""Agents' logs that grow, tear and are rewritten, and what a search of them must find."""

import itertools
import shutil
import time
from collections import Counter

from tests.support import logs

# They occur nowhere else, so a plain count says what to expect.
WORDS = ["zorvane", "quillipod", "brumleck", "鸬鹚澹台", "ölvätz", "x-vantrix"]
SHAPES = [
    "Why does the {} stall when the pool is full?",
    "## Cause\n\n- the **{}** holds 连接 🎉\n- see <b>below</b>\n\n```python\nfor n in range(3):\n    print(n)\n```",
    "| name | size |\n|---|---|\n| {} | 12 |\n| other | 14 |",
    "把 {} 的超时调到三十秒，然后重试。",
    "A long one about {} follows. " + "It goes round the subject once more. " * 60,
]


class LiveLogs:
    def __init__(self, folder, chance, count=24):
        self.roots = {"dsh": folder / "dsh", "claude": folder / "claude"}
        self._chance, self._numbers = chance, itertools.count()
        self.texts, self._paths, self._torn = {}, {}, {}
        for _ in range(count):
            self.begin()

    def expected(self, word):
        """Matching messages by session."""
        return dict(Counter(name for name, texts in self.texts.items() for text in texts if word in text))

    def begin(self):
        self._write(f"{self._chance.choice(list(self.roots))}-live-{next(self._numbers):04}")

    def rewrite(self):
        """A log that may expire keeps whatever was read before, so it is replaced with the same text."""
        self.mend()
        if (name := self._any()).startswith("dsh"):
            self._write(name)
        else:
            path = self._paths[name]
            shutil.copy(path, path.with_suffix(".new")).replace(path)

    def grow(self, tear=False):
        """A torn write stays half done until `mend`."""
        self.mend()
        name, (turns, texts) = self._any(), self._turns(1)
        path = self._paths[name]
        draft = self.roots["dsh"].with_name("draft") / path.name
        draft.parent.mkdir(exist_ok=True)
        draft.write_bytes(before := path.read_bytes())
        (logs.append_dsh if name.startswith("dsh") else logs.append_claude)(draft, turns)
        added = draft.read_bytes()[len(before) :]
        draft.unlink()
        cut = self._chance.randrange(1, 60) if tear else len(added)
        self._append(name, added[:cut])
        if tear:
            self._torn[name] = added[cut:], texts
        else:
            self.texts[name] += texts

    def mend(self):
        while self._torn:
            name, (rest, texts) = self._torn.popitem()
            self._append(name, rest)
            self.texts[name] += texts

    def drop(self, name):
        """It was forgotten. Its log stays, and grows once more."""
        self.mend()
        del self.texts[name]
        (logs.append_dsh if name.startswith("dsh") else logs.append_claude)(self._paths[name], self._turns(1)[0])
        self.begin()

    def _any(self):
        return self._chance.choice(list(self.texts))

    def _append(self, name, content):
        with self._paths[name].open("ab") as log:
            log.write(content)

    def _write(self, name):
        turns, self.texts[name] = self._turns(self._chance.choice((1, 3, 10, 60)))
        form = name.partition("-")[0]
        write = logs.write_dsh if form == "dsh" else logs.write_claude
        self._paths[name] = write(self.roots[form], name, turns, start_ms=int(time.time() * 1000) - 3_600_000)

    def _turns(self, exchanges):
        turns, texts = [], []
        for _ in range(exchanges):
            asked, answered = (self._chance.choice(SHAPES).format(self._chance.choice(WORDS)) for _ in range(2))
            turns += [("user", asked), ("tool_call", "ls"), ("tool_result", "a\nb"), ("assistant", answered)]
            texts += [asked, answered]
        return turns, texts

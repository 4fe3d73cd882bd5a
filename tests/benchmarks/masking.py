"""How much of the real sessions' tool text is masked, and how fast. They hold no real secret.

python -m tests.benchmarks.masking [0|1] [--show]     one half of the sessions, or all
"""

import json
import sys
import tarfile
import time
from collections import Counter
from contextlib import suppress

import zstandard

from hindsift.text.masking import mask, secret_spans
from tests.support.shared import DATA

REPEATED = ("key=", "password: ", "://a:", "sk-", "curl -u ", "密码", "a1B2", "eyJ", "?a=", "kind: Secret\n", "| ")


def tool_texts(half):
    """The text of each tool call, as `name: value` lines, and of each result."""
    with zstandard.open(DATA / "recall/coding/sessions.tar.zst") as file, tarfile.open(fileobj=file, mode="r|") as logs:
        for number, log in enumerate(member for member in logs if member.name.endswith(".jsonl")):
            if half in (None, number % 2):
                for line in logs.extractfile(log).read().splitlines():
                    with suppress(ValueError):  # a few lines hold two records
                        yield from _texts_of(json.loads(line).get("message", {}).get("content"))


def _texts_of(blocks):
    for block in blocks if isinstance(blocks, list) else ():
        if block["type"] == "tool_use":
            yield "\n".join(f"{name}: {value}" for name, value in block["input"].items())
        elif block["type"] == "tool_result":
            content = block.get("content") or ""
            yield content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def seconds_for(texts):
    started = time.process_time()
    for text in texts:
        mask(text)
    return time.process_time() - started


def report(half, show):
    print(f"first call: {seconds_for(['hello']) * 1000:.0f} ms")
    texts = list(tool_texts(half))
    megabytes = sum(len(text.encode(errors="replace")) for text in texts) / 1e6
    print(f"{len(texts)} texts, {megabytes:.1f} MB, {megabytes / seconds_for(texts):.0f} MB/s")
    masked = [(text, start, end) for text in texts for start, end in set(secret_spans(text))]
    values = Counter(text[start:end] for text, start, end in masked)
    print(f"{len(masked)} masks of {len(values)} values in {len({id(text) for text, _, _ in masked})} texts")
    if show:
        for value, before in {text[start:end]: text[max(0, start - 50) : start] for text, start, end in masked}.items():
            print(values[value], repr(before), repr(value[:70]))
        return
    for piece in REPEATED:
        small, large = (seconds_for([piece * (size // len(piece))]) for size in (10_000, 100_000))
        print(f"{piece!r:18} repeated: 10 kB {small * 1000:.0f} ms, 100 kB {large * 1000:.0f} ms")


if __name__ == "__main__":
    report(next((int(word) for word in sys.argv[1:] if word.isdigit()), None), "--show" in sys.argv)

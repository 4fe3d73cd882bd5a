"""The query mix of the search benchmark."""

import random
import re

from tests.benchmarks import histories

CHOSEN = {
    "one character": ["e", "x", "7", "{", "的", "麦"],
    "two characters": ["th", "db", "c#", "->", "我们", "算法"],
    "common": ["the", "function", "return", "there", "python", "complexity", "example", "import"],
    "rare": ["kubernetes", "x-sign", "getElementById", "photosynthesis", histories.needle(7), "C:\\Users"],
    "absent": ["zzqqzz", "flibbertigibbet", "龘靐齉", "no-such-flag-here"],
    "several words": ["binary search tree", "python file error", "docker compose volume", "动态规划 时间复杂度"],
    "phrase": ['"time complexity"', '"for example"', '"in order to"', '"it is important to note"', '"return ans"'],
    "Chinese": ["时间复杂度", "人工智能", "电影", "哈希表", "中华人民共和国", "大麦协议"],
    "rare, of common letters": ['"the the"', "thethe", "ation ing", "tention", "ereere", '"and and"', "的是的"],
}
SAMPLED = 12  # of each kind


def query_mix():
    """Queries by kind. Some are chosen and some drawn from the text, and each is also typed letter by letter."""
    chance = random.Random(2)
    texts = [text for chat in chance.sample(histories.conversations(), 400) for _, text in chat]
    text = "\n".join(texts)
    mix = CHOSEN | {
        "drawn words": chance.sample(re.findall(r"[A-Za-z]{4,}", text), SAMPLED),
        "drawn pairs": chance.sample(re.findall(r"\b[a-z]{3,} [a-z]{3,}\b", text), SAMPLED),
        "drawn Chinese": chance.sample(re.findall(r"[\u4e00-\u9fff]{4}", text), SAMPLED),
    }
    whole = [query for queries in mix.values() for query in queries]
    prefixes = dict.fromkeys(query[:end] for query in whole for end in range(1, len(query)) if query[:end].strip('" '))
    return mix | {"prefixes as typed": [prefix for prefix in prefixes if prefix not in whole]}

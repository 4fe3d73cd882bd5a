"""The value of a number written in English or Chinese words."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

ENGLISH = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
ENGLISH_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
CHINESE = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
CHINESE_SCALES = {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}


def english_value(text: str) -> float:
    """Of "twenty-one", "twelve hundred" or "a thousand and five"."""
    total = group = 0
    for word in re.findall("[a-z]+", text.lower()):
        scale = ENGLISH_SCALES.get(word, 0)
        if scale >= 1000:
            total, group = total + (group or 1) * scale, 0
        elif scale:
            group = (group or 1) * scale
        else:
            group += ENGLISH.get(word, 0)
    return total + group


def chinese_value(text: str) -> float:
    """Of 一千二百, 一千二, 三点五万, 二〇二三 or 3万5千."""
    if "点" in text:
        whole, _, rest = text.partition("点")
        digits = "".join(str(CHINESE[digit]) for digit in rest if digit in CHINESE)
        return (chinese_value(whole) + float(f"0.{digits}")) * chinese_value("一" + rest[len(digits) :])
    total = group = digit = scale = 0
    for character in text:
        if character not in CHINESE_SCALES:
            digit = digit * 10 + (CHINESE[character] if character in CHINESE else int(character))
            continue
        scale = CHINESE_SCALES[character]
        if scale == 10**8:
            total, group = (total + group + digit or 1) * scale, 0
        elif scale == 10**4:
            total, group = total + (group + digit or 1) * scale, 0
        else:
            group += (digit or 1) * scale
        digit = 0
    # In 一千二 the last digit counts hundreds; in 一千零二 it counts ones.
    clipped = len(text) > 2 and text[-2] in CHINESE_SCALES
    return total + group + (digit * scale // 10 if clipped else digit)

"""Find the quantities and dates in a sentence."""

import re
from collections.abc import Iterator
from functools import cache

from hindsift.research.claims import numerals
from hindsift.research.claims.quantities import Bound, Quantity
from hindsift.research.claims.vocabulary import table

_MONTHS = "January February March April May June July August September October November December"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), 1)}
_MONTH = "|".join([*_MONTHS.split(), "Sept", *_MONTH_NUMBERS])
_WORD = "|".join(sorted(numerals.ENGLISH, key=len, reverse=True))
_SCALE = "|".join(numerals.ENGLISH_SCALES)
_DIGIT, _POWER = "".join(numerals.CHINESE), "".join(numerals.CHINESE_SCALES)
_SHORT_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "m": 1e6, "mn": 1e6, "B": 1e9, "b": 1e9, "bn": 1e9}
_MEASURE_WORDS = "个名位次种条项件家台款本篇张只层核人倍座所辆部份类门行页组轮届枚颗块"

_NUMBER = re.compile(
    rf"""(?P<iso>(?<!\d)[12]\d{{3}}(?P<mark>[-/])(?:0?[1-9]|1[0-2])(?P=mark)[0-3]?\d(?!\d))
    |(?P<decade>(?<!\d)(?:1\d|20)\d0(?:\ ?['’]?s\b|年代))
    |(?P<month>\b(?:{_MONTH})\b)
    |(?P<ordinal>(?<!per\ )(?<!each\ )(?<!every\ )\b(?i:{"|".join(numerals.ORDINALS)})\b)
    |(?P<half>\b(?i:half)\b|一半)|(?P<twice>\b(?i:twice)\b)
    |(?P<prefix>[$€£¥]\ ?|百分之|第\ ?)?
     (?:(?P<mixed>(?:\d{{1,4}}[千万亿]){{1,3}}\d{{1,4}}[百千万]?(?![\d.]))
       |(?P<sign>(?<![^\s(=为是至到])[-−])?
        (?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,6}}(?!\d)(?:\.\d{{1,20}})?|\d{{1,20}}(?:\.\d{{1,20}}){{0,3}})
        (?:\ ?(?P<scale>(?i:{_SCALE})\b|多?[十百千]?[万亿]{{1,2}}|[百千](?![克米瓦分]))
          |(?P<short>(?:bn|mn|[kKMmBb])(?![A-Za-z])))?
       |(?P<english>\b(?i:(?:{_WORD}|a(?=\ (?:{_SCALE})))(?:(?:[-\ ]|(?<=d)\ and\ )(?:{_WORD}|{_SCALE})\b){{0,12}})\b)
       |(?P<chinese>[{_DIGIT}十](?:(?!千[克米瓦])[{_DIGIT}{_POWER}]){{0,20}}(?:点[{_DIGIT}]{{1,9}}[万亿]?)?))""",
    re.VERBOSE,
)
_BOUNDS: dict[Bound, str] = {
    "under": "no more than|not more than|less than|fewer than|under|below|at most|up to|maximum of|<=?|≤"
    "|不超过|不到|不足|少于|低于|小于|最多|至多",
    "over": "no less than|no fewer than|more than|greater than|over|above|at least|exceeds?|minimum of|>=?|≥"
    "|不少于|不低于|超过了?|多于|高于|大于|至少|最少|逾",
    "about": "about|around|approximately|roughly|nearly|almost|~|≈|大约|约为?|将近|接近|近",
}
_BOUND_BEFORE = re.compile(
    "(?<![a-z])(?:{}) ?$".format("|".join(f"(?P<{bound}>{words})" for bound, words in _BOUNDS.items())), re.IGNORECASE
)
_BOUND_AFTER = re.compile(
    r"(?P<over>\+(?![\d+])| (?:or|and) (?:later|newer|higher|above|greater|more|up)\b(?! than)"
    r"| ?[及或]?(?:以上|更[高新])(?:的?版本)?)"
    r"|(?P<under> or (?:earlier|older|lower|below|less|fewer)\b(?! than)| and (?:earlier|older|below)\b"
    r"| ?[及或]?(?:以[下内]|更[低早])(?:的?版本)?)"
)
_CEILING = re.compile(r"(?:limited to|capped at|最大[为是]|上限[为是]) ?$")
_LIMIT = re.compile(r"no|at |up to|imum|[=≤≥不至最]", re.IGNORECASE)
_AFTER_DAY = re.compile(rf" (?:of )?(?:{_MONTH})\b")
_BEFORE_DAY = re.compile(rf"(?:\b(?:{_MONTH})\.?|月) ?$")
_COUNTED = re.compile(rf" (?:(?!this|thus|does)[a-z]{{3,}}s|people)\b| ?[{_MEASURE_WORDS}]")
_BEFORE_YEAR = re.compile(rf"(?:\b(?i:the|its|his|her|their|in|since|until|by|from)|\b(?:{_MONTH})|\d,) $")
_BEFORE_MAY = re.compile(r"(?:\d(?:th|st|nd|rd)?|\b(?i:in|of|on|since|until|from|to|by|early|late)) $")


def find_quantities(text: str) -> list[Quantity]:
    """In order and without overlap. The text is in Unicode's compatibility form."""
    found: list[Quantity] = []
    position = 0
    while number := _NUMBER.search(text, position):
        quantities = list(_read(number, text, position))
        found += quantities
        position = max(number.end(), quantities[-1].end if quantities else 0)
    return found


def _read(number: re.Match[str], text: str, floor: int) -> Iterator[Quantity]:
    start, end = number.span()
    if number["iso"]:
        for part, dimension in zip(re.finditer(r"\d+", number["iso"]), ("year", "month", "day"), strict=True):
            yield Quantity(start + part.start(), start + part.end(), int(part[0]), dimension)
    elif number["decade"]:
        yield Quantity(start, end, int(number["decade"][:4]), "decade")
    elif name := number["month"]:
        is_dated = re.match(r"[.,]? \d", text[end : end + 3]) or _BEFORE_MAY.search(text, max(0, start - 8), start)
        if is_dated or len(name) > 3:
            yield Quantity(start, end, _MONTH_NUMBERS[name[:3]], "month")
    elif number["ordinal"]:
        yield Quantity(start, end, numerals.ORDINALS[number["ordinal"].lower()], "rank", idiomatic=True)
    elif number["half"]:
        yield Quantity(start, end, 50, "percent", bound="about", idiomatic=not text.endswith("by ", 0, start))
    elif number["twice"]:
        yield Quantity(start, end, 2, "times", idiomatic=True)
    elif quantity := _measured(number, text, floor):
        yield quantity


def _measured(number: re.Match[str], text: str, floor: int) -> Quantity | None:
    start = number.start()
    amount, step, end = _amount(number)
    dimension, unit, end = _unit(number, text, amount, end)
    if number["chinese"] and not dimension and len(number[0]) == 1 and text[end : end + 1] not in set(_MEASURE_WORDS):
        return None
    idiomatic = amount == 1 and not number["digits"] and dimension in ("", "rank")
    if idiomatic and text.startswith((" of", "个", "种", "款"), end):
        return None
    bound: Bound = ""
    is_limit = False
    if (before := _BOUND_BEFORE.search(text, max(floor, start - 16), start)) and dimension != "year":
        bound, start = next(name for name in _BOUNDS if before[name]), before.start()
        is_limit = bool(_LIMIT.search(before[0]))
    elif _CEILING.search(text, max(0, start - 12), start):
        bound, is_limit = "under", True
    elif dimension != "year" and (after := _BOUND_AFTER.match(text, end)):
        bound, end, is_limit = "over" if after["over"] else "under", after.end(), True
    is_dotted = not dimension and not step and "." in number[0] and "," not in number[0]
    parts = tuple(number[0].split(".")) if is_dotted else ()
    return Quantity(start, end, amount, dimension, unit, parts, step, bound, idiomatic, is_limit)


def _amount(number: re.Match[str]) -> tuple[float, float, int]:
    """The value, what it was rounded to, and where it ends."""
    if number["english"]:
        return numerals.english_value(number["english"]), 0, number.end()
    if not number["digits"]:
        return numerals.chinese_value(number["chinese"] or number["mixed"]), 0, number.end()
    whole, decimals = (number["digits"].replace(",", "") + ".").split(".")[:2]
    amount = float(f"{whole}.{decimals}") * (-1 if number["sign"] else 1)
    if word := number["scale"]:
        scale = numerals.english_value(word) if word.isascii() else numerals.chinese_value(word.lstrip("多"))
    elif number["short"] and (number["short"] != "m" or number["prefix"]):
        scale = _SHORT_SCALES[number["short"]]
    else:
        return amount, 0, number.end("digits")
    # One digit, as in "2 million", is too coarse to stand for its neighbours.
    step = scale / 10 ** len(decimals) if len(whole + decimals) > 1 else scale / 10
    return round(amount * scale, 6), step, number.end()


def _unit(number: re.Match[str], text: str, amount: float, end: int) -> tuple[str, float, int]:
    """The dimension, the size of the unit, and where the quantity ends."""
    units, pattern = _units()
    if prefix := (number["prefix"] or "").strip():
        return {"第": "rank", "百分之": "percent"}.get(prefix) or units[prefix][0], 1, end
    suffix = re.match(r"(?:st|nd|rd|th)\b| ?[年月日号](?!元)", text[end : end + 3])
    mark, marked_end = (suffix[0].strip(), end + suffix.end()) if suffix else ("", end)
    is_plain = number[0].isalnum() and amount == int(amount)
    if is_plain and amount <= 31:
        if mark == "月":
            return "month", 1, marked_end
        if _AFTER_DAY.match(text, marked_end) or _BEFORE_DAY.search(text, max(0, number.start() - 12), number.start()):
            return "day", 1, marked_end
    if mark.isascii() and mark:
        return "rank", 1, marked_end
    is_year = is_plain and len(number[0]) == 4 and 1000 <= amount <= 2100
    if (written := pattern.match(text, end)) and not (is_year and mark == "年"):
        name = re.sub(r"degrees? | ", "", written["unit"]).replace("percentagepoints", "pp")
        if unit := units.get(name) or units.get(name.lower()):
            return *unit, written.end()
    if _COUNTED.match(text, end) and not _BEFORE_YEAR.search(text, max(0, number.start() - 12), number.start()):
        return "", 1, end
    return ("year", 1, marked_end) if is_year and (number["digits"] or mark) else ("", 1, end)


@cache
def _units() -> tuple[dict[str, tuple[str, float]], re.Pattern[str]]:
    units = {
        spelling: (dimension, size)
        for dimension, sizes in table("units.toml").items()
        for spellings, size in sizes.items()
        for spelling in spellings.split()
    }
    signs = "|".join(sorted((re.escape(name) for name in units if not name.isascii()), key=len, reverse=True))
    words = "per cent|percentage points|(?:degrees? |° ?)?[A-Za-z]+"
    return units, re.compile(rf"[- ]?(?P<unit>{words}|{signs}|%)")

"""What a sentence leaves to its surroundings: a row's column headings, and the subject behind a pronoun."""

import re
from collections.abc import Iterator
from itertools import groupby

Span = tuple[int, int]

_LONGEST_ROW = 400
_LONGEST_HEADING = 40
_ROW = re.compile(r"^(?:[^\t\n]++\t[^\n]++|\t[^\t\n]++\t[^\n]++|\|[^\n|]*+\|[^\n]++)", re.MULTILINE)
_TICKS = frozenset(("yes", "是", "✓", "✔", "✔️", "✅"))
_CROSSES = frozenset(("no", "否", "✗", "✘", "×", "❌"))
# A figure other than a year, or a bullet, shows that the first line is no heading.
_NO_HEADING = re.compile(r"[$€£¥]?\d(?!\d{3}$)|[•·*-]$")
_PRONOUN = re.compile(
    r"(?:It(?! (?:is|was) (?:\w+ ){1,2}(?:to|that)\b)|(?P<person>He|She)|They|(?P<owner>Its|Their|(?P<own>His|Her))) "
    r"|[它他她](?!们)"
)
_SUBJECT = re.compile(
    r"(?:The |An? )[\w-]+(?: [\w-]+)?(?= (?:is|are|was|were|has|have|can)\b)"
    r"|(?:The )?(?!(?:The|An?|In|On|At|By|For|If|As|When|This|These|That|There|But|And|We|You|I) )"
    r"[A-Z][\w.-]*(?: [A-Z\d][\w.-]*){0,3}(?= (?:is|was|has|are|were|had|went|said|[a-z]{2,}(?:s|ed))\b| \()"
    r"|(?![这那])[^，。；：,]{2,12}?(?=是一)"
)
_NAME = re.compile(
    r"(?<!\w)(?!(?:Jan|Febr)uary|March|April|May|June|July|August|October|[SND]\w+ember|\w+day)[A-Z][a-z]"
)


def table_rows(text: str) -> Iterator[tuple[Span, str]]:
    """Each row of a table, read out with its headings: "Plan Team, Price $25"."""
    table = 0
    rows: list[tuple[int, re.Match[str]]] = []
    for row in _ROW.finditer(text) if "\t" in text or "|" in text else ():
        table += bool(rows) and row.start() > rows[-1][1].end() + 1
        rows.append((table, row))
    for _, group in groupby(rows, lambda numbered: numbered[0]):
        first, *body = (row for _, row in group)
        headings = cells(first[0])
        if any(_NO_HEADING.match(heading) or len(heading) > _LONGEST_HEADING for heading in headings):
            continue
        for row in body:
            values = cells(row[0])
            # The corner above the rows' names is often left out.
            names = ["", *headings] if len(values) == len(headings) + 1 else headings
            if len(values) == len(names) and len(row[0]) <= _LONGEST_ROW and row[0].strip("|-: \r"):
                pairs = (_read_out(name, cell) for name, cell in zip(names, values, strict=True) if cell)
                start = row.end() - len(row[0].lstrip())
                yield (start, row.start() + len(row[0].rstrip())), ", ".join(pairs).replace(". ", "; ")


def with_subject(sentence: str, previous: str) -> str:
    """The sentence with an opening pronoun replaced, where the sentence before it leaves no doubt."""
    pronoun = _PRONOUN.match(sentence)
    subject = _SUBJECT.match(previous) if pronoun and not _PRONOUN.match(previous) else None
    if not pronoun or not subject:
        return sentence
    if pronoun["person"] or pronoun["own"]:
        is_doubtful = subject[0].startswith(("The ", "A ", "An "))
    else:
        is_doubtful = bool(_NAME.search(previous, subject.end()))
    joint = "'s " if pronoun["owner"] else " " * pronoun[0].isascii()
    return sentence if is_doubtful else subject[0] + joint + sentence[pronoun.end() :]


def _read_out(heading: str, cell: str) -> str:
    if cell.lower() in _TICKS:
        return heading
    return f"not {heading}" if cell.lower() in _CROSSES else f"{heading} {cell}".strip()


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in (row.split("\t") if "\t" in row else row.strip().strip("|").split("|"))]

"""Writing foreign text into Markdown so that it stays text."""

import re
from urllib.parse import quote

from hindsift.urls import is_web_url

# Escaping little keeps phrases searchable: an underscore inside a word, a lone `<` or a bare `&` means nothing.
_MARKUP = re.compile(r"[\\`*]|\](?=[(\[:])|<(?=[A-Za-z/!?])|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~)|^[#>+|=-]")


def plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def link(label: str, url: str) -> str:
    """`label` has been through `plain`."""
    if not is_web_url(url):
        return label
    target = quote(url.strip(), safe="%/:?#@!$&*+,;=~[]", errors="replace")
    return "[{}]({})".format(re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", label), target)

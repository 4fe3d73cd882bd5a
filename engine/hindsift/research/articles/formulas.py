"""Formulas as one line of text that keeps their meaning: 10^4 and 1/2, never 104 and 12."""

import re

from lxml.html import HtmlElement

_ATOM = re.compile(r"[-−]?[\d.]+|[^\W\d]+|.|\([^()]*\)")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_BASE = re.compile(r"(?:[\d)]|\b[A-Za-z]{1,2})$")
_DEEPEST = 40
# What joins the children of a MathML element.
_JOINTS = {"mfrac": "/", "msup": "^", "mover": "^", "msub": "_", "munder": "_", "msubsup": "_^", "munderover": "_^"}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mfenced": ", "}


def spell_out_formulas(root: HtmlElement) -> None:
    """Replaces MathML, MathJax's scripts and pictures of formulas by their text, in place."""
    for element in list(root.iter("math", "script", "img")):
        if text := _formula_in(element):
            element.clear(keep_tail=True)
            element.tag, element.text = "span", text


def is_exponent(before: str, raised: str) -> bool:
    """Whether raised text is a power of what precedes it, and no note mark or ending such as "th"."""
    return bool(_BASE.search(before[-3:]) and re.match(r"[-−+\w]", raised)) and raised not in _ORDINAL_ENDINGS


def grouped(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"


def _formula_in(element: HtmlElement) -> str:
    if element.tag == "math":
        return _linear(element, 0) or element.get("alttext", "")
    if element.tag == "script":
        return (element.text or "") if element.get("type", "").startswith("math/tex") else ""
    return element.get("alt", "") if re.search("math|formula|latex", element.get("class", "")) else ""


def _linear(element: HtmlElement, depth: int) -> str:
    tag = str(element.tag)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not len(element) or depth > _DEEPEST:
        return element.text_content().strip()
    parts = [_linear(child, depth + 1) for child in element]
    if tag in _JOINTS:
        joints = ["", *_JOINTS[tag]]
        return "".join(joint + grouped(part) for joint, part in zip(joints, parts, strict=False))
    if tag == "msqrt":
        return "√" + grouped("".join(parts))
    if tag == "mroot":
        return f"{grouped(parts[0])}^(1/{parts[-1]})"
    if tag in _SEPARATORS:
        return f"({_SEPARATORS[tag].join(parts)})"
    # A fraction stands apart from its neighbours, or 2 1/2 would read 21/2.
    spaced = (f" {part} " if child.tag == "mfrac" else part for child, part in zip(element, parts, strict=True))
    return "".join(spaced).strip()

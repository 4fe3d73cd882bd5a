"""An article's HTML, in the shape that Qt lays out best.

Qt lays a long document out lazily, but only block by block: one giant table or paragraph would stall the window.
"""

import re

_MOST_ROWS, _LONGEST_BLOCK = 200, 20_000
_TABLE = re.compile(r"(<table[^>]*>)(.*?)</table>", re.DOTALL)
_BLOCK = re.compile(r"<(p|pre)>(.*?)</\1>", re.DOTALL)
# It ends at a line's end, or else at a space, or else anywhere outside an entity.
_STRETCH = re.compile(r".{1,4000}(?:\n|\Z)|.{1,4000} |.{1,4000}(?:[^&;]{0,8};)?", re.DOTALL)


def for_qt(html: str) -> str:
    html = html.replace("<pre><code>", "<pre>").replace("</code></pre>", "</pre>")
    return _BLOCK.sub(_block, _TABLE.sub(_tables, html))


def _tables(table: re.Match[str]) -> str:
    rows = re.split(r"(?<=</tr>)(?=\s*<tr)", table[2])
    return "".join(f"{table[1]}{''.join(rows[at : at + _MOST_ROWS])}</table>" for at in range(0, len(rows), _MOST_ROWS))


def _block(block: re.Match[str]) -> str:
    tag, content = block.groups()
    if len(content) > _LONGEST_BLOCK and "<" not in content:
        return "".join(f"<{tag}>{stretch.rstrip()}</{tag}>" for stretch in _STRETCH.findall(content))
    # Qt pads only table cells.
    return f'<table width="100%"><tr><td class="code">{block[0]}</td></tr></table>' if tag == "pre" else block[0]

from html import escape

import pytest
from PySide6.QtGui import QTextDocument

from hindsift_desktop.browser.layout import for_qt


def laid_out(html):
    document = QTextDocument()
    document.setHtml(for_qt(html))
    return document


@pytest.mark.parametrize("tag", ["p", "pre"])
@pytest.mark.parametrize("unit", ["some words ", "连接池", "a<b&c", "a line\n"])
def test_a_giant_block_is_cut_and_loses_nothing(qapp, tag, unit):
    text = unit * 10_000
    document = laid_out(f"<{tag}>{escape(text)}</{tag}>")
    assert "".join(document.toPlainText().split()) == "".join(text.split())
    assert max(map(len, document.toPlainText().split("\n"))) < 5000 and not document.rootFrame().childFrames()


def test_a_giant_table_becomes_several(qapp):
    document = laid_out("<table>" + "".join(f"<tr><td>{number}</td></tr>" for number in range(450)) + "</table>")
    assert [table.rows() for table in document.rootFrame().childFrames()] == [200, 200, 50]
    assert document.toPlainText().split() == list(map(str, range(450)))

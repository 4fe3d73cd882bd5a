from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRect
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QTextDocument

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import font
from hindsift_desktop.widgets.marked_text import draw_marked
from hindsift_desktop.widgets.styled import menu_text, plain_tip
from hindsift_desktop.widgets.utf16 import code_points, units


@given(st.text("a大🎉", max_size=12), st.integers(0, 12))
def test_positions_survive_the_trip_through_qt(text, index):
    index = min(index, len(text))
    assert code_points(text, units(text, index)) == index


def test_markup_in_a_tip_or_a_menu_stays_text(qapp):
    text = '<img src="file:///etc/hostname"><b>bold</b> & more'
    document = QTextDocument()
    document.setHtml(plain_tip(text))
    assert document.toPlainText() == text
    assert menu_text("this\t& that") == "this && that"


def test_long_text_is_cut_at_its_box_with_its_mark_in_place(qapp):
    image = QImage(300, 80, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        draw_marked(painter, QRect(0, 0, 200, 80), "🎉🎉 pool " + "word " * 80, font(), "black", [(3, 7)], lines=2)
    pixels = {(x, y): image.pixelColor(x, y).name() for x in range(300) for y in range(80)}
    assert all(colour == "#ffffff" for (x, y), colour in pixels.items() if x > 202 or y > 44)
    marked = [x for (x, _), colour in pixels.items() if colour == colours().mark]
    assert 15 < min(marked) < max(marked) < 80


def test_a_latin_word_is_marked_whole_in_right_to_left_text(qapp):
    image = QImage(300, 20, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        draw_marked(painter, image.rect(), "שלום עולם timeout", font(), "black", [(10, 17)])
    marked = [x for x in range(300) for y in range(20) if image.pixelColor(x, y).name() == colours().mark]
    assert abs(max(marked) - min(marked) - QFontMetrics(font()).horizontalAdvance("timeout")) < 5

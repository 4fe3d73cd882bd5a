"""A page's article, with who stands behind it and where it was used."""

import re
from html import escape
from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.research.options import BADGES
from hindsift_desktop.browser.contents import Contents, listed
from hindsift_desktop.browser.text_view import TextView
from hindsift_desktop.checks.card import VerdictCard
from hindsift_desktop.services import Services
from hindsift_desktop.web_search.discussed_before import offer_sessions
from hindsift_desktop.web_search.rating import RATINGS_KEY, show_rating
from hindsift_desktop.web_search.result_labels import cited_in
from hindsift_desktop.widgets.badges import BadgeButton, credibility_badge
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.styled import button, label, plain_tip
from hindsift_desktop.widgets.time_labels import clock_time

if TYPE_CHECKING:
    from hindsift.research.articles import Section
    from hindsift.research.ratings import Rating
    from hindsift.research.records import Checked, ReadPage

_ENOUGH_TO_PLACE = 200  # characters


class ReaderView(QWidget):
    brief_requested = Signal()
    citation_requested = Signal(str)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.reading: ReadPage | None = None
        self.badge = BadgeButton()
        self.badge.clicked.connect(self._explain_rating)
        self.facts = ElidedLabel(look="caption")
        self.cited = button("", "link", self._offer_sessions)
        self.brief = button(tr("Brief this page"), "link", self.brief_requested.emit)
        self.show_contents = button(tr("Contents"), "link", lambda: self._open_contents(self.contents.isHidden()))
        self.contents = Contents()
        self.contents.chosen.connect(self._choose_section)
        self.contents.dismissed.connect(lambda: self._open_contents(False))
        self.contents.hide()
        self.lost = label(tr("The passage is no longer on this page. The page may have changed."), "error", wrap=True)
        self.offline = label(look="muted", wrap=True)
        self.text = TextView(services.theme, tr("Article"))
        self.verdict = VerdictCard()

        head = QHBoxLayout()
        head.setContentsMargins(24, 12, 20, 2)
        head.setSpacing(8)
        head.addWidget(self.badge)
        head.addWidget(self.facts, 1)
        head.addWidget(self.cited)
        head.addWidget(self.show_contents)
        head.addWidget(self.brief)
        foot = QVBoxLayout()
        foot.setContentsMargins(12, 6, 12, 8)
        foot.addWidget(self.offline)
        foot.addWidget(self.lost)
        foot.addWidget(self.verdict)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(head)
        column.addWidget(self.contents, 1)
        column.addWidget(self.text, 1)
        column.addLayout(foot)
        services.setting_changed.connect(self._follow_settings)

    def show_reading(self, reading: "ReadPage") -> None:
        article = reading.article
        if reading is not self.reading:  # a link within the page needs no new document
            self.text.show_html((f"<h1>{escape(article.title)}</h1>" if article.title else "") + article.html)
        self.reading = reading
        self._open_contents(False)
        self.show_contents.setVisible(len(listed(article.sections)) > 1)
        self.offline.setText(
            tr("The site did not answer. This is your copy from {time}.", time=clock_time(reading.read_ms))
        )
        self.offline.setVisible(reading.offline)
        self.cited.setText(cited_in(len(reading.cited_in)))
        self.cited.setVisible(bool(reading.cited_in))
        self._show_rating(reading.rating)
        self._follow_settings(RATINGS_KEY)  # a page from the history may have been rated since

    def point_at(self, passage: str, near: int, verdict: "Checked | None") -> None:
        """Mark a passage. Of two that read the same, the one nearer to that position in the article is meant."""
        from hindsift.research.articles import find_passage

        span = self._shown_span(passage, near) if passage else None
        # The page itself gives the context, so of a verdict's passage only the deciding sentence is marked.
        if span and verdict and (inner := find_passage(self.text.toPlainText()[slice(*span)], verdict.sentence)):
            span = span[0] + inner[0], span[0] + inner[1]
        self.verdict.show_verdict(verdict, quote=span is None)
        self.lost.setVisible(bool(passage) and span is None)
        self.text.highlight(span)

    def go_to(self, position: int) -> None:
        """Scroll to a position in the article's text."""
        assert self.reading
        if span := self._shown_span(self.reading.article.text[position : position + _ENOUGH_TO_PLACE], position):
            self.text.go_to(span[0])

    def _shown_span(self, passage: str, near: int) -> tuple[int, int] | None:
        from hindsift.research.articles import find_passage

        assert self.reading
        shown = self.text.toPlainText()
        before = len("".join(f"{self.reading.article.title}{self.reading.article.text[:near]}".split()))
        # The document's white space is its own, so places are carried over by counting other characters.
        start = next(islice(re.finditer(r"\S", shown), before, None), None)
        near = start.start() if start else len(shown)
        if whole := find_passage(shown, passage, near):
            return whole
        # A picture's placeholder may stand between two paragraphs.
        first, *_, last = 2 * passage.strip().split("\n\n")
        head = find_passage(shown, first, near)
        tail = head and find_passage(shown, last, head[0] + len(passage) - len(last))
        return (head[0], max(head[1], tail[1])) if head and tail else head

    def _open_contents(self, opening: bool) -> None:
        assert self.reading
        had_focus = self.contents.hasFocus()
        self.contents.setVisible(opening)
        if opening:
            self.contents.show_sections(self.reading.article.sections)
            self.contents.setFocus()
        elif had_focus:
            self.text.setFocus()

    def _choose_section(self, section: "Section") -> None:
        self._open_contents(False)
        self.go_to(section.start)

    def _show_rating(self, rating: "Rating") -> None:
        assert self.reading
        rated = self._services.settings.get(BADGES)
        self.badge.set_badge(credibility_badge(rating.level, rating.rated))
        self.badge.setToolTip(plain_tip(rating.reason))
        self.badge.setAccessibleDescription(rating.reason)
        self.badge.setVisible(rated)
        moment = clock_time(self.reading.read_ms)
        read = tr("Saved {time}", time=moment) if self.reading.saved else tr("Read {time}, not saved", time=moment)
        self.facts.setText(f"{read} · {rating.reason}" if rated else read)

    def _explain_rating(self) -> None:
        assert self.reading
        show_rating(self._services, self.reading.url, self, _below(self.badge))

    def _offer_sessions(self) -> None:
        assert self.reading
        offer_sessions(self, self.reading.cited_in, _below(self.cited), self.citation_requested.emit)

    def _follow_settings(self, key: str) -> None:
        if self.reading and key in (RATINGS_KEY, BADGES.key):
            self._services.spawn(self._rate_again(), self)

    async def _rate_again(self) -> None:
        research = await self._services.research()
        assert self.reading
        self._show_rating(research.ratings.rate(self.reading.url))


def _below(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(QPoint(0, widget.height() + 4))

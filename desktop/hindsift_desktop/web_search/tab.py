"""The Web tab: ask, watch the providers answer, and open what they found."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.research.options import BRIEF_PAGES
from hindsift.research.turns import Turn
from hindsift.system.threads import off_loop
from hindsift.web.records import WebFilters
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.web_search.discussed_before import DiscussedBefore
from hindsift_desktop.web_search.models_offer import ModelsOffer
from hindsift_desktop.web_search.outcomes import OutcomeStrip, explanation
from hindsift_desktop.web_search.query import QueryForm, WebQuery
from hindsift_desktop.web_search.rating import RATINGS_KEY
from hindsift_desktop.web_search.request_log import RequestLogDialog
from hindsift_desktop.web_search.result_labels import provider_labels
from hindsift_desktop.web_search.view import ResultList
from hindsift_desktop.widgets.empty import EmptyState, Offer
from hindsift_desktop.widgets.styled import button, styled

if TYPE_CHECKING:
    from hindsift.research.records import Findings, RatedResult

_FAILURES_SPELLED_OUT = 3


class WebTab(QWidget):
    page_requested = Signal(str)
    brief_requested = Signal(list, str)
    citation_requested = Signal(str)
    settings_requested = Signal(str)

    def __init__(self, services: Services, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._services = services
        self._searching, self._rating = Latest(services, self), Latest(services, self)
        self._asked: WebQuery | None = None
        self._found: list[RatedResult] = []
        self._labels: dict[str, str] = {}
        self.form = QueryForm(services)
        self.outcomes = OutcomeStrip()
        self.stop = button(tr("Stop"), "quiet", self.cancel)
        self.brief = button("", on_click=self._brief_top)
        self.list = ResultList(services)
        self.empty = EmptyState()
        self.discussed = DiscussedBefore()
        self.offer = ModelsOffer(services)
        self._lay_out()

        self.form.submitted.connect(self.search)
        self.form.refined.connect(self._refine)
        self.form.escaped.connect(self.cancel)
        self.form.down_pressed.connect(self.list.enter)
        self.outcomes.providers_requested.connect(self._open_providers)
        self.outcomes.log_requested.connect(self.show_request_log)
        self.list.top_left.connect(self.focus_query)
        self.list.page_requested.connect(self.page_requested)
        self.list.brief_requested.connect(lambda url: self._brief([url]))
        self.list.citation_requested.connect(self.citation_requested)
        self.discussed.citation_requested.connect(self.citation_requested)
        services.setting_changed.connect(self._follow_settings)
        self._say(
            "globe",
            tr("Search the web"),
            tr("Type a question and press Enter. No key is needed."),
        )

    @property
    def searching(self) -> bool:
        return self._searching.running

    @property
    def asked_words(self) -> str:
        """Of the search whose results are shown."""
        return self._asked.words if self._asked else ""

    def focus_query(self) -> None:
        self.form.box.setFocus()
        self.form.box.selectAll()
        self._services.spawn(self._services.research())  # loads while the user types

    def search_from(self, title: str, history: Sequence[Turn], query: str = "", origin: str = "") -> None:
        self.form.box.setText(" ".join(query.split()))
        self.form.context.use(title, history, origin)
        self.focus_query()

    def clear_context(self) -> None:
        self.form.context.clear()

    def search(self) -> None:
        question = self.form.question()
        if not question.queries:
            return
        self._asked, self._found = question, []
        self._rating.cancel()
        self._labels = provider_labels(self._services.settings)
        self.list.begin(question.words, self._labels)
        self.discussed.show_hits([])
        self.outcomes.show_outcomes([], {})
        self._progress.show()
        self._say("globe", tr("Searching…"), tr("Results appear as they arrive. Press Escape to stop."))
        self._searching.start(self._search(question))
        self._show_buttons(searching=True)

    def cancel(self) -> None:
        if not self.searching:
            return
        self._searching.cancel()
        self.outcomes.show_outcomes(self.outcomes.outcomes, {})
        self._show_buttons(searching=False)
        if not self.list.results:
            self._say("globe", tr("Search stopped"), "", [(tr("Search again"), self.search)])

    def show_request_log(self) -> None:
        RequestLogDialog(self._services, self).show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.searching:
            self.cancel()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self._progress = QWidget()
        self._progress.setFixedHeight(self.brief.sizeHint().height() + 2)
        self._progress.hide()
        row = QHBoxLayout(self._progress)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.outcomes, 1)
        row.addWidget(self.stop)
        row.addWidget(self.brief)
        bar = styled(QFrame(), "bar")
        head = QVBoxLayout(bar)
        head.setContentsMargins(20, 14, 20, 8)
        head.setSpacing(4)
        head.addWidget(self.form)
        head.addWidget(self._progress)
        self._views = QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(self.list)
        # What arrives late goes below the list, where it pushes no row away.
        foot = QVBoxLayout()
        foot.setSpacing(6)
        foot.addWidget(self.discussed)
        foot.addWidget(self.offer)
        foot.setContentsMargins(8, 6, 8, 8)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(bar)
        column.addSpacing(4)
        column.addWidget(self._views, 1)
        column.addLayout(foot)

    async def _search(self, question: WebQuery) -> None:
        try:
            research = await self._services.research()
            findings = await research.search(
                question.queries,
                history=question.history,
                origin=question.origin,
                added=question.added,
                deep=question.deep,
                filters=question.filters,
                fresh=question.fresh,
                on_update=self._show,
            )
        except HindsiftError as error:
            self._say("warning", tr("Cannot search"), error.message, [(tr("Set up providers"), self._open_providers)])
        except Exception:
            self._say("warning", tr("Something went wrong"), "", [(tr("Try again"), self.search)])
            raise
        else:
            self._show(findings)
            self.discussed.show_hits(findings.discussed)
            if findings.results:
                self.offer.make_once()
            else:
                self._explain_nothing(question, findings)
        finally:
            if self._asked is question:
                self._show_buttons(searching=False)

    def _show(self, findings: "Findings") -> None:
        self._found = list(findings.results)
        self.list.stream(self._found)
        self.outcomes.show_outcomes(
            findings.providers, {name: self._labels.get(name, name) for name in findings.waiting}
        )
        self._show_buttons(searching=not findings.done)
        if self.list.results:
            self._views.setCurrentWidget(self.list)

    def _show_buttons(self, searching: bool) -> None:
        count = min(self._services.settings.get(BRIEF_PAGES), len(self.list.results))
        self.brief.setText(tr("Brief this page") if count == 1 else tr("Brief the top {count}", count=count))
        self.brief.setVisible(count > 0)
        self.stop.setVisible(searching)

    def _explain_nothing(self, question: WebQuery, findings: "Findings") -> None:
        if not any(outcome.ok for outcome in findings.providers):
            failures = findings.providers[:_FAILURES_SPELLED_OUT]
            causes = "\n\n".join(f"{outcome.label} · {explanation(outcome)}" for outcome in failures)
            offers: list[Offer] = [(tr("Try again"), self.search), (tr("Set up providers"), self._open_providers)]
            self._say("warning", tr("No provider could answer"), causes, offers)
            return
        offers = []
        if question.filters != WebFilters():
            offers.append((tr("Remove the filters"), self.form.clear_filters))
        if not question.deep:
            offers.append((tr("Try a deep search"), self._search_deep))
        self._say("search", tr("Nothing found"), tr("Try fewer or more common words."), offers)

    def _say(self, icon: str, title: str, text: str, offers: Sequence[Offer] = ()) -> None:
        self.empty.show_message(icon, title, text, offers)
        self._views.setCurrentWidget(self.empty)

    def _search_deep(self) -> None:
        self.form.set_deep(True)
        self.search()

    def _refine(self) -> None:
        """A filter repeats the last search. Words that were typed since then still wait for Enter."""
        now = self.form.question() if self._asked else None
        if self._asked and now and (now.queries, now.added) == (self._asked.queries, self._asked.added):
            self.search()

    def _open_providers(self) -> None:
        self.settings_requested.emit("providers")

    def _brief_top(self) -> None:
        self._brief([result.url for result in self.list.results[: self._services.settings.get(BRIEF_PAGES)]])

    def _brief(self, urls: list[str]) -> None:
        assert self._asked
        self.brief_requested.emit(urls, self._asked.words)

    def _follow_settings(self, key: str) -> None:
        if key == RATINGS_KEY and self._found:
            self._rating.start(self._rate_again())
        elif key == BRIEF_PAGES.key:
            self._show_buttons(self.searching)

    async def _rate_again(self) -> None:
        from hindsift.research.ratings import arrange

        rate, found = (await self._services.research()).ratings.rate, self._found
        rated = await off_loop(lambda: [replace(result, rating=rate(result.url)) for result in found])
        self.list.replace(arrange(rated, lambda result: result.rating))
        self._show_buttons(self.searching)
        if self.list.results:
            self._views.setCurrentWidget(self.list)
        else:
            offers = [(tr("Review blocked sites"), lambda: self.settings_requested.emit("research"))]
            self._say("shield", tr("Every result is from a site that you blocked"), "", offers)

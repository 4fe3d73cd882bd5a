"""The bar above a transcript: what the session is, and what can be done with it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.sessions.records import Session
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift_desktop.session_labels import agent_name, count_of_matches, folder_name, states_of
from hindsift_desktop.theme.icons import icon
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import button, label, plain_tip, styled
from hindsift_desktop.widgets.time_labels import number, time_span

_ROOMY, _CRAMPED = 720, 560
_ARROW_GREY = "#808896"  # it shows on light and dark


class Header(QFrame):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "bar")
        self.back = IconButton("back", tr("Back to the parent session"))
        self.title, self.facts = ElidedLabel(look="heading"), ElidedLabel(look="caption")
        self.star = IconButton("star", tr("Star"))
        self.counter = label(look="caption")
        self.counter.setToolTip(tr("Messages that match"))
        self.previous, self.next = IconButton("up", tr("Previous match")), IconButton("down", tr("Next match"))
        self.expand = IconButton("expand", tr("Expand all"))
        self.overview = IconButton("panel", tr("Overview"))
        self.more = IconButton("more", tr("More actions"))
        self.carry_on = button(tr("Continue"))
        self.carry_on.setIcon(icon("chevron-down", _ARROW_GREY))
        self.carry_on.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the arrow after the word
        self.search = button(tr("Search the web"))
        self.search.setToolTip(tr("Search the web with the conversation so far"))
        self.find_box = SearchBox(tr("Find in this conversation"))
        self.close_find = IconButton("close", tr("Close"))
        self.find_box.set_trailing(self.close_find)
        self.find_box.hide()
        self._can_carry_on = False
        self._lay_out()

    def _lay_out(self) -> None:
        heading = QHBoxLayout()
        heading.setSpacing(2)
        heading.addWidget(self.title)
        heading.addWidget(self.star)
        heading.addStretch(1)
        names = QVBoxLayout()
        names.setSpacing(0)
        names.addLayout(heading)
        names.addWidget(self.facts)
        line = QHBoxLayout()
        line.setSpacing(2)
        line.addWidget(self.back)
        line.addLayout(names, 1)
        groups: list[list[QWidget]] = [
            [self.counter],
            [self.previous, self.next, self.expand, self.more],
            [self.carry_on],
            [self.search],
            [self.overview],
        ]
        for group in groups:
            line.addSpacing(4)
            for widget in group:
                line.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 8, 12, 10)
        column.addLayout(line)
        column.addWidget(self.find_box)
        # Buttons give way as the pane narrows, so they set no minimum.
        self.setMinimumWidth(300)

    def show_session(self, session: Session, all_open: bool) -> None:
        length = tr("1 message") if session.length == 1 else tr("{count} messages", count=number(session.length))
        place = " ⎇ ".join(filter(None, (session.project, session.branch if session.branch != "HEAD" else "")))
        facts = [agent_name(session.source), place, time_span(session.created_ms, session.updated_ms)]
        if session.machine:
            facts.append(tr("on {machine}", machine=session.machine))
        facts += [" ".join(f"#{tag}" for tag in session.marks.tags), *states_of(session)]
        line = " · ".join(filter(None, facts))
        self.title.setText(" ".join(session.title.split()) or tr("Untitled"))
        self.title.setToolTip(plain_tip(session.title))
        self.facts.setText(" ".join(line.split()))
        self.facts.setToolTip(plain_tip("\n".join(filter(None, (line, folder_name(session.cwd), length)))))
        self.back.setVisible(session.subagent and bool(session.parent_id))
        _relabel(self.star, *(("starred", tr("Remove the star")) if session.marks.starred else ("star", tr("Star"))))
        _relabel(self.expand, *(("collapse", tr("Collapse all")) if all_open else ("expand", tr("Expand all"))))
        self._can_carry_on = session.source != TRAIL_SOURCE
        self._fit()

    def show_progress(self, current: int | None, total: int) -> None:
        text: str
        if current:
            text = tr("{current} of {total}", current=number(current), total=number(total))
        elif total:
            text = count_of_matches(total)
        else:
            text = tr("No matches") if self.find_box.isVisible() and self.find_box.text().strip() else ""
        self.counter.setText(text)
        self.previous.setVisible(total > 0)
        self.next.setVisible(total > 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Whatever is hidden here is in the menu too."""
        self.search.setVisible(self.width() >= _ROOMY)
        self.carry_on.setVisible(self._can_carry_on and self.width() >= _CRAMPED)
        self.expand.setVisible(self._can_carry_on and self.width() >= _CRAMPED)


def _relabel(control: IconButton, icon_name: str, name: str) -> None:
    if name != control.accessibleName():
        control.set_icon(icon_name)
        control.setToolTip(name)
        control.setAccessibleName(name)

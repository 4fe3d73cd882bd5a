"""The bar above a transcript: what the session is, and what can be done with it."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.sessions.records import Session
from hindsift_desktop.session_labels import agent_name, count_of_matches, folder_name, states_of
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import button, label, plain_tip, styled
from hindsift_desktop.widgets.time_labels import number

_ROOMY, _CRAMPED = 760, 520


class Header(QFrame):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "bar")
        self.title, self.facts = ElidedLabel(look="heading"), ElidedLabel(look="caption")
        self.counter = label(look="caption")
        self.counter.setToolTip(tr("Messages that match"))
        self.previous, self.next = IconButton("up", tr("Previous match")), IconButton("down", tr("Next match"))
        self.outline = IconButton("list", tr("Outline of your prompts"))
        self.sources = IconButton("link", tr("Pages that this session used"))
        self.more = IconButton("more", tr("More actions"))
        self.resume = button(tr("Resume"))
        self.resume.setToolTip(tr("Copy the command that resumes this session"))
        self.search = button(tr("Search the web from here"), "primary")
        self.find_box = SearchBox(tr("Find in this conversation"))
        self.close_find = IconButton("close", tr("Close"))
        self.find_box.set_trailing(self.close_find)
        self.find_box.hide()
        self._resumable = False

        names = QVBoxLayout()
        names.setSpacing(1)
        names.addWidget(self.title)
        names.addWidget(self.facts)
        line = QHBoxLayout()
        line.setSpacing(2)
        line.addLayout(names, 1)
        line.addSpacing(10)
        groups: list[list[QWidget]] = [
            [self.counter],
            [self.previous, self.next, self.outline, self.sources, self.more],
            [self.resume],
            [self.search],
        ]
        for group in groups:
            line.addSpacing(4)
            for widget in group:
                line.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 11, 20, 11)
        column.addLayout(line)
        column.addWidget(self.find_box)
        # Buttons give way as the pane narrows, so they set no minimum.
        self.setMinimumWidth(300)

    def show_session(self, session: Session, resumable: bool) -> None:
        length = tr("1 message") if session.length == 1 else tr("{count} messages", count=number(session.length))
        facts = [agent_name(session.source), folder_name(session.cwd), length, *states_of(session)]
        for line, text in (
            (self.title, session.title or tr("Untitled")),
            (self.facts, " · ".join(filter(None, facts))),
        ):
            line.setText(" ".join(text.split()))
            line.setToolTip(plain_tip(text))
        self._resumable = resumable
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
        roomy, cramped = self.width() >= _ROOMY, self.width() < _CRAMPED
        self.search.setText(tr("Search the web from here") if roomy else tr("Search the web"))
        self.search.setVisible(not cramped)
        self.resume.setVisible(self._resumable and self.width() >= (_ROOMY + _CRAMPED) // 2)
        self.outline.setVisible(not cramped)
        self.sources.setVisible(not cramped)

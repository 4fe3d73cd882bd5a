"""A brief: quotations whose citations open their passages."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.system.state_folder import write_failure
from hindsift.system.threads import off_loop
from hindsift_desktop.browser.text_view import TextView
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.dialogs import choose_path
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.styled import button

if TYPE_CHECKING:
    from hindsift.research.briefs import Brief

_PASSAGE = "passage:"


class BriefView(QWidget):
    passage_requested = Signal(object)
    link_clicked = Signal(str)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.brief: Brief | None = None
        self.text = TextView(services.theme, tr("Brief"))
        self.text.link_clicked.connect(self._follow)
        self.copy = button(tr("Copy"), "link", self._copy)
        self.save_markdown = button(tr("Save as Markdown"), "link", lambda: self._ask_where(".md", "Markdown (*.md)"))
        self.save_html = button(tr("Save as HTML"), "link", lambda: self._ask_where(".html", "HTML (*.html)"))
        head = QHBoxLayout()
        head.setContentsMargins(24, 12, 20, 2)
        head.setSpacing(8)
        head.addWidget(ElidedLabel(tr("Every line is a quotation"), "caption"), 1)
        for action in (self.copy, self.save_markdown, self.save_html):
            head.addWidget(action)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(head)
        column.addWidget(self.text, 1)

    def show_brief(self, brief: "Brief") -> None:
        if brief is not self.brief:  # coming back from a citation keeps the reader's place
            self.brief = brief
            self.text.show_html(brief.html_body(link=lambda quote: f"{_PASSAGE}{brief.quotes.index(quote)}"))

    def _follow(self, link: str) -> None:
        assert self.brief
        if link.startswith(_PASSAGE):
            self.passage_requested.emit(self.brief.quotes[int(link.removeprefix(_PASSAGE))])
        else:
            self.link_clicked.emit(link)

    def _copy(self) -> None:
        assert self.brief
        QGuiApplication.clipboard().setText(self.brief.markdown())
        self._services.notice.emit(tr("The brief was copied as Markdown."))

    def _ask_where(self, suffix: str, pattern: str) -> None:
        assert self.brief
        content = self.brief.html() if suffix == ".html" else self.brief.markdown()
        name = "-".join(re.findall(r"\w+", self.brief.title))[:60] or "brief"
        choose_path(
            self,
            tr("Save the brief"),
            lambda path: self._services.spawn(self._save(path, content)),
            "save",
            name + suffix,
            pattern,
        )

    async def _save(self, path: Path, content: str) -> None:
        try:
            await off_loop(path.write_text, content, encoding="utf-8")
        except OSError as error:
            raise write_failure(path, error) from error
        self._services.notice.emit(tr("Saved {name}.", name=path.name))

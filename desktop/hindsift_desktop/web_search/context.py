"""The conversation behind a search, and the words of it that will be sent."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from hindsift.i18n import tr
from hindsift.research.options import REWRITE
from hindsift.research.turns import Turn
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.theme.colours import Tone
from hindsift_desktop.widgets.chips import Chip
from hindsift_desktop.widgets.flow import FlowLayout
from hindsift_desktop.widgets.styled import label, plain_tip


class ContextRow(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._suggesting = Latest(services, self)
        self._refused: set[str] = set()
        self._query = ""
        self.history: list[Turn] = []
        self.origin = ""  # the id of the session that the history is from
        self.words: list[Chip] = []
        self.source = Chip("", removable=True)
        self.source.setAccessibleName(tr("Stop using this conversation as context"))
        self.source.clicked.connect(self.clear)
        self._caption = label(look="caption")
        self._flow = FlowLayout(self)
        self._flow.addWidget(self.source)
        self._flow.addWidget(self._caption)
        services.setting_changed.connect(self._follow_switch)
        self.hide()

    def use(self, title: str, history: Sequence[Turn], origin: str) -> None:
        self.clear()
        self.history, self.origin = list(history), origin
        self.source.setText(tr("From “{title}”", title=" ".join(title.split())))
        self.source.setToolTip(
            plain_tip(tr("This conversation stays on your computer. Only the words shown here are sent."))
        )
        self.source.updateGeometry()
        self.setVisible(bool(history))
        self._caption.clear()
        self.follow(self._query)

    def clear(self) -> None:
        self._suggesting.cancel()
        self._refused.clear()
        self.history, self.origin = [], ""
        self._show([])
        self.hide()

    def follow(self, query: str) -> None:
        self._query = query
        if self.history:
            self._suggesting.start(self._suggest(query))

    def settle(self) -> list[str]:
        """The words on show. A suggestion still on its way was never seen, so it is dropped."""
        self._suggesting.cancel()
        return [chip.text() for chip in self.words]

    async def _suggest(self, query: str) -> None:
        research = await self._services.research()
        # With nothing typed yet, any word will do to have the rewriter loaded before the first key.
        rewritten = await off_loop(research.suggest, query.strip() or "it", self.history)
        self._show([word for word in rewritten.added if word not in self._refused] if query.strip() else [])

    def _refuse(self, word: str) -> None:
        self._refused.add(word)
        self._show([chip.text() for chip in self.words if chip.text() != word])

    def _follow_switch(self, key: str) -> None:
        if key == REWRITE.key:
            self.follow(self._query)

    def _show(self, words: list[str]) -> None:
        self._caption.setText(tr("Adds:") if words else tr("Adds no words") if self._query.strip() else "")
        if words == [chip.text() for chip in self.words]:
            return
        for chip in self.words:
            chip.hide()
            chip.deleteLater()
        self.words = [Chip(word, Tone.ACCENT, removable=True) for word in words]
        for earlier, chip in zip([self.source, *self.words], self.words, strict=False):
            chip.clicked.connect(partial(self._refuse, chip.text()))
            self._flow.addWidget(chip)
            chip.show()
            self.setTabOrder(earlier, chip)

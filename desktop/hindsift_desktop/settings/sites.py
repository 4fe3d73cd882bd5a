"""The user's own ratings of sites, and the lists that they subscribe to."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.settings.editors import Dropdown
from hindsift_desktop.web_search.rating import CHOICES, RATINGS_KEY
from hindsift_desktop.widgets.badges import credibility_badge
from hindsift_desktop.widgets.dialogs import choose_path
from hindsift_desktop.widgets.form import Card, FormRow
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.styled import button, label
from hindsift_desktop.widgets.time_labels import clock_time, number

if TYPE_CHECKING:
    from hindsift.research.ratings import Choice, Ratings, Subscription
    from hindsift.research.service import Research

Change = Callable[["Research"], Awaitable[object]]


class _RatingsCard(Card):
    """Rows read from the ratings, and under them a field that adds one."""

    def __init__(self, services: Services, hint: str, kinds: Mapping[str, str], action: str) -> None:
        super().__init__(framed=False)
        self._services = services
        self._listing = Latest(services, self)
        self.field, self.kind = QLineEdit(), Dropdown()
        self.field.setPlaceholderText(hint)
        self.field.setAccessibleName(hint)
        self.kind.setAccessibleName(tr("How to rate it"))
        for kind, name in kinds.items():
            self.kind.addItem(name, kind)
        self.submit = button(action, on_click=self._submit)
        self.field.returnPressed.connect(self._submit)
        self.adding = self.add(FormRow("", "", self.kind, self.submit))
        self.adding.line.insertWidget(0, self.field, 1000)
        services.setting_changed.connect(self._follow)
        self._follow(RATINGS_KEY)

    async def _listed(self, ratings: "Ratings") -> list[QWidget]:
        raise NotImplementedError

    def _addition(self, text: str) -> Change:
        raise NotImplementedError

    def _change(self, change: Change) -> None:
        async def apply() -> None:
            self.adding.problem.say(tr("Working…"))
            try:
                await change(await self._services.research())
            except HindsiftError as error:
                self.adding.problem.say(error.message, "error")
            else:
                self.adding.problem.say("")
                self.field.clear()
                self._services.setting_changed.emit(RATINGS_KEY)

        self._services.spawn(apply(), self)

    def _button(self, icon: str, name: str, change: Change) -> IconButton:
        made = IconButton(icon, name)
        made.clicked.connect(lambda: self._change(change))
        return made

    def _submit(self) -> None:
        if text := self.field.text().strip():
            self._change(self._addition(text))

    def _follow(self, key: str) -> None:
        async def show() -> None:
            self.show_rows([*await self._listed((await self._services.research()).ratings), self.adding])

        if key == RATINGS_KEY:
            self._listing.start(show())


class SiteChoices(_RatingsCard):
    def __init__(self, services: Services) -> None:
        kinds: dict[str, str] = {choice: tr(name) for choice, (name, _) in CHOICES.items()}
        super().__init__(services, tr("A site, such as example.org"), kinds, tr("Add"))

    async def _listed(self, ratings: "Ratings") -> list[QWidget]:
        choices = await off_loop(ratings.choices)
        return [
            FormRow(
                site,
                "",
                label(tr(CHOICES[choice][1]), "caption"),
                self._button("close", tr("Remove {name}", name=site), partial(_choose, site, None)),
            )
            for site, choice in sorted(choices.items())
        ]

    def _addition(self, text: str) -> Change:
        return partial(_choose, text, self.kind.currentData())


class SiteLists(_RatingsCard):
    def __init__(self, services: Services) -> None:
        kinds = {"low": tr("Rate Low"), "medium": tr("Rate Medium"), "high": tr("Rate High")}
        super().__init__(services, tr("A list’s address"), kinds, tr("Subscribe"))
        self.adding.line.addWidget(button(tr("From a file"), on_click=self._choose_file))

    async def _listed(self, ratings: "Ratings") -> list[QWidget]:
        return [self._row(each) for each in await off_loop(ratings.lists)]

    def _addition(self, text: str) -> Change:
        level = self.kind.currentData()
        return lambda research: research.ratings.subscribe(text, level, fetch=research.web.fetch_text)

    def _choose_file(self) -> None:
        choose_path(self, tr("Choose a list of sites"), lambda path: self._change(self._addition(str(path))))

    def _row(self, listed: "Subscription") -> FormRow:
        source, name = listed.source, listed.name
        facts = tr(
            "Rated {level} · rules: {rules} · lines skipped: {skipped} · updated {time}",
            level=credibility_badge(listed.level).text,
            rules=number(listed.rules),
            skipped=number(listed.skipped),
            time=clock_time(int(listed.updated * 1000)),
        )
        update = self._button(
            "reload",
            tr("Update {name}", name=name),
            lambda research: research.ratings.refresh(source, fetch=research.web.fetch_text),
        )
        remove = self._button(
            "close",
            tr("Remove {name}", name=name),
            lambda research: off_loop(research.ratings.unsubscribe, source),
        )
        return FormRow(name, f"{source}\n{facts}", update, remove)


async def _choose(site: str, choice: "Choice | None", research: "Research") -> None:
    await off_loop(research.ratings.choose, site, choice)

"""Who is asked, and in what order."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.web.options import DEEP_PROVIDERS, ORDER
from hindsift.web.providers import PROVIDERS
from hindsift.web.providers.base import Provider
from hindsift.web.search.channels import CHANNELS, channels_of
from hindsift.web.search.provider_selection import lacks_address, providers_of
from hindsift_desktop.services import Services
from hindsift_desktop.settings.channel import ChannelDialog
from hindsift_desktop.settings.key import KeyRow, TrialRow
from hindsift_desktop.widgets.chips import Chip
from hindsift_desktop.widgets.dialogs import ask
from hindsift_desktop.widgets.flow import FlowLayout
from hindsift_desktop.widgets.form import Card, FoldingRow, FormPage, FormRow
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.styled import button, label, styled
from hindsift_desktop.widgets.switch import Switch


def _terms(provider: Provider) -> str:
    if not provider.paid:
        return tr("Free, needs a key") if provider.key == "required" else tr("Free")
    return tr("Free without a key, paid with one") if provider.key == "optional" else tr("Costs money")


class ProviderRow(FoldingRow):
    move_requested = Signal(int)

    def __init__(self, services: Services, provider: Provider) -> None:
        super().__init__(provider.label, tr(provider.about), tr("Set up {provider}", provider=provider.label))
        self._services, self.provider = services, provider
        styled(self.title, "section")
        self.switch = Switch(tr("Use {provider}", provider=provider.label))
        self.switch.clicked.connect(lambda on: services.change(provider.enabled, on))
        self.terms = label(look="caption")
        self.up = IconButton("up", tr("Ask {provider} earlier", provider=provider.label))
        self.down = IconButton("down", tr("Ask {provider} later", provider=provider.label))
        self.up.clicked.connect(lambda: self.move_requested.emit(-1))
        self.down.clicked.connect(lambda: self.move_requested.emit(1))
        self.title.setWordWrap(False)
        heading = QHBoxLayout()
        heading.setSpacing(8)
        heading.addWidget(self.title)
        heading.addWidget(self.terms, 1)
        self.words.insertLayout(0, heading)
        self.line.insertWidget(0, self.switch)
        self.line.insertSpacing(1, 4)
        for control in (self.up, self.down):
            self.line.insertWidget(self.line.indexOf(self.opener), control)
        self.column.setContentsMargins(10, 9, 10, 9)
        services.setting_changed.connect(self._show_state)
        self._show_state()

    def toggle(self) -> None:
        super().toggle()
        if (key := self.findChild(KeyRow)) and key.isVisible():
            key.field.setFocus()

    def _details(self) -> Card:
        services, provider, card = self._services, self.provider, Card()
        key = KeyRow(services, provider) if provider.key != "none" else None
        if key:
            card.add(key)
        card.add(TrialRow(services, provider, key))
        if provider.name not in PROVIDERS:
            self.edit_channel = button(tr("Edit"), on_click=self._edit_channel)
            self.drop_channel = button(tr("Remove"), "danger", self._confirm_removal)
            card.add(FormRow(tr("MCP server"), "", self.edit_channel, self.drop_channel))
        card.add_settings(services, [setting for setting in provider.settings if setting is not provider.enabled])
        return card

    def _show_state(self) -> None:
        settings = self._services.settings
        self.switch.setChecked(settings.get(self.provider.enabled))
        self.terms.setText(tr("Needs an address") if lacks_address(self.provider, settings) else _terms(self.provider))

    def _edit_channel(self) -> None:
        channel = next(each for each in channels_of(self._services.settings) if each.name == self.provider.name)
        ChannelDialog(self._services, self.window(), channel).open()

    def _confirm_removal(self) -> None:
        services, name = self._services, self.provider.name

        async def remove() -> None:
            await (await services.research()).web.remove_channel(name)
            services.setting_changed.emit(CHANNELS.key)

        text = tr("Its secrets are removed from the keyring too.")
        ask(self, tr("Remove {name}?", name=name), text, tr("Remove"), lambda: services.spawn(remove()), danger=True)


class ProvidersPage(FormPage):
    def __init__(self, services: Services) -> None:
        super().__init__(
            services,
            tr("Providers"),
            tr("A Quick search goes down this list until one answers. Open a provider for its key and address."),
        )
        self.rows: dict[str, ProviderRow] = {}
        self.deep: dict[str, Chip] = {}
        self._list = self.section()
        self.add_channel = button(tr("Add a server"), on_click=lambda: ChannelDialog(services, self.window()).open())
        self.section(tr("MCP channels")).add(
            FormRow(
                tr("Search through any MCP server"),
                tr("The presets for Parallel and MolaSearch are in the list above."),
                self.add_channel,
            )
        )
        self._follow_switches = button(tr("Use all that are on"), "link", lambda: services.change(DEEP_PROVIDERS, []))
        deep = self.section(tr("Deep search")).add(
            FormRow(
                tr(DEEP_PROVIDERS.label),
                tr("All are asked at once, even one that is off above. A paid one bills each query."),
                self._follow_switches,
            )
        )
        self._deep_flow = FlowLayout(deep.add_below(QWidget()))
        self.add_declared("providers")
        services.setting_changed.connect(self._follow)
        self._follow(CHANNELS.key)

    def _follow(self, key: str) -> None:
        if key == CHANNELS.key:
            self.rows = {name: row for name, row in self.rows.items() if name in PROVIDERS}
        if key in (CHANNELS.key, ORDER.key):
            self._list_providers()
        self._show_deep()

    def _list_providers(self) -> None:
        providers = providers_of(self._services.settings)
        self.rows = {each.name: self.rows.get(each.name) or self._new_row(each) for each in providers}
        self._deep_flow.clear()
        self.deep = {each.name: Chip(each.label) for each in providers}
        for chip in self.deep.values():
            chip.setCheckable(True)
            chip.clicked.connect(self._choose_deep)
            self._deep_flow.addWidget(chip)
            chip.show()
        self._list.show_rows(self.rows.values())

    def _new_row(self, provider: Provider) -> ProviderRow:
        row = ProviderRow(self._services, provider)
        row.move_requested.connect(partial(self._move, provider.name))
        return row

    def _move(self, name: str, step: int) -> None:
        order = list(self.rows)
        place = order.index(name)
        order.insert(max(0, place + step), order.pop(place))
        self._services.change(ORDER, order)

    def _choose_deep(self) -> None:
        self._services.change(DEEP_PROVIDERS, [name for name, chip in self.deep.items() if chip.isChecked()])

    def _show_deep(self) -> None:
        settings = self._services.settings
        chosen = settings.get(DEEP_PROVIDERS)
        self._follow_switches.setVisible(bool(chosen))
        for name, row in self.rows.items():
            usable = settings.get(row.provider.enabled) and not lacks_address(row.provider, settings)
            chip = self.deep[name]
            chip.setChecked(name in chosen if chosen else usable)
            chip.setText(f"✓ {row.provider.label}" if chip.isChecked() else row.provider.label)

"""Adding or changing an MCP server that is searched as a provider."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from hindsift.errors import HindsiftError, InputError
from hindsift.i18n import tr
from hindsift.web.search.channels import CHANNELS, Channel
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.settings.editors import Lines
from hindsift_desktop.widgets.dialogs import tell
from hindsift_desktop.widgets.form import FormNote, order_tabs
from hindsift_desktop.widgets.styled import button, label


def _field(text: str, hint: str, name: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setPlaceholderText(hint)
    field.setAccessibleName(name or hint)
    return field


def _side_by_side(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(8)
    for widget in widgets:
        row.addWidget(widget)
    return row


def _environment(lines: list[str]) -> dict[str, str]:
    pairs = [line.partition("=") for line in lines]
    if not all(name.strip() and equals for name, equals, _ in pairs):
        raise InputError(tr("Write each environment variable as NAME=value."))
    return {name.strip(): value.strip() for name, _, value in pairs}


class ChannelDialog(QDialog):
    def __init__(self, services: Services, parent: QWidget, channel: Channel | None = None) -> None:
        super().__init__(parent)
        self._services, self._new = services, channel is None
        self._saving = Latest(services, self)
        known = channel or Channel("", "")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("MCP channel"))
        self.setMinimumWidth(560)
        self.name = _field(known.name, tr("One lower-case word"), tr("Name"))
        self.name.setEnabled(self._new)
        self.target = _field(known.command or known.url, tr("A program, or https://…"), tr("Command or URL"))
        self.arguments, self.environment = Lines(tr("One on each line")), Lines(tr("NAME=value, one on each line"))
        self.arguments.setPlainText("\n".join(known.args))
        self.environment.setPlainText("\n".join(f"{name}={value}" for name, value in known.env.items()))
        self.tool = _field(known.tool, tr("The one that searches"), tr("Tool"))
        self.query_argument = _field(known.query_argument, tr("Query argument"))
        self.limit_argument = _field(known.limit_argument, tr("Limit argument, if any"))
        self.secrets: list[tuple[QLineEdit, QLineEdit]] = []
        self._secret_rows = QVBoxLayout()
        self._secret_rows.setSpacing(6)
        for name in known.secrets or ("",):
            self._add_secret(name)
        self.paid = QCheckBox(tr("A search costs money"))
        self.paid.setChecked(known.paid)
        self.problem = FormNote()
        self.save = button(tr("Save"), "primary", lambda: self._saving.start(self._save()))
        self._lay_out()
        order_tabs(self)
        self.target.textChanged.connect(self._follow_target)
        self._follow_target()

    def _lay_out(self) -> None:
        form = self._form = QFormLayout()
        form.setHorizontalSpacing(14)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(tr("Name"), self.name)
        form.addRow(tr("Command or URL"), self.target)
        for name, lines in ((tr("Arguments"), self.arguments), (tr("Environment"), self.environment)):
            lines.setAccessibleName(name)
            form.addRow(name, lines)
        form.addRow(tr("Tool"), self.tool)
        form.addRow(tr("Its arguments"), _side_by_side(self.query_argument, self.limit_argument))
        form.addRow(tr("Secrets"), self._secret_rows)
        more = _side_by_side(label(tr("Their values are stored in the keyring."), "caption"))
        more.addStretch()
        more.addWidget(button(tr("Add a secret"), "link", self._add_secret))
        form.addRow("", more)
        form.addRow("", self.paid)
        buttons = _side_by_side(button(tr("Cancel"), on_click=self.reject), self.save)
        buttons.insertStretch(0)
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 20, 24, 20)
        column.setSpacing(12)
        column.addWidget(label(tr("MCP channel"), "heading"))
        column.addLayout(form)
        column.addWidget(self.problem)
        column.addStretch()
        column.addLayout(buttons)

    def _add_secret(self, known_name: str = "") -> None:
        name = _field(known_name, tr("Variable or header"))
        value = _field("", tr("Unchanged") if known_name else tr("Value"), tr("Value"))
        value.setEchoMode(QLineEdit.EchoMode.Password)
        self.secrets.append((name, value))
        self._secret_rows.addLayout(_side_by_side(name, value))
        order_tabs(self)

    def _is_remote(self) -> bool:
        return "://" in self.target.text()

    def _follow_target(self) -> None:
        for lines in (self.arguments, self.environment):
            self._form.setRowVisible(lines, not self._is_remote())

    def _channel(self) -> Channel:
        name, target, remote = self.name.text().strip().lower(), self.target.text().strip(), self._is_remote()
        if self._new and name in self._services.settings.get(CHANNELS):
            raise InputError(tr("There is already a channel named {name}.", name=name))
        return Channel(
            name=name,
            tool=self.tool.text().strip(),
            command="" if remote else target,
            args=() if remote else tuple(self.arguments.items()),
            env={} if remote else _environment(self.environment.items()),
            url=target if remote else "",
            secrets=tuple(filter(None, (name.text().strip() for name, _ in self.secrets))),
            query_argument=self.query_argument.text().strip(),
            limit_argument=self.limit_argument.text().strip(),
            paid=self.paid.isChecked(),
        )

    async def _save(self) -> None:
        self.problem.say(tr("Saving…"))
        try:
            secrets = {name.text().strip(): value.text() for name, value in self.secrets if value.text()}
            if "" in secrets:
                raise InputError(tr("Name the variable or header that each secret goes in."))
            saved = await (await self._services.research()).web.save_channel(self._channel(), secrets)
        except HindsiftError as error:
            self.problem.say(error.message, "error")
        else:
            self._services.setting_changed.emit(CHANNELS.key)
            if held := next((status for status in saved if status.origin == "run"), None):
                tell(self.parentWidget(), held.summary, held.problem)
            self.accept()

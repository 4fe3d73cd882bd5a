"""Channels: MCP servers of the user's choice, searched like any other provider."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from hindsift.errors import InputError
from hindsift.i18n import phrase, tr
from hindsift.settings.store import Setting, Settings
from hindsift.text.masking import holds_secret, is_secret_name
from hindsift.text.urls import is_web_url
from hindsift.web.providers import PROVIDERS, tool_results
from hindsift.web.providers.base import Call, Provider, ProviderRequest, ToolCall
from hindsift.web.providers.parsing import dig
from hindsift.web.providers.query_syntax import site_operator, with_operators


@dataclass(frozen=True)
class Channel:
    name: str
    tool: str
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    url: str = ""
    secrets: tuple[str, ...] = ()  # environment variables of a command, or headers of a URL; values are in the keyring
    query_argument: str = "query"
    limit_argument: str = ""
    paid: bool = False

    def stored(self) -> dict[str, Any]:
        fields = {**asdict(self), "args": list(self.args), "secrets": list(self.secrets)}
        return {name: value for name, value in fields.items() if value and name != "name"}

    def provider(self) -> Provider:
        """Its first secret is its key."""
        return Provider(
            name=self.name,
            label=self.name,
            about=phrase("An MCP server that you added."),
            request=self._request,
            on=True,
            key="required" if self.secrets else "none",
            variables=self.secrets[:1] if self.command else (),
            more_secrets=self.secrets[1:],
            paid=self.paid,
            at_once=1 if self.command else 8,
            lacks=("time_range", "language"),
        )

    def _request(self, ask: ProviderRequest) -> list[Call]:
        query = with_operators(ask.query, [site_operator(ask.filters)], 500)
        secrets = {name: ask.secrets.get(name, ask.key) for name in self.secrets}
        headers = {name: f"Bearer {key}" if name.lower() == "authorization" else key for name, key in secrets.items()}
        return [
            ToolCall(
                query=query,
                read=tool_results.read,
                url=self.url,
                headers=headers if self.url else {},
                command=(self.command, *self.args) if self.command else (),
                environment={**self.env, **secrets} if self.command else {},
                tool=self.tool,
                arguments={self.query_argument: query}
                | ({self.limit_argument: ask.count} if self.limit_argument else {}),
            )
        ]


def _read_channel(name: str, fields: Mapping[str, Any]) -> Channel:
    import msgspec

    if not re.fullmatch(r"\w[\w-]{0,39}", name) or name != name.lower() or name in PROVIDERS:
        raise InputError(
            tr("“{name}” cannot name a channel. Use one lower-case word that no provider has already.", name=name)
        )
    try:
        channel = msgspec.convert({"tool": "", **fields, "name": name}, Channel)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(tr("The channel {name} is not valid: {reason}.", name=name, reason=error)) from error
    if unknown := fields.keys() - asdict(channel).keys():
        raise InputError(tr("The channel {name} has an unknown field, “{field}”.", name=name, field=min(unknown)))
    if not (channel.tool and channel.query_argument) or bool(channel.command) == bool(channel.url):
        raise InputError(tr("The channel {name} needs a tool, its query argument, and a command or a URL.", name=name))
    if channel.url and not is_web_url(channel.url):
        raise InputError(tr("“{value}” is not an http or https address.", value=channel.url))
    return channel


def is_secret_variable(name: str, value: str) -> bool:
    return is_secret_name(name) or holds_secret(f"{name}={value}")


def _refuse_keys(before: object, channels: dict[str, Any]) -> None:
    """Only new and changed channels are judged, so that a better detector never makes saved settings unreadable."""
    for name, fields in channels.items():
        channel = _read_channel(name, fields)
        with suppress(InputError):  # what was stored may not be a valid channel
            if isinstance(stored := dig(before, name), dict) and _read_channel(name, stored) == channel:
                continue
        flags = [argument.partition("=")[0] for argument in channel.args if argument.startswith("--")]
        if (
            any(map(holds_secret, [channel.url, *channel.args, " ".join([channel.command, *channel.args])]))
            or any(map(is_secret_name, flags))
            or any(is_secret_variable(*variable) for variable in channel.env.items())
        ):
            raise InputError(
                tr(
                    "The channel {name} would leave a key in the settings file. Give the key as a secret instead.",
                    name=name,
                )
            )


CHANNELS: Setting[dict[str, Any]] = Setting(
    "providers.channels",
    {},
    phrase("MCP channels"),
    phrase("MCP servers to search, by name."),
    clean=lambda channels: {name: _read_channel(name, fields).stored() for name, fields in channels.items()},
    check_change=_refuse_keys,
)


def channels_of(settings: Settings) -> list[Channel]:
    return [_read_channel(name, fields) for name, fields in settings.get(CHANNELS).items()]

"""Settings: each is declared once, and all are stored in one JSON file that every process follows."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.system.state_folder import StrPath, private_folder, state_folder, write_atomically

T = TypeVar("T")

_SWITCH_WORDS = {
    "true": True,
    "on": True,
    "yes": True,
    "1": True,
    "false": False,
    "off": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """The default gives the type: bool, int, float, str, a list of strings, or a dict of JSON values."""

    key: str
    default: T
    label: str
    help: str = ""
    choices: tuple[str, ...] = ()  # for a string, or for each item of a list
    bounds: tuple[float, float] | None = None
    clean: Callable[[T], T] | None = None  # tidies a value of the right type, or raises InputError
    check_change: Callable[[object, T], None] | None = None  # may refuse a change, given old and new
    explicit_reset: bool = False  # resetting stores the default, so that it can be told from a lost file

    def parse(self, text: str) -> T:
        """Read a value as typed on a command line. Lists are JSON or comma-separated."""
        stripped = text.strip()
        value: object = stripped
        try:
            if isinstance(self.default, bool):
                value = _SWITCH_WORDS.get(stripped.lower())
            elif isinstance(self.default, int | float):
                value = type(self.default)(stripped)
            elif isinstance(self.default, dict) or (isinstance(self.default, list) and _is_json_list(stripped)):
                value = json.loads(stripped)
            elif isinstance(self.default, list):
                value = [item.strip() for item in stripped.replace("，", ",").split(",") if item.strip()]
        except ValueError:
            raise self._refusal(text) from None
        return self.check(text if value is None else value)

    def check(self, value: object) -> T:
        if isinstance(self.default, float) and type(value) is int:
            value = float(value)
        items = value if isinstance(value, list) else [value]
        if (
            type(value) is not type(self.default)
            or (isinstance(value, list) and not all(isinstance(item, str) for item in items))
            or (self.choices and not all(item in self.choices for item in items))
            or (self.bounds and not self.bounds[0] <= cast(float, value) <= self.bounds[1])
        ):
            raise self._refusal(value)
        return self.clean(value) if self.clean else value

    def expected(self) -> str:
        if self.choices:
            return " | ".join(self.choices)
        if self.bounds:
            low, high = (f"{bound:.12g}" for bound in self.bounds)
            if isinstance(self.default, int):
                return tr("a whole number from {low} to {high}", low=low, high=high)
            return tr("a number from {low} to {high}", low=low, high=high)
        return {
            bool: tr("true or false"),
            int: tr("a whole number"),
            float: tr("a number"),
            str: tr("text"),
            list: tr("a list of text items"),
            dict: tr("a JSON object"),
        }[type(self.default)]

    def _refusal(self, value: object) -> InputError:
        return InputError(
            tr("{key} takes {expected}, not “{value}”.", key=self.key, expected=self.expected(), value=value)
        )


def _is_json_list(text: str) -> bool:
    return text == "[]" or (text.startswith("[") and text[1:].lstrip().startswith('"'))


class Settings:
    """The values that differ from their defaults. A change by any process shows in the next `get`."""

    def __init__(self, home: StrPath | None = None) -> None:
        self.home = state_folder(home)
        self.path = self.home / "settings.json"
        self._loaded: tuple[object, dict[str, Any]] = (None, {})

    def get(self, setting: Setting[T]) -> T:
        values = self._values()
        if setting.key not in values:
            return setting.default
        try:
            return setting.check(values[setting.key])
        except InputError as error:
            raise self._damage(error) from error

    def is_set(self, setting: Setting[Any]) -> bool:
        return setting.key in self._values()

    def set(self, setting: Setting[T], value: T) -> None:
        checked = setting.check(value)

        def change(values: dict[str, Any]) -> None:
            if setting.check_change:
                setting.check_change(values.get(setting.key), checked)
            values[setting.key] = checked

        self._edit(change)

    def reset(self, setting: Setting[Any]) -> None:
        if setting.explicit_reset:
            self.set(setting, setting.default)
        else:
            self._edit(lambda values: values.pop(setting.key, None))

    def _edit(self, change: Callable[[dict[str, Any]], object]) -> None:
        from filelock import FileLock

        with FileLock(private_folder(self.home) / "settings.lock", mode=0o600):
            values = self._read()
            change(values)
            write_atomically(
                self.path, json.dumps(values, ensure_ascii=False, indent=2, sort_keys=True).encode() + b"\n"
            )
        self._loaded = (None, {})

    def _values(self) -> dict[str, Any]:
        try:
            status = self.path.stat()
        except OSError:
            return {}
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        loaded = self._loaded
        if stamp != loaded[0]:
            loaded = self._loaded = (stamp, self._read())
        return loaded[1]

    def _read(self) -> dict[str, Any]:
        try:
            values = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except (OSError, ValueError) as error:
            raise self._damage(error) from error
        if not isinstance(values, dict):
            raise self._damage(tr("a JSON object was expected"))
        return values

    def _damage(self, reason: object) -> InputError:
        return InputError(
            tr(
                "Cannot use {path} ({reason}). Correct it, or delete it to use the defaults.",
                path=self.path,
                reason=reason,
            )
        )

"""Words shown to people. The engine speaks English until an interface installs a translator."""

import json
from collections.abc import Callable

_translate: Callable[[str], str] = str


class Translated(str):
    """Finished text that remembers its template, so that another process can show it in its own language."""

    template: str
    values: dict[str, object]


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(template: str, /, **values: object) -> Translated:
    """Translate a whole sentence and fill its `{names}`. Values are never read as templates."""
    translated = _translate(template)
    message = Translated(translated.format(**values) if values else translated)
    message.template, message.values = template, values
    return message


def phrase(template: str) -> str:
    """Mark text in a table or declaration for translation; pass it to `tr` when it is shown."""
    return template


def pack_message(text: str) -> str:
    """A stored form of the text that keeps it translatable."""
    return json.dumps(_packed(text) if isinstance(text, Translated) else ["{text}", {"text": text}])


def unpack_message(packed: str) -> Translated:
    return _unpacked(*json.loads(packed))


def _packed(message: Translated) -> list[object]:
    values = {
        name: _packed(one) if isinstance(one, Translated) else _plain(one) for name, one in message.values.items()
    }
    return [message.template, values]


def _plain(value: object) -> object:
    return value if isinstance(value, int | float) else str(value)


def _unpacked(template: str, values: dict[str, object]) -> Translated:
    return tr(template, **{name: _unpacked(*one) if isinstance(one, list) else one for name, one in values.items()})

"""Words shown to people. The engine speaks English until an interface installs a translator."""

import json
from collections.abc import Callable

_translate: Callable[[str], str] = str


class Message(str):
    """Finished text that remembers its template, so that another process can show it in its own language."""

    template: str
    values: dict[str, object]


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(template: str, /, **values: object) -> Message:
    """Translate a whole sentence and fill its `{names}`. Values are never read as templates."""
    translated = _translate(template)
    message = Message(translated.format(**values) if values else translated)
    message.template, message.values = template, values
    return message


def phrase(template: str) -> str:
    """Mark text in a table or declaration for translation; pass it to `tr` when it is shown."""
    return template


def pack_message(text: str) -> str:
    """A stored form of the text that keeps it translatable."""
    parts = [text.template, text.values] if isinstance(text, Message) else ["{text}", {"text": text}]
    return json.dumps(parts, default=str)


def unpack_message(packed: str) -> Message:
    template, values = json.loads(packed)
    return tr(template, **values)

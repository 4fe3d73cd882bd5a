"""What windows and agents have the service do: searches and the models' work. Both ends are of one build and user."""

import copyreg
import io
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from hindsift.errors import HindsiftError
from hindsift.i18n import Translated, pack_message, unpack_message
from hindsift.sessions.library import Library
from hindsift.sessions.records import Cancel
from hindsift.sessions.scope import Scope


class SearchCall(NamedTuple):
    method: str  # of Reader
    scope: Scope
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    wants_partial: bool = False

    def run(self, library: Library, cancel: Cancel, on_partial: Callable[[object], None]) -> object:
        options = dict(self.options)
        if self.method in ("find", "recall"):
            options |= {"cancel": cancel, "on_partial": on_partial if self.wants_partial else None}
        reader = library if self.scope.is_user else library.scoped(self.scope)
        return getattr(reader, self.method)(*self.arguments, **options)


def packed(value: object) -> bytes:
    """Messages in it are unpacked in the other process's language."""
    content = io.BytesIO()
    pickler = pickle.Pickler(content, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | {Translated: lambda text: (unpack_message, (pack_message(text),))}
    pickler.dump(value)
    return content.getvalue()


def unpacked(content: bytes) -> Any:
    """An error is raised."""
    value = pickle.loads(content)
    if isinstance(value, HindsiftError):
        raise value
    return value

"""The models of a client run in the service, so that they are in memory once."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from hindsift.i18n import tr
from hindsift.models.catalog import Model, ModelError
from hindsift.models.loading import LoadedModel, load_here
from hindsift.service.connection import NotServed
from hindsift.sessions.library import Library
from hindsift.settings.store import Settings


class ModelCall(NamedTuple):
    model: Model
    method: str = ""  # of the encoder. Without one, the answer is whether it can be used, and why not
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = {}  # noqa: RUF012

    def run(self, library: Library, *_: object) -> Any:
        return self.run_with(library.settings)

    def run_with(self, settings: Settings) -> Any:
        loaded = load_here(self.model, settings)
        if not self.method:
            return bool(loaded.encoder), loaded.problem
        if not loaded.encoder:
            raise ModelError(loaded.problem or tr("The model {name} is no longer installed.", name=self.model.name))
        return getattr(loaded.encoder, self.method)(*self.arguments, **self.options)


class ServedEncoder:
    """Stands in for an Embedder or a CrossEncoder. If the service has gone, the model is loaded here."""

    def __init__(self, model: Model, settings: Settings, ask: Callable[[ModelCall], Any]) -> None:
        self._model, self._settings, self._ask = model, settings, ask

    def embed(self, *arguments: Any, **options: Any) -> Any:
        return self._run(ModelCall(self._model, "embed", arguments, options))

    def score(self, *arguments: Any, **options: Any) -> Any:
        return self._run(ModelCall(self._model, "score", arguments, options))

    def _run(self, call: ModelCall) -> Any:
        with suppress(NotServed):
            return self._ask(call)
        return call.run_with(self._settings)


def served_model(ask: Callable[[ModelCall], Any], settings: Settings, model: Model) -> LoadedModel | None:
    try:
        is_usable, problem = ask(ModelCall(model))
    except NotServed:
        return None
    stand_in: Any = ServedEncoder(model, settings, ask)
    return LoadedModel(stand_in if is_usable else None, problem)

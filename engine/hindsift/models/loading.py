"""Hand out the installed models. Each is loaded when first asked for, and let go when it has been idle.

Ask for a model at each use rather than keep it: that is cheap, and what a caller keeps cannot be let go.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

from hindsift.i18n import tr
from hindsift.models.catalog import EMBEDDER, ENTAILMENT, RERANKER, Model
from hindsift.models.options import USE_MODELS
from hindsift.models.store import damage, is_sound, models_folder
from hindsift.settings.store import Settings

if TYPE_CHECKING:
    from hindsift.models.runtime import CrossEncoder, Embedder, Encoder

IDLE_SECONDS = 300.0


@dataclass(frozen=True)
class LoadedModel:
    encoder: "Encoder | None" = None
    problem: str = ""
    stamp: object = None  # of the files that it came from


# By state folder: what hands out a model that runs in another process, or None when it cannot.
MODEL_HOSTS: dict[Path, Callable[[Model], LoadedModel | None]] = {}
_LOCK = threading.Lock()
_LOADED: dict[tuple[Model, int | None], LoadedModel] = {}


def embedder(settings: Settings | None = None, threads: int | None = None) -> "Embedder | None":
    """None when the model is missing, switched off or unusable; `status` tells which.

    `threads` is 1 for work in the background. By default up to four cores are used.
    """
    return cast("Embedder | None", _current(EMBEDDER, settings, threads).encoder)


def reranker(settings: Settings | None = None, threads: int | None = None) -> "CrossEncoder | None":
    """Scores (query, passage) with one logit, which rises with relevance."""
    return cast("CrossEncoder | None", _current(RERANKER, settings, threads).encoder)


def entailment(settings: Settings | None = None, threads: int | None = None) -> "CrossEncoder | None":
    """Scores (passage, claim) with three logits: entailed, neutral, contradicted."""
    return cast("CrossEncoder | None", _current(ENTAILMENT, settings, threads).encoder)


def entailment_problem(settings: Settings | None = None) -> str:
    """Why the entailment model is not being used although it is installed, or nothing."""
    return _current(ENTAILMENT, settings, None).problem


def release(idle_seconds: float = 0) -> None:
    """Let go of the models that have not been used for so long. A call that is running is not disturbed."""
    with _LOCK:
        for key, loaded in list(_LOADED.items()):
            if loaded.encoder and time.monotonic() - loaded.encoder.last_used >= idle_seconds:
                del _LOADED[key]


def _current(model: Model, settings: Settings | None, threads: int | None) -> LoadedModel:
    settings = settings or Settings()
    host = MODEL_HOSTS.get(settings.home) if threads is None else None
    return (host and host(model)) or load_here(model, settings, threads)


def load_here(model: Model, settings: Settings, threads: int | None = None) -> LoadedModel:
    """In this process, whatever host there is."""
    if not settings.get(USE_MODELS):
        return LoadedModel()
    folder = (models_folder(settings) / model.name).resolve()
    try:
        files = [file.stat() for file in sorted(folder.iterdir())]
    except FileNotFoundError:
        return LoadedModel()
    except OSError:
        return LoadedModel(problem=damage(model))
    stamp = (folder, [(file.st_ino, file.st_size, file.st_mtime_ns) for file in files])
    key = (model, threads)
    with _LOCK:
        if key not in _LOADED or _LOADED[key].stamp != stamp:
            _LOADED[key] = _load(model, folder, threads, stamp)
            threading.Thread(target=_release_when_idle, args=(key, stamp), name="idle-model", daemon=True).start()
        return _LOADED[key]


def _load(model: Model, folder: Path, threads: int | None, stamp: object) -> LoadedModel:
    if not is_sound(model, folder):
        return LoadedModel(None, damage(model), stamp)
    try:
        from hindsift.models.runtime import CrossEncoder, Embedder

        return LoadedModel((Embedder if model == EMBEDDER else CrossEncoder)(folder, threads), "", stamp)
    except Exception as error:  # ONNX Runtime's errors have no narrower common base.
        problem = tr("The model {name} cannot run on this machine: {reason}", name=model.name, reason=error)
        return LoadedModel(None, problem, stamp)


def _release_when_idle(key: tuple[Model, int | None], stamp: object) -> None:
    """Ends when the model that was loaded with this very stamp is gone."""

    def is_loaded() -> bool:
        loaded = _LOADED.get(key)
        return loaded is not None and loaded.stamp is stamp and loaded.encoder is not None

    while is_loaded():
        time.sleep(IDLE_SECONDS / 5)
        release(IDLE_SECONDS)

"""Hand out the installed models. Each is loaded when first asked for, and let go when it has been idle.

Ask for a model at each use rather than keep it: that is cheap, and what a caller keeps cannot be let go.
"""

import threading
import time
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
class _Loaded:
    encoder: "Encoder | None" = None
    problem: str = ""
    stamp: object = None  # of the files that it came from


_LOCK = threading.Lock()
_LOADED: dict[tuple[Model, int | None], _Loaded] = {}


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


def _current(model: Model, settings: Settings | None, threads: int | None) -> _Loaded:
    settings = settings or Settings()
    if not settings.get(USE_MODELS):
        return _Loaded()
    folder = (models_folder(settings) / model.name).resolve()
    try:
        files = [file.stat() for file in sorted(folder.iterdir())]
    except FileNotFoundError:
        return _Loaded()
    except OSError:
        return _Loaded(problem=damage(model))
    stamp = (folder, [(file.st_ino, file.st_size, file.st_mtime_ns) for file in files])
    key = (model, threads)
    with _LOCK:
        if key not in _LOADED or _LOADED[key].stamp != stamp:
            _LOADED[key] = _load(model, folder, threads, stamp)
            threading.Thread(target=_release_when_idle, args=(key, stamp), name="idle-model", daemon=True).start()
        return _LOADED[key]


def _load(model: Model, folder: Path, threads: int | None, stamp: object) -> _Loaded:
    if not is_sound(model, folder):
        return _Loaded(None, damage(model), stamp)
    try:
        from hindsift.models.runtime import CrossEncoder, Embedder

        return _Loaded((Embedder if model is EMBEDDER else CrossEncoder)(folder, threads), "", stamp)
    except Exception as error:  # ONNX Runtime's errors have no narrower common base.
        problem = tr("The model {name} cannot run on this machine: {reason}", name=model.name, reason=error)
        return _Loaded(None, problem, stamp)


def _release_when_idle(key: tuple[Model, int | None], stamp: object) -> None:
    """Ends when the model that was loaded with this very stamp is gone."""

    def is_loaded() -> bool:
        loaded = _LOADED.get(key)
        return loaded is not None and loaded.stamp is stamp and loaded.encoder is not None

    while is_loaded():
        time.sleep(IDLE_SECONDS / 5)
        release(IDLE_SECONDS)

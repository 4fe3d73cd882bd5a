"""Hand out the installed models. Each is loaded once, and again only when its files change."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from hindsift.i18n import tr
from hindsift.models.catalog import EMBEDDER, ENTAILMENT, MODELS, Model
from hindsift.models.options import USE_MODELS
from hindsift.models.store import damage, is_sound, models_folder
from hindsift.settings.store import Settings

if TYPE_CHECKING:
    from hindsift.models.runtime import CrossEncoder, Embedder

_LOADING = threading.Lock()


def embedder(settings: Settings | None = None) -> "Embedder | None":
    """None when the model is missing, switched off or unusable; `status` tells which."""
    return cast("Embedder | None", _current(EMBEDDER, settings)[0])


def entailment(settings: Settings | None = None) -> "CrossEncoder | None":
    """Scores (passage, claim) with three logits: entailed, neutral, contradicted."""
    return cast("CrossEncoder | None", _current(ENTAILMENT, settings)[0])


def entailment_problem(settings: Settings | None = None) -> str:
    """Why the entailment model is not being used although it is installed, or nothing."""
    return _current(ENTAILMENT, settings)[1]


def _current(model: Model, settings: Settings | None) -> tuple[Any, str]:
    settings = settings or Settings()
    if not settings.get(USE_MODELS):
        return None, ""
    folder = (models_folder(settings) / model.name).resolve()
    try:
        files = [file.stat() for file in sorted(folder.iterdir())]
    except FileNotFoundError:
        return None, ""
    except OSError:
        return None, damage(model)
    with _LOADING:
        return _load(model, folder, tuple((file.st_ino, file.st_size, file.st_mtime_ns) for file in files))


@lru_cache(maxsize=len(MODELS))
def _load(model: Model, folder: Path, _stamp: object) -> tuple[Any, str]:
    if not is_sound(model, folder):
        return None, damage(model)
    try:
        from hindsift.models.runtime import CrossEncoder, Embedder

        return (Embedder if model is EMBEDDER else CrossEncoder)(folder), ""
    except Exception as error:  # ONNX Runtime's errors have no narrower common base.
        return None, tr("The model {name} cannot run on this machine: {reason}", name=model.name, reason=error)

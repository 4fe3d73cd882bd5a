"""Installed models on disk: a folder each, holding a graph, word vectors, a tokenizer and their checksums."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hindsift.i18n import tr
from hindsift.models import catalog
from hindsift.models.catalog import Model, ModelError
from hindsift.settings.store import Settings
from hindsift.system.state_folder import private_folder, write_failure

GRAPH, WORD_TABLE, VOCABULARY, TEMPLATE = "graph.onnx", "words.bin", "vocabulary.model", "template.json"
FILES = (GRAPH, WORD_TABLE, VOCABULARY, TEMPLATE)
MANIFEST = "checksums.json"
_FORMAT = 2


@dataclass(frozen=True)
class ModelStatus:
    name: str
    purpose: str
    repository: str
    state: Literal["installed", "missing", "damaged"]
    download_bytes: int
    disk_bytes: int
    problem: str


def models_folder(settings: Settings) -> Path:
    return settings.home / "models"


def chosen(search_only: bool) -> tuple[Model, ...]:
    """Every model, or just those that find sessions and rank results."""
    return catalog.SEARCH_MODELS if search_only else catalog.MODELS


def installed(settings: Settings, *, search_only: bool = False) -> bool:
    """Whether the models are there. `status` also reads them through."""
    return all((models_folder(settings) / model.name / MANIFEST).is_file() for model in chosen(search_only))


def status(settings: Settings, *, search_only: bool = False) -> list[ModelStatus]:
    return [_status(model, models_folder(settings) / model.name) for model in chosen(search_only)]


def download_size(settings: Settings, *, search_only: bool = False) -> int:
    """The bytes that `install` would fetch. No request is made."""
    states = status(settings, search_only=search_only)
    return sum(model.download_bytes for model in states if model.state != "installed")


def remove(settings: Settings) -> None:
    with changing(settings) as root:
        if root.is_symlink():
            root.unlink()
        elif root.exists():
            shutil.rmtree(root)


@contextmanager
def changing(settings: Settings) -> Iterator[Path]:
    """The models' folder, held against other installs and removals."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(private_folder(settings.home) / "models.lock", timeout=0, mode=0o600):
            yield models_folder(settings)
    except Timeout as error:
        raise ModelError(tr("Another Hindsift is installing the models. Try again when it has finished.")) from error
    except OSError as error:
        raise write_failure(models_folder(settings), error) from error


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(model: Model, folder: Path) -> None:
    (folder / MANIFEST).write_text(json.dumps(_manifest(model, folder)), "utf-8")


def is_sound(model: Model, folder: Path) -> bool:
    try:
        return bool(json.loads((folder / MANIFEST).read_bytes()) == _manifest(model, folder))
    except (OSError, ValueError):
        return False


def damage(model: Model) -> str:
    return tr("The model {name} is damaged or out of date. Install the models again.", name=model.name)


def _manifest(model: Model, folder: Path) -> dict[str, object]:
    return {"format": _FORMAT, "revision": model.revision} | {name: checksum(folder / name) for name in FILES}


def _status(model: Model, folder: Path) -> ModelStatus:
    state: Literal["installed", "missing", "damaged"] = (
        "installed" if is_sound(model, folder) else "damaged" if folder.exists() else "missing"
    )
    size = sum(file.stat().st_size for file in folder.glob("*") if file.is_file())
    problem = damage(model) if state == "damaged" else ""
    return ModelStatus(model.name, tr(model.purpose), model.repository, state, model.download_bytes, size, problem)

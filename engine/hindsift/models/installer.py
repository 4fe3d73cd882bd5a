"""Install the models from the hub, a mirror or a folder. Each appears whole or not at all."""

import os
import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hindsift.errors import Cancelled
from hindsift.i18n import tr
from hindsift.models import catalog
from hindsift.models.catalog import CONFIG, TOKENIZER, WEIGHTS, Model, ModelError, Published
from hindsift.models.store import (
    FILES,
    GRAPH,
    MANIFEST,
    TEMPLATE,
    VOCABULARY,
    WORD_TABLE,
    changing,
    checksum,
    chosen,
    is_sound,
    seal,
)
from hindsift.settings.store import Settings
from hindsift.system.state_folder import StrPath, private_folder

_STEPS = 500


@dataclass(frozen=True)
class InstallProgress:
    """Counted in published bytes."""

    done: int
    total: int
    message: str


def install(
    settings: Settings,
    progress: Callable[[InstallProgress], object] | None = None,
    folder: StrPath | None = None,
    cancel: threading.Event | None = None,
    *,
    search_only: bool = False,
) -> None:
    """Add what is missing or damaged. `folder` holds the published files in any layout, or installed models."""
    source = Path(folder).expanduser() if folder else None
    if source and not source.is_dir():
        raise ModelError(tr("There is no folder {path}.", path=source))
    with changing(settings) as root:
        wanted = [model for model in chosen(search_only) if not is_sound(model, root / model.name)]
        meter = _InstallMeter(sum(model.download_bytes for model in wanted), progress, cancel)
        work = root / ".work"
        for model in wanted:
            meter.show(tr("Preparing {name}…", name=model.name))
            draft = work / model.name
            shutil.rmtree(draft, ignore_errors=True)
            for path in (root, work, draft):
                private_folder(path)
            if not source:
                _convert(_download(settings, model, work, meter), draft)
            elif ready := next((path for path in _installed_copies(source) if is_sound(model, path)), None):
                for name in FILES:
                    shutil.copyfile(ready / name, draft / name)
            else:
                _convert({file.name: _find(model, file, source) for file in model.files}, draft)
            seal(model, draft)
            meter.finished += model.download_bytes
            _replace(root / model.name, draft)
            for file in model.files:
                (work / file.sha256).unlink(missing_ok=True)
        for leftover in (work.name, *catalog.RETIRED):
            shutil.rmtree(root / leftover, ignore_errors=True)
    if progress:
        progress(InstallProgress(meter.total, meter.total, tr("The models are installed.")))


class _InstallMeter:
    def __init__(
        self, total: int, progress: Callable[[InstallProgress], object] | None, cancel: threading.Event | None
    ):
        self.total, self.finished = total, 0
        self._progress, self._cancel = progress, cancel
        self._shown = (-1, "")

    def show(self, message: str, earlier: int = 0, received: int = 0) -> None:
        if self._cancel and self._cancel.is_set():
            raise Cancelled(tr("Installing the models was cancelled."))
        done = self.finished + earlier + received
        step = (done * _STEPS // self.total, message)
        if self._progress and step != self._shown:
            self._shown = step
            self._progress(InstallProgress(done, self.total, message))


def _download(settings: Settings, model: Model, work: Path, meter: _InstallMeter) -> dict[str, Path]:
    from hindsift.models.download import download

    message, earlier = tr("Downloading {name}…", name=model.name), 0
    for file in model.files:
        download(settings, model, file, work / file.sha256, partial(meter.show, message, earlier))
        earlier += file.size
    meter.show(tr("Preparing {name}…", name=model.name), earlier)
    return {file.name: work / file.sha256 for file in model.files}


def _installed_copies(source: Path) -> list[Path]:
    return [manifest.parent for manifest in source.rglob(MANIFEST)]


def _find(model: Model, file: Published, source: Path) -> Path:
    """By content, as browsers rename downloads and the hub's cache names files by their hash."""
    for parent, _, names in os.walk(source):
        for path in (Path(parent, name) for name in names):
            if _is_published(path, file):
                return path
    raise ModelError(
        tr(
            "{path} does not hold {file} of {repository}, revision {revision}.",
            path=source,
            file=file.name,
            repository=model.repository,
            revision=model.revision,
        )
    )


def _is_published(path: Path, file: Published) -> bool:
    try:
        return path.stat().st_size == file.size and checksum(path) == file.sha256
    except OSError:
        return False


def _convert(files: dict[str, Path], draft: Path) -> None:
    from hindsift.models.architectures import convert_weights
    from hindsift.models.tokenizer import convert_tokenizer

    convert_weights(files[CONFIG], files[WEIGHTS], draft / GRAPH, draft / WORD_TABLE)
    convert_tokenizer(files[TOKENIZER], draft / VOCABULARY, draft / TEMPLATE)


def _replace(target: Path, draft: Path) -> None:
    if target.exists():
        shutil.rmtree(target)
    draft.rename(target)

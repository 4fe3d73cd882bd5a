"""Installing the local models, for the settings page and for the one-time offer."""

import threading
from pathlib import Path

from PySide6.QtCore import QLocale

from hindsift import models
from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift_desktop.settings.job import JobBar, Report


def size_text(size: int) -> str:
    return QLocale().formattedDataSize(size, 0 if 100e6 < size < 1e9 else 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def install_models(job: JobBar, settings: Settings, folder: Path | None = None, *, search_only: bool = False) -> None:
    def work(report: Report, stop: threading.Event) -> str:
        def show(step: models.InstallProgress) -> None:
            amount = tr("{done} of {total}", done=size_text(step.done), total=size_text(step.total))
            report(f"{step.message}  {amount}", step.done, step.total)

        models.install(settings, show, folder, stop, search_only=search_only)
        return tr("The models are installed.")

    job.start(tr("Installing the models…"), work)

"""Recover: a file as the record has it, with what is known to be missing."""

import os
from pathlib import Path, PureWindowsPath

from PySide6.QtWidgets import QWidget

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.records import SessionRef
from hindsift.system.threads import off_loop
from hindsift_desktop.files.text_dialog import TextDialog
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.dialogs import tell
from hindsift_desktop.widgets.styled import label, styled
from hindsift_desktop.widgets.time_labels import clock_time

_MOST_GAPS = 4


async def offer_recovery(services: Services, window: QWidget, path: str, at: SessionRef | None) -> None:
    """`at` is a step's citation, a session for its end, or None for the latest that is known."""
    name = PureWindowsPath(path).name
    try:
        recovered = await off_loop(services.library.recover, path, at)
    except NotFoundError as error:
        tell(window, tr("Cannot recover {name}", name=name), error.message)
        return
    about = tr(
        "As it stood at {time} in “{title}”.", time=clock_time(recovered.time_ms), title=recovered.session.title[:80]
    )
    suggested = path if os.path.isdir(Path(path).parent) and not os.path.lexists(path) else name
    dialog = TextDialog(services, window, tr("Recover {name}", name=name), about, recovered.text, suggested)
    styled(dialog.save, "primary").setDefault(True)
    if reasons := list(dict.fromkeys(gap.reason for gap in recovered.gaps)):
        lines: list[str] = [tr("The record has gaps, so this may differ from the real file:")]
        lines += [f"•  {reason}" for reason in reasons[:_MOST_GAPS]]
        if len(reasons) > _MOST_GAPS:
            lines.append(tr("{count} more", count=len(reasons) - _MOST_GAPS))
        dialog.remarks.addWidget(label("\n".join(lines), "warning", wrap=True))
    dialog.open()

"""Fetch a model's published files from the hub or a mirror. A broken download carries on where it stopped."""

from collections.abc import Callable
from pathlib import Path

import httpx

from hindsift.i18n import tr
from hindsift.models.catalog import Model, ModelError, Published
from hindsift.models.options import MODELS_ADDRESS
from hindsift.models.store import checksum
from hindsift.settings.store import Settings
from hindsift.web.http.client import blocking_client

_TIMEOUT = 30


def download(settings: Settings, model: Model, file: Published, target: Path, report: Callable[[int], None]) -> None:
    """`report` is told how many bytes of the file are there, and may raise to stop."""
    address = settings.get(MODELS_ADDRESS).rstrip("/")
    target.touch(mode=0o600)
    if target.stat().st_size < file.size:
        try:
            _receive(
                settings, f"{address}/{model.repository}/resolve/{model.revision}/{file.name}", file, target, report
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            reason = (
                f"HTTP {error.response.status_code}"
                if isinstance(error, httpx.HTTPStatusError)
                else str(error) or type(error).__name__
            )
            raise ModelError(
                tr(
                    "Cannot download {name} from {address} ({reason}). Try again, set a mirror as models.base_url, "
                    "or install from a folder.",
                    name=model.name,
                    address=address,
                    reason=reason,
                )
            ) from error
    if checksum(target) != file.sha256:
        target.unlink()
        raise ModelError(
            tr(
                "{file} of {name} from {address} is not the published file. Try again, or use another mirror.",
                file=file.name,
                name=model.name,
                address=address,
            )
        )


def _receive(settings: Settings, url: str, file: Published, target: Path, report: Callable[[int], None]) -> None:
    headers = {"Accept-Encoding": "identity"}
    if held := target.stat().st_size:
        headers["Range"] = f"bytes={held}-"
    with (
        blocking_client(settings, url) as client,
        client.stream("GET", url, headers=headers, timeout=_TIMEOUT) as reply,
    ):
        reply.raise_for_status()
        with target.open("ab" if reply.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as output:
            for chunk in reply.iter_bytes():
                output.write(chunk)
                if output.tell() > file.size:
                    return
                report(output.tell())

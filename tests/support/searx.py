"""Debian's real searx on loopback, searching an engine whose pages the test chooses."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from hindsift.web.providers import PROVIDERS
from tests.support.loopback import Loopback, Reply
from tests.support.needs import missing
from tests.support.providers import pages_about

_EXAMPLE_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")


@dataclass
class Searx:
    """`pages` is a list of (url, title, snippet), a function of the query, or the Reply of a failing engine."""

    url: str
    engine: Loopback
    pages: object = pages_about

    def answer(self, request):
        pages = self.pages(request.query["q"]) if callable(self.pages) else self.pages
        if isinstance(pages, Reply):
            return pages
        return {"results": [{"url": url, "title": title, "content": snippet} for url, title, snippet in pages]}


def _settings(port, engine_url):
    settings = yaml.safe_load(_EXAMPLE_SETTINGS.read_bytes())
    settings.pop("checker", None)
    settings["server"] |= {"port": port, "bind_address": "127.0.0.1", "secret_key": "for-tests"}
    settings["outgoing"]["request_timeout"] = 20
    # The stock engines call real sites, so the whole list is replaced.
    settings["engines"] = [
        {
            "name": "alpha",
            "shortcut": "alp",
            "engine": "json_engine",
            "categories": "general",
            "search_url": engine_url + "/a?q={query}",
            "enable_http": True,
            "results_query": "results",
            "url_query": "url",
            "title_query": "title",
            "content_query": "content",
        }
    ]
    return yaml.safe_dump(settings)


def _wait_for(port, process, log):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError(f"searx did not start:\n{log.read_text()}")


@contextmanager
def running_searx(folder):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    settings, log = folder / "settings.yml", folder / "searx.log"
    with Loopback() as engine, log.open("w") as output:
        searx = Searx(f"http://127.0.0.1:{port}", engine)
        engine.routes["/a"] = searx.answer
        settings.write_text(_settings(port, engine.url))
        environment = os.environ | {"SEARX_SETTINGS_PATH": str(settings), "TMPDIR": str(folder), "PATH": os.defpath}
        with subprocess.Popen([shutil.which("searx-run")], env=environment, stdout=output, stderr=output) as process:
            try:
                _wait_for(port, process, log)
                yield searx
            finally:
                process.kill()


@pytest.fixture
def searx(server, settings, tmp_path_factory):
    """Comes after `server`, which rewrites every address."""
    if not (shutil.which("searx-run") and _EXAMPLE_SETTINGS.exists()):
        missing("Debian's searx package is not installed")
    with running_searx(tmp_path_factory.mktemp("searx")) as running:
        settings.set(PROVIDERS["searxng"].base_url, running.url)
        yield running

"""A library whose searches and upkeep are the service's. Whenever there is none, it is an ordinary one."""

import _socket
import threading
import time
from contextlib import suppress
from pickle import PicklingError
from typing import TYPE_CHECKING, Any

from hindsift.errors import Cancelled, HindsiftError
from hindsift.i18n import tr
from hindsift.models.catalog import Model
from hindsift.models.loading import MODEL_HOSTS, LoadedModel
from hindsift.service import connection, control
from hindsift.service.calls import SearchCall, packed, unpacked
from hindsift.service.connection import Connection, NotServed
from hindsift.service.served_models import ModelCall, served_model
from hindsift.sessions.library import Library
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import Cancel, SessionRef
from hindsift.sessions.scope import Scope
from hindsift.sessions.transcript import Transcript
from hindsift.settings.store import Settings

if TYPE_CHECKING:
    from hindsift.sessions.find.filters import Filters
    from hindsift.sessions.find.hits import Hits
    from hindsift.sessions.find.query import Query
    from hindsift.sessions.grep.lines import Candidates

_START_SECONDS = 10
_HEALTH_SECONDS = 30  # between looks at a silent service, and between tries when there is none
_STEADY_SECONDS = 10  # a service that lasted this long did not fail at its start
_MOST_QUICK_FAILURES = 3


class _ServedReader(Reader):
    """The scope goes with each search, so that the service filters and masks before anything is sent."""

    _served: "ServedLibrary"

    def find(self, query: str, limit: int = 50, all: bool = False, **options: Any) -> "Hits":
        with suppress(NotServed):
            return self._search("find", (query, limit, all), options)
        return super().find(query, limit, all, **options)

    def recall(self, query: str, limit: int = 50, all: bool = False, **options: Any) -> "Hits":
        with suppress(NotServed):
            return self._search("recall", (query, limit, all), options)
        return super().recall(query, limit, all, **options)

    def matching_positions(
        self, ref: SessionRef | Transcript, query: "Query | str", filters: "Filters | None" = None
    ) -> list[int]:
        session = ref.session if isinstance(ref, Transcript) else ref
        with suppress(NotServed):
            found = self._served.call(SearchCall("matching_positions", self.scope, (session, query, filters), {}))
            return [position for position in found if not isinstance(ref, Transcript) or position < len(ref)]
        return super().matching_positions(ref, query, filters)

    def grep_candidates(self, required: list[list[str]]) -> "Candidates":
        with suppress(NotServed):
            found: Candidates = self._served.call(SearchCall("grep_candidates", self.scope, (required,), {}))
            return found
        return super().grep_candidates(required)

    def _search(self, method: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> "Hits":
        options = dict(options)
        cancel, on_partial = options.pop("cancel", None), options.pop("on_partial", None)
        call = SearchCall(method, self.scope, arguments, options, bool(on_partial))
        hits: Hits = self._served.call(call, cancel, on_partial)
        return hits


class ServedLibrary(_ServedReader, Library):
    def __init__(self, settings: Settings, waits_for_start: bool = False) -> None:
        """With `waits_for_start`, a search waits for a service that is starting rather than load the index here."""
        super().__init__(settings)
        self._served, self._waits_for_start = self, waits_for_start
        self._attachment: Connection | None = None
        self._attaching: threading.Thread | None = None
        self._settled, self._closing = threading.Event(), threading.Event()

    def scoped(self, scope: Scope) -> Reader:
        reader = _ServedReader(self._database, self.settings, scope, self._shared_finder)
        reader._served = self
        return reader

    def watch(self) -> None:
        with self._lock:
            self._works_in_child = True
            if not self._attaching:
                self._attaching = threading.Thread(target=self._stay_attached, name="hindsift-client", daemon=True)
                self._attaching.start()
                MODEL_HOSTS[self.home] = self._host_model

    def close(self) -> None:
        self._closing.set()
        if MODEL_HOSTS.get(self.home) == self._host_model:
            del MODEL_HOSTS[self.home]
        if attachment := self._attachment:
            with suppress(OSError):
                attachment.channel.shutdown(_socket.SHUT_RDWR)
        super().close()

    def call(self, call: SearchCall | ModelCall, cancel: Cancel | None = None, on_partial: Any = None) -> Any:
        """The result of `call.run` in the service. Raises NotServed if it is to be done here."""

        def check() -> None:
            if self._closed or (cancel and cancel.is_set()):
                raise Cancelled(tr("The search was cancelled."))

        if self._waits_for_start and self._attaching and not self._settled.wait(_START_SECONDS):
            self._settled.set()
        if not self._attachment:
            raise NotServed
        check()
        try:
            request = packed(call)
            with Connection(self.home) as service:
                reply = service.ask("call", request, check=check, on_partial=lambda some: on_partial(unpacked(some)))
        except (OSError, PicklingError) as error:
            raise NotServed from error
        return unpacked(reply)

    def _host_model(self, model: Model) -> LoadedModel | None:
        return served_model(self.call, self.settings, model)

    def _stay_attached(self) -> None:
        """A service that ends is replaced, unless the user stopped it or it keeps failing."""
        failures = 0
        while not self._closing.is_set():
            begun = time.monotonic()
            try:
                self._attach(may_start=failures < _MOST_QUICK_FAILURES)
                failures = _MOST_QUICK_FAILURES
            except (OSError, HindsiftError):
                was_steady = self._attachment and time.monotonic() - begun > _STEADY_SECONDS
                failures = 0 if was_steady else failures + 1
            self._attachment = None
            if failures < _MOST_QUICK_FAILURES:
                self._settled.clear()
            else:
                self._settled.set()
                Library.watch(self)
                self._closing.wait(_HEALTH_SECONDS)

    def _attach(self, may_start: bool) -> None:
        """Returns if no service can run, or once the user has stopped it. Raises OSError when it ends otherwise."""
        if not connection.is_allowed() or (may_start and not control.start(self.settings)):
            return
        with Connection(self.home) as service:
            service.ask("attach")
            self._attachment = service
            self._settled.set()
            self._stop_watching()
            service.channel.settimeout(_HEALTH_SECONDS)
            if not self._closing.is_set():
                connection.receive(service.channel, service.kill_if_stuck)

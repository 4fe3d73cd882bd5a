"""The services behind one MCP server, and the view of them that one call gets."""

import os
from concurrent.futures import TimeoutError as NotYet
from contextlib import suppress
from dataclasses import dataclass, replace

from hindsift.agents.mcp.callers import CALL, LATEST_SESSIONS, Callers, LoggedCall, is_active, is_in_future
from hindsift.agents.options import CONTEXT_WORDS
from hindsift.agents.sharing import scope_of
from hindsift.errors import HindsiftError, InputError, NotFoundError
from hindsift.sessions.library import Library
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import Session
from hindsift.sessions.scope import Scope
from hindsift.system.threads import in_background

_FIRST_IMPORT_SECONDS = 30
_UNKNOWN_PROJECT = (
    "Hindsift cannot tell which project this call comes from, so it reads only what the user has shared. Call again."
)


@dataclass(frozen=True)
class CallContext:
    reader: Reader
    agent: str | None
    cwd: str
    caller: Session | None
    complete: bool
    notes: tuple[str, ...] = ()  # for every reply

    def session(self, named: str | None) -> Session:
        """The named session, else the caller's own."""
        if named:
            return self.reader.session(named)
        if self.caller:
            return self.reader.session(self.caller)
        own = [session for session in self.reader.sessions(limit=LATEST_SESSIONS) if session.source == self.agent]
        candidates = [session for session in own if is_active(session)] or sorted(own, key=is_in_future)[:1]
        if not candidates:
            remedy = "There is no session of yours in this project. Name one that session_search gives."
            raise NotFoundError(" ".join(self.notes) or remedy)
        if len(candidates) > 1:
            listed = "; ".join(f"{session.session_id} ({session.title})" for session in candidates[:10])
            raise InputError(f"Several sessions are active. Name one as `session`: {listed}")
        return candidates[0]


class ServerContext:
    def __init__(self, library: Library, agent: str | None) -> None:
        self.library, self.settings, self.agent = library, library.settings, agent
        self._callers = Callers(library, agent) if agent else None
        self._cwd, self._has_source = os.getcwd(), False
        self._ready = in_background(self._prepare)

    @property
    def adds_context(self) -> bool:
        return self.agent is not None and self.settings.get(CONTEXT_WORDS[self.agent])

    def call_context(self, call: LoggedCall, needs_caller: bool, wait: float = _FIRST_IMPORT_SECONDS) -> CallContext:
        if self._ready.done() and self._ready.exception():  # a full disk or a bad setting may be mended by now
            self._ready = in_background(self._prepare)
        try:
            self._ready.result(wait)
        except NotYet:
            imported = False
        else:
            imported = True
        # One dsh process, and so one server, can serve several workspaces. Other agents start a server each.
        roams = self.agent == "dsh"
        waiting = self._callers.waiting_for(call, needs_caller or roams) if self._callers and imported else []
        cwd = (self._workspace(waiting) if imported else None) if roams else self._cwd
        scope = self._scope(cwd)
        caller = waiting[0] if len(waiting) == 1 and scope.allows(waiting[0].source, waiting[0].cwd) else None
        is_complete = imported and not self.library.progress()
        notes = () if cwd or scope.projects is None else (_UNKNOWN_PROJECT,)
        return CallContext(self.library.scoped(scope), self.agent, cwd or self._cwd, caller, is_complete, notes)

    def _workspace(self, waiting: list[Session]) -> str | None:
        """Where the caller works. None if any session that could be the caller is of another project."""
        cwd = waiting[0].cwd if waiting else self._cwd
        possible_callers = waiting or (self._callers.active() if self._callers else [])
        project = replace(self._scope(cwd), projects=())  # what is shared says nothing of who is calling
        return cwd if all(project.allows(each.source, each.cwd) for each in possible_callers) else None

    def _scope(self, cwd: str | None) -> Scope:
        return scope_of(self.agent, self.settings, cwd, self.library.repositories())

    def session_call_context(self, needs_caller: bool) -> CallContext:
        """As `call_context`, but an error with the remedy where no session could be read."""
        if self.agent is None:
            raise InputError(
                "This server was started without --agent, so it may read no session. "
                "Ask the user to run `hindsift connect dsh`, `hindsift connect claude` or `hindsift connect codex`."
            )
        call_context = self.call_context(CALL.get(), needs_caller)
        if not self._has_source:
            self._has_source = bool(self.library.sources() or self.library.discover())
        if not self._has_source:
            raise NotFoundError("Hindsift knows no agent's folder. Ask the user to run `hindsift add <folder>`.")
        return call_context

    def _prepare(self) -> None:
        if self.agent:
            self.library.discover()
            self.library.catch_up()
            self.library.watch()
            in_background(self._settle_in)

    def _settle_in(self) -> None:
        """Load the index and its libraries before the first search needs them."""
        with suppress(HindsiftError):
            self.library.scoped(self._scope(self._cwd)).recall("warm up", 1)

"""The services behind one MCP server, and the view of them that one call gets."""

import os
from collections.abc import Mapping
from concurrent.futures import TimeoutError as NotYet
from dataclasses import dataclass

from hindsift.agents.callers import Callers, is_active
from hindsift.agents.options import CONTEXT_WORDS
from hindsift.agents.sharing import scope_of
from hindsift.errors import InputError, NotFoundError
from hindsift.sessions.library import Library
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import Session
from hindsift.threads import in_background

_FIRST_IMPORT_SECONDS = 30


@dataclass(frozen=True)
class Visit:
    reader: Reader
    agent: str | None
    cwd: str
    caller: Session | None
    complete: bool

    def session(self, named: str | None) -> Session:
        """The named session, else the caller's own."""
        if named:
            return self.reader.session(named)
        if self.caller:
            return self.reader.session(self.caller)
        own = [session for session in self.reader.sessions(limit=50) if session.source == self.agent]
        candidates = [session for session in own if is_active(session)] or own[:1]
        if not candidates:
            raise NotFoundError("There is no session of yours in this project. Name one that session_search gives.")
        if len(candidates) > 1:
            listed = "; ".join(f"{session.session_id} ({session.title})" for session in candidates[:10])
            raise InputError(f"Several sessions are active. Name one as `session`: {listed}")
        return candidates[0]


class Desk:
    def __init__(self, library: Library, agent: str | None) -> None:
        self.library, self.settings, self.agent = library, library.settings, agent
        self._callers = Callers(library, agent) if agent else None
        self._ready = in_background(self._prepare)

    @property
    def adds_context(self) -> bool:
        return self.agent is not None and self.settings.get(CONTEXT_WORDS[self.agent])

    def visit(self, tool: str, arguments: Mapping[str, object], wait: float = _FIRST_IMPORT_SECONDS) -> Visit:
        try:
            self._ready.result(wait)
        except NotYet:
            imported = False
        else:
            imported = True
        caller = self._callers.identify(tool, arguments) if self._callers and imported else None
        # One dsh process, and so one server, can serve several workspaces. Other agents start a server each.
        cwd = caller.cwd if caller and caller.cwd and self.agent == "dsh" else os.getcwd()
        scope = scope_of(self.agent, self.settings, cwd)
        if caller and not scope.allows(caller.source, caller.cwd):
            caller = None
        return Visit(self.library.scoped(scope), self.agent, cwd, caller, imported and not self.library.progress())

    def session_visit(self, tool: str, arguments: Mapping[str, object]) -> Visit:
        """As `visit`, but an error with the remedy where no session could be read."""
        if self.agent is None:
            raise InputError(
                "This server was started without --agent, so it may read no session. "
                "Ask the user to run `hindsift connect dsh`, `hindsift connect claude` or `hindsift connect codex`."
            )
        visit = self.visit(tool, arguments)
        if not visit.reader.sessions(limit=1) and not self.library.sources():
            raise NotFoundError("Hindsift knows no agent's folder. Ask the user to run `hindsift add <folder>`.")
        return visit

    def _prepare(self) -> None:
        if self.agent:
            self.library.discover()
            self.library.catch_up()
            self.library.watch()

"""All the ways of reading the library, as one scope may."""

import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.citations import cite, parse_citation, unwrapped
from hindsift.sessions.records import Cited, Link, Message, Session, SessionRef
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.lookup import find_session, select_sessions
from hindsift.sessions.transcript import Transcript
from hindsift.settings.store import Settings
from hindsift.system.state_folder import StrPath
from hindsift.text.masking import mask

if TYPE_CHECKING:
    from hindsift.sessions.find.filters import Filters
    from hindsift.sessions.find.finder import Finder
    from hindsift.sessions.find.hits import Hits
    from hindsift.sessions.find.query import Query
    from hindsift.sessions.grep.lines import Candidates, Grep
    from hindsift.sessions.grep.matcher import Matcher
    from hindsift.sessions.work.history import WorkRecord
    from hindsift.sessions.work.records import (
        Attribution,
        ChangedFile,
        Export,
        FileRevision,
        Handoff,
        Overview,
        Project,
        Recovered,
    )

_NUMBERED = re.compile(r"(.+)[:：](\d{1,15})", re.DOTALL)
# A use that a fork only inherited counts under the session that it came from.
_USES = """
SELECT sessions.source, sessions.cwd, coalesce(places.cwd, sessions.cwd), number, url, fetched, links.position, key
FROM links
CROSS JOIN copies ON copies.id = links.copy
CROSS JOIN sessions ON number = copies.session AND sessions.copy = copies.id
CROSS JOIN entries ON entries.copy = links.copy AND entries.position = links.position
CROSS JOIN messages ON messages.id = message AND messages.session = number
LEFT JOIN places ON places.id = place
WHERE page = ? ORDER BY fetched DESC, links.position DESC
"""


class Reader:
    def __init__(self, database: Database, settings: Settings, scope: Scope, finder: Callable[[], "Finder"]) -> None:
        self.settings = settings
        self._database, self.scope, self._finder = database, scope, finder

    def find(self, query: str, limit: int = 50, all: bool = False, **options: Any) -> "Hits":
        """Sessions that hold the query's terms, best first. `all` adds subagents; for `options`, see Finder.find."""
        follow_exclusions(self._database, self.settings)
        return self._finder().find(self, query, limit, all, scope=self.scope, **options)

    def recall(self, query: str, limit: int = 50, all: bool = False, **options: Any) -> "Hits":
        """One ranked list for whatever is typed, exact or not. For `options`, see recall.search.recall."""
        from hindsift.sessions.recall.search import recall

        follow_exclusions(self._database, self.settings)
        return recall(self._finder(), self, query, limit, all, scope=self.scope, **options)

    def matching_positions(
        self, ref: SessionRef | Transcript, query: "Query | str", filters: "Filters | None" = None
    ) -> list[int]:
        """Which messages of a transcript hold any term, inherited ones too."""
        session = self.session(ref.session if isinstance(ref, Transcript) else ref)
        positions = self._finder().matching_positions(session.number, query, filters, self.scope)
        return [position for position in positions if position < len(ref)] if isinstance(ref, Transcript) else positions

    def grep(self, matches: "Matcher", ref: SessionRef | None = None) -> "Grep":
        """The lines of one session, or of all, that match. Every kind of event is searched, and spill files too."""
        from hindsift.sessions.grep.lines import Grep

        follow_exclusions(self._database, self.settings)
        session = self.session(ref) if ref else None
        candidates = self.grep_candidates(matches.required)
        return Grep(self._database, self.settings, self.scope, candidates, matches, session)

    def grep_candidates(self, required: list[list[str]]) -> "Candidates":
        from hindsift.sessions.grep.lines import Candidates

        finder = self._finder()
        return Candidates(finder.steps.blocks_by_session(required), finder.candidate_messages(required))

    def session(self, ref: SessionRef) -> Session:
        with self._reading() as connection:
            return find_session(connection, self.scope, ref)

    def sessions(self, all: bool = False, limit: int | None = None) -> list[Session]:
        """Latest activity first. `all` adds subagents."""
        with self._reading() as connection:
            return list(islice(select_sessions(connection, self.scope, "shown AND subagent <= ?", [all]), limit))

    def count(self) -> int:
        """Of sessions, subagents aside."""
        return sum(count for _, _, count in self._groups())

    def agents(self) -> list[str]:
        """The sources that have sessions, latest activity first."""
        return list(dict.fromkeys(source for source, _, _ in self._groups()))

    def projects(self) -> list["Project"]:
        """Those that have sessions, latest activity first."""
        from hindsift.sessions.work.project_list import list_projects

        with self._reading() as connection:
            return list_projects(connection, self.scope)

    def repositories(self) -> dict[str, str]:
        """The top of each checkout that was seen on this disk, even if it is gone now, and the clone that it is of."""
        with self._reading() as connection:
            return dict(connection.execute("SELECT DISTINCT root, main FROM folders WHERE origin NOT NULL"))

    def subagents(self, ref: SessionRef) -> list[Session]:
        """Oldest first."""
        among = "shown AND tag IN (SELECT child FROM delegations WHERE parent = ?)"
        tag = self.session(ref).tag
        with self._reading() as connection:
            return list(select_sessions(connection, self.scope, among, [tag]))[::-1]

    def overview(self, ref: SessionRef) -> "Overview":
        from hindsift.sessions.work.overview import overview_of

        return overview_of(self, self.transcript(ref))

    def files(self, ref: SessionRef) -> list["ChangedFile"]:
        """What the session and its subagents changed, in order of first change."""
        from hindsift.sessions.work.overview import files_of

        return files_of(self, self.transcript(ref))

    def changed_names(self, sessions: Iterable[Session | int]) -> dict[int, list[str]]:
        """By session number: the names of the files that it changed. Quick enough for a page of a list."""
        from hindsift.sessions.work.changed_paths import changed_names

        numbers = [each if isinstance(each, int) else each.number for each in sessions]
        with self._reading() as connection:
            return changed_names(connection, self.scope, numbers)

    def file_history(self, path: StrPath) -> list["FileRevision"]:
        """Every recorded change to the file, in any worktree or clone, newest first."""
        from hindsift.sessions.work.file_identity import wanted_file
        from hindsift.sessions.work.history import history_of

        with self._work_record() as record:
            return history_of(record, wanted_file(path))

    def blame(self, path: StrPath, line: int | str | None = None) -> list["Attribution"]:
        """The sessions that wrote a line, given by number or as text, likeliest first. Empty if that is not known.

        Without a line, the sessions that changed the file, latest first.
        """
        from hindsift.sessions.work.blame import blame_file, blame_line, source_line
        from hindsift.sessions.work.file_identity import wanted_file

        wanted = wanted_file(path)
        with self._work_record() as record:
            if line is None:
                return blame_file(record, wanted)
            return blame_line(record, wanted, source_line(wanted, line, self.scope))

    def recover(self, path: StrPath, at: SessionRef | None = None) -> "Recovered":
        """The file as it last stood, as it stood after a cited step, or at the end of a session. Nothing is written."""
        from hindsift.sessions.work.file_identity import wanted_file
        from hindsift.sessions.work.recovery import Moment, recover

        until = None
        if isinstance(at, str) and ((parse_citation(at) or (0, 0))[1] or _NUMBERED.fullmatch(unwrapped(at))):
            cited = self.resolve(at)
            until = Moment(cited.session, cited.message)
        elif at is not None:
            until = Moment(self.session(at), None)
        with self._work_record() as record:
            return recover(record, wanted_file(path), until)

    def handoff(self, ref: SessionRef) -> "Handoff":
        """A packet from which another agent can carry on. Its secrets are always masked."""
        from hindsift.sessions.work.handoff import handoff_of

        reader = self._masking()
        return handoff_of(reader.transcript(ref), reader.overview(ref))

    def transcript(self, ref: SessionRef) -> Transcript:
        return Transcript(self._database, self.settings, self.scope, self.session(ref))

    def events(self, ref: SessionRef, kinds: Collection[str] | None = None) -> Iterator[Message]:
        """Messages, tool calls, reasoning and all else, in order."""
        return self.transcript(ref).events(kinds)

    def resolve(self, citation: str) -> Cited:
        """What a citation, or `<session>:<seq>` in today's numbering, stands for."""
        if parsed := parse_citation(citation):
            transcript = self._cited_transcript(citation, *parsed)
            message = transcript.event_with_key(parsed[1]) if parsed[1] else transcript[0]  # 0 cites the whole session
        elif numbered := _NUMBERED.fullmatch(unwrapped(citation)):
            transcript = self.transcript(numbered[1])
            message = transcript.event_with_seq(int(numbered[2]))
        else:
            raise InputError(
                tr("“{text}” is not a citation. Copy one from a result, or write <session>:<seq>.", text=citation)
            )
        if not message:
            raise NotFoundError(tr("The text cited as {citation} is gone from its session.", citation=citation.strip()))
        return Cited(transcript.session, message)

    def cited_session(self, citation: str) -> Session:
        """As in `resolve`, but the cited text itself may be gone."""
        parsed = parse_citation(citation)
        return self._cited_transcript(citation, *parsed).session if parsed else self.resolve(citation).session

    def around(
        self, citation: str, before: int = 0, after: int = 0, kinds: Collection[str] | None = None
    ) -> tuple[Cited, list[Message]]:
        """The cited event amid its neighbours of the given kinds."""
        cited = self.resolve(citation)
        transcript = Transcript(self._database, self.settings, self.scope, cited.session)
        earlier = list(islice(transcript.events_before(cited.message, kinds or None), max(before, 0)))
        later = islice(transcript.events_after(cited.message, kinds or None), max(after, 0))
        return cited, [*reversed(earlier), cited.message, *later]

    def sessions_using(self, url: str) -> list[Link]:
        """One link for each session that cited or fetched the page, latest activity first."""
        from hindsift.sessions.store.prepared_rows import page_digest

        if self.scope.masked(url) != url:
            return []
        with self._reading() as connection:
            rows = connection.execute(_USES, (page_digest(url),))
            uses = {
                number: use
                for source, start, folder, number, *use in rows
                if self.scope.allows_turn(source, start, folder)
            }
            among = f"shown AND number IN ({', '.join(map(str, uses))})"
            sessions = list(select_sessions(connection, self.scope, among))
        links = []
        for session in sessions:
            spelling, fetched, position, key = uses[session.number]
            links.append(Link(self.scope.masked(spelling), bool(fetched), session, position, cite(session.tag, key)))
        return links

    def trail_details(self, kind: str, session_id: str) -> list[dict[str, Any]]:
        """The data of the trails' entries of one kind that were made from a session, oldest first."""
        query = """
            SELECT json FROM details CROSS JOIN messages ON id = message
            WHERE tool = ? AND session NOT NULL AND json_extract(json, '$.session') = ? ORDER BY id
        """
        with self._reading() as connection:
            rows = connection.execute(query, (kind, session_id)) if self.scope.is_user else ()
            return [json.loads(detail) for (detail,) in rows]

    def links_of(self, ref: SessionRef) -> list[Link]:
        return self.transcript(ref).links()

    def log_path(self, ref: SessionRef) -> Path | None:
        return self.transcript(ref).log_path

    def resume_command(self, ref: SessionRef) -> str | None:
        """For the shell of the session's `machine`. None where no agent could resume it."""
        from hindsift.sessions.resume import command_elsewhere, shell_command

        session = self.session(ref)
        if (session.kept and not session.machine) or session.source not in FORMATS:
            return None
        # A subagent's conversation goes on in its parent.
        resumed = session.parent_id if session.subagent and session.parent_id else session.session_id
        words = FORMATS[session.source].resume_from(resumed, self.log_path(session))
        if words and session.machine:
            return command_elsewhere(words, session.cwd)
        return shell_command(words, session.cwd) if words else None

    def web_address(self, ref: SessionRef) -> str | None:
        session = self.session(ref)
        return FORMATS[session.source].web_address(session.session_id) if session.source in FORMATS else None

    def export(
        self,
        ref: SessionRef,
        form: str = "markdown",
        steps: bool = False,
        keep_secrets: bool = False,
        positions: range | None = None,
    ) -> "Export":
        """The session, or its messages at `positions`, as "markdown" or as one page of "html"."""
        from hindsift.sessions.export.contents import file_name_for
        from hindsift.sessions.export.html import as_html
        from hindsift.sessions.export.markdown import as_markdown
        from hindsift.sessions.work.records import Export

        forms = {"markdown": (as_markdown, ".md"), "html": (as_html, ".html")}
        if form not in forms:
            raise InputError(tr("An export is “markdown” or “html”, not “{form}”.", form=form))
        write, suffix = forms[form]
        transcript = (self if keep_secrets else self._masking()).transcript(ref)
        text = write(transcript, range(len(transcript)) if positions is None else positions, steps)
        return Export(text, file_name_for(transcript.session.title, suffix))

    def _masking(self) -> "Reader":
        return Reader(self._database, self.settings, replace(self.scope, mask=self.scope.mask or mask), self._finder)

    @contextmanager
    def _work_record(self) -> Iterator["WorkRecord"]:
        from hindsift.sessions.work.history import WorkRecord

        with self._reading() as connection:
            yield WorkRecord(self._database, self.settings, self.scope, connection, self._finder)

    def _cited_transcript(self, citation: str, tag: int, key: int) -> Transcript:
        """Once a session is deleted, a fork that holds the same message stands in for it."""
        stand_in = (
            "(number IN (SELECT session FROM messages WHERE key = :key)"
            " OR copy IN (SELECT copy FROM steps WHERE key = :key)) AND NOT EXISTS"
            " (SELECT 1 FROM sessions WHERE tag = :tag UNION ALL SELECT 1 FROM forgotten WHERE tag = :tag)"
        )
        with self._reading() as connection:
            found = list(
                select_sessions(
                    connection, self.scope, f"shown AND (tag = :tag OR {stand_in})", {"tag": tag, "key": key}
                )
            )
        if not found:
            raise NotFoundError(
                tr(
                    "The session cited as {citation} is gone: it was deleted, forgotten or excluded, or is not shared.",
                    citation=citation.strip(),
                )
            )
        return Transcript(self._database, self.settings, self.scope, found[0])

    def _groups(self) -> list[tuple[str, str | None, int]]:
        with self._reading() as connection:
            rows = connection.execute(
                "SELECT source, cwd, count(*) FROM sessions WHERE shown AND NOT subagent"
                " GROUP BY source, cwd ORDER BY max(updated_ms) DESC"
            ).fetchall()
        return [row for row in rows if self.scope.allows(row[0], row[1])]

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        follow_exclusions(self._database, self.settings)
        with self._database.reading() as connection:
            yield connection

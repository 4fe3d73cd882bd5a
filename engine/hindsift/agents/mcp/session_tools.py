"""Tools that read past sessions. Their docstrings and field descriptions are what the model is told."""

import re
from datetime import datetime
from itertools import islice
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from hindsift.agents.mcp.arguments import AS_LIST
from hindsift.agents.mcp.context import CallContext, ServerContext
from hindsift.agents.mcp.paging import REPLY_BYTES, ReplyPage, as_text, clipped
from hindsift.errors import InputError
from hindsift.serialize import Json
from hindsift.serialize.hits import of_hit
from hindsift.serialize.sessions import of_event, of_found, of_session, of_spill_line
from hindsift.sessions.find.filters import parse_moment
from hindsift.sessions.grep import spills
from hindsift.sessions.grep.matcher import matcher
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.records import Message

# dsh's own names for them, such as user/message and tool/call, are understood too.
EventType = Annotated[
    Literal["user", "assistant", "reasoning", "tool_call", "tool_result", "injected", "summary", "image"],
    BeforeValidator(lambda name: str(name).removesuffix("/message").replace("/", "_")),
]
SessionName = Annotated[str | None, Field(description="A session_id or a citation. Default: your current session.")]
Time = Annotated[str | None, Field(description="An ISO date or time, or an age such as 2h or 7d.")]
Offset = Annotated[int, Field(ge=0, description="`next_offset` from the previous reply.")]
Count = Annotated[int, Field(ge=1, le=200)]
Plain = Annotated[bool, Field(description="Answer in plain text, with code unescaped. Set it to read or copy code.")]
Neighbours = Annotated[int, Field(ge=0, le=20)]

_ROLES = {"user": {"user"}, "assistant": {"assistant", "reasoning", "tool_call"}, "tool": {"tool_result"}}
_LISTED_TEXT = 2000
_EVENT_FIELD_BYTES = 160
_NUMBERED = re.compile(r"\s*session\s*[:：]\s*(\d{1,15})\s*", re.IGNORECASE)
STILL_READING = "Hindsift is still reading sessions, so some may be missing."


class SessionTools:
    def __init__(self, server_context: ServerContext) -> None:
        self._server_context = server_context

    def session_search(
        self,
        query: Annotated[str, Field(description="Empty lists recent sessions.")],
        limit: Count = 10,
        offset: Offset = 0,
        include_subagents: bool = False,
        within: Literal["everything", "talk", "commands", "files"] = "everything",
    ) -> Json:
        """Find past sessions from a question, keywords, an error, a command or a file name, in any language.

        Best first. `exact` hits hold every word; `weak` ones may be unrelated. A "quoted phrase" must occur as it is.
        Filters: agent:, project:, file:, after:, before:, from:user, from:assistant, not:. A URL finds sessions that
        used it. Give a hit's session_id to session_overview, or its citation to context_slice.
        """
        call_context = self._server_context.session_call_context(needs_caller=False)
        hits = call_context.reader.recall(
            query, limit, include_subagents, offset=offset, within=within, workspace=call_context.cwd
        )
        page, current = ReplyPage(limit), call_context.caller and call_context.caller.session_id
        for hit in hits:
            shape = of_hit(hit) | {"title": hit.title[:200]}
            if not page.add(shape | ({"current_session": True} if hit.session_id == current else {})):
                break
        notes = list(hits.notes)
        if not hits:
            notes.append(
                "Only your own sessions in this project are searched, unless the user has shared more in Hindsift."
            )
        more = hits.more or len(page.items) < len(hits)
        return _reply(
            call_context, hits=page.items, next_offset=offset + len(page.items) if more else None, notes=notes
        )

    def context_query(
        self,
        session: SessionName = None,
        types: Annotated[list[EventType] | None, AS_LIST] = None,
        role: Literal["user", "assistant", "tool"] | None = None,
        from_seq: int | None = None,
        to_seq: int | None = None,
        after: Time = None,
        before: Time = None,
        text: Annotated[str | None, Field(description="Only events that contain this, whatever its case.")] = None,
        limit: Count = 50,
        offset: Offset = 0,
        plain: Plain = False,
    ) -> Json | str:
        """List one session's events in order, as {seq, type, text, citation}, those lost to compaction included.

        All filters must hold; seq bounds are inclusive. Long texts are cut: context_slice gives the rest.
        """
        call_context = self._server_context.session_call_context(needs_caller=not session)
        chosen, page = call_context.session(session), ReplyPage(limit)
        kinds = set(types) & _ROLES[role] if types and role else types or (role and _ROLES[role])
        start, end, holds = _milliseconds(after), _milliseconds(before), matcher(text) if text else None

        def passes(event: Message) -> bool:
            return (
                not is_own_tool(event.tool)
                and (from_seq is None or event.seq >= from_seq)
                and (to_seq is None or event.seq <= to_seq)
                and (start is None or event.time_ms >= start)
                and (end is None or event.time_ms < end)
                and (holds is None or bool(holds.spans(event.text)))
            )

        next_offset = None
        for at, event in islice(enumerate(call_context.reader.events(chosen, kinds)), offset, None):
            if page.is_late or (passes(event) and not page.add(clipped(of_event(event, brief=True), _LISTED_TEXT))):
                next_offset = at
                break
        reply = _reply(
            call_context, page.is_late, session=of_session(chosen), events=page.items, next_offset=next_offset
        )
        return _as_plain_text(reply) if plain else reply

    def context_slice(
        self,
        citation: Annotated[
            str | None, Field(description="From another tool; also <session>:<seq>, or path:line for a spill file.")
        ] = None,
        seq: Annotated[int | None, Field(description="Instead of a citation: an event of `session`.")] = None,
        session: SessionName = None,
        before: Neighbours = 2,
        after: Neighbours = 2,
        text_offset: Annotated[int, Field(ge=0, description="`more_at_text_offset` of a cut event.")] = 0,
        plain: Plain = False,
    ) -> Json | str:
        """Read one event with the events just before and after it. A citation always gives the same text."""
        if numbered := _NUMBERED.fullmatch(citation or ""):  # as dsh's own context tools cite
            citation, seq = None, int(numbered[1])
        call_context = self._server_context.session_call_context(needs_caller=not (citation or session))
        if not citation and seq is None:
            raise InputError("Give a `citation`, or a `seq`.")
        citation = citation or f"{call_context.session(session).ref}:{seq}"
        if spills.is_spill_citation(citation):
            owner, lines = spills.around_spill_line(call_context.reader, citation, before, after)
            target, events = citation.strip(), [of_spill_line(line) for line in lines]
        else:
            cited, messages = call_context.reader.around(citation, before, after)
            owner, target, events = (
                cited.session,
                cited.message.citation,
                [of_event(message, brief=True) for message in messages],
            )
        share = max(0, REPLY_BYTES // 2 // len(events) - _EVENT_FIELD_BYTES)
        shown = [
            clipped(event, REPLY_BYTES // 2, text_offset) if event["citation"] == target else clipped(event, share)
            for event in events
        ]
        reply = _reply(call_context, session=of_session(owner), citation=target, events=shown)
        return _as_plain_text(reply) if plain else reply

    def context_grep(
        self,
        pattern: str,
        regex: Annotated[bool, Field(description="RE2 syntax, line by line; (?i) ignores case.")] = False,
        session: SessionName = None,
        all_sessions: Annotated[bool, Field(description="Every session that you may read, newest first.")] = False,
        limit: Count = 50,
        cursor: Annotated[str | None, Field(description="`next_cursor` from the previous reply.")] = None,
    ) -> Json:
        """Find lines in all that a session holds, tool output and spill files too, as {text, citation, time}."""
        call_context = self._server_context.session_call_context(needs_caller=not (session or all_sessions))
        matches, page = matcher(pattern, regex), ReplyPage(limit)
        everywhere = all_sessions and not session
        search = call_context.reader.grep(matches, None if everywhere else call_context.session(session))
        searched: Json = {} if everywhere else {"session": of_session(search.sessions[0])}
        skip, _, resume_in = (cursor or "0/").partition("/")
        refs = [one.ref for one in search.sessions]
        if not skip.isdecimal() or (resume_in and resume_in not in refs):
            raise InputError("This cursor is not from the same search. Start again without it.")
        first = refs.index(resume_in) if resume_in else 0
        for index, one in enumerate(search.sessions[first:]):
            if index and page.is_late:
                return _reply(call_context, True, **searched, matches=page.items, next_cursor=f"0/{one.ref}")
            for at, found in islice(enumerate(search.lines_of(one)), 0 if index else int(skip), None):
                if (page.items and page.is_late) or not page.add(of_found(found)):
                    return _reply(
                        call_context, page.is_late, **searched, matches=page.items, next_cursor=f"{at}/{one.ref}"
                    )
        hints = [
            ("The pattern was taken as plain text. For a regular expression, set `regex`.", not regex),
            ("Only this session was searched. Set `all_sessions` for the others.", not everywhere),
        ]
        notes = [hint for hint, applies in hints if applies and not (page.items or cursor)]
        return _reply(call_context, **searched, matches=page.items, next_cursor=None, notes=notes)


def _reply(call_context: CallContext, late: bool = False, /, **content: object) -> Json:
    reply: Json = content | {"complete": call_context.complete and not late}
    if late:
        reply["notes"] = ["Time ran out. Call again from the position given to go on."]
    elif notes := [*call_context.notes, *[STILL_READING] * (not call_context.complete)]:
        reply["notes"] = [*reply.get("notes", ()), *notes]
    return reply


def _as_plain_text(reply: Json) -> str:
    """Each event is a line of its fields, and then its text as it is."""
    parts = [as_text({name: value for name, value in reply.items() if name != "events"})]
    for event in reply["events"]:
        fields = {name: value for name, value in event.items() if name != "text"}
        parts += [f"--- {as_text(fields)}", event["text"]]
    return "\n".join(parts)


def _milliseconds(typed: str | None) -> int | None:
    moment = parse_moment(typed, datetime.now()) if typed else None
    if typed and moment is None:
        raise InputError(f"“{typed}” is not a time. Write 2027-01-31, 2027-01-31T14:00 or 2h.")
    return moment

"""Tools that tell what past sessions did. They answer in plain text, so that code and paths are not escaped."""

from typing import Annotated

from pydantic import Field

from hindsift.agents.mcp.context import CallContext, ServerContext
from hindsift.agents.mcp.paging import REPLY_BYTES
from hindsift.agents.mcp.session_tools import STILL_READING, Offset, SessionName
from hindsift.sessions.work.packets import PacketSection, clipped, file_line, overview_text, packet
from hindsift.sessions.work.paths import absolute
from hindsift.sessions.work.records import Attribution

_PROMPT_BYTES = 600


class WorkTools:
    def __init__(self, server_context: ServerContext) -> None:
        self._server_context = server_context

    def session_overview(self, session: SessionName = None) -> str:
        """What a session did, in 4 kB: its prompts, changed files, commits, open tasks and last answer.

        Start here to understand a session. Each #N is a `seq` for context_slice.
        """
        call_context = self._server_context.session_call_context(needs_caller=not session)
        return _reply(call_context, overview_text(call_context.reader.overview(call_context.session(session))))

    def session_files(self, session: SessionName = None, offset: Offset = 0) -> str:
        """Every file that a session changed, with lines added and removed and a citation of the last change."""
        call_context = self._server_context.session_call_context(needs_caller=not session)
        chosen = call_context.session(session)
        files = call_context.reader.files(chosen)
        lines = [f"{file.name} {file_line(file)} {file.citation}" for file in files[offset:]]
        heading = f"Files changed by {chosen.session_id}: {len(files)}"
        return _reply(call_context, packet(heading, [PacketSection(f"From offset {offset}:", lines)], REPLY_BYTES))

    def file_blame(
        self,
        path: Annotated[str, Field(description="Absolute, or from your working folder.")],
        line: Annotated[int | None, Field(ge=1, description="Its number in the file as it is now.")] = None,
        text: Annotated[str | None, Field(description="Instead of `line`: the line's text.")] = None,
    ) -> str:
        """The session that wrote a line, and the prompt behind it. Without a line, those that changed the file."""
        call_context = self._server_context.session_call_context(needs_caller=False)
        asked = line or text
        answers = call_context.reader.blame(absolute(path, call_context.cwd), asked)
        if not answers:
            done = "written this line" if asked else "changed this file"
            return _reply(call_context, f"Unknown: no session that you may read is known to have {done}.")
        opening = "Who wrote the line, likeliest first." if asked else "Who changed the file, latest first."
        if answers[0].only_moved:
            opening = "Who wrote the line is not known. These only indented or moved it."
        return _reply(
            call_context, packet(opening, [PacketSection("Sessions:", list(map(_told, answers)))], REPLY_BYTES)
        )

    def session_handoff(self, session: SessionName = None) -> str:
        """A packet for carrying a session on: its goal, the user's corrections, files, state and open tasks."""
        call_context = self._server_context.session_call_context(needs_caller=not session)
        return _reply(call_context, call_context.reader.handoff(call_context.session(session)).markdown)


def _told(answer: Attribution) -> str:
    title = clipped(answer.session.title, _PROMPT_BYTES)
    told = f"\n{answer.session_id} · {answer.time} · {title}"
    told += f"\n{answer.path} +{answer.added} -{answer.removed} {answer.citation}"
    if answer.prompt:
        told += f"\nPrompt {answer.prompt.citation}: {clipped(answer.prompt.text.strip(), _PROMPT_BYTES)}"
    return told


def _reply(call_context: CallContext, text: str) -> str:
    return "\n".join([text.rstrip(), *call_context.notes, *[STILL_READING] * (not call_context.complete)])

"""A message of OpenCode and its parts. Releases 1 and 2 differ in little but names."""

from hindsift.sessions.actions import Outcome, Response
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import Collector, as_text, count_in, text_in

_KNOWN_PARTS = frozenset({
    "agent", "compaction", "file", "patch", "reasoning", "retry", "snapshot", "step-finish", "step-start", "subtask",
    "text", "tool",
})  # fmt: skip
_REFUSALS = ("The user rejected permission", "The user dismissed")
_FEEDBACK = "with the following feedback: "


def read_message(found: Collector, message: Row, parts: list[Row]) -> None:
    def text(kind: str, synthetic: bool = False) -> str:
        chosen = [part for part in parts if part["type"] == kind and bool(part.get("synthetic")) == synthetic]
        return "\n\n".join(part["text"] for part in chosen)

    found.note_place((message.get("path") or {}).get("cwd"))
    found.add(EventKind.INJECTED, text("text", synthetic=True))
    found.add(EventKind.REASONING, text("reasoning"))
    if message["role"] == "user":
        found.add_prompt(text("text"), prefixes=("<system-reminder>",))
    else:
        found.add(EventKind.SUMMARY if message.get("summary") is True else EventKind.ASSISTANT, text("text"))
    for part in parts:
        if part["type"] == "tool":
            _read_tool(found, part)
        elif part["type"] == "file":
            _read_file(found, part)
        elif part["type"] not in _KNOWN_PARTS:
            found.note_unknown(f"part/{part['type']}")


def _read_file(found: Collector, file: Row, call_id: object = None) -> None:
    if str(file.get("mime")).startswith("image/"):
        found.add_encoded_image(file["mime"], file.get("data") or file.get("url") or file.get("uri"), call_id)


def _read_tool(found: Collector, part: Row) -> None:
    state, call_id, tool = part["state"], part.get("callID") or part.get("id"), part.get("tool") or part.get("name")
    if tool == "execute" and "tools.hindsift." in as_text(state.get("input")):
        tool = "hindsift__execute"  # what the script prints may be Hindsift's own reply, which is told by the name
    found.add_call(call_id, tool, state.get("input"))
    if state.get("status") in ("pending", "running", "streaming"):
        return
    error = state.get("error") or ""
    error = as_text(error.get("message") or error if isinstance(error, dict) else error)
    output = as_text(state.get("output") or text_in(state.get("content"), "text") or error)
    details = state.get("metadata") or {}
    outcome = _outcome(details, state.get("time") or part.get("time") or {}, error)
    found.add_result(call_id, output, outcome)
    for file in state.get("attachments") or state.get("content") or ():
        _read_file(found, file, call_id)
    if outcome.refused:
        found.add_response(error.partition(_FEEDBACK)[2], Response("refusal", str(tool)))
    if tool == "question":
        for question, answers in zip(state["input"]["questions"], details.get("answers") or (), strict=False):
            found.add_response("\n".join(answers), Response("question", question["question"]))


def _outcome(details: Row, times: Row, error: str) -> Outcome:
    status, shown = count_in(details.get("exit")), details.get("display") or {}
    start, end = count_in(times.get("start") or times.get("ran")), count_in(times.get("end") or times.get("completed"))
    first, last = count_in(shown.get("lineStart")), count_in(shown.get("lineEnd"))
    return Outcome(
        failed=bool(error or status),
        refused=error.startswith(_REFUSALS),
        exit_status=status,
        duration_ms=end - start if start and end else None,
        subagent_id=str(details.get("sessionId") or details.get("sessionID") or ""),
        first_line=first,
        line_count=last - first + 1 if first and last else None,
        total_lines=count_in(shown.get("totalLines")),
    )

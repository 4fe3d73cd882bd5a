"""Codex's tool calls: those that the model makes directly, and those that its `exec` scripts make."""

import re

from hindsift.sessions.actions import Edit, FileChange, Outcome, Response
from hindsift.sessions.sources.base import Row
from hindsift.sessions.sources.collector import Collector, as_text, count_in, parsed, text_in
from hindsift.sessions.sources.patches import diff_changes
from hindsift.sessions.sources.tools import command_line

_OWN_TOOL = re.compile(r"\bmcp__hindsift__\w+")
_HEADER_LENGTH = 300  # of the lines that Codex puts before a command's output
_EXIT_STATUS = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,10})$", re.MULTILINE)
_SECONDS = re.compile(r"^Wall time:? (\d{1,9}(?:\.\d+)?) seconds", re.MULTILINE)
_REFUSAL = re.compile(r"(?:exec command |patch )?rejected by user|.{0,60}Rejected\(\"rejected by user")
_FAILURE = re.compile(r"apply_patch verification failed|Script failed|aborted|failed to parse|unsupported call")


def read_call(found: Collector, item: Row) -> None:
    arguments = item.get("arguments") or item.get("input") or item.get("action")
    tool = item.get("name") or item["type"].removesuffix("_call")
    if namespace := item.get("namespace"):
        tool = f"{namespace.rstrip('_')}__{tool}"
    if tool == "exec":
        # What a script prints may be Hindsift's own reply, which is told by the tool's name.
        own = _OWN_TOOL.search(as_text(arguments))
        tool = found.state["script"] = own[0] if own else tool
    elif tool == "wait" and found.state.get("script", "exec") != "exec":
        tool = found.state["script"]
    elif tool == "request_user_input" and isinstance(given := parsed(arguments), dict):
        found.state["questions"] = {str(each.get("id")): each.get("question") for each in given.get("questions", ())}
    found.add_call(item.get("call_id"), tool, arguments)


def read_output(found: Collector, item: Row) -> None:
    call_id, output = item.get("call_id"), item.get("output")
    recorded = text_in(output, "input_text", "text") if isinstance(output, list) else as_text(output or "")
    tool = found.tool_of(call_id)
    details = parsed(recorded) if not tool.startswith("mcp__") else None
    details = details if isinstance(details, dict) else {}
    if isinstance(details.get("output"), str) and isinstance(details.get("metadata"), dict):  # older releases
        status, seconds = count_in(details["metadata"].get("exit_code")), details["metadata"].get("duration_seconds")
        outcome = Outcome(bool(status), exit_status=status, duration_ms=count_in(seconds and float(seconds) * 1000))
        found.add_result(call_id, details["output"], outcome, keyed_as=recorded)
    else:
        agent = details.get("agent_id") if tool.endswith("spawn_agent") else None
        found.add_result(call_id, recorded, Outcome(subagent_id=str(agent)) if agent else _outcome(recorded))
    read_images(found, output, call_id)
    if tool == "request_user_input":
        for name, given in (details.get("answers") or {}).items():
            said = "\n".join(answer.removeprefix("user_note: ") for answer in given["answers"])
            found.add_response(said, Response("question", found.state.get("questions", {}).get(name) or name))


def read_images(found: Collector, content: object, call_id: object = None) -> None:
    for block in content if isinstance(content, list) else ():
        if block.get("type") == "input_image":
            found.add_encoded_image(None, block.get("image_url"), call_id)


def read_scripted(found: Collector, item: Row) -> None:
    """A call that a script made is in the log only as a finished item of the display."""
    call_id, status = item.get("id"), item.get("status")
    if "script" not in found.state or found.tool_of(call_id):
        return
    match item["type"]:
        case "CommandExecution":
            found.add_call(call_id, "exec_command", {"cmd": command_line(item["command"])})
            output = item.get("aggregated_output") or ""
        case "FileChange":
            changes = tuple(change for path, each in item["changes"].items() for change in _changes(path, each))
            texts = {
                path: each.get("unified_diff") or each.get("content") or "" for path, each in item["changes"].items()
            }
            found.add_call(call_id, "apply_patch", texts, Edit(changes))
            output = (item.get("stdout") or "") + (item.get("stderr") or "")
        case "McpToolCall":
            found.add_call(call_id, f"mcp__{item['server']}__{item['tool']}", item.get("arguments") or {})
            output = text_in((item.get("result") or {}).get("content"), "text") or as_text(item.get("error") or "")
        case _:
            return
    exit_status, time = count_in(item.get("exit_code")), item.get("duration")
    duration = count_in(time["secs"] * 1000 + time["nanos"] / 1e6) if isinstance(time, dict) else None
    failed = status in ("failed", "declined") or bool(exit_status)
    found.add_result(call_id, output, Outcome(failed, status == "declined", exit_status, duration))


def _changes(path: str, change: Row) -> list[FileChange]:
    if change["type"] == "add":
        return [FileChange(path, new=as_text(change["content"]), how="write")]
    if change["type"] == "delete":
        return [FileChange(path, old=as_text(change.get("content") or ""), how="delete")]
    moved = [FileChange(path, new=str(change["move_path"]), how="move")] if change.get("move_path") else []
    return diff_changes(path, change["unified_diff"]) + moved


def _outcome(output: str) -> Outcome:
    header = output[:_HEADER_LENGTH].partition("\nOutput:")[0]
    status, seconds, refused = _EXIT_STATUS.search(header), _SECONDS.search(header), bool(_REFUSAL.match(header))
    exit_status = int(status[1]) if status else None
    failed = refused or bool(exit_status) or bool(_FAILURE.match(header))
    return Outcome(failed, refused, exit_status, round(float(seconds[1]) * 1000) if seconds else None)

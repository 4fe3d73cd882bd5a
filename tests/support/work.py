"""Claude Code logs of sessions that run commands and change files."""

import re
from pathlib import Path

from tests.support.logs import START_MS, claude_rows, json_lines


def call(tool, output="ok", failed=False, details=None, **arguments):
    return {"tool": tool, "arguments": arguments, "output": output, "failed": failed, "details": details}


def run(command, output="", status=0):
    return call("Bash", f"Exit code {status}\n{output}" if status else output, bool(status), command=command)


def edit(path, old, new, original=None, **more):
    details = None if original is None else {"filePath": str(path), "originalFile": original}
    return call("Edit", details=details, file_path=str(path), old_string=old, new_string=new, **more)


def write(path, text, **more):
    return call("Write", file_path=str(path), content=text, **more)


def read(path, text, first=1, count=None):
    lines = text.split("\n")
    shown = lines[first - 1 :][:count]
    output = "\n".join(f"{number:6}→{line}" for number, line in enumerate(shown, first))
    details = {"file": {"startLine": first, "numLines": len(shown), "totalLines": len(lines)}}
    return call(
        "Read",
        output + "\n\n<system-reminder>\nBe careful.\n</system-reminder>\n",
        details=details,
        file_path=str(path),
    )


def declined(step, saying=""):
    refusal = "The user doesn't want to proceed with this tool use."
    return step | {"failed": True, "details": None, "output": refusal + (saying and f" the user said:\n{saying}")}


def answer(text):
    return ("assistant", text)


def write_work(root, session_id, turns, cwd="/home/dev/shop", day=0):
    """A turn is a prompt, an `answer` or a step. A `Path` makes the session go on in that folder."""
    rows, first_folder, start_ms = [], str(cwd), START_MS + day * 86_400_000

    def add(role, content, **more):
        [row] = claude_rows(session_id, [(role, "")], str(cwd), len(rows), start_ms)
        rows.append(row | {"message": {"role": role, "content": content}} | more)

    for turn in turns:
        if isinstance(turn, Path):
            cwd = turn
        elif isinstance(turn, str):
            add("user", turn)
        elif isinstance(turn, tuple):
            add("assistant", [{"type": "text", "text": turn[1]}])
        else:
            call_id = f"toolu_{session_id}_{len(rows)}"
            add("assistant", [{"type": "tool_use", "id": call_id, "name": turn["tool"], "input": turn["arguments"]}])
            result = {
                "type": "tool_result",
                "tool_use_id": call_id,
                "content": turn["output"],
                "is_error": turn["failed"],
            }
            add("user", [result], toolUseResult=turn["details"])
    path = Path(root, "projects", re.sub(r"[^A-Za-z0-9]", "-", first_folder), f"{session_id}.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json_lines(rows))
    return path

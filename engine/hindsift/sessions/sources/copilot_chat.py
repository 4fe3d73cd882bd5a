"""Chats in VS Code: one object a session, written whole or as a list of changes to it."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

from msgspec.structs import replace

from hindsift.sessions.actions import Action, Command, Edit, FileChange, Read, changes_of
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.catalog import VS_CODE_CHATS
from hindsift.sessions.sources.collector import Collector, as_text, parsed
from hindsift.sessions.sources.files import head
from hindsift.sessions.sources.outcomes import outcome_of
from hindsift.sessions.sources.rewritten import RewrittenFormat, rows_in
from hindsift.sessions.sources.sidecars import path_of_uri, workspace_folder
from hindsift.sessions.sources.tools import action_of

_WHOLE, _SET, _PUSH, _DELETE = range(4)
_REQUESTS = re.compile(rb'"requests"\s*:\s*\[')
_OWN_FIELD = re.compile(rb'"(?:creationDate|initialLocation|re\w+erUsername)"\s*:')
_STORAGES = ("workspaceStorage", "globalStorage")


class CopilotChat(RewrittenFormat):
    expires = True
    folders = _STORAGES
    depth = 0

    def log_folders(self, root: Path) -> list[Path]:
        patterns = (*VS_CODE_CHATS, "*/chatSessions", "chatSessions")  # the root may be a folder further down
        return [folder for pattern in patterns for folder in root.glob(pattern)] or [root]

    def watched(self, root: Path) -> list[Path]:
        storages = [root / "workspaceStorage", *(root / pattern for pattern in VS_CODE_CHATS[1:])]
        return storages if any((root / name).is_dir() for name in _STORAGES) else [root]

    def pick(self, names: list[str]) -> list[str]:
        chats = {name for name in names if name.endswith((".json", ".jsonl"))}
        return [name for name in chats if name + "l" not in chats]

    def recognises(self, path: Path) -> bool:
        with path.open("rb") as file:
            start = head(file, 1 << 16)
        return bool(_REQUESTS.search(start) and (_OWN_FIELD.search(start) or path.parent.name == "chatSessions"))

    def load(self, found: Collector, path: Path) -> Row | None:
        try:
            document = super().load(found, path)
        except ValueError:
            holder: Row = {}
            for change in rows_in(found, path):
                with found.record():
                    _apply(holder, change)
            return dict(holder["v"])
        return dict(document["v"]) if document and "kind" in document else document

    def read_document(self, found: Collector, document: Row, path: Path) -> None:
        found.facts.id, found.facts.title = str(document.get("sessionId") or path.stem), document.get("customTitle")
        found.note_place(workspace_folder(path.parent.parent) or path_of_uri(document.get("workingDirectory")))
        found.note_time(document.get("creationDate"))
        for seq, request in enumerate(document["requests"]):
            with found.record():
                identity, message = found.unique(request.get("requestId") or seq), request["message"]
                found.begin(seq, request.get("timestamp"), identity)
                origin = "system" if request.get("isSystemInitiated") else None
                found.add_prompt(message if isinstance(message, str) else message["text"], origin)
                _Response(found, request, f"{identity}").read()


def _apply(holder: Row, change: Row) -> None:
    """`holder["v"]` is the state."""
    path: list[Any] = ["v", *change.get("k", ())]
    *steps, last = path
    parent: Any = holder
    for step in steps:
        parent = parent[step]
    if change["kind"] in (_WHOLE, _SET):
        parent[last] = change.get("v")
    elif change["kind"] == _PUSH:
        earlier = (parent.get(last) if isinstance(parent, dict) else parent[last]) or []
        parent[last] = earlier[: change.get("i")] + (change.get("v") or [])
    elif change["kind"] == _DELETE:
        parent[last] = None


class _Response:
    """What the panel showed. Only the calls that the model made, which are listed apart, have an edit's old text."""

    def __init__(self, found: Collector, request: Row, identity: str) -> None:
        self._found, self._items, self._identity = found, request.get("response") or [], identity
        self._text, self._edited = "", set[str]()
        rounds = ((request.get("result") or {}).get("metadata") or {}).get("toolCallRounds") or ()
        self._calls = [call for each in rounds for call in each.get("toolCalls") or ()]

    def read(self) -> None:
        for at, item in enumerate(self._items):
            kind = "text" if isinstance(item, str) else item.get("kind", "text")
            if kind in ("text", "markdownContent"):
                self._text += _text_of(item if kind == "text" else item["content"])
            elif kind == "inlineReference":
                reference = item["inlineReference"]
                name = item.get("name") or reference.get("name") or _file_name(reference.get("uri") or reference)
                self._text += f"`{name}`"
            elif kind in ("thinking", "toolInvocationSerialized", "textEditGroup"):
                self._end_text(at)
                self._read_step(kind, item)
        self._end_text(len(self._items))

    def _end_text(self, at: int) -> None:
        found = self._found
        found.begin(found.seq, found.time_ms, f"{self._identity}/{at}")
        if self._text.strip("` \n"):  # an edit stands inside an otherwise empty code block
            found.add(EventKind.ASSISTANT, self._text.strip())
        self._text = ""

    def _read_step(self, kind: str, item: Row) -> None:
        if kind == "thinking":
            value = item.get("value") or ""
            self._found.add(EventKind.REASONING, value if isinstance(value, str) else "\n".join(value))
        elif kind == "textEditGroup":
            self._read_edit(item)
        else:
            _read_invocation(self._found, item)

    def _read_edit(self, item: Row) -> None:
        found, name = self._found, _file_name(item["uri"])
        for call in self._calls:
            changes = changes_of(action_of(call["name"], parsed(call.get("arguments"))))
            if name in (names := {PureWindowsPath(change.path).name for change in changes}):
                self._calls.remove(call)
                self._edited |= names
                found.add_call(found.identity, call["name"], call["arguments"])
                return
        if name not in self._edited:
            path = path_of_uri(item["uri"]) or ""
            texts = [as_text(edit["text"]) for group in item["edits"] for edit in group]
            edit = Edit(tuple(FileChange(path, new=text) for text in texts))
            found.add_call(found.identity, "edit", {"path": path, "new": "\n".join(texts)}, edit)


def _read_invocation(found: Collector, item: Row) -> None:
    tool, data, told = (
        as_text(item.get("toolId") or ""),
        item.get("toolSpecificData") or {},
        item.get("invocationMessage"),
    )
    line, details = data.get("commandLine") or {}, item.get("resultDetails")
    details = details if isinstance(details, dict) else {}
    action: Action | None = None
    if command := line.get("userEdited") or line.get("original") or data.get("command"):
        action = Command(as_text(command))
    elif tool == "copilot_readFile" and isinstance(told, dict) and told.get("uris"):
        action = Read(path_of_uri(next(iter(told["uris"].values()))) or "")
    found.add_call(
        found.identity, tool, {"command": command} if command else details.get("input") or _text_of(told), action
    )
    printed = (data.get("terminalCommandOutput") or {}).get("text") or details.get("output") or ""
    output = (
        printed if isinstance(printed, str) else "\n".join(_text_of(each) for each in printed if each.get("isText"))
    )
    confirmed = item.get("isConfirmed")
    refused = confirmed is False or confirmed == {"type": 0}
    status = (data.get("terminalCommandState") or {}).get("exitCode")
    outcome = outcome_of("", "", refused or bool(details.get("isError")), status)
    found.add_result(found.identity, output, replace(outcome, refused=refused))


def _text_of(markdown: object) -> str:
    return as_text((markdown.get("value") if isinstance(markdown, dict) else markdown) or "")


def _file_name(uri: object) -> str:
    return PureWindowsPath(path_of_uri(uri) or "").name

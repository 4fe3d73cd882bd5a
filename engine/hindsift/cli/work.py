"""Commands that tell what sessions did, and carry their work on."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hindsift.cli import terminal
from hindsift.cli.open_library import catch_up, open_library
from hindsift.cli.terminal import facts, local_time, safe, styled
from hindsift.errors import InputError, NotFoundError
from hindsift.serialize.sessions import of_session
from hindsift.serialize.work import of_attribution, of_file, of_overview, of_recovered, of_revision
from hindsift.sessions.library import Library
from hindsift.sessions.sources import CATALOG
from hindsift.sessions.store.texts import first_line
from hindsift.sessions.work.packets import file_line, overview_text
from hindsift.sessions.work.records import Attribution, FileRevision, save_text
from hindsift.text.masking import MASK

_PLACE = re.compile(r"(.+?):(\d{1,15})(?::\d+)?:?", re.DOTALL)  # compilers add a column
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def overview(options: Namespace) -> int:
    with _library() as library:
        found = library.overview(options.session)
    return terminal.report(options.json, of_overview(found), overview_text(found).rstrip())


def files(options: Namespace) -> int:
    with _library() as library:
        session, changed = library.session(options.session), library.files(options.session)
    if options.json:
        terminal.print_json({"session": of_session(session), "files": list(map(of_file, changed))})
    elif not changed:
        terminal.note("This session is not known to have changed any file.")
    else:
        for file in changed:
            is_lost = file.is_gone and not file.deleted
            print(safe(file.name), file_line(file), facts(file.citation, is_lost and "not on this disk"), sep="\t")
    return 0 if changed else 1


def blame(options: Namespace) -> int:
    place = None if os.path.exists(options.place) else _PLACE.fullmatch(options.place)
    path, line = (place[1], int(place[2])) if place else (options.place, None)
    asked = line if options.text is None else options.text
    with _library() as library:
        answers = library.blame(path, asked)
    if options.json:
        terminal.print_json({"path": path, "line": asked, "sessions": list(map(of_attribution, answers))})
    elif answers:
        print("\n\n".join(_change(answer, answer.path, answer.added, answer.removed) for answer in answers))
        if answers[0].only_moved:
            terminal.note("This only indented or moved the line. Who wrote it is not known.")
    elif asked is None:
        terminal.note("Unknown: no session is known to have changed this file.")
    else:
        terminal.note("Unknown: no session is known to have written this line. A person or a program may have.")
    return 0 if answers else 1


def history(options: Namespace) -> int:
    with _library() as library:
        revisions = library.file_history(options.path)[: options.limit]
    if options.json:
        terminal.print_json({"path": options.path, "changes": list(map(of_revision, revisions))})
    elif revisions:
        print("\n\n".join(map(_revision, revisions)))
    else:
        terminal.note("No session is known to have changed this file.")
    return 0 if revisions else 1


def recover(options: Namespace) -> int:
    with _library() as library:
        recovered = library.recover(options.path, options.at)
    saved = options.output and _save(options, Path(recovered.path.replace("\\", "/")).name, recovered.text)
    if options.json:
        terminal.print_json(of_recovered(recovered) | {"saved": saved})
        return 0
    if not saved and sys.stdout.isatty():
        print(safe(recovered.text).removesuffix("\n"))
    elif not saved:
        sys.stdout.buffer.write(recovered.text.encode())  # exactly, so that `> file` gives the file
    terminal.note(f"{recovered.path} as of {local_time(recovered.time_ms)}, {recovered.citation}")
    for gap in recovered.gaps:
        terminal.note(f"Gap at {gap.citation}. {gap.reason}")
    if saved:
        print(f"Saved {safe(saved)}")
    return 0


def handoff(options: Namespace) -> int:
    with _library() as library:
        packet = library.handoff(options.session)
    commands = {
        name: packet.commands[CATALOG[name].label] for name in CATALOG if CATALOG[name].label in packet.commands
    }
    if options.to and options.to not in commands:
        raise InputError(f"--to takes one of: {', '.join(commands)}.")
    shape = {"markdown": packet.markdown, "commands": commands, "command": commands.get(options.to)}
    terminal.report(options.json, shape, commands[options.to] if options.to else packet.markdown.rstrip())
    if sys.stdout.isatty() and not (options.to or options.json):
        terminal.note(f"To start an agent on this, add --to with one of: {', '.join(commands)}.")
    return 0


def export(options: Namespace) -> int:
    form = "html" if options.html or (options.output or "").lower().endswith((".html", ".htm")) else "markdown"
    with _library() as library:
        positions = _selection(library, options)
        exported = library.export(options.session, form, options.steps, options.keep_secrets, positions)
    if not options.keep_secrets and MASK in exported.text:
        terminal.note(f"Secrets are shown as {MASK}. --keep-secrets leaves them in.")
    saved = options.output and _save(options, exported.file_name, exported.text)
    shape = {form: exported.text, "file_name": exported.file_name, "saved": saved}
    return terminal.report(options.json, shape, f"Saved {saved}" if saved else exported.text.rstrip())


@contextmanager
def _library() -> Iterator[Library]:
    with open_library() as library:
        catch_up(library)
        yield library


def _selection(library: Library, options: Namespace) -> range:
    """A cited step is taken in with the messages around it."""
    session = library.session(options.session)
    start, stop = 0, session.length
    for citation, is_first in ((options.first, True), (options.last, False)):
        if citation:
            cited = library.resolve(citation)
            if cited.session.number != session.number:
                raise NotFoundError(f"{citation} is in another session.")
            if is_first:
                start = max(cited.message.position - (cited.message.step is not None), 0)
            else:
                stop = cited.message.position + 1
    if start >= stop and options.first and options.last:
        raise InputError("--from comes after --to.")
    return range(start, stop)


def _save(options: Namespace, name: str, text: str) -> Path:
    file = Path(options.output).expanduser()
    try:
        return save_text(file / name if file.is_dir() else file, text, options.force)
    except InputError as error:
        raise InputError(f"{error.message} --force replaces it.") from error


def _change(change: Attribution | FileRevision, path: str, added: int, removed: int) -> str:
    session, prompt = change.session, change.prompt
    lines = [
        styled(session.title, "bold"),
        f"  {facts(session.source, session.project, local_time(change.time_ms), session.session_id)}",
        f"  {safe(path)} +{added} -{removed}  {styled(change.citation, 'blue')}",
        f"  Prompt: {safe(first_line(prompt.text))}  {styled(prompt.citation, 'blue')}" if prompt else "",
    ]
    return "\n".join(filter(None, lines))


def _revision(revision: FileRevision) -> str:
    diff = revision.diff
    path = {"move": f"{diff.path} → {diff.moved_to}", "delete": f"{diff.path} (deleted)"}.get(diff.how, diff.path)
    lines = [styled(line, _DIFF_STYLES.get(line[0], "")) for line in diff.text.split("\n") if line]
    return "\n".join([_change(revision, path, diff.added, diff.removed), *lines])

"""Commands that look after the library."""

import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from hindsift.cli import terminal
from hindsift.cli.open_library import RESUME_HINT, catch_up, library_progress
from hindsift.cli.service import described, of_service
from hindsift.cli.terminal import counted, megabytes, report
from hindsift.errors import InputError
from hindsift.serialize.sessions import of_session
from hindsift.sessions.library import Library
from hindsift.sessions.records import Source, Status, SyncCounts
from hindsift.sessions.repairs import Repair
from hindsift.sessions.sources import CATALOG


def add(options: Namespace) -> int:
    with Library.open() as library:
        added = {source.id for path in options.paths for source in library.add_source(path, options.machine)}
        for source_id in added if options.talk_only is not None else ():
            library.set_talk_only(source_id, options.talk_only)
        with library_progress() as progress:
            library.sync(progress)
        state = library.status()
    sources = [source for source in state.sources if source.id in added]
    unreadable = [file for file in state.unreadable if any(file.path.is_relative_to(one.path) for one in sources)]
    for file in unreadable:
        terminal.note(f"Could not read all of {file.path}: {file.reason}")
    value = {"sources": list(map(asdict, sources)), "unreadable": list(map(asdict, unreadable))}
    report(options.json, value, *(f"Added {_source(source)}" for source in sources))
    return 2 if unreadable and not any(source.sessions for source in sources) else 0


def remove(options: Namespace) -> int:
    path = Path(options.path).expanduser().resolve()
    with Library.open() as library:
        sources = [source for source in library.sources() if source.path.resolve() == path or _is_from(source, path)]
        if not sources:
            raise InputError(f"{path} is not a source. `hindsift status` lists them.")
        for source in sources:
            library.remove_source(source.id)
    return report(options.json, {"removed": list(map(asdict, sources))}, f"{path} is no longer read.")


def _is_from(source: Source, home: Path) -> bool:
    """Whether it came with that home folder of another machine."""
    listing = CATALOG.get(source.format)
    return bool(source.machine and listing and source.path in listing.default_roots({}, home))


def index(options: Namespace) -> int:
    if options.rebuild and options.clear:
        raise InputError("Choose --rebuild or --clear, not both.")
    with Library.open() as library, library_progress() as progress:
        if options.clear:
            library.clear_index(progress)
            outcome = "The index is deleted. Sessions whose logs may expire, kept copies, imports and trails stay."
        else:
            library.discover()
            outcome = _counts((library.rebuild if options.rebuild else library.sync)(progress))
        state = library.status()
    return report(options.json, asdict(state), outcome, *_summary(state))


def status(options: Namespace) -> int:
    with Library.open() as library:
        complete = catch_up(library)
        state, repair = library.status(), library.last_repair()
    service = of_service(library.settings)
    sources = [f"  {_source(source)}" for source in state.sources] or ["  none: add one with `hindsift add PATH`"]
    last = (
        state.last_sync and f"Last sync {terminal.local_time(state.last_sync.finished_ms)}: {_counts(state.last_sync)}"
    )
    return report(
        options.json,
        asdict(state) | {"complete": complete, "last_repair": repair and _of_repair(repair), "service": service},
        f"Library: {state.location} ({megabytes(state.library_bytes)})",
        f"Index: {state.index_folder} ({megabytes(state.index_bytes)})",
        described(library.settings),
        "Sources:",
        *sources,
        last or "",
        f"{terminal.local_time(repair.time_ms)}: {repair.summary()}" if repair else "",
        *_summary(state),
    )


def forget(options: Namespace) -> int:
    with Library.open() as library:
        catch_up(library)
        if sys.stdin.isatty() and not options.yes:
            terminal.confirm(f"Erase {options.session} from Hindsift for good? The agent's own file stays.")
        gone = library.forget(options.session)
    still_in = [of_session(session) for session in gone.still_in]
    return report(
        options.json,
        {"forgotten": gone.session.session_id, "subagents": gone.subagents, "still_in": still_in},
        f"Forgot “{gone.session.title}”"
        + (f" and {counted(gone.subagents, 'subagent thread')}." if gone.subagents else "."),
        *(f"Some of its text is still in {session.session_id} (“{session.title}”)." for session in gone.still_in),
    )


def backup(options: Namespace) -> int:
    with Library.open() as library:
        catch_up(library)
        library.backup(options.file)
    warning = "It is not encrypted. It holds your conversations, with any secret in them, but nothing from the keyring."
    return report(options.json, {"file": options.file}, f"Saved {options.file}. {warning}")


def restore(options: Namespace) -> int:
    with Library.open() as library:
        restored = library.restore(options.file, options.forgotten_too, options.permissions_too)
    left_out = f"Left out {counted(restored.forgotten, 'session')} that you forgot since (see --forgotten-too)."
    withheld = f"Left these settings as they are (see --permissions-too): {', '.join(restored.withheld)}."
    return report(
        options.json,
        asdict(restored),
        f"Restored {counted(restored.sessions, 'session')}.",
        left_out if restored.forgotten else "",
        "The backup is damaged. Text that failed its checksum was left out." if restored.damaged else "",
        withheld if restored.withheld else "",
        *(f"What was there before is now {path}." for path in restored.set_aside),
    )


def _of_repair(repair: Repair) -> dict[str, object]:
    return {"time_ms": repair.time_ms, "losses": [loss._asdict() for loss in repair.losses]}


def _source(source: Source) -> str:
    state = source.problem or counted(source.sessions, "session") + ", talk only" * source.talk_only
    where = f" on {source.machine}" if source.machine else ""
    return f"{source.label}{where}: {source.path} ({state})"


def _counts(counts: SyncCounts) -> str:
    return (
        f"{counts.read:,} of {counted(counts.files, 'file')} read in {counts.seconds:.1f} s, "
        f"{counted(counts.messages_added, 'message')} added, {counted(counts.sessions_removed, 'session')} removed."
    )


def _summary(state: Status) -> list[str]:
    return [
        f"{counted(state.sessions, 'session')} ({counted(state.kept, 'kept copy', 'kept copies')}, "
        f"{counted(state.trails, 'trail')}), {counted(state.messages, 'message')}, "
        f"{megabytes(state.text_bytes)} of text.",
        *(f"Unreadable: {file.path}: {file.reason}" for file in state.unreadable),
        f"{counted(state.bad_lines, 'damaged line')} skipped." if state.bad_lines else "",
        "The index is damaged, so searches scan the text. `hindsift index` mends it." if state.index_damaged else "",
        f"Last error: {state.last_error}" if state.last_error else "",
        RESUME_HINT if state.paused else "",
    ]

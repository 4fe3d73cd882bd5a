"""Commands that mark sessions. Each prints the session's marks as they then are."""

from argparse import Namespace
from collections.abc import Callable

from hindsift.cli import terminal
from hindsift.cli.open_library import catch_up
from hindsift.errors import InputError
from hindsift.serialize.work import of_marked
from hindsift.sessions.library import Library
from hindsift.sessions.records import Session


def star(options: Namespace) -> int:
    return _mark(options, options.session, lambda library, session: library.star(session, not options.remove))


def rename(options: Namespace) -> int:
    return _mark_with_text(options, Library.rename)


def note(options: Namespace) -> int:
    return _mark_with_text(options, Library.note)


def tag(options: Namespace) -> int:
    def change(library: Library, session: Session) -> None:
        if options.remove:
            library.tag(session, remove=options.words or session.marks.tags)
        else:
            library.tag(session, add=options.words)

    return _mark(options, options.session, change)


def bookmark(options: Namespace) -> int:
    with Library.open() as library:
        catch_up(library)
        library.bookmark(options.citation, not options.remove)
        return _report(options, library.cited_session(options.citation))


def _mark_with_text(options: Namespace, method: Callable[[Library, Session, str], object]) -> int:
    if options.remove and options.words:
        raise InputError("Give some text or --remove, not both.")

    def change(library: Library, session: Session) -> None:
        if options.remove or options.words:
            method(library, session, " ".join(options.words))

    return _mark(options, options.session, change)


def _mark(options: Namespace, ref: str, change: Callable[[Library, Session], object]) -> int:
    with Library.open() as library:
        catch_up(library)
        session = library.session(ref)
        change(library, session)
        return _report(options, library.session(session))


def _report(options: Namespace, session: Session) -> int:
    marks = session.marks
    return terminal.report(
        options.json,
        of_marked(session),
        f"★ {session.title}" if marks.starred else session.title,
        ", ".join(marks.tags) and f"Tags: {', '.join(marks.tags)}",
        marks.note and f"Note: {marks.note}",
        *(f"Bookmark: {citation}" for citation in marks.bookmarks),
    )

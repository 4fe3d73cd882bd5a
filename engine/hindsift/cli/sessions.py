"""Commands that read sessions."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from hindsift.cli import terminal
from hindsift.cli.open_library import catch_up, open_library
from hindsift.cli.terminal import facts, local_time, marked, safe, styled
from hindsift.errors import InputError
from hindsift.serialize.sessions import of_event, of_found, of_session, of_spill_line
from hindsift.sessions.records import Message, Session

_SHORT_TITLE = 30


def grep(options: Namespace) -> int:
    from hindsift.sessions.grep.lines import Found, Grep
    from hindsift.sessions.grep.matcher import matcher

    matches = matcher(options.text, options.regex)

    def lines(search: Grep) -> Iterator[Found]:
        for done, session in enumerate(search.sessions):
            if options.json or not sys.stdout.isatty():
                progress("Searching", done, len(search.sessions))
            yield from search.lines_of(session)

    with open_library() as library:
        complete = catch_up(library)
        with terminal.progress_bar() as progress:
            found, listed, count = islice(lines(library.grep(matches, options.session)), options.limit), [], 0
            for line in found:
                count += 1
                if options.json:
                    listed.append(of_found(line) | {"title": line.session.title})
                else:
                    text = marked(line.text.replace("\n", " "), [line.mark])
                    where = facts(local_time(line.time_ms), _short(line.session.title), line.session.session_id)
                    print(styled(line.citation, "blue"), where, styled(line.kind, "dim"), text, sep="\t")
    if options.json:
        terminal.print_json({"matches": listed, "complete": complete})
    elif not count:
        terminal.note(
            f"No line holds “{options.text}”." + ("" if options.regex else " For a regular expression, add --regex.")
        )
    return 0 if count else 1


def show(options: Namespace) -> int:
    from hindsift.sessions.grep.spills import around_spill_line, is_spill_citation

    with open_library() as library:
        complete = catch_up(library)
        if is_spill_citation(options.citation):
            session, lines = around_spill_line(library, options.citation, options.before, options.after)
            listed, target = [of_spill_line(line) for line in lines], options.citation.strip()
            shown = "\n".join(f"{styled(line.number, 'dim')}\t{safe(line.text)}" for line in lines)
        else:
            cited, messages = library.around(options.citation, options.before, options.after)
            session, listed, target = cited.session, list(map(of_event, messages)), cited.message.citation
            shown = "\n\n".join(map(_event, messages))
    if options.json:
        chosen = next((event for event in listed if event["citation"] == target), listed[0])
        terminal.print_json(chosen | {"session": of_session(session), "events": listed, "complete": complete})
    else:
        print(_heading(session), shown, sep="\n\n")
    return 0


def events(options: Namespace) -> int:
    with open_library() as library:
        complete = catch_up(library)
        session = library.session(options.session)
        stream = library.events(session, options.kinds)
        if options.json:
            listed = list(map(of_event, stream))
            terminal.print_json({"session": of_session(session), "events": listed, "complete": complete})
            return 0
        print(_heading(session))
        for event in stream:
            print(f"\n{_event(event)}")
    return 0


def resume(options: Namespace) -> int:
    with open_library() as library:
        catch_up(library)
        way = library.resume_command(options.session) or library.web_address(options.session)
        machine = library.session(options.session).machine
    if not way:
        raise InputError("No agent holds this session, so it cannot be resumed. `hindsift export` prints it.")
    if machine and not way.startswith("https://"):
        terminal.note(f"This session is on {machine}. Run this there:")
    return terminal.report(options.json, {"command": way} | ({"machine": machine} if machine else {}), way)


def _short(title: str) -> str:
    title = " ".join(title.split())
    return title if len(title) <= _SHORT_TITLE else title[: _SHORT_TITLE - 1] + "…"


def _heading(session: Session) -> str:
    return f"{styled(session.title, 'bold')}\n{facts(session.source, session.cwd, session.session_id)}"


def _event(event: Message) -> str:
    speaker = styled(event.kind, {"user": "green", "assistant": "blue"}.get(event.kind, "yellow"))
    about = facts(
        event.tool, f"#{event.seq}", local_time(event.time_ms), event.failed and "failed", event.aside, event.citation
    )
    return f"{speaker} {about}\n{safe(event.text).rstrip()}"

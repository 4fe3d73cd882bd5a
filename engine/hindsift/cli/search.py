"""Commands that search for sessions."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from hindsift.cli import terminal
from hindsift.cli.open_library import catch_up, open_library
from hindsift.cli.terminal import counted, facts, local_time, marked, styled
from hindsift.serialize.hits import of_hit
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.hits import Hit, Hits
from hindsift.sessions.library import Library


def recall(options: Namespace) -> int:
    return _search(partial(Library.recall, within=options.within, meaning=options.meaning), options)


def find(options: Namespace) -> int:
    return _search(Library.find, options)


def _search(search: Callable[..., Hits], options: Namespace) -> int:
    with open_library() as library:
        complete = catch_up(library)
        hits = search(
            library,
            options.text,
            options.limit,
            options.all,
            offset=options.offset,
            filters=Filters(machines=options.machine),
            sort=options.sort,
            tools=options.tools,
            workspace=_working_folder(),
        )
        is_empty = not (hits or library.sessions(limit=1) or library.sources())
    if options.json:
        found = [of_hit(hit) for hit in hits]
        terminal.print_json({"hits": found, "more": hits.more, "complete": complete, "notes": hits.notes})
        return 0 if hits else 1
    if hits:
        sure, weak = [_hit(hit) for hit in hits if not hit.weak], [_hit(hit) for hit in hits if hit.weak]
        print(*sure, *([styled("Weaker matches", "dim"), *weak] if weak else []), sep="\n\n")
    for line in hits.notes:
        terminal.note(line)
    if hits.damaged:
        terminal.note("`hindsift index` rebuilds it now.")
    if hits.more:
        terminal.note(f"There are more: add --offset {options.offset + len(hits)}.")
    elif is_empty:
        terminal.note("No sessions yet. Add an agent's folder or an export with `hindsift add PATH`.")
    elif not hits:
        terminal.note(
            f"No session holds “{options.text}”."
            + ("" if options.tools else " --tools searches commands and their output too.")
        )
    return 0 if hits else 1


def _working_folder() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:  # deleted since the shell entered it
        return None


def _hit(hit: Hit) -> str:
    labels = [hit.archived and "archived", hit.kept and "kept copy", hit.subagent and "subagent"]
    matches = hit.matches and counted(hit.matches, "match", "matches")
    about = facts(hit.source, hit.cwd, hit.branch, local_time(hit.time_ms), matches, *labels, *hit.reasons)
    return (
        f"{marked(hit.title, hit.title_marks, 'bold')}\n  {marked(hit.snippet, hit.marks)}\n  {about}\n"
        f"  {styled(hit.citation, 'blue')}  {facts(hit.session_id)}"
    )

"""Keeps the view supplied with messages: opening, scrolling, moving between matches and following a live session."""

import asyncio
from bisect import bisect_left, bisect_right
from dataclasses import replace
from threading import Event

from PySide6.QtCore import QObject, Signal

from hindsift.errors import HindsiftError, NotFoundError
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.transcript.landing import NEARBY, Destination, prepare_landing, query_of
from hindsift_desktop.transcript.row_builder import JumpTarget, RowBuilder
from hindsift_desktop.transcript.rows import Click
from hindsift_desktop.transcript.verdicts import ClaimVerdict
from hindsift_desktop.transcript.view.column import Place
from hindsift_desktop.transcript.view.painting import Emphasis
from hindsift_desktop.transcript.view.viewport import Viewport
from hindsift_desktop.widgets.busy import BusyLine

_AHEAD, _KEPT = 12, 60  # messages beyond those in sight that are loaded, and that may stay


class Navigator(QObject):
    opened = Signal()
    changed = Signal()  # the session's facts, or the count of matches
    lost = Signal(str)  # the session cannot be shown; why, if the user had just asked for it

    def __init__(self, services: Services, view: Viewport) -> None:
        super().__init__(view)
        self._services, self._view, self._column = services, view, view.column
        self.reading: RowBuilder | None = None
        self._opening, self._moving, self._filling, self._counting = (Latest(services, self) for _ in range(4))
        # Moves and reloads take turns, so that each starts from what the one before left.
        self._turn = asyncio.Lock()
        self._reload_waiting = False
        self._followed: object = None
        self._findings: dict[str, list[ClaimVerdict]] = {}
        self.busy = BusyLine(view)
        view.moved.connect(self._keep_filled)
        view.jump_requested.connect(self.go_to)

    def open(self, destination: Destination) -> None:
        self._opening.start(self._open(destination))

    def close(self) -> None:
        for work in (self._opening, self._moving, self._filling, self._counting):
            work.cancel()
        self.reading = None
        self._column.reset(0)

    def go_to(self, position: int, land: bool = False) -> None:
        self._moving.start(self._go_to(position, land))

    def step(self, by: int) -> None:
        self._services.spawn(self._step(by), self)

    def find(self, text: str) -> None:
        self._moving.start(self._find(text))

    def reload(self, always: bool = True) -> None:
        """Show the library's present state, or a changed setting, without losing the place."""
        if self.reading and (always or not self._reload_waiting):
            self._reload_waiting = True
            self._services.spawn(self._reload(always), self)

    def redraw_message(self, citation: str) -> None:
        for entry in self._column.entries.values():
            if entry.message and entry.message.citation == citation:
                self._services.spawn(self._redraw(entry.position), self)

    def unfold(self, position: int, click: Click) -> None:
        """Open or close a fold, or show more of a long block."""
        if self.reading:
            self.reading.folds.apply(click)
            self._services.spawn(self._redraw(position), self)

    def open_all(self, all_open: bool) -> None:
        self._services.spawn(self._open_all(all_open), self)

    def progress(self) -> tuple[int | None, int]:
        """Which of the matching messages was landed on, from 1, and how many there are."""
        matching, landed = self._view.matching, self._view.emphasis.landed
        return matching.index(landed) + 1 if landed is not None and landed in matching else None, len(matching)

    async def _open(self, destination: Destination) -> None:
        try:
            with self.busy.working():
                library = self._services.library
                landing = await off_loop(prepare_landing, library, destination, self._findings, self.reading)
        except HindsiftError as error:
            self.close()
            self.lost.emit("" if destination.resuming else error.message)
            return
        view = self._view
        for work in (self._moving, self._filling):
            work.cancel()
        self.reading = reading = landing.reading
        view.emphasis, view.matching, view.clicked = Emphasis(), [], None
        self._column.reset(len(reading.transcript) + 1)
        self.opened.emit()
        view.remeasure(marks_terms=reading.marks_terms)
        self._column.put(landing.entries)
        if landing.position is None:
            view.go_to(self._column.length - 1)
        elif destination.resuming or destination.from_start:
            view.go_to(landing.position)
        else:
            view.land(landing.position, landing.match, reading.target.citation)
        self.changed.emit()
        self._counting.start(self._count(reading))

    async def _count(self, reading: RowBuilder) -> None:
        matching = await self._matching(reading)
        if reading is self.reading:
            self._view.matching = matching
            self._view.settle()
            self.changed.emit()

    async def _matching(self, reading: RowBuilder) -> list[int]:
        cancel = Event()
        try:
            return await off_loop(reading.matching_positions, cancel)
        finally:
            cancel.set()

    async def _load(self, start: int, end: int) -> bool:
        """False when another session or query took over meanwhile."""
        reading = self.reading
        missing = [at for at in range(max(start, 0), min(end, self._column.length)) if at not in self._column.entries]
        if reading and missing:
            entries = await off_loop(reading.entries, missing[0], missing[-1] + 1)
            if reading is self.reading:
                self._column.put(entry for entry in entries if entry.position not in self._column.entries)
        return reading is not None and reading is self.reading

    def _wanted(self) -> range:
        seen = [place.position for place, _, _ in self._column.in_sight()] or [self._column.top.position]
        return range(max(seen[0] - _AHEAD, 0), min(seen[-1] + _AHEAD, self._column.length))

    def _keep_filled(self) -> None:
        if self.reading and not self._filling.running and not all(at in self._column.entries for at in self._wanted()):
            self._filling.start(self._fill())

    async def _fill(self) -> None:
        while not all(at in self._column.entries for at in self._wanted()):
            wanted, view = self._wanted(), self._view
            try:
                await self._load(wanted.start - NEARBY, wanted.stop + NEARBY)
            except NotFoundError:
                self.reload()
                return
            if view.emphasis.selection is None and not self._moving.running and not self._turn.locked():
                top = self._column.top.position
                self._column.drop([at for at in self._column.entries if abs(at - top) > _KEPT + len(wanted)])
            view.scroll_by(0)

    async def _go_to(self, position: int, land: bool) -> None:
        async with self._turn:
            if await self._load(position - NEARBY, position + NEARBY + 1) and position in self._column.entries:
                if land:
                    self._land(position, first=True)
                else:
                    self._view.go_to(position)

    def _land(self, position: int, first: bool) -> None:
        matches = self._column.entries[position].matches()
        self._view.land(position, matches[0 if first else -1] if matches else None)
        self.changed.emit()

    async def _step(self, by: int) -> None:
        """To the next matching message, stopping first at matches of this one that are out of sight."""
        async with self._turn:
            view = self._view
            landed, current = view.emphasis.landed, view.emphasis.match
            if landed is not None and landed in self._column.entries:
                matches = self._column.entries[landed].matches()[::by]
                later = matches[matches.index(current) + 1 :] if current and current in matches else []
                if unseen := next((match for match in later if view.match_box(match) is None), None):
                    view.land(landed, unseen)
                    return
            if not view.matching:
                return
            here = self._column.top.position - (by > 0) if landed is None else landed
            at = bisect_right(view.matching, here) if by > 0 else bisect_left(view.matching, here) - 1
            position = view.matching[at % len(view.matching)]
            if await self._load(position - NEARBY, position + NEARBY + 1):
                self._land(position, first=by > 0)

    async def _find(self, text: str) -> None:
        async with self._turn:
            if (old := self.reading) is None:
                return
            query = query_of(text, old.settings)
            reading = replace(old, query=query, target=JumpTarget(), finds_in_steps=query.has_words)
            if query.has_words:
                reading.folds.forget_closed()
            elif (shown := self._view.emphasis).cited and shown.landed is not None and old.query.terms:
                # The step that was found stays open, at the same lines.
                reading = replace(
                    reading, target=JumpTarget(shown.cited, shown.landed, old.query.terms[0], is_step=True)
                )
            matching, top = await self._matching(reading), self._column.top.position
            nearest = matching[bisect_left(matching, top) % len(matching)] if matching else None
            around = self._wanted() if nearest is None else range(nearest - NEARBY, nearest + NEARBY + 1)
            entries = await off_loop(reading.entries, around.start, around.stop)
            if old is not self.reading:
                return
            self.reading, self._view.matching, self._view.emphasis = reading, matching, Emphasis()
            self._column.reset(self._column.length)
            self._column.put(entries)
            if nearest is None:
                self._view.scroll_by(0)
                self.changed.emit()
            else:
                self._land(nearest, first=True)

    async def _redraw(self, position: int) -> None:
        async with self._turn:
            if reading := self.reading:
                with self.busy.working():
                    entries = await off_loop(reading.entries, position, position + 1)
                if reading is self.reading:
                    self._view.emphasis.selection = None
                    self._column.put(entries)
                    self._view.scroll_by(0)

    async def _open_all(self, all_open: bool) -> None:
        """The message at the top stays there."""
        async with self._turn:
            if (old := self.reading) is None:
                return
            old.folds.open_all(all_open)
            reading, top, shift = replace(old, target=JumpTarget()), self._column.top, self._column.shift
            card = self._column.entries[top.position].first_row_of() if top.position in self._column.entries else None
            with self.busy.working():
                entries = await off_loop(reading.entries, top.position - NEARBY, top.position + _AHEAD)
            if old is self.reading:
                self.reading, self._view.emphasis, self._view.clicked = reading, Emphasis(), None
                self._column.reset(self._column.length)
                self._column.put(entries)
                entry = self._column.entries[top.position]
                if card is not None and top.row >= card and entry.message:
                    row = min(entry.first_row_of() + top.row - card, len(entry.rows) - 1)
                    self._column.show(Place(top.position, row), -shift)
                else:
                    self._column.show(Place(top.position, 0))
                self._view.settle()
                self.changed.emit()

    async def _reload(self, always: bool) -> None:
        async with self._turn:
            self._reload_waiting = False
            if (old := self.reading) is None:
                return
            try:
                now = await off_loop(self._services.library.transcript, old.transcript.session)
                state = now.session, await off_loop(lambda: now.trailing_steps)
                if always or state != self._followed:
                    await self._follow(old, replace(old, transcript=now))
                    self._followed = state
            except NotFoundError:
                if old is self.reading:
                    self.close()
                    self.lost.emit("")

    async def _follow(self, old: RowBuilder, reading: RowBuilder) -> None:
        column, view, end = self._column, self._view, len(reading.transcript)
        while old is self.reading:
            top = column.top.position
            anchor = column.entries[top].message if top in column.entries else None
            found = await off_loop(reading.transcript.position_of, anchor.citation) if anchor else None
            moved = (min(top, end) if found is None else found) - top
            tailing = view.follows_end
            wanted = self._wanted()
            start, stop = (end - _AHEAD, end + 1) if tailing else (wanted.start + moved, wanted.stop + moved + 1)
            entries = await off_loop(reading.entries, start, stop)
            if old is self.reading and column.top.position == top:  # else the reader scrolled on meanwhile
                break
        else:
            return
        self.reading = reading
        if moved:
            view.emphasis = Emphasis()
        # What is selected must stay loaded, and only the newest messages are likely to have changed.
        settled = min(end, column.length) - NEARBY if view.emphasis.selection else 0
        column.drop([at for at in column.entries if at >= settled])
        column.length, column.top = end + 1, Place(top + moved, column.top.row)
        column.put(entries)
        if tailing:
            view.clicked = None
            column.show(Place(end, 0))
        view.remeasure(marks_terms=reading.marks_terms)
        self.changed.emit()
        self._counting.start(self._count(reading))

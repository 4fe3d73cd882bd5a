"""The unit in which a transcript is loaded."""

from dataclasses import dataclass

from hindsift.sessions.records import Message
from hindsift_desktop.transcript.rows import Click, Match, Row, RowKind, Verb


@dataclass(slots=True)
class Entry:
    """A message with the steps that led to it. The last entry has only the steps after the last message."""

    position: int
    message: Message | None
    rows: list[Row]

    def matches(self) -> list[Match]:
        return list(dict.fromkeys(mark[2] for row in self.rows for cell in row.cells for mark in cell.marks))

    def first_row_of(self, citation: str = "") -> int:
        """Of a step, or else of the message: of its passage, if one is pointed out."""
        if citation:
            found = (at for at, row in enumerate(self.rows) if row.block and row.block.citation == citation)
            return next(found, 0)
        card = [at for at, row in enumerate(self.rows) if row.on_card]
        return next((at for at in card[2:] if self.rows[at].pointed_out), card[0] if card else 0)

    def actions(self) -> list[tuple[str, Click]]:
        """All that can be clicked in its text, for the keyboard's menu. Verdicts come first, and a link comes once."""
        verdicts = []
        ratings: dict[Click, str] = {}
        others: dict[Click, str] = {}
        for row in self.rows:
            if row.click:
                others.setdefault(row.click, " ".join(cell.text for cell in row.cells) or row.click.tip)
            for cell in row.cells:
                for run in cell.runs:
                    if run.action:
                        others.setdefault(run.action, cell.text if row.kind is RowKind.DIVIDER else run.text)
                for note in cell.notes:
                    if note.action and note.action.verb is Verb.EXPLAIN_RATING:
                        ratings[note.action] = f"{note.badge.text}: {note.action.subject}"
                    elif note.action:
                        claim = getattr(note.action.subject, "claim", note.action.subject)
                        verdicts.append((f"{note.badge.text}: {claim}", note.action))
        return [*verdicts, *((text, action) for action, text in (others | ratings).items())]

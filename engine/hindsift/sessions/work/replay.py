"""A file's text, followed through the steps that read or changed it."""

from hindsift.i18n import tr
from hindsift.sessions.actions import Command, FileChange
from hindsift.sessions.scope import folder_parts
from hindsift.sessions.work.listings import FileExcerpt, listing_of, path_read
from hindsift.sessions.work.paths import absolute
from hindsift.sessions.work.records import Gap
from hindsift.sessions.work.shell import may_change
from hindsift.sessions.work.steps import Step


class Replay:
    def __init__(self, path: str) -> None:
        self.path = path
        self.text: str | None = None  # None until some step has shown the whole file
        self.gaps: list[Gap] = []  # since then
        self._parts: dict[int, str] = {}  # lines by number, from reads of parts since the last change

    def follow(self, step: Step) -> bool:
        """Take in the next step. True if it read or changed the file."""
        if isinstance(step.action, Command) and not step.refused and may_change(step.action.command, self.path):
            self._parts.clear()
            self.add_gap(tr("This command may have changed the file: {command}", command=step.subject), step)
        if not step.took_effect:
            return False
        if path := path_read(step.action):
            listing = listing_of(step) if self.is_file(path, step) else None
            return bool(listing and self._follow_read(listing, step))
        changes = [change for change in step.changes if self.is_file(change.path, step)]
        if changes and step.outcome.original is not None:
            self._restart(step.outcome.original)
        for change in changes:
            self._parts.clear()
            self._follow_change(change, step)
        if changes and not step.result:
            self.add_gap(tr("The log does not say whether this change was made."), step)
        if changes and step.call.aside == "withdrawn":
            self.add_gap(tr("The user went back to before this change, which may have undone it."), step)
        return bool(changes)

    def is_file(self, path: str, step: Step) -> bool:
        return folder_parts(absolute(path, step.call.cwd)) == folder_parts(self.path)

    def add_gap(self, reason: str, step: Step) -> None:
        self.gaps.append(Gap(reason, step.call.citation))

    def _restart(self, text: str) -> None:
        self.text, self.gaps = text, []

    def _follow_change(self, change: FileChange, step: Step) -> None:
        """A file that is deleted or moved away keeps its last text."""
        if change.how == "write":
            self._restart(change.new)
        elif change.how == "delete" and change.old:
            self._restart(change.old)
        elif self.text is None or change.how in ("delete", "move"):
            return
        elif isinstance(step.action, Command):
            self.text += change.new
        elif (edited := _edited(self.text, change)) is not None:
            self.text = edited
        else:
            self.add_gap(tr("This edit does not fit the recorded text, and was left out."), step)

    def _follow_read(self, listing: FileExcerpt, step: Step) -> bool:
        shown = [line.removesuffix("\r") for line in listing.lines]
        if self.text is not None and not listing.has_long_line:
            known = self.text.replace("\r\n", "\n").split("\n")
            is_as_long = listing.total in (None, len(known), len(known) - (known[-1] == ""))
            is_same = is_as_long and known[listing.first - 1 :][: len(shown)] == shown
            is_trimmed = (
                isinstance(step.action, Command) and listing.is_whole and "\n".join(known).strip() == "\n".join(shown)
            )
            if is_same or is_trimmed:
                if listing.is_whole:
                    self.gaps.clear()
                return True
        self._parts.update(enumerate(listing.lines, listing.first))
        lines = [self._parts[number] for number in sorted(self._parts)]
        if listing.total != len(lines) or max(self._parts) != len(lines):
            if self.text is not None and not listing.has_long_line:
                self.add_gap(tr("This read shows other lines than the recorded text has."), step)
            return False
        if not FileExcerpt(1, lines, len(lines)).has_long_line:
            self._restart(_joined(lines, step))
        elif self.text is None:
            self._restart(_joined(lines, step))
            self.add_gap(tr("This read may have cut very long lines."), step)
        return True


def _joined(lines: list[str], read: Step) -> str:
    """Claude Code shows a final line break as an empty last line. Others hide it, and most files have one."""
    shows_last_break = "→" in read.output[:12] or lines[-1] == ""
    return "\n".join(lines) + ("" if shows_last_break else "\n")


def _edited(text: str, change: FileChange) -> str | None:
    """Agents write line breaks as \\n whatever the file has, and end a patch's last line with one."""
    if not change.old:
        return None
    for line_break in ("\n", "\r\n"):
        old, new = (side.replace("\n", line_break) for side in (change.old, change.new))
        if not new and not old.endswith("\n") and f"\n{old}{line_break}" in f"\n{text}":
            old += line_break  # deleting all of a line takes the line away
        if old in text:
            return text.replace(old, new, -1 if change.how == "replace_all" else 1)
        if (text + line_break).endswith(old):
            return (text + line_break).removesuffix(old) + new
    return None

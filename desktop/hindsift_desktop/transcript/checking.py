"""Check this answer: from an assistant's message to verdicts as they arrive."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from hindsift.i18n import tr
from hindsift.research.options import MOST_CLAIMS
from hindsift.sessions.records import Message
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.transcript.navigator import Navigator
from hindsift_desktop.transcript.row_builder import RowBuilder
from hindsift_desktop.transcript.verdicts import ClaimVerdict

if TYPE_CHECKING:
    from hindsift.research.claims import Claim
    from hindsift.research.records import Checked
    from hindsift.sessions.library import Library


def _claims_of(reading: RowBuilder, position: int, message: Message) -> list["Claim"]:
    from hindsift.research.claims import claims_in

    return claims_in(message.text, reading.transcript.fetched_in_turn(position))


def _saved_findings(library: "Library", reading: RowBuilder) -> dict[str, list[ClaimVerdict]]:
    """The verdicts that trails hold for this session's answers, by each answer's citation."""
    transcript = reading.transcript
    saved = {
        detail["answer"]: detail
        for detail in library.trail_details("check", transcript.session.session_id)
        if "answer" in detail
    }
    findings = {}
    for citation, detail in saved.items():
        from hindsift.research.trail_entries import checks_in

        if (position := transcript.position_of(citation)) is not None:
            verdicts = {checked.claim: checked for checked in checks_in(detail)}
            findings[citation] = [
                ClaimVerdict(claim.text, claim.span, checked.status, checked)
                if (checked := verdicts.get(claim.text))
                else ClaimVerdict(claim.text, claim.span, "skipped" if claim.urls else "uncited")
                for claim in _claims_of(reading, position, transcript[position])
            ]
    return findings


class AnswerChecks:
    def __init__(self, services: Services, navigator: Navigator, parent: QWidget) -> None:
        self._services, self._navigator, self._parent = services, navigator, parent
        self._running: dict[str, asyncio.Task[None]] = {}
        navigator.opened.connect(lambda: services.spawn(self._restore(), parent))

    def start(self, position: int, message: Message) -> None:
        if (reading := self._navigator.reading) and message.citation not in self._running:
            task = self._services.spawn(self._check(reading, position, message), self._parent)
            self._running[message.citation] = task
            task.add_done_callback(lambda _: self._running.pop(message.citation))

    def cancel(self) -> None:
        for task in self._running.values():
            task.cancel()

    async def _restore(self) -> None:
        if reading := self._navigator.reading:
            for citation, findings in (await off_loop(_saved_findings, self._services.library, reading)).items():
                if reading.findings.setdefault(citation, findings) is findings:
                    self._navigator.redraw_message(citation)

    async def _check(self, reading: RowBuilder, position: int, message: Message) -> None:
        with self._navigator.busy.working():
            claims = await off_loop(_claims_of, reading, position, message)
        findings = [ClaimVerdict(claim.text, claim.span, "checking" if claim.urls else "uncited") for claim in claims]
        waiting = await self._allowed(claims, findings)

        def show() -> None:
            reading.findings[message.citation] = findings
            self._navigator.redraw_message(message.citation)

        def record(index: int, checked: "Checked") -> None:
            finding = waiting[index][1]
            finding.checked, finding.status = checked, checked.status
            show()

        show()
        try:
            if waiting:
                research = await self._services.research()
                origin = reading.transcript.session.session_id
                asked = [claim for claim, _ in waiting]
                await research.check(asked, on_verdict=record, origin=origin, answer=message.citation)
        finally:
            if unfinished := [finding for finding in findings if finding.status == "checking"]:
                for finding in unfinished:
                    finding.skip(tr("The check was stopped."))
                show()

    async def _allowed(self, claims: list["Claim"], findings: list[ClaimVerdict]) -> list[tuple["Claim", ClaimVerdict]]:
        """The claims to check, without the addresses that the user would not have fetched."""
        from hindsift_desktop.checks.consent import ask_about_secrets

        most = self._services.settings.get(MOST_CLAIMS)
        cited = [(claim, finding) for claim, finding in zip(claims, findings, strict=True) if claim.urls]
        cited.sort(key=lambda pair: not pair[0].cited)
        for _, finding in cited[most:]:
            finding.skip(tr("One check takes up to {most} claims. Settings can raise that.", most=most))
        answer: asyncio.Future[set[str]] = asyncio.get_running_loop().create_future()
        urls = [url for claim, _ in cited[:most] for url in claim.urls]
        ask_about_secrets(self._parent, urls, lambda refused: None if answer.done() else answer.set_result(refused))
        refused, allowed = await answer, []
        for claim, finding in cited[:most]:
            if kept := tuple(url for url in claim.urls if url not in refused):
                allowed.append((replace(claim, urls=kept), finding))
            else:
                finding.skip(tr("A link that holds a password or token was not fetched."))
        return allowed

"""Commands that use the web."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable
from typing import TypeVar

from hindsift.cli import terminal
from hindsift.cli.open_library import catch_up
from hindsift.cli.terminal import counted, facts, safe, styled
from hindsift.errors import HindsiftError, InputError
from hindsift.research.options import BADGES
from hindsift.research.page_cache import web_address
from hindsift.research.records import STATUS_LABELS, Findings, RatedResult
from hindsift.research.service import CitedClaim, Research
from hindsift.serialize.research import of_brief, of_checked, of_findings
from hindsift.sessions.library import Library
from hindsift.text.urls import typed_url
from hindsift.web.records import WebFilters

T = TypeVar("T")

_LEVEL_STYLES = {"high": "green", "medium": "yellow", "low": "red"}
_VERDICT_STYLES = {"supported": "green", "contradicted": "red"}


def web(options: Namespace) -> int:
    queries = options.words if options.deep else [" ".join(options.words)]
    filters = WebFilters(options.time, tuple(options.site), options.language)

    async def search(research: Research) -> Findings:
        return await research.search(
            queries,
            history=research.context(origin) if origin else (),
            origin=origin.session_id if origin else "",
            deep=options.deep,
            providers=options.provider,
            filters=filters,
            fresh=options.fresh,
        )

    with Library.open() as library:
        if options.session:
            catch_up(library)
        origin = library.session(options.session) if options.session else None
        findings, badges = _run(library, search), library.settings.get(BADGES)
    if options.json:
        terminal.print_json(of_findings(findings))
    else:
        if findings.query_sent != queries[0].strip():
            terminal.note(f"Searched as: {findings.query_sent}")
        for number, result in enumerate(findings.results, 1):
            print(f"{number}. {_result(result, badges)}\n")
        for hit in findings.discussed:
            print(f"You discussed this before: {styled(hit.title, 'bold')}  {styled(hit.citation, 'blue')}")
        sys.stdout.flush()
        for one in findings.providers:
            terminal.note(
                f"{one.label}: {counted(one.count, 'result') if one.count else one.outcome}. {one.detail}".strip()
            )
    return 2 if findings.failed else 0 if findings.results else 1


def brief(options: Namespace) -> int:
    # Only a full address is a page: `node.js` and `socket.io` are things to search for.
    urls = {
        word: url for word in options.words if ("/" in word or word.startswith("www.")) and (url := typed_url(word))
    }
    query = " ".join(word for word in options.words if word not in urls)  # beside an address, it picks the points

    async def compose(research: Research) -> int:
        if not (pages := list(urls.values())):
            findings = await research.search(query)
            if findings.failed:
                raise HindsiftError(" ".join(f"{one.label}: {one.detail}" for one in findings.providers))
            if not (pages := research.top_urls(findings, options.top)):
                terminal.fail("The search found nothing to read.", options.json)
                return 1
        made = await research.brief(pages, query)
        markdown = made.markdown(library.settings.get(BADGES))
        return terminal.report(
            options.json,
            of_brief(made) | {"markdown": markdown},
            (made.html() if options.html else markdown).rstrip(),
        )

    with Library.open() as library:
        return _run(library, compose)


def verify(options: Namespace) -> int:
    if len(options.words) % 2:
        raise InputError('Give each claim in quotes, then its URL: hindsift verify "CLAIM" URL')
    claims = [
        CitedClaim(claim, (web_address(url),))
        for claim, url in zip(options.words[::2], options.words[1::2], strict=True)
    ]
    with Library.open() as library:
        checks = _run(library, lambda research: research.check(claims))
    if options.json:
        verdicts = list(map(of_checked, checks))
        terminal.print_json(verdicts[0] if len(verdicts) == 1 else {"verdicts": verdicts})
    else:
        for check in checks:
            print(
                styled(STATUS_LABELS[check.status], _VERDICT_STYLES.get(check.status, "bold")),
                safe(check.claim),
                sep="  ",
            )
            if check.section:
                print(f"  {styled(check.section, 'bold')}")
            if check.passage:
                print(f"  “{safe(' '.join(check.as_quoted(check.passage).split()))}”")
            print(f"  {facts(check.detail, check.url)}")
        sys.stdout.flush()
        terminal.note("A verdict is about the page's words, not about the truth.")
    return 2 if all(check.status == "unreachable" for check in checks) else 0


def judge_key(options: Namespace, ask_secret: Callable[[str], str]) -> int:
    """`hindsift keys set|check|remove judge`."""
    if options.key:
        raise InputError("A key is never taken as an argument, which other programs can see. Leave it out to be asked.")
    typed = ask_secret("Key for the judge: ") if options.action == "set" else ""

    async def act(research: Research) -> int:
        judge = await research.judge()
        if options.action == "check":
            await judge.test()
            return terminal.report(options.json, {"outcome": "ok"}, "It works.")
        state = await (judge.save_key(typed) if options.action == "set" else judge.remove_key())
        if options.action == "set" and state.origin != "keyring":
            raise HindsiftError(f"The key was not saved. {state.problem} HINDSIFT_JUDGE_KEY can hold it instead.")
        return terminal.report(options.json, {"origin": state.origin}, state.summary)

    with Library.open() as library:
        return _run(library, act)


def _run(library: Library, work: Callable[[Research], Awaitable[T]]) -> T:
    async def run() -> T:
        async with Research(library.settings, library) as research:
            return await work(research)

    return asyncio.run(run())


def _result(result: RatedResult, badges: bool) -> str:
    colour = _LEVEL_STYLES[result.rating.level]
    badge = f"{styled(result.rating.badge, colour)} {facts(result.rating.reason)}" if badges else ""
    cited = result.cited_in and f"cited in {counted(len(result.cited_in), 'session')}"
    lines = [
        styled(result.title, "bold"),
        styled(result.url, "blue"),
        safe(result.excerpt or result.snippet),
        badge,
        facts(", ".join(result.providers), result.published, cited),
    ]
    return "\n   ".join(filter(None, lines))

"""Reading, checking and briefing on real manuals, by the scorer that comes with the data."""

import runpy
import tempfile
import time
from dataclasses import replace
from functools import cache

from hindsift.research import brief, extract, verify
from hindsift.settings.store import Settings
from tests.support.models import MODELS_FOLDER, link_models
from tests.support.shared import DATA, rows

# Whole manuals that the first design was not tuned on. They are reported apart, but are no longer unseen.
SET_ASIDE = ("git-doc", "python-requests-doc", "python-sqlalchemy-doc", "zsh-common")


def is_set_aside(page):
    return page.partition("/")[0] in SET_ASIDE


@cache
def scorer():
    """The scorer's own globals, so that `rows` can be narrowed to some of the manuals."""
    return runpy.run_path(DATA / "manuals" / "score.py")["claims"].__globals__


_extract = cache(extract)


def article(html, url):
    return replace(_extract(html, url.partition("#")[0]), url=url)


def labelled_claims():
    """The claim, its article and its label."""
    html = {row["page"]: row["html"] for row in rows("manuals/pages.jsonl.zst")}
    return [
        (row["claim"], article(html[row["page"]], scorer()["url"](row["page"], row["fragment"])), row["label"])
        for row in scorer()["rows"](DATA / "manuals" / "claims.jsonl")
    ]


def measure(settings, set_aside):
    score, times = scorer(), []
    every = score["rows"]

    def chosen(path):
        if path.name == "pages.jsonl.zst":
            return every(path)
        return [row for row in every(path) if is_set_aside(row.get("page") or row["pages"][0]) == set_aside]

    def check(claim, html, url):
        page, started = article(html, url), time.process_time()
        verdict = verify(claim, page, settings=settings)
        times.append(time.process_time() - started)
        return verdict.status, verdict.passage

    def quote(query, pages):
        return [point.text for point in brief(query, [article(*page) for page in pages], settings=settings).points]

    score["rows"] = chosen
    try:
        figures = score["claims"](check) | score["briefs"](quote)
    finally:
        score["rows"] = every
    return figures | {"ms a claim, median": round(1000 * sorted(times)[len(times) // 2])}


def report():
    print("Manuals:", scorer()["reader"](lambda html, url: article(html, url).text))
    with tempfile.TemporaryDirectory() as bare, tempfile.TemporaryDirectory() as full:
        modes = {"words": Settings(bare)} | ({"models": link_models(full)} if MODELS_FOLDER else {})
        for mode, settings in modes.items():
            for part, set_aside in (("tuning", False), ("set aside", True)):
                print(f"{mode:7}{part:10}", measure(settings, set_aside))


if __name__ == "__main__":
    report()

"""Briefs of five real pages: the time to read and compose, and whether quotations come from the pages' real content."""

import time
from statistics import fmean, median, quantiles

from hindsift.research import extract
from hindsift.research.briefs import compose_brief
from tests.benchmarks.quality.extraction import pages, precision_and_recall

PAGES_IN_BRIEF, TARGET_MS = 5, 300


def report():
    sample, times, verbatim, in_content, on_query = pages(), [], [], [], []
    compose_brief("", [extract("<p>Loads the model and the rules.</p>", "https://example.com")])
    for start in range(0, len(sample), PAGES_IN_BRIEF):
        group = sample[start : start + PAGES_IN_BRIEF]
        started = time.process_time()
        articles = [extract(page["html"], page["url"]) for page in group]
        # The pages are unrelated, so the title of one is a query that only it answers.
        asked = next(article for article in reversed(articles) if article.text)
        brief = compose_brief(asked.title, articles)
        brief.markdown()
        times.append(1000 * (time.process_time() - started))
        by_url = {article.url: (article, page) for article, page in zip(articles, group, strict=True)}
        on_query += [quote.url == asked.url for quote in brief.points]
        for quote in brief.quotes:
            article, page = by_url[quote.url]
            verbatim.append(article.text[quote.start : quote.end] == quote.text)
            in_content.append((precision_and_recall(quote.text, page["text"])[0] or 0) > 0.5)
    print(f"Briefs: {len(times)} of {PAGES_IN_BRIEF} pages, {len(verbatim)} quotations")
    print(f"{'extract and compose, median':44}{median(times):7.0f} ms")
    print(f"{'the same, p95':44}{quantiles(times, n=20)[-1]:7.0f} ms   target {TARGET_MS}")
    print(f"{'quotations verbatim':44}{fmean(verbatim):10.1%}")
    print(f"{'quotations within the labelled content':44}{fmean(in_content):10.1%}")
    print(f"{'points from the one page on the query':44}{fmean(on_query):10.1%}   chance 20%")


if __name__ == "__main__":
    report()

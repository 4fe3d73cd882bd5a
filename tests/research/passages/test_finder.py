from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from hindsift import models
from hindsift.research import brief, extract
from hindsift.research.articles import article_from_text
from hindsift.research.passages import excerpt, find_passages
from hindsift.research.passages.query import names_in
from tests.support.models import with_models  # noqa: F401

FILLER = "".join(f"<h2>Tide {number}</h2><p>The water rises and falls at station {number}.</p>" for number in range(60))
MANUAL = extract(
    f"{FILLER}<h2>Options</h2><dl><dt>--force</dt><dd>Overwrites the remote branch, which can lose commits.</dd>"
    "<dt>--force-with-lease</dt><dd>Overwrites the remote branch only if nobody else has changed it.</dd>"
    "<dt>timeout</dt><dd>Seconds before the transfer is aborted.</dd></dl>",
    "https://docs.example/push",
)


def test_names_are_identifiers_flags_and_code():
    text = "In PostgreSQL, `git push -f` or run() sets max_size of os.path to 3.11, e.g. for `cache`-backed files."
    assert names_in(text) == ["PostgreSQL", "git", "push", "-f", "run", "max_size", "os.path", "cache"]


def test_a_passage_is_found_by_its_entrys_name_and_by_synonyms():
    queries = ("what does `--force-with-lease` do", "kill a slow transfer", "超时")
    assert [find_passages(query, [MANUAL], 1)[0].section for query in queries] == [
        *("Options › --force-with-lease", "Options › timeout", "Options › timeout")
    ]


def test_the_reranker_settles_what_words_cannot(with_models):  # noqa: F811
    pages = [article_from_text(text, "") for text in ("Paris has rainy winters.", "Paris has two million residents.")]
    [best, _] = find_passages("how many people live in Paris", pages, 2, models.reranker(with_models))
    assert "residents" in best.text


def test_a_flag_is_found_under_its_negatable_spelling_and_quoted_with_it():
    manual = extract(f"{FILLER}<dl><dt>--[no-]atomic</dt><dd>Either all branches are updated, or none.</dd></dl>")
    assert find_passages("`--no-atomic`", [manual], 1)[0].section.endswith("--[no-]atomic")
    assert brief("update all branches", [manual]).points[0].text.startswith("--[no-]atomic")


def test_an_excerpt_is_the_matching_part_within_its_length():
    found = excerpt("overwrite the remote branch", MANUAL, 250)
    assert found.startswith("Options › --force") and len(found) <= 250
    assert excerpt("anything", MANUAL, 100_000) == MANUAL.text


@given(st.lists(st.sampled_from(["<h2>", "<p>", "<pre>", "<dt>", "<dd>", "tide ", "潮水。", ". ", "\n", "x" * 300])))
def test_passages_are_bounded_spans_that_never_overlap(parts):
    article = extract("".join(parts))
    passages = sorted(find_passages("tide 潮水", [article], 50), key=lambda passage: passage.start)
    assert bool(passages) == bool(article.text)
    assert all(0 < len(passage.text) <= 500 and passage.start <= passage.focus[0] for passage in passages)
    assert all(one.end <= other.start for one, other in pairwise(passages))

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.errors import InputError, LimitError
from hindsift.models.catalog import ENTAILMENT
from hindsift.models.options import USE_MODELS
from hindsift.research import brief, extract, verify
from hindsift.research.claims import best_verdict
from hindsift.research.records import Checked
from hindsift.research.trail_entries import article_in, checks_in, of_checks, of_page, quotation_of

PAGE = "Harbor is a client. 😀 The default timeout is 30 seconds.\nHarbor keeps its cache on disk."
PIECES = ["Harbor", "Beacon", "not", "by", "than", "and", "rose", "fell", "15%", "3.1", "one", "May", "US", "ß", "İ"]
PIECES += [
    "不",
    "被",
    "比",
    "海",
    "港",
    "一千",
    "万",
    ".",
    ",",
    "。",
    "?",
    " ",
    " ",
    "\n",
    "\r\n",
    "😀",
    "\ud800",
    "\u3000",
]
texts = st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES).map(" {} ".format), max_size=25).map("".join)


MANUAL = """<title>tide</title><h1>tide</h1><h2>Ferries</h2>
<dl><dt id="Ferry.halt">Ferry.halt()</dt><dd>Stop the ferry. On rivers the method sends SIGSLOW to the engine.</dd>
<dt id="Ferry.sink">Ferry.sink()</dt><dd><p>On rivers the method sends SIGSINK to the engine. At sea it is an alias
for halt().</p></dd></dl><h2>Options</h2>
<dl><dt id="abort">--abort</dt><dd><p>Abort the crossing and reset the course to the original harbour.</p></dd>
<dt id="quit">--quit</dt><dd><p>Abort the crossing, but the course is not reset to the original harbour.</p></dd>
<dt id="wait">wait_limit</dt><dd><p>It can be low or high. A value without units is taken as milliseconds.
The default is high.</p></dd></dl>"""


def manual(fragment=""):
    return extract(MANUAL, f"https://docs.example/tide#{fragment}")


@pytest.mark.parametrize("fragment", ["", "Ferry.halt"])
def test_a_claim_is_checked_in_the_entry_that_it_names(either, fragment):
    wrong = verify("On rivers, `Ferry.halt()` sends `SIGSINK` to the engine.", manual(fragment), settings=either)
    assert (wrong.status, wrong.section) == ("contradicted", "Ferries › Ferry.halt()")
    assert wrong.sentence == "On rivers the method sends SIGSLOW to the engine."
    right = verify("On rivers, `Ferry.sink()` sends `SIGSINK` to the engine.", manual(), settings=either)
    assert (right.status, right.section) == ("supported", "Ferries › Ferry.sink()")


def test_a_neighbouring_option_does_not_contradict(either):
    verdict = verify("`--abort` resets the course to the original harbour.", manual(), settings=either)
    assert (verdict.status, verdict.section) == ("supported", "Options › --abort")


def test_the_cited_fragment_chooses_between_like_passages():
    claim = "The crossing is aborted."
    assert [verify(claim, manual(name)).section for name in ("abort", "quit")] == [
        "Options › --abort",
        "Options › --quit",
    ]


def test_a_name_that_the_page_lacks_is_not_found(either):
    verdict = verify("`tide --abort-all` aborts the crossing and resets the course.", manual(), settings=either)
    assert (verdict.status, verdict.detail) == ("not_found", "The page never names “--abort-all”.")


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        ("Use os.remove to delete a directory.", "Use os.remove to delete a file. Use os.rmdir to delete a directory."),
        ("Writes are retried automatically.", "Reads are retried automatically. Writes must be retried by the caller."),
        ("Unknown keys raise an error.", "If strict mode is enabled, unknown keys raise an error."),
        ("The ledger holds about 104 readings.", "The ledger holds about 10^4 readings."),
        ("The vaccine causes fever.", "Does the vaccine cause fever?"),
        ("`wait_limit` defaults to `low`.", manual()),
        ("A `wait_limit` value without units is taken as seconds.", manual()),
    ],
)
def test_a_near_miss_is_never_supported(either, claim, page):
    assert verify(claim, page, settings=either).status != "supported"


@pytest.mark.parametrize(
    ("sentence", "restated", "near_miss"),
    [
        (
            "The mate logs faults to disk, while the pilot logs them to paper.",
            "The mate logs faults to disk.",
            "The mate logs faults to paper.",
        ),
        ("Valid values are slow (the default) and fast.", "`pace` defaults to `slow`.", "`pace` defaults to `fast`."),
        (
            "The speed fell from 9 knots to 5 knots.",
            "The speed fell from 9 knots to 5 knots.",
            "The speed fell from 5 knots to 9 knots.",
        ),
        (
            "Cargo is weighed on the quay before loading.",
            "Cargo is weighed before loading.",
            "Cargo is weighed after loading.",
        ),
        (
            "This counts the cars on the upper deck.",
            "The `pace` option counts the cars on the upper deck.",
            "`pace` counts the bicycles on the upper deck.",
        ),
        ("The default is on.", "`pace` is on by default.", "`pace` is off by default."),
        ("It can be either a list or a number.", "`pace` can be a list.", "`pace` must be a list."),
        (
            "If it is less than zero, the trip is endless.",
            "If `pace` is less than zero, the trip is endless.",
            "If `pace` is greater than zero, the trip is endless.",
        ),
        ("海港比灯塔快。", "海港比灯塔快。", "灯塔比海港快。"),
    ],
)
def test_words_alone_tell_a_restatement_from_a_near_miss(sentence, restated, near_miss):
    page = extract(MANUAL.replace("</dl><h2>", f"<dt id=pace>pace</dt><dd>{sentence}</dd></dl><h2>"))
    assert [verify(claim, page).status == "supported" for claim in (restated, near_miss)] == [True, False]


LIMITS = """<h1>Limits</h1><p>These limits hold for each crossing of the river, whatever the weather may be.</p><table>
<tr><th rowspan=2>Option</th><th colspan=2>Value</th></tr><tr><th>Default</th><th>Maximum</th></tr>
<tr><td>car_count</td><td>30</td><td>80</td></tr><tr><td>bike_count</td><td>12</td><td>40</td></tr></table>"""


@pytest.mark.parametrize(
    "page",
    [extract(LIMITS), "| Option | Default | Maximum |\n|---|---|---|\n| car_count | 30 | 80 |"],
    ids=["html", "text"],
)
def test_a_row_is_read_under_its_column_headings(either, page):
    right = verify("The default of `car_count` is 30.", page, settings=either)
    assert right.status == "supported"
    assert [heading.removeprefix("Value ") for heading in right.columns] == ["Option", "Default", "Maximum"]
    for wrong in ("The default of `car_count` is 80.", "The maximum of `car_count` is 30."):
        assert verify(wrong, page, settings=either).status != "supported"


def test_a_row_is_quoted_with_its_headings_also_from_a_saved_page():
    saved = article_in(json.loads(json.dumps(of_page(extract(LIMITS, "https://docs.example/"), 0).detail)))
    row = "Option: bike_count; Value Default: 12; Value Maximum: 40"
    assert (row, False) in brief("bike_count maximum", [saved]).points[0].blocks
    verdict = verify("The maximum of `bike_count` is 40.", saved)
    checked = Checked("", "", verdict.status, verdict.passage, columns=verdict.columns)
    assert checks_in(json.loads(json.dumps(of_checks([checked], "").detail))) == [checked]
    assert row in quotation_of(checked)


def test_a_contradiction_quotes_both_sides(either):
    verdict = verify("The default timeout is 60 seconds.", PAGE, settings=either)
    assert verdict.passage == PAGE[slice(*verdict.span)]
    assert verdict.sentence == "😀 The default timeout is 30 seconds."
    assert verdict.detail == "The page says “30 seconds” where the claim says “60 seconds”."


def test_the_value_in_an_unrelated_sentence_is_not_set_against_the_claim(either):
    verdict = verify(
        "每个事务最多锁定 10000 行。", "Transaction two waits for the lock on those 2 rows.", settings=either
    )
    assert verdict.status != "supported" and "where the claim says" not in verdict.detail


def test_a_neutral_verdict_names_what_is_lacking(either):
    verdict = verify("Harbor keeps its cache on disk with strong encryption.", PAGE, settings=either)
    assert verdict.status == "partial"
    assert "strong, encryption" in verdict.detail


def test_languages_that_cannot_be_compared_are_named_as_such(either):
    verdict = verify("`Ferry.sink()` отправляет сигнал двигателю.", manual(), settings=either)
    assert (verdict.status, verdict.section) == ("partial", "Ferries › Ferry.sink()")
    assert "different languages" in verdict.detail


def test_a_name_in_another_script_does_not_make_a_page_foreign():
    assert verify("Orla is a port.", "Orla (Орла) is a port on the coast.").status == "supported"


def test_the_model_accepts_a_rewording_that_words_alone_cannot(with_models):
    claim, page = "Ann Vale was a politician.", "Ann Vale served two terms as a senator and later as governor."
    assert verify(claim, page, settings=with_models).status == "supported"
    with_models.set(USE_MODELS, False)
    verdict = verify(claim, page, settings=with_models)
    assert (verdict.status == "supported", verdict.used_models) == (False, False)


def test_the_model_is_not_given_a_script_that_it_cannot_read(with_models):
    text = "Время ожидания равно 30 секундам."
    verdict = verify(text, text, settings=with_models)
    assert (verdict.status, verdict.used_models) == ("supported", False)


def test_a_damaged_model_falls_back_to_words_and_says_so(settings):
    folder = settings.home / "models" / ENTAILMENT.name
    folder.mkdir(parents=True)
    (folder / "model.onnx").write_bytes(b"torn")
    verdict = verify("The default timeout is 30 seconds.", PAGE, settings=settings)
    assert (verdict.status, verdict.used_models) == ("supported", False)
    assert "damaged" in verdict.notice


def test_limits_and_empty_input():
    with pytest.raises(InputError, match="Write the claim"):
        verify(" … ", PAGE)
    with pytest.raises(LimitError, match="2000"):
        verify("word " * 500, PAGE)
    assert verify("Harbor is a client.", " \n").status == "not_found"


def test_a_page_without_full_stops_gives_a_short_passage():
    page = "tide and wind, " * 5000 + "the default timeout is 30 seconds, " + "moon and sun, " * 5000
    verdict = verify("The default timeout is 30 seconds.", page)
    assert verdict.status == "supported"
    assert "30 seconds" in verdict.passage
    assert len(verdict.passage) <= 900


def test_one_supporting_page_decides():
    pages = ["Tides turn.", "The default timeout is 5 seconds.", PAGE]
    verdicts = [verify("The default timeout is 30 seconds.", page) for page in pages]
    assert (best_verdict(verdicts), best_verdict(verdicts[:2])) == (2, 1)


@given(texts.map("Harbor {}".format), texts)
def test_the_passage_is_always_the_pages_own(claim, page):
    verdict = verify(claim, page)
    assert verdict.passage == page[slice(*verdict.span)]
    assert bool(verdict.passage.strip()) == bool(page.strip())
    assert 0 <= verdict.score <= 1
    assert (verdict.score >= 0.5) == (verdict.status == "supported")


@given(texts)
def test_a_sentence_never_contradicts_itself(words):
    sentence = " ".join(f"Harbor {words}".translate(dict.fromkeys(map(ord, ".。?"), " ")).split())
    assert verify(sentence, sentence).status == "supported"


@given(
    st.lists(st.sampled_from(["\t", "\n", "\r\n", "|", " ", "It ", "Plan", "No", "5", "-", ". ", "它"])).map("".join)
)
def test_any_table_like_page_gives_a_passage_of_its_own(page):
    verdict = verify("Plan 5 is free.", page)
    assert page[slice(*verdict.span)] == verdict.passage == verdict.passage.strip()

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.errors import InputError, LimitError
from hindsift.models.catalog import ENTAILMENT
from hindsift.models.options import USE_MODELS
from hindsift.research import verify
from hindsift.research.claims import best_verdict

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


def test_a_contradiction_quotes_both_sides(either):
    verdict = verify("The default timeout is 60 seconds.", PAGE, settings=either)
    assert verdict.passage == PAGE[slice(*verdict.span)] == "😀 The default timeout is 30 seconds."
    assert verdict.detail == "The page says “30 seconds” where the claim says “60 seconds”."


def test_a_partial_verdict_names_what_is_lacking(either):
    verdict = verify("Harbor keeps its cache on disk with strong encryption.", PAGE, settings=either)
    assert verdict.status == "partial"
    assert "strong encryption" in verdict.detail


def test_the_model_accepts_a_rewording_that_words_alone_cannot(with_models):
    claim, page = "Ann Vale was a politician.", "Ann Vale served two terms as a senator and later as governor."
    assert verify(claim, page, settings=with_models).status == "supported"
    with_models.set(USE_MODELS, False)
    verdict = verify(claim, page, settings=with_models)
    assert (verdict.status == "supported", verdict.used_models) == (False, False)


@pytest.mark.parametrize("text", ["默认超时时间为30秒。", "Время ожидания равно 30 секундам."])
def test_the_english_model_reads_only_english(with_models, text):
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


def test_the_passage_is_the_pages_own_words_though_more_is_read_into_them():
    page = "The Lumen is a phone. It weighs 187 grams.\n\nPlan\tPrice\nTeam\t$25\nBusiness\t$60"
    assert verify("The Lumen weighs 178 grams.", page).passage == "It weighs 187 grams."
    assert verify("The price of the Team plan is $25.", page).passage == "Team\t$25"


@given(
    st.lists(st.sampled_from(["\t", "\n", "\r\n", "|", " ", "It ", "Plan", "No", "5", "-", ". ", "它"])).map("".join)
)
def test_any_table_like_page_gives_a_passage_of_its_own(page):
    verdict = verify("Plan 5 is free.", page)
    assert page[slice(*verdict.span)] == verdict.passage == verdict.passage.strip()

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hindsift.models.options import USE_MODELS
from hindsift.research import Turn, rerank
from hindsift.research.ranking import ranker
from tests.support.models import with_models  # noqa: F401

RESULTS = [
    "Error handling in Go\nFunctions return an error value, and the caller compares it with nil.",
    "Error handling in JavaScript\nWrap the call in try and catch, or handle the rejected promise.",
    "Error handling in Rust\nFunctions return a Result, and the question mark operator passes it on.",
    "Handling of cheese\nKeep it wrapped and cool.",
]
CHINESE_RESULTS = [
    "苹果的营养价值\n每天吃一个苹果，可以补充维生素和膳食纤维。",
    "苹果价格走势\n今年山东产区的苹果批发价格小幅上涨。",
    "苹果手机最新价格\n新款手机的官方价格和各平台的优惠对比。",
]
PHONE_TALK = [Turn("user", "我想换一部新手机"), Turn("assistant", "新款手机里，苹果和华为都可以考虑。")]
# Only the last answers the query, and it shares no word with it.
PARAPHRASED = [
    "Garden tools on sale\nSpades, rakes and hoses at low prices this week.",
    "A history of the violin\nThe instrument took its shape in northern Italy.",
    "Remedies for insomnia\nA dark, cool bedroom and a regular bedtime help you rest at night.",
]


def order(*arguments, **options):
    scores = rerank(*arguments, **options)
    return sorted(range(len(scores)), key=lambda at: -scores[at])


def talk_about(language):
    return [Turn("user", f"I'm writing a parser in {language}."), Turn("assistant", f"{language} suits that well.")]


@pytest.mark.parametrize(("language", "best"), [("Rust", 2), ("JavaScript", 1), ("Go", 0)])
def test_the_conversation_decides_between_equal_matches(language, best):
    assert order("error handling", talk_about(language), RESULTS)[0] == best


def test_the_go_result_rises_although_go_is_a_common_word():
    assert order("error handling", talk_about("Go"), [RESULTS[1], RESULTS[2], RESULTS[0]])[0] == 2


def test_the_conversation_decides_in_chinese():
    assert order("苹果 价格", [], CHINESE_RESULTS)[0] == 1
    assert order("苹果 价格", PHONE_TALK, CHINESE_RESULTS)[0] == 2


def test_the_query_outweighs_an_unrelated_conversation():
    texts = ["Learn Rust\nWrite a parser in Rust.", "Paris weather\nThe weather in Paris this week."]
    assert order("weather in Paris", talk_about("Rust"), texts) == [1, 0]


@pytest.mark.parametrize("query", ["error handling", "unrelated", "it", ""])
def test_provider_order_stands_among_equals(query):
    scores = rerank(query, talk_about("Rust"), [RESULTS[0]] * 5)
    assert scores == sorted(set(scores), reverse=True)


def test_the_model_finds_a_paraphrase_unless_switched_off(with_models):  # noqa: F811
    assert order("cannot fall asleep", [], PARAPHRASED, settings=with_models)[0] == 2
    with_models.set(USE_MODELS, False)
    assert order("cannot fall asleep", [], PARAPHRASED, settings=with_models) == [0, 1, 2]


def test_the_model_reads_across_languages(with_models):  # noqa: F811
    assert order("晚上睡不着怎么办", [], PARAPHRASED, settings=with_models)[0] == 2
    assert order("cost of the newest iPhone", [], CHINESE_RESULTS, settings=with_models)[0] == 2


def test_weights_fitted_on_other_signals_are_refused(tmp_path, monkeypatch):
    renamed = tmp_path / "weights.json"
    renamed.write_text(ranker.WEIGHTS.read_text().replace("query_pairs", "query_triples"))
    monkeypatch.setattr(ranker, "WEIGHTS", renamed)
    with pytest.raises(ValueError, match=r"query_pairs.*query_triples"):
        ranker.weights.__wrapped__()


@given(st.text(), st.lists(st.builds(Turn, st.sampled_from(["user", "assistant"]), st.text())), st.lists(st.text()))
def test_any_text_gets_a_finite_score(query, history, texts):
    scores = rerank(query, history, texts)
    assert len(scores) == len(texts)
    assert all(type(score) is float and math.isfinite(score) for score in scores)


def test_odd_texts_get_finite_scores_with_the_model(with_models):  # noqa: F811
    texts = ["", " ", "\ud800", "word " * 1_000_000, *RESULTS * 20]
    assert all(map(math.isfinite, rerank("", [Turn("assistant", "")], texts, settings=with_models)))

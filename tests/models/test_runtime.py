import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hindsift import models
from hindsift.models import loading
from hindsift.models.options import USE_MODELS

SENTENCES = ["That is a happy person", "That is a happy dog", "That is a very happy person", "Today is a sunny day"]


QUESTION = "How many people live in Berlin?"
ANSWER = "Berlin has a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers."


def test_the_int8_models_stay_near_the_float_ones(with_models):
    vectors = models.embedder(with_models).embed([ANSWER, "Berlin has 3.5 million inhabitants."])
    assert vectors[0] @ vectors[1] == pytest.approx(0.754, abs=0.02)
    assert models.reranker(with_models).score([(QUESTION, ANSWER)])[0, 0] == pytest.approx(10.76, abs=0.3)


def test_chinese_finds_english(with_models):
    texts = [*SENTENCES, ANSWER]
    embedder, reranker = models.embedder(with_models), models.reranker(with_models)
    assert (embedder.embed(texts) @ embedder.embed(["柏林有多少人口"])[0]).argmax() == len(SENTENCES)
    assert reranker.score([("柏林有多少人口", text) for text in texts]).argmax() == len(SENTENCES)


def test_padding_changes_no_score(with_models):
    pairs = [(ANSWER, claim) for claim in ("Berlin is big.", "Berlin is not big.", "Berlin is a big city.")]
    for model in (models.reranker(with_models), models.entailment(with_models)):
        assert np.allclose(model.score(pairs), [model.score([pair])[0] for pair in pairs], atol=0.1)


def test_an_idle_model_is_let_go(with_models, monkeypatch):
    models.release()
    monkeypatch.setattr(loading, "IDLE_SECONDS", 0.05)
    gone = threading.Event()
    weakref.finalize(models.embedder(with_models, threads=1), gone.set)
    assert gone.wait(10)


def test_entailment_labels_near_and_far(with_models):
    claims = ["A man is eating.", "A man is eating with his sister.", "Nobody is eating."]
    model = models.entailment(with_models)
    assert model.score([("A man is eating pizza.", claim) for claim in claims]).argmax(axis=1).tolist() == [0, 1, 2]
    far = "A man is eating pizza." + " The sky is grey." * 60
    assert model.score([(far, claims[0]), (far, claims[2])], 512).argmax(axis=1).tolist() == [0, 2]


def test_any_text_from_any_thread_gives_the_same_vector(with_models):
    texts = [*SENTENCES, "", "\ud800", "word " * 100_000]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: models.embedder(with_models).embed([text])[0], texts))
    assert np.allclose(models.embedder(with_models).embed(texts), alone, atol=0.005)


def test_models_load_once_and_follow_the_switch(with_models):
    assert models.embedder(with_models) is models.embedder(with_models) is not None
    with_models.set(USE_MODELS, False)
    assert models.embedder(with_models) is None


def test_without_models_there_is_none_and_no_problem(settings):
    assert (models.embedder(settings), models.entailment(settings), models.entailment_problem(settings)) == (
        None,
        None,
        "",
    )


def test_telemetry_is_off_before_the_runtime_loads():
    script = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def check(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
        os._exit(1)
sys.addaudithook(check)
import hindsift.models.runtime
assert "onnxruntime" in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

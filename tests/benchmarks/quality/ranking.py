"""Reranking: nDCG@10 through `rerank`, each fold with weights fitted on the others."""

import runpy
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np

from hindsift import models
from hindsift.research import rerank
from hindsift.research.ranking import ranker
from hindsift.settings.store import Settings
from tests.support.models import MODELS_FOLDER, link_models

# `packaging` is also the name of a library, so its scripts cannot be imported.
training = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[3] / "packaging/training/fit_ranking.py")))
_DISCOUNTS = 1 / np.log2(np.arange(2, 12))


def ndcg(scores, relevant):
    ranked = relevant[np.argsort(-np.array(scores), kind="stable")]
    return ranked[:10] @ _DISCOUNTS / (np.sort(relevant)[::-1][:10] @ _DISCOUNTS)


def report():
    listed = training.cases()
    print(f"{'nDCG@10':16}{'mtrag':>7}{'ikat':>7}{'median ms':>11}{'p95 ms':>8}")
    print(_line("given order", [(case, ndcg(np.zeros(len(case.texts)), case.relevant)) for case in listed]))
    with tempfile.TemporaryDirectory() as folder:
        _measure("without models", listed, Settings(Path(folder, "plain")), "0.84, 0.44, 5 ms")
        if MODELS_FOLDER:
            _measure("with models", listed, link_models(Path(folder, "full")), "0.92, 0.57, 200 ms")
        else:
            print("with models: set HINDSIFT_TEST_MODELS to the folder of installed models")


def _measure(name, listed, settings, targets):
    embedder = models.embedder(settings)
    remembering = embedder and training.Remembering(embedder)
    results = []
    for fold in range(training.FOLDS):
        weights = training.fit([case for case in listed if case.fold != fold], remembering)
        with (
            mock.patch.object(ranker, "weights", return_value=weights),
            mock.patch.object(models, "embedder", return_value=remembering),
        ):
            for case in (case for case in listed if case.fold == fold):
                scores = rerank(case.query, case.history, case.texts, settings=settings)
                results.append((case, ndcg(scores, case.relevant)))
    times = []
    for case in listed[::5]:
        start = time.perf_counter()
        rerank(case.query, case.history, case.texts, settings=settings)
        times.append((time.perf_counter() - start) * 1000)
    print(f"{_line(name, results)}{np.median(times):11.1f}{np.percentile(times, 95):8.1f}   targets {targets}")


def _line(name, results):
    means = (np.mean([value for case, value in results if case.kind == kind]) for kind in training.SETS)
    return f"{name:16}" + "".join(f"{mean:7.3f}" for mean in means)

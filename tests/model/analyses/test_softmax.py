"""Skip-gram's softmax, against scipy and against the probabilities that a model was fitted to."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from explorer import model as ws
from explorer.model.embedding.analysis.softmax import context_softmax
from tests.corpora import corpus_of, topic_text


@pytest.fixture(scope="module")
def model():
    settings = ws.SkipGramSettings(dim=8, epochs=2, negatives=3, threads=1, device="cpu")
    return ws.run(ws.SkipGram(corpus_of(topic_text(200)), settings).run())


def network_of(model, context=""):
    return ws.run(ws.analyse(ws.SkipGramNetworkAnalysis(context=context), model, query="cat"))


def test_it_is_worked_out_over_the_whole_vocabulary(model):
    lexicon = model.lexicon
    scores = model.weights["context"].astype(float) @ model.weights["centre"][lexicon.row("cat")]
    weighted = lexicon.counts**0.75 * np.exp(scores)
    result = network_of(model, "piano")
    table = result["probabilities"].to_dict()
    rows = list(map(lexicon.row, table["Context word"]))
    assert rows == np.argsort(-scores).tolist()
    assert table["softmax"] == pytest.approx(softmax(scores)[rows], rel=1e-4)
    assert table["Corrected"] == pytest.approx(weighted[rows] / weighted.sum(), rel=1e-4)

    piano = lexicon.row("piano")
    numbers = result["softmax"].values
    assert result["probabilities"].marked == piano
    assert float(numbers["plain"]) == pytest.approx(softmax(scores)[piano], rel=5e-3)
    assert float(numbers["share"].split("/")[1]) == pytest.approx(np.exp(scores).sum(), rel=1e-4)
    q, total = float(numbers["q"]), float(numbers["weighted"].split("/")[1])
    assert q * np.exp(scores[piano]) / total == pytest.approx(float(numbers["corrected"]), rel=6e-3)
    assert f"takes {len(scores)} dot products" in result["sampling"].text
    assert "takes 4:" in result["sampling"].text


def test_the_correction_recovers_what_negative_sampling_was_fitted_to(model):
    q = model.lexicon.counts**0.75 / (model.lexicon.counts**0.75).sum()
    p = np.random.default_rng(0).dirichlet(np.ones(len(q)))
    # p·log σ(s) + k·q·log σ(−s) is highest at s = log(p / (k·q)).
    weights = {"centre": np.ones((len(q), 1)), "context": np.log(p / (3 * q))[:, None]}
    found = context_softmax(replace(model, weights=weights), 0)
    assert found.corrected == pytest.approx(p)
    assert found.plain == pytest.approx(p / q / (p / q).sum())


def test_huge_scores_do_not_overflow(model):
    huge = replace(model, weights={name: 1000 * w for name, w in model.weights.items()})
    assert sum(network_of(huge)["probabilities"].to_dict()["softmax"]) == pytest.approx(1)


def test_the_answer_is_the_highest_score_whatever_the_context(model):
    best = (model.weights["context"] @ model.vectors["cat"]).max()
    for context in ("", "piano"):
        assert float(network_of(model, context).answer) == pytest.approx(best, abs=1e-3)


def test_an_unknown_context_word_is_named(model):
    with pytest.raises(ws.WordscopeError, match="Did you mean: piano"):
        network_of(model, "pianno")

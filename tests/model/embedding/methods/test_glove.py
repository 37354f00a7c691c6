"""GloVe against its loss as it is written, differentiated by autograd; and PPMI against numpy."""

import math
import random

import numpy as np
import pytest
import torch

from explorer.model import PPMI, GloVe, GloVeSettings, PPMISettings, WordscopeError, neighbours, run
from explorer.model.counts.cooccurrence import SparseRows
from explorer.model.embedding.analysis.one_update import ModelCopy, glove_update, plane_of
from explorer.model.embedding.methods.glove import diagnosis, objective, tiles
from explorer.model.embedding.methods.glove.settings import SUM_GROWTH
from tests.corpora import TOPICS, corpus_of, naive_counts
from tests.devices import EVERYWHERE, ON_CPU

NAMES = ("centre", "context", "centre_bias", "context_bias")


def train(corpus, **settings):
    return run(GloVe(corpus, GloVeSettings(**settings)).run())


def by_autograd(weights, i, j, x, x_max):
    """J, its gradient for each weight, and for each pair its gradient for the fitted value."""
    w, u, b, c = (torch.tensor(weights[n], dtype=torch.float64, requires_grad=True) for n in NAMES)
    x = torch.tensor(x, dtype=torch.float64)
    fitted = (w[i] * u[j]).sum(dim=1) + b[i] + c[j]
    loss = (torch.where(x < x_max, (x / x_max) ** 0.75, 1) * (fitted - x.log()) ** 2).sum()
    *gradients, g = (each.numpy() for each in torch.autograd.grad(loss, (w, u, b, c, fitted)))
    return loss.item(), dict(zip(NAMES, gradients, strict=True)), g


@pytest.mark.parametrize("where", EVERYWHERE)
@pytest.mark.parametrize(("dim", "words"), [(1, 3), (17, 40), (100, 2500)])
def test_an_epoch_is_one_adagrad_step_where_no_pairs_share_a_word(where, dim, words):
    chance = np.random.default_rng(dim)
    i = np.arange(words)
    j = chance.permutation(words)
    x = chance.uniform(0.1, 20, words)
    shapes = [(words, dim)] * 2 + [words] * 2
    start = {n: chance.normal(0, 0.15, s).astype("f4") for n, s in zip(NAMES, shapes, strict=True)}
    pairs = run(
        tiles.arrange(SparseRows(np.arange(words + 1), j.astype("i4"), x.astype("f4")), 1, 2)
    )
    settings = GloVeSettings(dim=dim, threads=2, **where)
    backend = GloVe.load(settings)(pairs, settings, start)
    rounds = list(backend.epoch(0))
    each_pair = list(
        zip(
            map(
                objective.PairTerms,
                *(start[n][r] for n, r in zip(NAMES, (i, j, i, j), strict=True)),
            ),
            x,
            strict=True,
        )
    )
    loss = sum(objective.loss(*each, settings.x_max) for each in each_pair)
    by_pair = zip(*(objective.gradients(*each, settings.x_max) for each in each_pair), strict=True)
    gradients = dict(zip(NAMES, map(np.array, by_pair), strict=True))
    assert sum(each.pairs for each in rounds) == words
    assert sum(each.loss for each in rounds) == pytest.approx(loss, rel=1e-4)
    for name, after in backend.weights().items():
        rows = i if name.startswith("centre") else j
        sums = 1 + SUM_GROWTH * gradients["centre_bias"] ** 2
        step = settings.rate * (gradients[name].T / np.sqrt(sums)).T
        np.testing.assert_allclose(after[rows], start[name][rows] - step, atol=2e-5)


def test_the_written_objective_by_hand_and_by_autograd():
    assert objective.weighting(np.array([5, 10, 50]), 10).tolist() == [0.5**0.75, 1, 1]
    untrained = objective.PairTerms(np.zeros(2), np.zeros(2), 0, 0)
    assert [round(-objective.error(untrained, x), 3) for x in (3, 6)] == [1.099, 1.792]
    pair = objective.PairTerms(np.array([0.5, -1]), np.array([2, 0.3]), 0.1, -0.4)
    loss, gradients, _g = by_autograd(
        {n: np.array([w]) for n, w in zip(NAMES, pair, strict=True)}, [0], [0], [3], 10
    )
    assert objective.loss(pair, 3, 10) == pytest.approx(loss)
    for name, ours in zip(NAMES, objective.gradients(pair, 3, 10), strict=True):
        np.testing.assert_allclose(ours, gradients[name][0])


@pytest.mark.parametrize("where", EVERYWHERE)
def test_it_fits_the_counts_and_implies_their_ratio(where):
    corpus = corpus_of("like i\n" * 3 + "like deep\n" * 6)
    model = train(corpus, dim=4, window=1, epochs=300, **where)
    like, i, deep = map(corpus.lexicon.row, ("like", "i", "deep"))
    assert diagnosis.fitted(model, like, [i, deep]) == pytest.approx([1.099, 1.792], abs=2e-3)
    ratio = diagnosis.implied_ratio(model, naive_counts(corpus, 1)[like], like, i, deep)
    assert (ratio.counted, ratio.log_implied) == (0.5, pytest.approx(-0.693, abs=2e-3))


@pytest.mark.parametrize("where", EVERYWHERE)
def test_it_learns_topics(topics, where):
    model = train(topics, dim=16, **where)
    for topic in TOPICS:
        assert {word for word, _ in neighbours(model.vectors, topic[0], 5)} == set(topic[1:])
    assert np.array_equal(model.vectors.matrix, model.weights["centre"] + model.weights["context"])


@pytest.mark.parametrize("where", ON_CPU)
def test_seeds_divergence_and_nothing_to_learn(topics, where):
    first, again = (train(topics, epochs=3, threads=1, **where).vectors.matrix for _ in range(2))
    assert np.array_equal(first, again)
    wild = train(topics, rate=1000, **where)
    assert wild.record.diverged
    assert all(math.isfinite(cosine) for _, cosine in neighbours(wild.vectors, "cat"))
    with pytest.raises(WordscopeError, match="No two words"):
        train(corpus_of("one\ntwo"), **where)


def test_the_survey_agrees_with_the_counts(topics):
    x = naive_counts(topics, 10, weighting="harmonic")
    survey = run(diagnosis.survey_counts(topics, GloVeSettings().counting))
    assert survey.pairs.tolist() == np.histogram(x[x > 0], survey.edges)[0].tolist()
    np.testing.assert_allclose(survey.x, x[survey.i, survey.j], rtol=1e-6)


def test_one_update_is_autograds_and_leaves_the_model_alone(topics):
    model = train(topics, dim=5, epochs=1)
    copy = ModelCopy(model)
    kept = model.weights["centre"].copy()
    update = glove_update(copy, 3, 7, 6.0, 0.05)
    loss, gradients, _g = by_autograd(model.weights, [3], [7], [6.0], 10)
    assert update.before.loss == pytest.approx(loss)
    assert update.after.loss < loss
    for (name, row), before, after in update.moves:
        np.testing.assert_allclose(after, before - 0.05 * gradients[name][row])
    steps = [np.linalg.norm(each.after - each.before) for each in update.moves[:2]]
    np.testing.assert_allclose(np.linalg.norm(np.subtract(*plane_of(update.moves)), axis=1), steps)
    assert glove_update(copy, 3, 7, 6.0, 0.05).before == update.before
    assert glove_update(copy.after(update.moves), 3, 7, 6.0, 0.05).before == update.after
    assert np.array_equal(model.weights["centre"], kept)


@pytest.mark.parametrize("words", [30, 700])  # the dense solver, and the sparse one
def test_ppmi_vectors_are_the_truncated_svds(words):
    chance = random.Random(0)
    lines = [[f"w{(n + chance.randrange(9)) % words}" for _ in range(6)] for n in range(4 * words)]
    lines += [[f"w{chance.randrange(words // 3)}" for _ in range(5)] for _ in range(words)]
    corpus = corpus_of("\n".join(map(" ".join, lines)))
    x = naive_counts(corpus, 2)
    with np.errstate(divide="ignore"):
        ppmi = np.maximum(np.log(x * x.sum() / np.outer(x.sum(1), x.sum(0))), 0)
    u, sizes, _v = np.linalg.svd(ppmi)
    ours = run(PPMI(corpus, PPMISettings(dim=8, window=2)).run()).vectors.matrix
    np.testing.assert_allclose(ours @ ours.T, u[:, :8] * sizes[:8] @ u[:, :8].T, atol=2e-3)

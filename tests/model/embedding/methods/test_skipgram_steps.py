"""The back ends against the written objective, and that against autograd."""

import os
import platform
import subprocess
import sys

import numba
import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from explorer.model import SkipGram, SkipGramSettings, run
from explorer.model.compute import simd
from explorer.model.embedding.analysis.one_update import ModelCopy, word2vec_update
from explorer.model.embedding.methods.word2vec import objective, spans, torch_steps, window_step
from tests.corpora import corpus_of
from tests.windows import windows_drawn

RATE = 0.05


def by_autograd(v, u, pairs):
    """The summed loss of (centre, context, noise words) triples, and v and u after one step."""
    v, u = (torch.tensor(each, dtype=torch.float64, requires_grad=True) for each in (v, u))
    loss = sum(
        -logsigmoid(u[o] @ v[c]) - sum(logsigmoid(-u[n] @ v[c]) for n in noise if n != o)
        for c, o, noise in pairs
    )
    loss.backward()
    return loss.item(), (v - RATE * v.grad).detach().numpy(), (u - RATE * u.grad).detach().numpy()


def by_the_objective(v, u, pairs):
    new_v = v.astype(float)
    new_u = u.astype(float)
    loss = 0
    for c, o, noise in pairs:
        rows = [int(o), *(int(n) for n in noise if n != o)]
        arguments = (v[c].astype(float), u[rows].astype(float))
        of_v, of_u = objective.gradients(*arguments)
        loss += objective.losses(*arguments).sum()
        new_v[c] -= RATE * of_v
        np.subtract.at(new_u, rows, RATE * of_u)
    return loss, new_v, new_u


def test_the_written_objective_is_autograds():
    v, u = np.random.default_rng(0).normal(size=(2, 6, 4))
    pairs = [(0, 1, [2, 3, 3, 1]), (0, 2, [5]), (4, 4, [0, 2])]
    for ours, theirs in zip(by_the_objective(v, u, pairs), by_autograd(v, u, pairs), strict=True):
        np.testing.assert_allclose(ours, theirs)


@numba.njit
def kernel_step(v, u, dim, on, g):
    return simd.total(window_step.step(v, u, dim, on, RATE, g))


@pytest.mark.parametrize("size", [0.3, 3.0])  # the larger one saturates the sigmoid
@pytest.mark.parametrize(
    ("dim", "centres", "noise"),
    [(100, 10, [0, 3, 7, 7, 2]), (1, 1, [5]), (17, 7, [3, 3]), (32, 3, [1, 2, 4]), (300, 4, [9])],
)
def test_the_kernel_step(dim, centres, noise, size):
    random = np.random.default_rng(dim)
    v, u = simd.aligned_rows(12, dim), simd.aligned_rows(12, dim)
    v[:, :dim], u[:, :dim] = random.normal(0, size, (2, 12, dim))
    around = random.permutation(12)
    loss, new_v, new_u = by_the_objective(v, u, [(c, 3, noise) for c in around[:centres]])
    targets = np.full(2 * window_step.ROW, 3)
    targets[1 : len(noise) + 1] = noise
    signs = -(targets != 3).astype("f4")
    signs[0] = 1
    on = window_step.WindowStep(around * v.shape[1], centres, targets * u.shape[1], signs, 0)
    found = kernel_step(v, u, dim, on, simd.aligned_rows(5, window_step.TILE))
    assert found == pytest.approx(loss, rel=1e-5, abs=1e-6)
    np.testing.assert_allclose(v, new_v, atol=1e-5 * size)
    np.testing.assert_allclose(u, new_u, atol=1e-5 * size)


@pytest.mark.parametrize(("window", "negatives"), [(1, 1), (4, 5), (3, 6), (8, 20)])
def test_an_epoch_of_the_kernel_sums_the_gradients_of_its_pairs(window, negatives):
    """At a tiny rate the order of steps hardly matters. The draws are repeated here."""
    random = np.random.default_rng(window)
    lines = (" ".join(f"w{n}" for n in random.integers(200, size=k)) for k in (1, 2, 40, 300, 9))
    corpus = corpus_of("\n".join(lines), min_count=1)
    sizes = {"dim": 20, "window": window, "negatives": negatives, "sample": 0, "rate": 2e-5}
    settings = SkipGramSettings(**sizes, epochs=1, threads=1, backend="kernel", device="cpu")
    v, u = random.normal(0, 0.1, (2, corpus.vocabulary.size, 20)).astype("f4")
    running = SkipGram.load(settings)(spans.Material(corpus), settings, {"centre": v})
    running.state()["context"][...] = u
    (found,) = running.epoch(0)

    windows = windows_drawn(corpus, settings)
    pairs = [(c, o, noise) for around, o, noise in windows for c in around]
    loss, new_v, new_u = by_the_objective(v, u, pairs)
    assert (found.pairs, found.loss) == (len(pairs), pytest.approx(loss, rel=1e-3))
    for moved, old, new in zip(running.weights().values(), (v, u), (new_v, new_u), strict=True):
        expected = (new - old) * settings.rate / RATE
        assert np.linalg.norm(moved - old - expected) < 0.02 * np.linalg.norm(expected)


def test_many_copies_of_one_word_do_not_overshoot():
    corpus = corpus_of(("哈 " * 300 + "好 笑\n") * 30)
    settings = SkipGramSettings(window=20, sample=0, epochs=5, threads=1, device="cpu")
    model = run(SkipGram(corpus, settings).run())
    assert not model.record.diverged
    assert model.record.loss[-1] < 0.2


@pytest.mark.skipif(
    simd.LANES == 8 or platform.machine() not in ("x86_64", "AMD64"),
    reason="the eight-lane code is what the other tests run here",
)
@pytest.mark.slow
def test_eight_lanes_as_on_processors_without_avx512():
    narrow = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"}
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_the_kernel_step"]
    done = subprocess.run(command, env=os.environ | narrow, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def pairs_of(batch):
    return [
        (batch.centres[strip, place], batch.targets[strip, at, 0], batch.targets[strip, at, 1:])
        for strip, at, place in batch.paired.nonzero()
    ]


def test_the_torch_step():
    torch.manual_seed(0)
    v, u = torch.randn(2, 40, 20) * 0.4
    batch = torch_steps.WindowBatch(
        torch.randint(40, (3, 8)), torch.randint(40, (3, 4, 6)), torch.rand(3, 4, 8) < 0.5
    )
    batch.targets[:, 0, 2] = batch.targets[:, 0, 0]  # a noise word that is the true context
    loss, new_v, new_u = by_the_objective(v.numpy(), u.numpy(), pairs_of(batch))
    totals = torch_steps.step(v, u, batch, RATE, torch_steps.skipgram_gradients, None)
    assert totals.tolist() == pytest.approx([loss, batch.paired.sum().item()], rel=1e-5)
    np.testing.assert_allclose(v, new_v, atol=1e-6)
    np.testing.assert_allclose(u, new_u, atol=1e-6)


def test_a_crowded_word_moves_as_far_as_by_one_step_after_another():
    """All of u shares direction 0, along which a plain sum overshoots. Direction 1 is to be learnt.

    A single factor that stopped the overshoot would leave little of the step along 1.
    """
    windows, dim = 150, 100
    random = np.random.default_rng(0)
    u = random.normal(0, 0.03, (windows, 6, dim)) + 2 * np.eye(dim)[0]
    u[:, 0, 1] += 0.1
    start = -0.6 * np.eye(dim)[0]
    expected = start.copy()
    for rows in u:
        expected -= RATE * objective.gradients(expected, rows)[0]
    batch = torch_steps.WindowBatch(
        torch.zeros(windows, 1, dtype=int),
        torch.arange(windows * 6).view(windows, 1, 6),
        torch.ones(windows, 1, 1, dtype=bool),
    )
    v, u = torch.tensor(start[None]), torch.tensor(u).flatten(0, 1)
    torch_steps.step(v, u, batch, RATE, torch_steps.skipgram_gradients, None)
    assert expected[0] < v[0, 0] < start[0]
    assert v[0, 1].item() == pytest.approx(expected[1], rel=0.1)


def test_the_update_that_is_stepped_through(topics):
    model = run(SkipGram(topics, SkipGramSettings(dim=6, epochs=2)).run())
    v = model.weights["centre"]
    u = model.weights["context"]
    noise = [5, 9, 5]
    update = word2vec_update(ModelCopy(model), [1], 2, noise, RATE)
    loss, new_v, new_u = by_autograd(v, u, [(1, 2, noise)])
    assert update.losses.sum() == pytest.approx(loss)
    assert update.loss_after == pytest.approx(by_autograd(new_v, new_u, [(1, 2, noise)])[0])
    for (name, row), _before, after in update.moves[1:]:
        np.testing.assert_allclose(after, (new_v if name == "centre" else new_u)[row])
    untrained = word2vec_update(ModelCopy(model, SkipGram.starting_weights), [1], 2, noise, RATE)
    assert untrained.sigmoids.tolist() == [0.5] * 4

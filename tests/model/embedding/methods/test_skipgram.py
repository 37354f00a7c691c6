import math
import random

import numpy as np
import pytest
import torch

from explorer.model import SkipGram, SkipGramSettings, WordscopeError, analogy, neighbours, run
from explorer.model.embedding.methods.word2vec import kernel, torch_backend, torch_steps
from explorer.model.embedding.methods.word2vec.sampling import (
    alias_table,
    keep_probabilities,
    noise_probabilities,
)
from explorer.model.embedding.methods.word2vec.spans import Material
from explorer.model.embedding.subwords import find_subwords
from explorer.model.training.record import TrainingProgress
from tests.corpora import TOPICS, corpus_of, documents_of
from tests.devices import EVERYWHERE, ON_CPU


def train(corpus, **settings):
    return run(SkipGram(corpus, SkipGramSettings(**settings)).run())


def backend_for(corpus, **settings):
    settings = SkipGramSettings(dim=4, epochs=1, threads=2, **settings)
    kind = SkipGram.load(settings)
    means = run(find_subwords(corpus.lexicon.words))[1] if settings.subwords else None
    rows = means.shape[1] if settings.subwords else corpus.vocabulary.size
    return kind(Material(corpus, means), settings, {"centre": np.zeros((rows, 4), np.float32)})


@pytest.fixture(scope="module")
def ragged():
    """Documents of all lengths, with punctuation and rare words between the others."""
    chance = random.Random(1)
    tokens = [f"w{n}" for n in range(200)] + [","] * 50
    lengths = [*chance.choices([1, 2, 3, 9, 40], k=2000), 5000]
    lines = [
        " ".join(chance.choices(tokens, k=n)) + f" rare{at} w0" for at, n in enumerate(lengths)
    ]
    return corpus_of("\n".join(lines), min_count=2)


@pytest.mark.parametrize("where", EVERYWHERE)
def test_it_learns_topics_and_an_analogy(topics, where):
    model = train(topics, dim=16, epochs=25, sample=0, **where)
    for topic in TOPICS:
        assert {word for word, _ in neighbours(model.vectors, topic[0], 5)} == set(topic[1:])
    assert analogy(model.vectors, "man", "king", "woman")[0][0] == "queen"
    assert len(model.record.loss) == 25
    assert model.record.loss[-1] < 0.8 * model.record.loss[0]


@pytest.mark.parametrize("where", EVERYWHERE)
def test_windows_cover_every_pair_and_cross_no_document(ragged, where):
    lengths = np.array([sum(w[0] == "w" for w in words) for words in documents_of(ragged)])
    rounds = list(backend_for(ragged, window=1, sample=0, **where).epoch(0))
    pairs = sum(each.pairs for each in rounds)
    assert pairs == (2 * (lengths - 1)).sum()
    assert rounds[-1].fraction == 1
    # All vectors are zero, so each term is log 2; about one noise word in 200 is skipped.
    assert sum(each.loss for each in rounds) / pairs == pytest.approx(6 * math.log(2), rel=0.01)
    # A window of 4 is narrowed at random, so distance d is used (5 − d) times in 4.
    expected = sum(2 * np.maximum(lengths - d, 0).sum() * (5 - d) / 4 for d in range(1, 5))
    rounds = backend_for(ragged, window=4, sample=0, **where).epoch(0)
    assert sum(each.pairs for each in rounds) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("where", EVERYWHERE)
def test_subsampling_keeps_the_expected_share(where):
    corpus = corpus_of("a a a a a a a b c d " * 10_000)
    counts = corpus.vocabulary.counts
    pairs = sum(each.pairs for each in backend_for(corpus, window=1, sample=0.02, **where).epoch(0))
    assert pairs / 2 == pytest.approx(keep_probabilities(counts, 0.02) @ counts, rel=0.015)


def test_the_distributions_are_gensims(topics):
    from gensim.models import Word2Vec  # a machine that runs only the GPU's tests may lack it

    theirs = Word2Vec(min_count=1, sample=0.005)
    theirs.build_vocab(documents_of(topics))
    order = [theirs.wv.key_to_index[word] for word in topics.vocabulary.words]
    counts = topics.vocabulary.counts
    kept = theirs.wv.expandos["sample_int"][order] / 2**32
    np.testing.assert_allclose(keep_probabilities(counts, 0.005), kept, atol=1e-6)
    noise = np.diff(theirs.cum_table, prepend=0)[order] / theirs.cum_table[-1]
    np.testing.assert_allclose(noise_probabilities(counts), noise, atol=1e-6)
    chance, alias = alias_table(noise_probabilities(counts))
    drawn = (chance + np.bincount(alias, 1 - chance, len(counts))) / len(counts)
    np.testing.assert_allclose(drawn, noise, atol=1e-6)


def test_both_back_ends_draw_noise_by_that_distribution():
    corpus = corpus_of(" ".join(["a"] * 810 + ["b"] * 160 + ["c"] * 10))
    expected = np.array([27, 8, 1]) / 36
    options = {"negatives": 50, "sample": 0, "device": "cpu"}
    on_cpu = backend_for(corpus, backend="kernel", **options)
    list(on_cpu.epoch(0))
    (used,) = on_cpu._buffers
    targets = used.targets.reshape(-1, 9, 8)[:980, :, :6].reshape(980, -1) // used.near.v.shape[1]
    on_torch = backend_for(corpus, backend="torch", **options)
    chance = torch.Generator()
    batch = on_torch.batch(on_torch.subsample(chance), torch.arange(60), chance)
    for noise in (targets[:, 1:51], batch.targets[..., 1:].numpy()):
        np.testing.assert_allclose(np.bincount(noise.ravel()) / noise.size, expected, atol=0.008)


@pytest.mark.parametrize("where", ON_CPU)
def test_the_same_seed_on_one_thread_gives_the_same_vectors(topics, where):
    first, again, other = (
        train(topics, epochs=3, threads=1, seed=seed, **where).vectors.matrix for seed in (7, 7, 8)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("where", EVERYWHERE)
def test_stopping_keeps_the_model_so_far(topics, where):
    trainer = SkipGram(topics, SkipGramSettings(epochs=50_000, threads=1, **where))
    seen = []

    def report(progress):
        if isinstance(progress, TrainingProgress) and progress.fraction > 2 / 50_000:
            seen.append(trainer.snapshot().vectors.matrix)
            trainer.stop()

    model = run(trainer.run(), report)
    assert 0 < model.record.completed < 0.5
    assert np.array_equal(model.vectors.matrix, *seen)


def test_a_diverging_run_keeps_its_last_good_state(topics):
    """With torch, the damping keeps any rate from blowing up."""
    model = train(topics, epochs=30, rate=100, sample=0, backend="kernel")
    assert model.record.diverged
    assert model.record.completed < 1
    assert all(math.isfinite(cosine) for _, cosine in neighbours(model.vectors, "cat"))


def test_a_small_corpus_gets_more_epochs():
    epochs = [SkipGramSettings().for_corpus(n).epochs for n in (4, 2_000_000, 100_000_000)]
    assert epochs == [100, 15, 5]
    assert SkipGramSettings(epochs=2, sample=0.1).for_corpus(4) == SkipGramSettings(
        epochs=2, sample=0.1
    )
    assert len(train(corpus_of("I like deep learning")).record.loss) == 100


@pytest.mark.parametrize("where", EVERYWHERE)
def test_corpora_with_nothing_to_learn(where):
    with pytest.raises(WordscopeError, match="No two words"):
        train(corpus_of("one\ntwo\nthree"), epochs=2, **where)
    with pytest.raises(WordscopeError, match=r"minimum count of 5.*“a”, has a count of 2"):
        train(corpus_of("a b a", min_count=5), **where)


@pytest.mark.parametrize("sample", [1e-30, 1e-11])  # none is kept; too few are
def test_subsampling_that_leaves_nothing_is_named(topics, sample):
    with pytest.raises(WordscopeError, match=f"Subsampling at {sample:g}.*--sample"):
        train(topics, sample=sample, epochs=20)


def test_the_back_end_follows_the_device():
    settings = SkipGramSettings()
    chosen = [settings.on(each, "auto").backend for each in ("cpu", "mps", "cuda:1")]
    assert chosen == ["kernel", "torch", "torch"]
    assert SkipGramSettings(backend="kernel").wanted_device() == "cpu"
    with pytest.raises(WordscopeError, match="only on the CPU"):
        SkipGramSettings(device="cuda", backend="kernel").wanted_device()


@pytest.mark.parametrize("subwords", [False, True])
@pytest.mark.parametrize("gradients", [torch_steps.skipgram_gradients, torch_steps.cbow_gradients])
def test_a_batch_never_waits_for_the_host(topics, gradients, subwords):
    """Meta tensors have no values, so any read on the host, or any stray CPU tensor, raises."""
    settings = SkipGramSettings(dim=4, sample=0)
    object.__setattr__(settings, "device", "meta")
    means = run(find_subwords(topics.lexicon.words))[1] if subwords else None
    start = np.zeros((topics.vocabulary.size, 4), np.float32)
    backend = torch_backend.Word2VecTorchBackend(
        Material(topics, means), settings, {"centre": start}
    )
    batch = backend.batch(torch.arange(500, device="meta"), torch.arange(9, device="meta"), None)
    used = backend._pieces.used_by(batch.centres, 20, 50) if subwords else None
    assert torch_steps.step(*backend._matrices.values(), batch, 0.1, gradients, used).is_meta


@pytest.mark.parametrize("subwords", [False, True])
@pytest.mark.parametrize("fitting", [3, 0])
def test_out_of_memory_gives_smaller_batches_while_any_fit(ragged, monkeypatch, fitting, subwords):
    def pairs():
        backend = backend_for(
            ragged, backend="torch", device="cpu", window=1, sample=0, subwords=subwords
        )
        return sum(each.pairs for each in backend.epoch(0))

    expected = pairs()
    step = torch_backend.step

    def cramped(v, u, batch, *others):
        if len(batch.centres) > fitting:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return step(v, u, batch, *others)

    monkeypatch.setattr(torch_backend, "step", cramped)
    if fitting:
        assert pairs() == expected
    else:
        with pytest.raises(torch.OutOfMemoryError):
            pairs()


def test_the_kernel_is_compiled_once_and_releases_the_gil(topics):
    train(topics, epochs=1, dim=7, window=2, negatives=9, backend="kernel")
    assert kernel.train_spans.targetoptions["nogil"]
    assert len(kernel.train_spans.signatures) == 1

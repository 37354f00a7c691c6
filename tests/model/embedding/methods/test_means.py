"""CBOW and subwords: every back end against autograd, and the pieces against gensim."""

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from explorer import model as ws
from explorer.model.embedding.analysis.one_update import ModelCopy, word2vec_update
from explorer.model.embedding.methods.word2vec import spans, torch_backend, torch_steps
from explorer.model.embedding.methods.word2vec.torch_pieces import SubwordTable
from explorer.model.embedding.queries import Term, ask
from explorer.model.embedding.subwords import find_subwords, pieces_of
from tests.corpora import TOPICS, corpus_of, topic_text
from tests.devices import EVERYWHERE, ON_CPU
from tests.windows import windows_drawn

WAYS = [(ws.CBOW, False), (ws.CBOW, True), (ws.SkipGram, True)]


def by_autograd(v, u, means, windows, is_cbow):
    """The summed loss, the pairs, and the steps of v and u at rate 1.

    `means` makes the words' vectors from the rows of v. A row takes the whole gradient of each
    mean that it is in.
    """
    words = means @ v.astype(float)
    u = torch.tensor(u, dtype=torch.float64, requires_grad=True)
    of_v = np.zeros(v.shape)
    losses = []
    for around, o, noise in windows:
        for group in filter(len, [around] if is_cbow else [[c] for c in around]):
            mean = torch.tensor(words[group].mean(axis=0), requires_grad=True)
            rows = [int(n) for n in noise if n != o]
            loss = -logsigmoid(u[int(o)] @ mean) - logsigmoid(-u[rows] @ mean).sum()
            loss.backward()
            losses.append(loss.item())
            of_v -= np.outer((means[group] > 0).sum(axis=0), mean.grad)
    return sum(losses), len(losses), of_v, -u.grad.numpy()


def dense(sparse, words):
    return np.eye(words) if sparse is None else sparse.toarray()


@pytest.mark.parametrize("word", ["where", "a", "banana", "naïve", "国王", "T恤"])
def test_the_pieces_are_gensims(word):
    from gensim.models.fasttext import compute_ngrams  # a machine for the GPU's tests may lack it

    lengths = (1, 2) if word in ("国王", "T恤") else (3, 6)
    assert sorted(pieces_of(word)) == sorted(set(compute_ngrams(word, *lengths)) - {"<", ">"})


def test_pieces_share_a_row_just_when_they_have_the_same_words():
    words = ["king", "kings", "sing", "kingdom", "国王", "女王"]
    subwords, means = ws.run(find_subwords(words))
    holders = [tuple(w for w in words if piece in pieces_of(w)) for piece in subwords.pieces]
    rows = dict(zip(holders, subwords.rows.tolist(), strict=True))
    assert [rows[each] for each in holders] == subwords.rows.tolist()
    assert len(set(rows.values())) == len(rows) == means.shape[1]
    assert [rows[word,] for word in words] == list(range(6))
    assert [words[at] for at in subwords.examples] == [each[0] for each in holders]
    v = np.random.default_rng(0).normal(size=(len(rows), 3))
    for at, word in enumerate(words):
        parts = [v[at], *(v[subwords.rows[subwords.pieces.index(p)]] for p in pieces_of(word))]
        np.testing.assert_allclose((means @ v)[at], np.mean(parts, axis=0), atol=1e-6)


@pytest.mark.parametrize(("method", "subwords"), WAYS)
@pytest.mark.parametrize(("window", "negatives"), [(1, 1), (4, 8)])
def test_an_epoch_of_the_kernel(method, subwords, window, negatives):
    """At a tiny rate the order of steps hardly matters."""
    random = np.random.default_rng(window)
    lines = (" ".join(f"w{n}" for n in random.integers(200, size=k)) for k in (1, 2, 40, 200, 9))
    corpus = corpus_of("\n".join(lines), min_count=1)
    sizes = {"dim": 20, "window": window, "negatives": negatives, "sample": 0, "rate": 4e-5}
    settings = method.settings_type(**sizes, epochs=1, threads=1, backend="kernel")
    sparse = ws.run(find_subwords(corpus.lexicon.words))[1] if subwords else None
    means = dense(sparse, corpus.vocabulary.size)
    u, v = (random.normal(0, 0.1, (rows, 20)).astype("f4") for rows in means.shape)
    running = method.load(settings)(spans.Material(corpus, sparse), settings, {"centre": v})
    running.state()["context"][...] = u
    (found,) = running.epoch(0)
    windows = windows_drawn(corpus, settings)
    loss, pairs, *steps = by_autograd(v, u, means, windows, settings.is_cbow)
    assert (found.pairs, found.loss) == (pairs, pytest.approx(loss, rel=1e-3))
    for moved, old, step in zip(running.weights().values(), (v, u), steps, strict=True):
        expected = settings.rate * step
        assert np.linalg.norm(moved - old - expected) < 0.02 * np.linalg.norm(expected)


@pytest.mark.parametrize(("method", "subwords"), WAYS)
def test_the_torch_step(method, subwords):
    torch.manual_seed(0)
    is_cbow = method is ws.CBOW
    gradients = torch_steps.cbow_gradients if is_cbow else torch_steps.skipgram_gradients
    sparse = ws.run(find_subwords([f"{n:03}x{n:03}" for n in range(40)]))[1] if subwords else None
    means = dense(sparse, 40)
    u, v = (torch.randn(rows, 20) * 0.4 for rows in means.shape)
    batch = torch_steps.WindowBatch(
        torch.randint(40, (3, 8)), torch.randint(40, (3, 4, 6)), torch.rand(3, 4, 8) < 0.4
    )
    batch.targets[:, 0, 2] = batch.targets[:, 0, 0]  # a noise word that is the true one
    batch.paired[1, 1] = False  # a word that is alone in its document
    windows = [
        (centres[paired].tolist(), targets[0], targets[1:])
        for centres, *strip in zip(*batch, strict=True)
        for targets, paired in zip(*strip, strict=True)
    ]
    old = [v.numpy().copy(), u.numpy().copy()]
    loss, pairs, *steps = by_autograd(*old, means, windows, is_cbow)
    used = None
    if subwords:
        parts = (sparse.indptr.astype(int), sparse.indices.astype(int), sparse.data)
        pieces = SubwordTable(*map(torch.tensor, parts))
        used = pieces.used_by(batch.centres, *pieces.sizes(batch.centres.view(1, -1))[0].tolist())
    totals = torch_steps.step(v, u, batch, 0.05, gradients, used)
    assert totals.tolist() == pytest.approx([loss, pairs], rel=1e-5)
    for moved, before, expected in zip((v, u), old, steps, strict=True):
        np.testing.assert_allclose(moved, before + 0.05 * expected, atol=1e-5)


@pytest.mark.parametrize(("method", "subwords"), WAYS)
def test_the_update_that_is_stepped_through(topics, method, subwords):
    model = ws.run(method(topics, method.settings_type(dim=6, epochs=2, subwords=subwords)).run())
    sparse = ws.run(find_subwords(model.lexicon.words))[1] if subwords else None
    means = dense(sparse, len(model.vectors))
    name = "pieces" if subwords else "centre"
    v, u = model.weights[name], model.weights["context"]
    around = [model.lexicon.rows[word] for word in ("火車", "汽車", "火車")]
    around = around if method is ws.CBOW else around[:1]
    update = word2vec_update(ModelCopy(model), around, 2, [5, 9, 5], 0.05)
    loss, _pairs, of_v, of_u = by_autograd(v, u, means, [(around, 2, [5, 9, 5])], True)
    new = {name: v + 0.05 * of_v, "context": u + 0.05 * of_u}
    assert update.losses.sum() == pytest.approx(loss)
    for (weight, row), _before, after in update.moves[1:]:
        np.testing.assert_allclose(after, new[weight][row], atol=1e-6)
    after = by_autograd(*new.values(), means, [(around, 2, [5, 9, 5])], True)[0]
    assert update.loss_after == pytest.approx(after, rel=1e-5)


@pytest.mark.parametrize("where", EVERYWHERE)
@pytest.mark.parametrize(("method", "subwords"), WAYS)
def test_it_learns_the_topics(topics, method, subwords, where):
    options = {"dim": 16, "epochs": 3, "sample": 0, "threads": 1}
    settings = method.settings_type(**options, subwords=subwords, **where)
    vectors = ws.run(method(topics, settings).run()).vectors
    for first, *others in TOPICS:
        assert {word for word, _cosine in ws.neighbours(vectors, first, 5)} == set(others)


@pytest.mark.parametrize(("method", "subwords"), [(ws.SkipGram, False), (ws.CBOW, True)])
def test_batches_crowded_with_few_words_reach_the_kernels_loss(monkeypatch, method, subwords):
    """Each step sums a hundred uses of every word, from the first, when there is no curvature."""
    monkeypatch.setattr(torch_backend, "_SMALL_BATCH", 1024)
    monkeypatch.setattr(torch_backend, "_FEWEST_BATCHES", 1)
    corpus = corpus_of(topic_text(300))
    options = {"dim": 16, "epochs": 80, "sample": 0, "threads": 1, "subwords": subwords}
    by_kernel, by_torch = (
        ws.run(method(corpus, method.settings_type(**options, **where.values[0])).run()).record
        for where in ON_CPU
    )
    assert by_torch.loss[-1] == pytest.approx(by_kernel.loss[-1], rel=0.05)


@pytest.mark.parametrize(
    ("asked", "rate"),
    [({}, 0.05), ({"subwords": True}, 0.1), ({"subwords": True, "rate": 0.05}, 0.05)],
)
def test_cbow_trains_at_the_rate_that_it_records(topics, asked, rate):
    def trained(**options):
        settings = ws.CBOW.settings_type(dim=6, epochs=1, threads=1, device="cpu", **options)
        return ws.run(ws.CBOW(topics, settings).run())

    model = trained(**asked)
    assert (model.record.asked["rate"], model.record.settings["rate"]) == (asked.get("rate"), rate)
    expected = trained(**asked | {"rate": rate}).vectors.matrix
    np.testing.assert_array_equal(model.vectors.matrix, expected)


def test_an_unseen_word_gets_the_mean_of_its_known_pieces(topics, tmp_path):
    settings = ws.SkipGramSettings(dim=16, epochs=5, sample=0, subwords=True, device="cpu")
    ws.run(
        ws.save_embedding(ws.run(ws.SkipGram(topics, settings).run()), tmp_path / "m.safetensors")
    )
    model = ws.run(ws.load_embedding(tmp_path / "m.safetensors"))
    vectors = model.vectors
    rows = dict(zip(model.subwords.pieces, model.subwords.rows, strict=True))
    parts = model.weights["pieces"][[rows["車"], rows["車>"]]]
    np.testing.assert_allclose(vectors["馬車"], parts.mean(axis=0))
    assert {each.text for each in vectors.made_of("馬車")} == {"車", "車>"}
    assert sum(each.share for each in vectors.made_of("Guitars")) == pytest.approx(1)
    answer = ask(vectors, [Term(1, "Guitars")], 3)
    assert {word for word, _cosine in answer.ranking} <= set(TOPICS[1])
    assert "never seen" in answer.caution and "guitars" not in vectors
    for hopeless in ("qqq", "guitar piano"):
        with pytest.raises(ws.WordscopeError, match="never seen"):
            vectors[hopeless]

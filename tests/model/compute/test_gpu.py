"""What runs only on a GPU, against the CPU; and what can be shown of it without one."""

import threading
from contextlib import nullcontext

import numpy as np
import pytest
import torch

from explorer import model as ws
from explorer.model.catalogue import KINDS
from explorer.model.compute import graphs
from explorer.model.compute.torch_devices import device_work
from explorer.model.embedding.methods.word2vec.spans import Material
from explorer.model.embedding.subwords import find_subwords
from explorer.model.networks.architectures.recurrent.gru import GRU, Recurrence
from explorer.model.networks.data import batches
from explorer.model.networks.training import learner as learning
from explorer.model.networks.training.learner import Learner
from tests.corpora import corpus_of, topic_text
from tests.devices import GPU, NEEDS_CUDA, NEEDS_GPU
from tests.networks import (
    CELLS,
    SMALL,
    labelled_rows,
    language_trainer,
    reversal_trainer,
    table_of,
    with_its_module,
)


def classifier_trainer(**settings):
    return ws.Classifier(table_of(labelled_rows()), ws.ClassifierSettings(**SMALL | settings))


def recall_trainer(**settings):
    return ws.Recall(ws.RecallSettings(**SMALL | {"wording": "en"} | settings))


TRAINERS = [language_trainer, classifier_trainer, recall_trainer, reversal_trainer]
BUILDS = [
    *(pytest.param({"cell": each}, id=each) for each in CELLS),
    pytest.param({"architecture": "transformer", "hidden": 16, "dim": 16}, id="transformer"),
]


@NEEDS_CUDA
@pytest.mark.parametrize("method", [ws.SkipGram, ws.CBOW])
@pytest.mark.parametrize(
    ("dim", "window", "negatives", "subwords"),
    [
        (100, 5, 5, False),
        (1, 1, 1, False),
        (33, 20, 6, True),
        (512, 3, 20, False),
        (64, 2, 5, True),
    ],
)
def test_the_cuda_kernel_takes_the_cpu_kernels_steps(method, dim, window, negatives, subwords):
    """They make the same draws, and at a tiny rate the order of the steps hardly matters."""
    random = np.random.default_rng(0)
    lengths = [*random.choice([1, 2, 9, 40], 300), 3000]
    lines = (" ".join(f"w{n}" for n in random.integers(300, size=each)) for each in lengths)
    corpus = corpus_of("\n".join(lines), min_count=18)
    words = corpus.vocabulary.size
    means = ws.run(find_subwords(corpus.lexicon.words))[1] if subwords else None
    v, u = (
        random.normal(0, 0.3, (rows, dim)).astype("f4")
        for rows in (means.shape[1] if subwords else words, words)
    )
    sizes = {"dim": dim, "window": window, "negatives": negatives, "subwords": subwords}
    sizes |= {"sample": 0.002, "rate": 2e-5, "epochs": 1, "threads": 1, "backend": "kernel"}
    found = []
    for device in ("cpu", "cuda"):
        settings = method.settings_type(**sizes, device=device)
        running = method.load(settings)(Material(corpus, means), settings, {"centre": v})
        running.state()["context"][...] = u if device == "cpu" else torch.tensor(u)
        loss, pairs, _fractions = np.sum(list(running.epoch(0)), axis=0)
        found.append((loss, pairs, np.vstack([*running.weights().values()]) - np.vstack([v, u])))
    (loss, pairs, moves), (gpu_loss, gpu_pairs, gpu_moves) = found
    assert gpu_pairs == pairs
    assert gpu_loss == pytest.approx(loss, rel=2e-3)
    assert np.linalg.norm(gpu_moves - moves) < 0.02 * np.linalg.norm(moves)


@NEEDS_GPU
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_network_learns_as_on_the_cpu(trainer, build, monkeypatch):
    """Without dropout or <unk>, whose draws differ between devices."""
    monkeypatch.setattr(batches.Batches, "cut", _without_word_dropout(batches.Batches.cut))
    settings = {**build, "epochs": 2, "dropout": 0, "layers": 2, "rate": 0.002}
    on_cpu, on_gpu = (ws.run(trainer(**settings, device=d).run()).record for d in ("cpu", GPU))
    assert on_gpu.loss == pytest.approx(on_cpu.loss, rel=0.01)
    assert on_gpu.validation[-1]["loss"] == pytest.approx(on_cpu.validation[-1]["loss"], rel=0.01)
    assert on_gpu.loss[1] < on_gpu.loss[0]


def _without_word_dropout(cut):
    return lambda self, rows, shape, _random=None: cut(self, rows, shape)


class Uncaptured:
    """Stands in for `Graphs` on the CPU, and takes each step afresh."""

    on_own_stream = nullcontext

    def __init__(self, optimiser, _random):
        self._optimiser = optimiser

    def replay(self, step, rows, shape, rate):
        self._optimiser.param_groups[0]["lr"] = rate
        return step(rows, shape)


@pytest.mark.parametrize("build", [BUILDS[1], BUILDS[-1]])
@pytest.mark.parametrize("trainer", TRAINERS)
def test_the_padding_of_a_rounded_shape_changes_no_loss(trainer, build, monkeypatch):
    monkeypatch.setattr(batches.Batches, "cut", _without_word_dropout(batches.Batches.cut))
    settings = {**build, "dropout": 0, "batch": 8}
    exact = ws.run(trainer(**settings).run())
    monkeypatch.setattr(learning, "has_graphs", lambda _device: True)
    monkeypatch.setattr(learning, "Graphs", Uncaptured)
    padded = ws.run(trainer(**settings).run())
    assert padded.record.loss == pytest.approx(exact.record.loss, rel=1e-4)


@NEEDS_CUDA
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("trainer", TRAINERS)
def test_graphs_take_the_steps_that_they_recorded_with_fresh_dropout(trainer, build, monkeypatch):
    settings = {**build, "device": "cuda", "epochs": 2, "dropout": 0.3}
    replayed, learner = with_its_module(trainer(**settings))
    assert learner._graphs._graphs
    monkeypatch.setattr(graphs, "_MOST_GRAPHS", 0)
    plain = ws.run(trainer(**settings).run())
    assert replayed.record.loss == pytest.approx(plain.record.loss, rel=1e-4)


@NEEDS_CUDA
def test_a_card_without_room_for_graphs_trains_without_them(monkeypatch):
    settings = {"device": "cuda", "epochs": 2, "dropout": 0.3}
    roomy = ws.run(reversal_trainer(**settings).run())
    clip = torch.nn.utils.clip_grad_norm_
    recordings = []

    def cramped(*arguments):
        recordings.append(torch.cuda.is_current_stream_capturing())
        if recordings[-1] and sum(recordings) > 1:
            torch.empty(2**40, device="cuda")
        return clip(*arguments)

    monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", cramped)
    network = ws.run(reversal_trainer(**settings).run())
    assert sum(recordings) == 2
    assert network.record.loss == pytest.approx(roomy.record.loss, rel=1e-4)


@NEEDS_GPU
@pytest.mark.parametrize("then", ["cpu", GPU])
@pytest.mark.parametrize("kind", ["skipgram", "glove", "lm"])
def test_a_checkpoint_from_a_gpu_goes_on_there_or_on_the_cpu(kind, then, topics):
    def trainer(device):
        sizes = SMALL | {"dropout": 0} if kind == "lm" else {"dim": 16}
        settings = KINDS[kind].settings_type(**sizes | {"epochs": 4, "device": device})
        return KINDS[kind].make(topics, settings)

    first = trainer(GPU)
    checkpoints = []
    whole = ws.run(first.run(), lambda _progress: checkpoints.append(first.checkpoint()))
    second = trainer(then)
    second.resume_from = [each for each in checkpoints if each and 0 < each.fraction < 0.6][-1]
    resumed = ws.run(second.run())
    assert resumed.record.settings["device"] == then
    assert resumed.record.loss == pytest.approx(whole.record.loss, rel=0.05)


@pytest.mark.parametrize("device", ["cpu", pytest.param(GPU, id="gpu", marks=NEEDS_GPU)])
def test_a_time_estimate_on_another_thread_leaves_a_training_as_it_was(device):
    settings = {"device": device, "epochs": 6, "dropout": 0.3}
    alone = ws.run(reversal_trainer(**settings).run())
    is_over = threading.Event()
    estimates = []

    def estimate():
        while not is_over.is_set():
            estimates.append(ws.run(reversal_trainer(**settings, seed=2).estimate()))
        estimates.append(None)

    other = threading.Thread(target=estimate)
    other.start()
    try:
        beside = ws.run(reversal_trainer(**settings).run())
    finally:
        is_over.set()
        other.join()
    assert estimates[-1] is None
    assert beside.record.loss == pytest.approx(alone.record.loss, rel=1e-4)


@NEEDS_CUDA
def test_memory_goes_back_to_the_card():
    ws.run(language_trainer(device="cuda").run())  # cuBLAS keeps a workspace from its first use
    before = torch.cuda.memory_reserved()
    ws.run(language_trainer(device="cuda", hidden=2000, epochs=2).run())
    ws.run(ws.SkipGram(corpus_of(topic_text()), ws.SkipGramSettings(device="cuda")).run())
    assert torch.cuda.memory_reserved() <= before + 2**22


@pytest.mark.parametrize("cell", ["rnn", "gru"])
@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_networks_step_never_waits_for_the_host(trainer, cell, monkeypatch):
    """Meta tensors have no values, so any read on the host, or any stray CPU tensor, raises."""
    made = trainer(cell=cell, dropout=0.2)
    dataset, recipe = ws.run(made._prepare())
    object.__setattr__(made.settings, "device", "meta")
    generator = torch.Generator
    monkeypatch.setattr(torch, "Generator", lambda *_device: generator())
    monkeypatch.setattr(torch.optim, "AdamW", lambda weights, *_, **__: torch.optim.SGD(weights))
    learner = Learner(made.settings, dataset, recipe, None)
    rows = np.arange(3)
    shape = learner._batches.shape(rows, rounded=True)
    assert learner._step(torch.as_tensor(rows, device="meta"), shape).is_meta


def test_the_grus_written_gradient_equals_finite_differences():
    torch.manual_seed(0)
    shapes = [(5, 2, 9), (2, 3), (9, 3)]
    arguments = [torch.randn(each, dtype=torch.float64, requires_grad=True) for each in shapes]
    assert torch.autograd.gradcheck(Recurrence.apply, arguments)
    states, last = GRU(4, 3, batch_first=True)(torch.randn(2, 1, 4))
    assert torch.equal(states[:, -1], last[0])


@pytest.mark.parametrize("words", ["can't allocate memory", "not enough memory"])
def test_every_wording_of_too_little_memory_on_the_host(words):
    with pytest.raises(MemoryError), device_work("cpu", 1):
        raise RuntimeError(f"DefaultCPUAllocator: {words}: you tried to allocate 9")

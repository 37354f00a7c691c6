"""What runs only on a GPU, against the CPU; and what can be shown of it without one."""

import threading

import numpy as np
import pytest
import torch

from explorer import model as ws
from explorer.model.compute.torch_devices import device_work
from explorer.model.networks.architectures.recurrent.gru import GRU, Recurrence
from explorer.model.networks.data import batches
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
)


def classifier_trainer(**settings):
    return ws.Classifier(table_of(labelled_rows()), ws.ClassifierSettings(**SMALL | settings))


def recall_trainer(**settings):
    return ws.Recall(ws.RecallSettings(**SMALL | {"wording": "en"} | settings))


TRAINERS = [language_trainer, classifier_trainer, recall_trainer, reversal_trainer]


@NEEDS_GPU
@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_network_learns_as_on_the_cpu(trainer, cell, monkeypatch):
    """Without dropout or <unk>, whose draws differ between devices."""
    monkeypatch.setattr(batches.Batches, "cut", _without_word_dropout(batches.Batches.cut))
    settings = {"cell": cell, "epochs": 2, "dropout": 0, "layers": 2, "rate": 0.002}
    on_cpu, on_gpu = (ws.run(trainer(**settings, device=d).run()).record for d in ("cpu", GPU))
    assert on_gpu.loss == pytest.approx(on_cpu.loss, rel=0.01)
    assert on_gpu.validation[-1]["loss"] == pytest.approx(on_cpu.validation[-1]["loss"], rel=0.01)
    assert on_gpu.loss[1] < on_gpu.loss[0]


def _without_word_dropout(cut):
    return lambda self, rows, shape, _random=None: cut(self, rows, shape)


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
    shape = learner._batches.shape(rows)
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

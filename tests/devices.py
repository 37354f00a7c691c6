"""Where the tests of a trainer run, and a GPU for computers that have none."""

import os

import pytest

from explorer.model.base.progress import Ticker
from explorer.model.compute import gpus
from explorer.model.embedding.methods import descent
from explorer.model.embedding.methods.batches import Batcher
from explorer.model.networks.runner import Runner
from explorer.model.networks.training import timing
from explorer.model.networks.training.learner import Learner
from explorer.model.training import placement, trainer
from explorer.model.training.options import DEVICE

PRETENDED = "cpu:0"  # torch computes on it, and Wordscope takes anything but "cpu" for a GPU
GPU = next((each.partition(":")[0] for each in gpus.found_gpus()), None)
if not GPU and os.getenv("WORDSCOPE_REHEARSAL"):  # as in `python -m tests.gpu`
    GPU = DEVICE.choices[PRETENDED] = PRETENDED
    gpus.found_gpus = lambda: [PRETENDED]
NEEDS_GPU = pytest.mark.gpu(missing=None if GPU else "no GPU")
NEEDS_CUDA = pytest.mark.gpu(missing=None if GPU == "cuda" else "no NVIDIA GPU")
EVERYWHERE = [
    pytest.param({"backend": "kernel", "device": "cpu"}, id="kernel"),
    pytest.param({"backend": "torch", "device": "cpu"}, id="torch"),
    pytest.param({"backend": "torch", "device": GPU}, id="gpu", marks=NEEDS_GPU),
]
ON_CPU = EVERYWHERE[:2]


def pretend_a_gpu(monkeypatch, is_faster=True):
    monkeypatch.setattr(gpus, "found_gpus", lambda: [PRETENDED])
    monkeypatch.setitem(DEVICE.choices, PRETENDED, PRETENDED)
    monkeypatch.setattr(trainer, "_KEEPING_SHARE", 1e9)
    monkeypatch.setattr(descent, "Ticker", lambda *_seconds: Ticker(0))
    for module in (placement, timing):
        monkeypatch.setattr(module, "_TIMED_SECONDS", 0)
    gpus._probe.cache_clear()
    if is_faster:
        monkeypatch.setattr(placement, "_SMALL_JOB_SECONDS", 0)
        monkeypatch.setattr(placement, "_WORTHWHILE", 0)


def break_the_gpu(monkeypatch, is_time, words="CUDA error: an illegal memory access"):
    """From then on, every step on it fails."""

    def breaking(method, is_on_the_gpu):
        def broken(self, *arguments):
            if is_on_the_gpu(self) and is_time():
                raise RuntimeError(words)
            return method(self, *arguments)

        return broken

    step = breaking(Learner._step, lambda learner: learner._settings.device == PRETENDED)
    monkeypatch.setattr(Learner, "_step", step)
    embed = breaking(Runner.embed, lambda runner: runner.device == PRETENDED)
    monkeypatch.setattr(Runner, "embed", embed)
    monkeypatch.setattr(Batcher, "epoch", breaking(Batcher.epoch, lambda _batcher: True))

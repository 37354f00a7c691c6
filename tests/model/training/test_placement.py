"""Choosing a device, and surviving it, with a GPU that is only pretended."""

import json
import time

import numpy as np
import pytest
import torch

from explorer import model as ws
from explorer.model.base.paths import user_folder
from explorer.model.catalogue import KINDS
from explorer.model.compute import gpus
from explorer.model.training import placement
from explorer.model.training.placement import Workload, measured
from explorer.model.training.record import TrainingProgress
from tests.devices import PRETENDED, break_the_gpu, pretend_a_gpu
from tests.networks import small_trainer

WITH_A_DEVICE = [kind for kind, each in KINDS.items() if "device" in each.settings_type.options()]
NO_KERNELS = "CUDA error: no kernel image is available for execution on the device"


def job(on_cpu, on_gpu, timed, **shape):
    def pace(device):
        timed.append(device)
        yield ws.Progress("")
        if isinstance(on_gpu, Exception) and device != "cpu":
            raise on_gpu
        return (on_cpu if device == "cpu" else on_gpu) / 1000

    return Workload(shape, 1000, pace)


@pytest.mark.parametrize(
    ("on_cpu", "on_gpu", "device", "reason"),
    [
        (2, 0.1, "cpu", "so small"),
        (600, 30, PRETENDED, "0:30 on cpu:0, and 10:00 on the CPU"),
        (60, 420, "cpu", "7:00 on cpu:0, and 1:00 on the CPU"),
        (60, 55, "cpu", "0:55"),
        (np.inf, 55, PRETENDED, "0:55"),
        (60, RuntimeError(NO_KERNELS), "cpu", "no kernels for this GPU"),
    ],
)
def test_a_job_goes_where_it_is_faster(monkeypatch, on_cpu, on_gpu, device, reason):
    pretend_a_gpu(monkeypatch, is_faster=None)
    timed = []
    chosen = ws.run(measured(job(on_cpu, on_gpu, timed)))
    assert (chosen.device, chosen.is_fallback) == (device, isinstance(on_gpu, Exception))
    assert reason in chosen.reason
    assert (PRETENDED in timed) == (on_cpu > 5)


def test_a_timing_is_remembered_for_its_job_device_and_torch(monkeypatch):
    pretend_a_gpu(monkeypatch, is_faster=None)

    def timings(**shape):
        timed = []
        assert ws.run(measured(job(600, 30, timed, **shape))).device == PRETENDED
        return timed

    both = ["cpu", PRETENDED]
    assert [timings(hidden=1), timings(hidden=1), timings(hidden=2)] == [both, [], both]
    monkeypatch.setattr(gpus, "cpu_cores", lambda: 99)
    assert timings(hidden=1) == ["cpu"]
    monkeypatch.setattr(torch, "__version__", "99")
    assert timings(hidden=1) == both
    next_month = time.time() + 30 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: next_month)
    assert timings(hidden=1) == both
    for damaged in ("", "[]", json.dumps({"a": 1})):
        (user_folder() / placement._FILE).write_text(damaged)
        assert timings(hidden=1) == both


@pytest.mark.parametrize("kind", ["skipgram", "lm"])
def test_a_card_that_is_available_but_cannot_compute(monkeypatch, kind):
    pretend_a_gpu(monkeypatch)

    def refuse(*_sizes, **_options):
        raise RuntimeError(NO_KERNELS)

    monkeypatch.setattr(torch, "ones", refuse)
    record = ws.run(small_trainer(kind, device="auto").run()).record
    assert (record.settings["device"], record.completed) == ("cpu", 1)
    assert "no kernels for this GPU" in record.placement["reason"]
    with pytest.raises(ws.WordscopeError, match=r"no kernels for this GPU.*auto or cpu"):
        ws.run(small_trainer(kind, device=PRETENDED).run())


def test_the_freest_card_that_works_is_taken(monkeypatch):
    free = {"cuda:0": 1, "cuda:1": 9, "cuda:2": 5}
    broken = set()

    def probe(device):
        if device in broken:
            raise RuntimeError(NO_KERNELS)

    monkeypatch.setattr(gpus, "found_gpus", lambda: list(free))
    monkeypatch.setattr(gpus, "_free_bytes", free.get)
    monkeypatch.setattr(gpus, "_probe", probe)
    assert [gpus.working_gpu(each) for each in ("auto", "cuda", "cuda:0")] == [
        *("cuda:1", "cuda:1", "cuda:0")
    ]
    broken.add("cuda:1")
    assert gpus.working_gpu() == "cuda:2"
    with pytest.raises(ws.WordscopeError, match=r"cuda:7 is not available.*cuda:0, cuda:1"):
        gpus.working_gpu("cuda:7")
    assert ws.SkipGramSettings(device="cuda:12").device == "cuda:12"
    with pytest.raises(ws.WordscopeError, match="Device"):
        ws.SkipGramSettings(device="cuda:x")


@pytest.mark.parametrize("when", [0, 0.4])
@pytest.mark.parametrize("kind", WITH_A_DEVICE)
def test_a_run_goes_on_from_where_its_gpu_failed(monkeypatch, kind, when):
    pretend_a_gpu(monkeypatch)
    trainer = small_trainer(kind, device="auto")
    seen = []
    break_the_gpu(monkeypatch, lambda: trainer.placement and max([0, *seen]) >= when)
    resumed_at = []

    def watch(progress):
        if isinstance(progress, TrainingProgress):
            seen.append(progress.fraction)
            resumed_at.extend([progress.fraction] * progress.placement.is_fallback)

    model = ws.run(trainer.run(), watch)
    record = model.record
    assert (record.settings["device"], record.asked["device"]) == ("cpu", "auto")
    assert (record.completed, len(record.loss)) == (1, 4)
    assert "illegal memory access" in record.placement["reason"]
    assert resumed_at[0] >= when
    if "backend" in record.settings:
        assert record.settings["backend"] == "kernel"
        assert record.loss[-1] < record.loss[0]
    else:  # the pretended GPU computes as the CPU does, so not a step may be lost or repeated
        unbroken = ws.run(small_trainer(kind).run())
        assert all(np.array_equal(model.weights[n], w) for n, w in unbroken.weights.items())


@pytest.mark.parametrize("kind", ["glove", "lm"])
def test_a_gpu_that_was_asked_for_fails_with_a_remedy(monkeypatch, kind):
    pretend_a_gpu(monkeypatch)
    break_the_gpu(monkeypatch, lambda: True, "CUBLAS_STATUS_ALLOC_FAILED when calling")
    with pytest.raises(ws.WordscopeError, match=r"too little free memory.*auto or cpu"):
        ws.run(small_trainer(kind, device=PRETENDED).run())


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("CUDA out of memory. Tried to allocate 2.00 GiB", "too little free memory"),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling", "too little free memory"),
        ("CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", "too little free memory"),
        ("MPS backend out of memory (MPS allocated: 9.00 GB)", "too little free memory"),
        ("cuDNN error: CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH", "no kernels"),
        ("The NVIDIA driver on your system is too old", "driver does not suit"),
        ("CUDA error: unspecified launch failure\nFor debugging", "launch failure). Start"),
    ],
)
def test_each_failure_has_its_remedy(words, said):
    assert said in gpus.gpu_failure(RuntimeError(words))


def test_a_checkpoint_that_is_kept_while_its_run_goes_on_resumes_with_every_epoch():
    """The last good state of a run on a GPU may be several epochs old when the GPU fails."""
    first = small_trainer("lm")
    checkpoints = []
    whole = ws.run(first.run(), lambda _progress: checkpoints.append(first.checkpoint()))
    second = small_trainer("lm")
    second.resume_from = next(each for each in checkpoints if each and each.fraction > 0.25)
    assert ws.run(second.run()).record.loss == pytest.approx(whole.record.loss, rel=1e-5)

"""What goes wrong on a GPU before any training: drivers, compilers, threads and runtimes."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from explorer import model as ws
from explorer.model.compute import gpus, nvidia, turns
from explorer.model.embedding.methods.batches import Batcher
from explorer.model.networks.architectures.transformer.runner import TransformerRunner
from explorer.model.networks.inference import write_on
from explorer.model.networks.training.learner import Learner
from tests.devices import PRETENDED, pretend_a_gpu
from tests.networks import small_trainer


def printed_by(script):
    environment = {n: v for n, v in os.environ.items() if n != "TORCH_DISABLE_NATIVE_JIT"}
    root = Path(__file__).parents[3]
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=root, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(torch, "_native"), reason="this torch sends nothing to Triton")
def test_on_windows_torch_loads_before_qt_and_without_its_jit():
    script = """
import sys, types
from explorer.ui import start
start.sys = types.SimpleNamespace(platform="win32")
start._why_qt_cannot_start = lambda: "stop here"
def report(_problem):
    print("torch" in sys.modules, "PySide6" in sys.modules)
    print(sys.modules["torch"]._native.common_utils.check_native_jit_disabled())
start.report_failed_start = report
start.open_window(None)
"""
    assert printed_by(script).split() == ["True", "False", "True"]


@pytest.mark.skipif(not hasattr(torch, "_native"), reason="this torch sends nothing to Triton")
def test_triton_is_switched_off_in_a_script_that_imported_torch_first(monkeypatch):
    from torch._native import triton_utils

    native = torch.backends.python_native
    monkeypatch.setattr(triton_utils, "runtime_available", lambda: True)
    monkeypatch.setattr(type(native), "available_dsls", ["triton"])
    native.triton.enable()
    gpus._probe.__wrapped__("cpu")
    assert not native.triton.enabled


@pytest.fixture
def card_with_driver(monkeypatch):
    """A torch with CUDA that finds no GPU, beside a driver that knows of one."""

    def install(driver, cuda):
        answers = {
            "nvmlInit": lambda: None,
            "nvmlDeviceGetHandleByIndex": lambda _index: None,
            "nvmlDeviceGetName": lambda _handle: "RTX 3060",
            "nvmlSystemGetDriverVersion": lambda: driver,
        }
        monkeypatch.setitem(sys.modules, "pynvml", SimpleNamespace(**answers))
        monkeypatch.setattr(nvidia, "first_card", nvidia.first_card.__wrapped__)
        monkeypatch.setattr(gpus, "found_gpus", list)
        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
        monkeypatch.setattr(torch.version, "cuda", cuda)

    return install


@pytest.mark.parametrize(
    ("driver", "cuda", "needed", "other"),
    [("535.183.01", "13.0", 580, "12"), ("470.57", "12.6", 525, "11"), ("390.1", "13.0", 580, "")],
)
def test_an_old_driver_is_named_with_its_remedy(card_with_driver, driver, cuda, needed, other):
    card_with_driver(driver, cuda)
    reason = gpus.why_no_gpu()
    assert all(each in reason for each in ("RTX 3060", driver, f"{needed} or later", "Update"))
    assert (f"torch for CUDA {other}" in reason) == bool(other)
    assert gpus.unused_card() == reason  # which the window shows as it starts
    with pytest.raises(ws.WordscopeError, match=driver):
        ws.run(small_trainer("skipgram", device="cuda").run())


def test_a_download_is_not_told_to_install_another_torch(card_with_driver, monkeypatch, tmp_path):
    card_with_driver("535.183.01", "13.0")
    monkeypatch.setenv("WORDSCOPE_BUNDLE", str(tmp_path))
    assert gpus.why_no_gpu().endswith("start Wordscope again.")


@pytest.mark.parametrize(("driver", "cuda"), [("580.65", "13.0"), ("535.1", None), ("?", "13.0")])
def test_a_driver_that_suits_is_not_blamed(card_with_driver, driver, cuda):
    card_with_driver(driver, cuda)
    assert gpus.unused_card() is None
    assert gpus.why_no_gpu() == "torch found no GPU with a working driver."


@pytest.fixture
def apples_gpu(monkeypatch):
    pretend_a_gpu(monkeypatch)
    monkeypatch.setattr(turns, "_SINGLE_THREADED", (PRETENDED, "mps"))


def test_no_two_threads_compute_on_apples_gpu_at_once(apples_gpu, monkeypatch):
    network = ws.run(small_trainer("lm", architecture="transformer", epochs=1).run())
    inside = []
    crowds = []

    def watched(method):
        def call(*arguments):
            inside.append(None)
            time.sleep(0.001)  # which lets in any other thread that may come
            crowds.append(len(inside))
            try:
                return method(*arguments)
            finally:
                inside.pop()

        return call

    for owner, name in [
        (Learner, "_step"),
        (Learner, "state"),
        (Batcher, "epoch"),
        (TransformerRunner, "advance"),
    ]:
        monkeypatch.setattr(owner, name, watched(getattr(owner, name)))
    trainer = small_trainer("lm", device=PRETENDED)
    jobs = [
        lambda: ws.run(trainer.run(), lambda _progress: trainer.checkpoint()),
        lambda: ws.run(small_trainer("lm", device=PRETENDED).estimate()),
        lambda: ws.run(small_trainer("glove", device=PRETENDED).run()),
        lambda: ws.run(write_on(network, "cat", 100, 1, 1, PRETENDED)),
    ]
    results = []
    threads = [threading.Thread(target=lambda job=job: results.append(job())) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(results) == len(jobs)
    assert max(crowds) == 1


def test_a_paused_job_leaves_apples_gpu_to_others(apples_gpu):
    paused = small_trainer("glove", device=PRETENDED).run()
    while next(paused).stage != "Training":
        pass
    other = threading.Thread(
        target=ws.run, args=[small_trainer("glove", device=PRETENDED).run()], daemon=True
    )
    other.start()
    other.join(60)
    assert not other.is_alive()
    paused.close()


def test_apples_cache_is_emptied_after_a_job(apples_gpu, monkeypatch):
    emptied = []
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: emptied.append(turns._in_use.locked()))
    ws.run(small_trainer("glove", device=PRETENDED).run())
    assert emptied == [True]

"""A first look at a GPU's speed beside the same machine's CPU, on a million made-up words."""

import time

import torch

from explorer import model as ws
from explorer.model.compute.gpus import describe_device
from tests.benchmarks.backends import METHODS
from tests.benchmarks.gpu import made_up_text
from tests.benchmarks.measuring import report
from tests.benchmarks.networks import cell_speeds
from tests.devices import GPU, PRETENDED

_SECONDS = 3


def speed(method, corpus, **settings):
    """Return the words or pairs a second at the start of a long run, which has full batches."""
    trainer = method(corpus, method.settings_type(epochs=1000, **settings))
    reports = []

    def watch(progress):
        if getattr(progress, "per_second", 0):
            reports.append((time.perf_counter(), progress.per_second))
            if reports[-1][0] - reports[0][0] > _SECONDS:
                trainer.stop()

    assert not ws.run(trainer.run(), watch).record.diverged
    return reports[-1][1]


def main():
    assert GPU, "torch finds no GPU"
    name = "No GPU: a rehearsal on the CPU" if GPU == PRETENDED else describe_device(GPU)
    report(name, f"torch {torch.__version__}, {describe_device('cpu')}")
    corpus = made_up_text(10_000)
    for title, (method, settings) in METHODS.items():
        on_gpu, on_cpu = (speed(method, corpus, device=each, **settings) for each in (GPU, "cpu"))
        found = method.speed.format(speed=f"{on_gpu / 1e6:.2f}M")
        report(title, f"{found}, and {on_cpu / 1e6:.2f}M with the CPU kernel")
    cell_speeds(made_up_text(500), GPU, steps=5 if GPU == PRETENDED else 200)


if __name__ == "__main__":
    main()

"""On simulated machines, whose time for a step with any number of threads is known."""

import numpy as np
import pytest

from explorer.model.compute.thread_tuner import ThreadTuner

STEPS = 3000


def machine(cores, free, parallel, waiting=0.0):
    """Amdahl's law, a cost for each thread, and a heavy one for outnumbering the free cores."""

    def seconds(threads, step):
        usable = free(step) if callable(free) else free
        crowded = 5 if threads > usable else 1
        return 0.01 * (1 - parallel + parallel / min(threads, usable) + waiting * threads) * crowded

    return cores, seconds


@pytest.mark.parametrize(
    ("cores", "seconds"),
    [
        machine(1, 1, 0.7),
        machine(2, 2, 0.9),
        machine(2, 1, 0.7),
        machine(2, lambda step: 1 if 1000 < step < 2000 else 2, 0.9),
        machine(8, 7, 0.8),
        machine(64, 64, 0.5, waiting=0.05),
        machine(64, 64, 0.9),
        machine(64, 20, 0.8),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_it_comes_near_the_best_fixed_count(cores, seconds, seed):
    noise = np.random.default_rng(seed).lognormal(0, 0.2, STEPS)
    tuner = ThreadTuner(cores)
    total = 0
    for step in range(STEPS):
        taken = seconds(tuner.threads, step) * noise[step]
        tuner.record(taken, 100)
        total += taken
    fixed = [
        noise @ [seconds(threads, step) for step in range(STEPS)] for threads in range(1, cores + 1)
    ]
    assert total < 1.3 * min(fixed)

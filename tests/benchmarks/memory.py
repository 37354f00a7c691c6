"""The memory that a network is expected to need, beside the peak that its training reaches.

Each runs in a process of its own, and the peak is counted from when the estimate is made.
"""

import multiprocessing
import random
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from explorer import model as ws
from explorer.model.catalogue import KINDS
from explorer.model.networks.training import preparation, trainer
from tests.benchmarks.measuring import THREADS, report
from tests.benchmarks.networks import BLOCKS
from tests.corpora import corpus_of
from tests.networks import CELLS, table_of

LONG_PAIRS = {"length": 400, "hidden": 128, "batch": 32}
CASES = [
    ("lm", {}),
    ("lm", {"vocabulary": 30_000, "length": 100, "batch": 64}),
    ("lm", {"hidden": 1500, "layers": 2, "batch": 4}),
    ("classifier", {}),
    ("classifier", {"hidden": 512, "dim": 300, "batch": 64}),
    ("recall", {}),
    *(("recall", {"cell": cell, "distance": 480, "hidden": 384, "batch": 64}) for cell in CELLS),
    *(("seq2seq", {**LONG_PAIRS, "attention": each}) for each in ("none", "general", "concat")),
    ("seq2seq", {**LONG_PAIRS, "attention": "concat", "batch": 1}),
    ("seq2seq", {**LONG_PAIRS, "hidden": 512, "layers": 2, "cell": "gru"}),
    ("lm", {**BLOCKS, "vocabulary": 2000, "length": 200, "hidden": 256, "layers": 4, "batch": 32}),
    ("classifier", BLOCKS),
    ("seq2seq", {**BLOCKS, **LONG_PAIRS, "layers": 2}),
]


def corpus_for(kind):
    chance = random.Random(0)

    def text(length, words):
        return " ".join(f"w{chance.randrange(words)}".translate(LETTERS) for _ in range(length))

    if kind == "lm":
        return corpus_of("\n".join(text(100, 30_000) for _ in range(3000)))
    if kind == "classifier":
        return table_of([(text(400, 5000), "ab"[at % 2]) for at in range(400)])
    return table_of([(text(300, 200), text(300, 200)) for _ in range(160)])


LETTERS = str.maketrans("0123456789", "etaoinshrd")


def status(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def measure(kind, settings):
    found = []

    def note(*arguments):
        Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
        found.extend([preparation.bytes_needed(*arguments), status("VmRSS")])

    trainer.require_room = note
    chosen = KINDS[kind].settings_type(**settings, epochs=1, device="cpu", threads=THREADS)
    training = KINDS[kind].make(corpus_for(kind), chosen)
    ws.run(
        training.run(), lambda _report: training._run and training._run.step > 2 and training.stop()
    )
    estimate, before = found
    return estimate, status("VmHWM") - before


if __name__ == "__main__":
    for kind, settings in CASES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            estimate, peak = pool.submit(measure, kind, settings).result()
        sizes = f"{estimate / 2**20:,.0f} MB for {peak / 2**20:,.0f} MB"
        report(f"{kind}: {estimate / peak:.2f}", f"{sizes}, {settings}")

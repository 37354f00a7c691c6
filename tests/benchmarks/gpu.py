"""Every figure of a GPU, beside the same machine's CPU.

Without the data folder it makes its own text, and then gives losses in place of scores.
"""

import time
from functools import cache
from pathlib import Path

import numpy as np
import torch

from explorer import model as ws
from explorer.model.compute.gpus import describe_device
from tests.benchmarks.backends import METHODS
from tests.benchmarks.measuring import THREADS, chosen_parts, report
from tests.benchmarks.networks import BLOCKS, cell_speeds, train
from tests.corpora import corpus_of
from tests.devices import GPU
from tests.networks import labelled_rows, reversal_rows, table_of


@cache
def made_up_text(lines):
    """A hundred words to a line, with Zipf's frequencies, and letters that are their numbers'."""
    random = np.random.default_rng(0)
    letters = str.maketrans("0123456789", "etaoinshrd")
    words = np.array([str(rank).translate(letters) for rank in range(70_000)], object)
    shares = 1 / np.arange(1, len(words) + 1)
    drawn = random.choice(words, (lines, 100), p=shares / shares.sum())
    return corpus_of("\n".join(map(" ".join, drawn)))


@cache
def read(data, name, **options):
    return data and ws.run(ws.read_corpus(Path(data, name), ws.CorpusSettings(**options)))


def measure_vectors(data, method, corpus, **settings):
    """Return one run's words or pairs a second, its seconds from start to end, and its scores."""
    seen = []
    started = time.perf_counter()
    model = ws.run(method(corpus, method.settings_type(**settings)).run(), seen.append)
    seconds = time.perf_counter() - started
    speed = [each.per_second for each in seen if getattr(each, "per_second", 0)][-1]
    found = f"{method.speed.format(speed=f'{speed / 1e6:.1f}M')}, {seconds:.1f} s in all, "
    found += f"loss {model.record.loss[-1]:.4f}"
    for each in ("questions-words.txt", "wordsim353.tsv") if data else ():
        score = ws.run(ws.evaluate(model.vectors, data / "eval" / each))
        found += f", {score.kind} {score.score:.4f}"
    return found


def vectors_beside_the_cpu(data, title, epochs):
    method, settings = METHODS[title]
    corpus = read(data, "corpora/en-wiki.txt.xz") or made_up_text(160_000)
    ways = [(GPU, "kernel")] if GPU == "cuda" else []
    for device, backend in [*ways, (GPU, "torch"), ("cpu", "kernel")]:
        for seed in (1, 2, 3):
            own = {"device": device, "backend": backend, "seed": seed, "epochs": epochs}
            found = measure_vectors(data, method, corpus, **settings, **own)
            report(f"{title}, {device}, {backend}, seed {seed}: ", found)


def skipgram(data):
    vectors_beside_the_cpu(data, "skip-gram", epochs=3)
    vectors_beside_the_cpu(data, "skip-gram with subwords", epochs=1)


def cbow(data):
    vectors_beside_the_cpu(data, "CBOW", epochs=3)
    vectors_beside_the_cpu(data, "CBOW with subwords", epochs=1)


def glove(data):
    vectors_beside_the_cpu(data, "GloVe", epochs=15)


def speed(_data):
    cell_speeds(made_up_text(5000), GPU, steps=500)


def tasks(data):
    """Whole runs with default settings, from preparing to testing."""
    reviews = read(data, "labelled/en-polarity.tsv") or table_of(labelled_rows(10_000))
    jobs = {
        "recall at 100, lstm": ("recall", None, {"distance": 100}),
        "recall at 100, gru": ("recall", None, {"distance": 100, "cell": "gru"}),
        "recall at 200, transformer": ("recall", None, {"distance": 200, **BLOCKS}),
        "classifier": ("classifier", reviews, {}),
        "classifier, transformer": ("classifier", reviews, BLOCKS),
    }
    for name, (kind, corpus, settings) in jobs.items():
        train(f"{name}, {GPU}", kind, corpus, device=GPU, **settings)
        train(f"{name}, CPU", kind, corpus, device="cpu", threads=THREADS, **settings)
    pairs = read(data, "pairs/en-zh.tsv", simplify=True) or table_of(reversal_rows(30_000, 20))
    train(f"seq2seq, {GPU}", "seq2seq", pairs, device=GPU)
    train(f"seq2seq, transformer, {GPU}", "seq2seq", pairs, device=GPU, **BLOCKS)
    if GPU == "cuda":
        report("kept afterwards", f"{torch.cuda.memory_reserved() / 2**20:.0f} MB")


if __name__ == "__main__":
    assert GPU, "torch finds no GPU"
    report(describe_device(GPU), f"torch {torch.__version__}, {describe_device('cpu')}")
    chosen_parts(__doc__, skipgram, cbow, glove, speed, tasks, needs_data=False)

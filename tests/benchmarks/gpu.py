"""Every figure of a GPU, beside the same machine's CPU.

Without the data folder it makes its own text, and then gives losses in place of scores.
"""

from functools import cache
from pathlib import Path

import numpy as np
import torch

from explorer import model as ws
from explorer.model.compute.devices import cpu_cores
from explorer.model.compute.gpus import describe_device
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


def vectors_beside_the_cpu(data, method, settings, unit, **sizes):
    corpus = read(data, "corpora/en-wiki.txt.xz") or made_up_text(160_000)
    runs = {f"{GPU}, seed {seed}": {"device": GPU, "seed": seed} for seed in (1, 2, 3)}
    for threads in sorted({THREADS, cpu_cores()}):
        runs[f"CPU, {threads} threads"] = {"device": "cpu", "threads": threads}
    for name, where in runs.items():
        seen = []
        model = ws.run(method(corpus, settings(**sizes, **where)).run(), seen.append)
        found = f"{model.record.settings['backend']}: {model.record.seconds:.2f} s, "
        found += f"{seen[-1].per_second / 1e6:.1f}M {unit}/s, loss {model.record.loss[-1]:.4f}"
        for each in ("questions-words.txt", "wordsim353.tsv") if data else ():
            score = ws.run(ws.evaluate(model.vectors, data / "eval" / each))
            found += f", {score.kind} {score.score:.3f}"
        report(f"{method.kind}, {name}", found)


def cbow(data):
    for subwords in (False, True):
        vectors_beside_the_cpu(data, ws.CBOW, ws.CBOWSettings, "words", epochs=3, subwords=subwords)


def skipgram(data):
    vectors_beside_the_cpu(data, ws.SkipGram, ws.SkipGramSettings, "words", epochs=3)


def glove(data):
    vectors_beside_the_cpu(data, ws.GloVe, ws.GloVeSettings, "pairs", epochs=15)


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

"""Each method's quality with the kernel and with torch, on a GPU if there is one."""

import lzma
import statistics
import tempfile
from functools import partial
from pathlib import Path

from explorer import model as ws
from tests.benchmarks.measuring import chosen_parts, report
from tests.devices import GPU

METHODS = {
    "skip-gram": (ws.SkipGram, {}),
    "skip-gram with subwords": (ws.SkipGram, {"subwords": True}),
    "CBOW": (ws.CBOW, {}),
    "CBOW with subwords": (ws.CBOW, {"subwords": True}),
    "GloVe": (ws.GloVe, {}),
}
_BACKENDS = {"kernel": "cpu", "torch": GPU or "cpu"}


def start_of_the_wiki(data, size):
    """Return the whole lines among its first `size` bytes."""
    with (
        lzma.open(data / "corpora/en-wiki.txt.xz") as file,
        tempfile.TemporaryDirectory() as folder,
    ):
        path = Path(folder, "en-wiki.txt")
        path.write_bytes(file.read(size).rpartition(b"\n")[0])
        return ws.run(ws.read_corpus(path))


def scores(data, method, corpus, **settings):
    vectors = ws.run(method(corpus, method.settings_type(threads=1, **settings)).run()).vectors
    sets = ("questions-words.txt", "wordsim353.tsv")
    return [ws.run(ws.evaluate(vectors, data / "eval" / name)) for name in sets]


def compare(data, corpus, titles, seeds):
    for title in titles:
        method, settings = METHODS[title]
        # After two epochs GloVe has learnt nothing to compare, so it has its usual fifteen.
        epochs = 15 if method is ws.GloVe else 2
        train = partial(scores, data, method, corpus, epochs=epochs, **settings)
        for backend, device in _BACKENDS.items():
            runs = [train(backend=backend, device=device, seed=seed) for seed in seeds]
            analogies, pairs = ([run[at].score for run in runs] for at in (0, 1))
            report(
                f"{title}, {backend}",
                f"{runs[0][0].covered:,} analogies {statistics.mean(analogies):.1%} "
                f"({min(analogies):.1%} to {max(analogies):.1%}), "
                f"{runs[0][1].covered} pairs {statistics.mean(pairs):.3f} "
                f"({min(pairs):.3f} to {max(pairs):.3f})",
            )


def small(data):
    compare(data, start_of_the_wiki(data, 10_000_000), METHODS, seeds=(1, 2, 3))


def whole(data):
    """A longer run has larger batches. GloVe's are of the full size already in `small`."""
    corpus = ws.run(ws.read_corpus(data / "corpora/en-wiki.txt.xz"))
    compare(data, corpus, ["CBOW with subwords", "skip-gram"], seeds=(1,))


if __name__ == "__main__":
    chosen_parts(__doc__, small, whole)

import threading

import numpy as np

from explorer.model import WindowSettings, run
from explorer.model.compute.tasks import shared_tasks
from explorer.model.counts import counter
from explorer.model.counts.cooccurrence import count_matrix
from explorer.model.embedding.methods.glove.tiles import arrange
from tests.corpora import corpus_of


def test_64_threads_count_and_arrange_as_one_does(monkeypatch):
    words = np.random.default_rng(0).zipf(1.2, 40_000) % 6000
    corpus = corpus_of(" ".join(f"w{each}" for each in words))
    settings = WindowSettings(weighting="harmonic")

    def results(threads):
        counting = counter.Counter(corpus, settings, threads)
        x = run(count_matrix(counting, corpus.vocabulary.size, np.float32))
        counted = [x.starts, x.columns.copy(), x.values.copy(), *run(x.margins())]
        tiles = run(arrange(x, 0, threads))
        assert len(tiles.sizes) > 2
        return [*counted, tiles.cells, tiles.log_x, tiles.sizes]

    alone = results(1)
    monkeypatch.setattr(counter, "_TASK_OCCURRENCES", 100)
    for found, expected in zip(results(64), alone, strict=True):
        np.testing.assert_array_equal(found, expected)


def test_a_long_first_task_holds_up_no_other_thread():
    together = threading.Barrier(64, timeout=30)

    def work(_task):
        together.wait()

    assert list(shared_tasks(work, range(128), 64))[-1] == 127

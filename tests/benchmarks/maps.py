"""Laying a vocabulary out by t-SNE, beside openTSNE."""

import resource
import time
from functools import cache

import numpy as np
from sklearn.neighbors import NearestNeighbors

from explorer.model import CorpusSettings, SkipGram, SkipGramSettings, Vectors, read_corpus, run
from explorer.model.maps.manifold import lay_out
from explorer.model.maps.projection import MapSettings
from explorer.model.maps.regions import find_regions
from tests.benchmarks.measuring import THREADS, chosen_parts, report

SETTINGS = MapSettings(method="tsne")


@cache
def trained(data):
    corpus = run(read_corpus(data / "corpora" / "en-wiki.txt.xz", CorpusSettings(min_count=3)))
    vectors = run(SkipGram(corpus, SkipGramSettings(device="cpu")).run()).vectors
    run(lay_out(vectors, np.arange(100), SETTINGS))  # compiles
    return vectors


def kept(unit, positions):
    """From the same 5,000 words for each map."""
    sample = np.random.default_rng(0).permutation(len(unit))[:5000]
    true, mapped = (
        NearestNeighbors(n_neighbors=11).fit(each).kneighbors(each[sample])[1][:, 1:]
        for each in (unit, positions)
    )
    return np.mean([len(set(a) & set(b)) for a, b in zip(true, mapped, strict=True)]) / 10


def beside_opentsne(data):
    from openTSNE import TSNE

    vectors = trained(data)
    for count in (25_000, 100_000):
        rows = np.arange(count)
        unit = vectors.unit(rows)
        for name in ("Wordscope", "openTSNE"):
            started = time.perf_counter()
            if name == "Wordscope":
                positions = run(lay_out(vectors, rows, SETTINGS))
                run(find_regions(vectors, rows, positions))
            else:
                positions = np.asarray(TSNE(n_jobs=THREADS, random_state=1).fit(unit))
            seconds = time.perf_counter() - started
            report(
                f"{name}, {count:,} words", f"{seconds:.1f} s, keeps {kept(unit, positions):.1%}"
            )


def million(data):
    """Ten copies of 100,000 words, all but the first with noise."""
    matrix = np.tile(trained(data).unit(np.arange(100_000)), (10, 1))
    random = np.random.default_rng(0)
    for copy in np.split(matrix, 10)[1:]:
        copy += 0.03 * random.standard_normal(copy.shape, np.float32)
    vectors = Vectors(list(map(str, range(len(matrix)))), matrix)
    started = time.perf_counter()
    run(lay_out(vectors, np.arange(len(matrix)), SETTINGS))
    seconds = time.perf_counter() - started
    beyond = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 - matrix.nbytes / 2**20
    report("1,000,000 words", f"{seconds:.0f} s, and {beyond:,.0f} MB beyond their vectors")


if __name__ == "__main__":
    chosen_parts(__doc__, million, beside_opentsne)

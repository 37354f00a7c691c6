"""Word vectors by counting alone: U·√Σ of the truncated SVD of the PPMI matrix."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.base.settings import setting
from explorer.model.compute.devices import cpu_cores
from explorer.model.counts.cooccurrence import SparseRows, count_matrix, positive_pmi, start_counter
from explorer.model.counts.settings import WEIGHTING, WindowSettings
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.ppmi.lanczos import largest_eigenpairs
from explorer.model.embedding.methods.settings import VectorSettings
from explorer.model.embedding.methods.trainer import VectorTrainer

_SMALL_VOCABULARY = 500
_STAGE = N_("Finding the main directions (SVD)")


@dataclass(frozen=True, kw_only=True)
class PPMISettings(VectorSettings):
    """The settings for making word vectors by PPMI and a truncated SVD."""

    weighting: str = setting("flat", WEIGHTING)


class PPMI(VectorTrainer[PPMISettings]):
    """Counts co-occurrences, weights them by PPMI, and takes U·√Σ of the truncated SVD."""

    kind = "ppmi"
    title = N_("PPMI + SVD")
    summary = N_("count co-occurrences, weigh them by PPMI, and keep the main directions")
    settings_type = PPMISettings

    def _fit(self) -> Work[Embedding]:
        settings = self.settings
        started = time.perf_counter()
        window = WindowSettings(window=settings.window, weighting=settings.weighting)
        counter = yield from start_counter(self.corpus, window, settings.threads)
        x = yield from count_matrix(counter, self.corpus.vocabulary.size, np.float32, headroom=2)
        if not len(x.values):
            raise self._no_pairs()
        row_sums, column_sums = yield from x.margins()
        for rows, entries in x.blocks():
            margins = row_sums[rows], column_sums[x.columns[entries]], row_sums.sum()
            x.values[entries] = positive_pmi(x.values[entries], *margins)
            yield Progress(_("Weighing by PPMI"), entries.stop / len(x.values))
        vectors = yield from _factorise(x, settings)
        return self._model({"centre": vectors}, seconds=time.perf_counter() - started)


def _factorise(ppmi: SparseRows, settings: PPMISettings) -> Work[np.ndarray]:
    """Return the word vectors U·√Σ of the PPMI matrix's truncated SVD.

    The matrix is symmetric, so U holds its eigenvectors, and Σ the magnitudes of its eigenvalues.
    """
    from scipy.sparse import csr_array

    size = len(ppmi.starts) - 1
    starts = ppmi.starts.astype(np.int32) if ppmi.starts[-1] < 2**31 else ppmi.starts
    matrix = csr_array((ppmi.values, ppmi.columns, starts), (size, size))
    yield from uninterruptible(matrix.eliminate_zeros, _(_STAGE))
    if size <= max(_SMALL_VOCABULARY, 2 * settings.dim + 1):
        values, u = np.linalg.eigh(matrix.toarray().astype(np.float64))
    else:
        values, u = yield from _on_every_thread(matrix, settings)
    order = np.argsort(-np.abs(values), kind="stable")[: settings.dim]
    vectors = np.zeros((size, settings.dim), np.float32)  # beyond the vocabulary's size, Σ is 0
    vectors[:, : len(order)] = u[:, order] * np.sqrt(np.abs(values[order]))
    vectors[np.diff(matrix.indptr) == 0] = 0  # not the solver's rounding noise
    return vectors


def _on_every_thread(matrix: Any, settings: PPMISettings) -> Work[tuple[np.ndarray, np.ndarray]]:
    threads = settings.threads or cpu_cores()
    size = matrix.shape[0]
    cuts = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, threads + 1)[1:-1])
    blocks = []
    for first, last in pairwise([0, *cuts, size]):  # scipy's own slicing would hold the GIL
        starts = matrix.indptr[first : last + 1]
        own = slice(starts[0], starts[-1])
        parts = (matrix.data[own], matrix.indices[own], starts - starts[0])
        blocks.append(type(matrix)(parts, shape=(last - first, size)))
    with ThreadPoolExecutor(threads) as pool:

        def multiply(vector: np.ndarray) -> np.ndarray:
            return np.concatenate(list(pool.map(lambda block: block @ vector, blocks)))

        return (
            yield from largest_eigenpairs(multiply, size, settings.dim, settings.seed, _(_STAGE))
        )

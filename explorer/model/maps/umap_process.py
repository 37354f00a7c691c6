"""UMAP runs in a process of its own, which is what lets it be cancelled."""

import sys
import tempfile
from contextlib import closing
from dataclasses import astuple
from typing import BinaryIO

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.compute.processes import Child
from explorer.model.embedding.pca import blocks
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.projection import MapSettings


def lay_out_by_umap(vectors: Vectors, rows: np.ndarray, settings: MapSettings) -> Work[np.ndarray]:
    dims = settings.dims
    task = (len(rows), dims, settings.seed, settings.neighbours)
    with tempfile.TemporaryFile() as data:
        for block in blocks(rows):
            data.write(vectors.unit(block).data)
            yield Progress(_("Preparing"))
        data.seek(0)
        with closing(Child(["-m", __name__, *map(str, task)], data)) as child:
            assert child.process.stdout is not None
            output = child.process.stdout
            progress = Progress(_("Preparing UMAP, which can take minutes"))
            # Each line is a percentage, until a blank one ends them.
            while line := (yield from uninterruptible(output.readline, *astuple(progress))).strip():
                yield (progress := Progress("UMAP", float(line) / 100))
            answer = yield from uninterruptible(output.read, "UMAP", 1)
            is_whole = len(answer) == 4 * dims * len(rows)
            if not (is_whole and np.isfinite(np.frombuffer(answer, np.float32)).all()):
                message = _("{method} failed: {reason}. Show fewer words, or use PCA.")
                raise WordscopeError(message.format(method="UMAP", reason=child.last_words()))
    return np.frombuffer(answer, np.float32).reshape(-1, dims)


class _Percentages:
    """A file for UMAP's progress bar, which passes on each percentage as a line."""

    def __init__(self, output: BinaryIO) -> None:
        self._output = output

    def write(self, text: str) -> None:
        if text.strip() and float(text):  # the first epoch waits for a compilation
            self._output.write(text.strip().encode() + b"\n")

    def flush(self) -> None:
        self._output.flush()


def _serve(count: int, dims: int, seed: int, neighbours: int) -> None:
    """Run UMAP on vectors from stdin, writing percentages and then the positions to stdout."""
    output = sys.stdout.buffer
    sys.stdout = sys.stderr
    from umap import UMAP

    unit = np.frombuffer(sys.stdin.buffer.read(), np.float32).reshape(count, -1)
    # It starts from two principal components, and identical points have none.
    unit = np.pad(unit, ((0, 0), (0, max(3 - unit.shape[1], 0))))
    unit += np.random.default_rng(seed).normal(0, 1e-5, unit.shape)
    bar = {"disable": False, "file": _Percentages(output), "bar_format": "{percentage:.1f}"}
    umap = UMAP(min(neighbours, count - 1), dims, random_state=seed, tqdm_kwds=bar)
    positions = umap.fit_transform(unit)
    output.write(b"\n")
    output.write(np.ascontiguousarray(positions, np.float32).data)
    output.flush()


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))

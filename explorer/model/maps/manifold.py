"""t-SNE and UMAP. They run in a process of their own, which is what lets them be cancelled."""

import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.compute.devices import cpu_cores, require_memory
from explorer.model.compute.processes import Child
from explorer.model.embedding.pca import blocks
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.projection import MapSettings

FEWEST_WORDS = 10
TITLES = {"tsne": "t-SNE", "umap": "UMAP"}
_ITERATIONS = (250, 500)
_FRAMES = 30


@dataclass(frozen=True)
class Converging(Progress):
    positions: np.ndarray | None = None


def lay_out(vectors: Vectors, rows: np.ndarray, settings: MapSettings) -> Work[np.ndarray]:
    """(rows, 2). Of unit vectors, whose distances rank as their cosines do."""
    title = TITLES[settings.method]
    if len(rows) < FEWEST_WORDS:
        message = _("{method} needs at least {count} words. Show more, or use PCA.")
        raise WordscopeError(message.format(method=title, count=FEWEST_WORDS))
    require_memory(
        len(rows) * (16 * vectors.dim + 200 * settings.neighbours), title, _("Show fewer words.")
    )
    task = (settings.method, len(rows), settings.seed, settings.neighbours)
    with tempfile.TemporaryFile() as data:
        for block in blocks(rows):
            data.write(vectors.unit(block).data)
            yield Progress(_("Preparing"))
        data.seek(0)
        with closing(Child(["-m", __name__, *map(str, task)], data)) as child:
            positions = yield from _frames(child.process, len(rows), settings.method)
            if positions is None or not np.isfinite(positions).all():
                message = _("{method} failed: {reason}. Show fewer words, or use PCA.")
                raise WordscopeError(message.format(method=title, reason=child.last_words()))
    return positions


def _frames(process: "subprocess.Popen[bytes]", count: int, method: str) -> Work[np.ndarray | None]:
    output = process.stdout
    frames = _FRAMES if method == "tsne" else 1
    positions = None
    assert output is not None
    for frame in range(frames):
        stage = TITLES[method] if frame or frames == 1 else _("Finding neighbours")
        data = yield from uninterruptible(
            lambda: output.read(8 * count), stage, frame / frames or None
        )
        if len(data) < 8 * count:
            return None
        positions = np.frombuffer(data, np.float32).reshape(count, 2)
        yield Converging(TITLES[method], (frame + 1) / frames, positions)
    return positions


def _serve(method: str, count: int, seed: int, neighbours: int) -> None:
    """Vectors come on standard input, and each frame of positions goes to standard output."""
    output = sys.stdout.buffer
    sys.stdout = sys.stderr
    unit = np.frombuffer(sys.stdin.buffer.read(), np.float32).reshape(count, -1)
    # The libraries start from two principal components, and identical points have none.
    unit = np.pad(unit, ((0, 0), (0, max(3 - unit.shape[1], 0))))
    unit += np.random.default_rng(seed).normal(0, 1e-5, unit.shape)

    def send(positions: np.ndarray) -> None:
        output.write(np.ascontiguousarray(positions, np.float32).data)
        output.flush()

    if method == "umap":
        from umap import UMAP

        send(UMAP(n_neighbors=min(neighbours, count - 1), random_state=seed).fit_transform(unit))
        return
    from openTSNE import TSNE

    TSNE(
        perplexity=min(neighbours, (count - 1) / 3),
        early_exaggeration_iter=_ITERATIONS[0],
        n_iter=_ITERATIONS[1],
        n_jobs=cpu_cores(),
        random_state=seed,
        callbacks=lambda _iteration, _error, positions: send(positions),
        callbacks_every_iters=sum(_ITERATIONS) // _FRAMES,
    ).fit(unit)


if __name__ == "__main__":
    _serve(sys.argv[1], *map(int, sys.argv[2:]))

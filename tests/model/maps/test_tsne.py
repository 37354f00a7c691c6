"""t-SNE against scikit-learn's neighbours, autograd's gradient and openTSNE's maps."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from openTSNE import TSNE
from sklearn.neighbors import NearestNeighbors

from explorer.model import Vectors, run
from explorer.model.maps.manifold import lay_out
from explorer.model.maps.nearest import neighbours_kept
from explorer.model.maps.projection import Converging, MapSettings
from explorer.model.maps.tsne.forces import affinities, attraction, repulsion, repulsion_in_space
from explorer.model.maps.tsne.layout import LAID_OUT
from explorer.model.maps.tsne.neighbours import Search, nearest_among, nearest_within
from explorer.model.project.demos import demo_path
from explorer.model.project.files.embedding_file import load_embedding

pytestmark = pytest.mark.slow

SETTINGS = MapSettings(method="tsne")


def vectors_of(matrix):
    return Vectors([f"w{at}" for at in range(len(matrix))], np.asarray(matrix, np.float32))


def blobs(count):
    noise = np.random.default_rng(0).normal(0, 0.3, (count, 20))
    return vectors_of(4 * np.eye(8, 20)[np.arange(count) % 8] + noise)


def within(unit, count, threads=1):
    with ThreadPoolExecutor(threads) as pool:
        return run(nearest_within(unit, count, pool, threads))


@pytest.mark.parametrize(("count", "threads"), [(7, 1), (512, 2), (513, 1), (2100, 3)])
def test_neighbours_equal_scikit_learns(count, threads):
    unit = vectors_of(np.random.default_rng(count).normal(size=(count + 600, 9))).unit(slice(None))
    own, others = unit[:count], unit[count:]
    reference = NearestNeighbors(n_neighbors=6, metric="cosine").fit(own.astype(float))
    for asked, found, (distances, _rows) in (
        (own, within(own, 6, threads), reference.kneighbors()),
        (others, nearest_among(others, Search(own, 0), 6), reference.kneighbors(others)),
    ):
        cosines = np.einsum("pd,pnd->pn", asked, own[found])
        np.testing.assert_allclose(1 - cosines, distances, atol=1e-6)


@pytest.mark.parametrize("spread", [1e-3, 1, 5])
@pytest.mark.parametrize("dims", [2, 3])
def test_the_gradient_is_that_of_the_divergence(spread, dims):
    p = affinities(within(blobs(1500).unit(slice(None)), 10))
    assert p.sum() == pytest.approx(1, abs=1e-4) and abs(p - p.T).max() == 0
    y = np.random.default_rng(0).normal(0, spread, (1500, dims)).astype(np.float32)
    exact = torch.tensor(y, dtype=torch.float64, requires_grad=True)
    w = 1 / (1 + (exact[:, None] - exact[None]).square().sum(2))
    # KL(P‖Q) = a constant − Σ p log w + log Z
    (pull,) = torch.autograd.grad(
        -(torch.tensor(p.toarray()) * w.log()).sum(), exact, retain_graph=True
    )
    (push,) = torch.autograd.grad(-(w.sum() - len(y)).log(), exact)
    with ThreadPoolExecutor(2) as pool:
        pushed = (repulsion(y, 1), 0.08) if dims == 2 else (repulsion_in_space(y, pool), 1e-4)
    for ours, error, true in ((attraction(p, y), 1e-5, pull), (*pushed, push)):
        assert np.linalg.norm(4 * ours - true.numpy()) < error * true.norm()


def test_it_keeps_as_many_neighbours_as_opentsne():
    vectors = run(load_embedding(demo_path("english"))).vectors
    rows = np.arange(1000)
    theirs = np.asarray(TSNE(random_state=1).fit(vectors.unit(rows)))
    ours = run(lay_out(vectors, rows, SETTINGS))
    kept = [run(neighbours_kept(vectors, rows, each)) for each in (ours, theirs)]
    assert kept[0] > kept[1] - 0.01


def test_it_repeats_from_a_seed_and_its_last_frame_is_the_map():
    vectors, rows = blobs(700), np.arange(700)
    seen = []
    positions = run(lay_out(vectors, rows, SETTINGS), seen.append)
    assert np.array_equal(positions, run(lay_out(vectors, rows, SETTINGS)))
    assert np.array_equal(positions, seen[-1].positions)
    assert not np.allclose(
        positions, run(lay_out(vectors, rows, MapSettings(method="tsne", seed=2)))
    )


def test_cancelling_leaves_no_thread():
    work = lay_out(blobs(5000), np.arange(5000), SETTINGS)
    while not isinstance(next(work), Converging):
        pass
    work.close()
    assert not [each for each in threading.enumerate() if each.name.startswith("kernel")]


@pytest.mark.parametrize("dims", [2, 3])
def test_words_past_the_limit_join_their_clusters(monkeypatch, dims):
    monkeypatch.setitem(LAID_OUT, dims, 400)
    rows = np.arange(2000)
    positions = run(lay_out(blobs(2000), rows, MapSettings(method="tsne", dims=dims)))
    search = NearestNeighbors(n_neighbors=3).fit(positions[:400])
    assert (search.kneighbors(positions[400:])[1] % 8 == rows[400:, None] % 8).all()
    assert len(np.unique(positions, axis=0)) == 2000


@pytest.mark.parametrize(
    "matrix", [np.ones((10, 5)), np.zeros((40, 3)), np.arange(-6, 6)[:, None], np.eye(600)]
)
@pytest.mark.parametrize("neighbours", [2, 200])
def test_odd_vectors_get_places(matrix, neighbours):
    settings = MapSettings(method="tsne", neighbours=neighbours)
    positions = run(lay_out(vectors_of(matrix), np.arange(len(matrix)), settings))
    assert np.isfinite(positions).all() and np.ptp(positions) > 0

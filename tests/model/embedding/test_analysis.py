"""Projections, colours, comparisons and stability."""

import numpy as np
import psutil
import pytest
from scipy.linalg import orthogonal_procrustes
from sklearn.neighbors import NearestNeighbors

from explorer.model import SkipGram, SkipGramSettings, Vectors, WindowSettings, WordscopeError, run
from explorer.model.catalogue import KINDS
from explorer.model.counts.cooccurrence import start_counter
from explorer.model.counts.shared_contexts import pairs_with, shared_contexts
from explorer.model.embedding.analysis.comparison import compare
from explorer.model.embedding.analysis.stability import resampled, steadiness, train_replicas
from explorer.model.embedding.methods.ppmi.lanczos import largest_eigenpairs
from explorer.model.embedding.queries import Term, ask
from explorer.model.maps import colouring
from explorer.model.maps.manifold import lay_out
from explorer.model.maps.nearest import neighbours_kept
from explorer.model.maps.projection import MapSettings, Scope, word_map
from explorer.model.maps.raster import NOTHING, rasterise
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.search.browsing import words_matching
from explorer.model.text.values.typed_column import type_column
from tests.corpora import TOPICS, corpus_of, documents_of, naive_counts

RANDOM = np.random.default_rng(0)
ROWS = np.arange(160)
BLOBS = Vectors(
    [f"w{n}" for n in ROWS], 4 * np.eye(8, 20)[ROWS % 8] + RANDOM.normal(0, 0.3, (160, 20))
)


def nearest(points):
    return NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)


@pytest.mark.parametrize("method", ["tsne", "umap"])
@pytest.mark.slow
def test_clusters_stay_together(method):
    reports = []
    positions = run(lay_out(BLOBS, ROWS, MapSettings(method=method, neighbours=15)), reports.append)
    assert any(0 < (each.fraction or 0) < 1 for each in reports)  # which gives a time left
    assert (nearest(positions) % 8 == ROWS[:, None] % 8).mean() > 0.95


def test_umap_leaves_no_process_when_cancelled():
    before = set(psutil.Process().children())
    work = lay_out(BLOBS, ROWS, MapSettings(method="umap"))
    while not set(psutil.Process().children()) - before:
        next(work)
    work.close()
    assert set(psutil.Process().children()) == before
    with pytest.raises(WordscopeError, match="at least 10"):
        run(lay_out(BLOBS, ROWS[:3], MapSettings(method="umap")))


def test_the_share_of_neighbours_kept_equals_scikit_learns():
    positions = word_map(BLOBS, MapSettings(Scope.ALL)).positions
    pairs = zip(nearest(BLOBS.unit(ROWS)), nearest(positions), strict=True)
    assert run(neighbours_kept(BLOBS, ROWS, positions)) == pytest.approx(
        np.mean([len(set(a) & set(b)) for a, b in pairs]) / 10
    )


def test_word_axes_and_isolation():
    vectors = Vectors(
        ["man", "woman", "rich", "poor", "x"],
        [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [-3, 0, 4]],
    )
    shown = word_map(
        vectors,
        MapSettings(
            Scope.ISOLATED,
            "axes",
            axes=("woman - man", "rich-poor"),
            isolated=("x", "rich", "gone"),
        ),
    )
    np.testing.assert_allclose(shown.positions, [[0, 1], [0.6, 0]], atol=1e-6)


def test_colours():
    clusters = colouring.by_cluster(BLOBS, ROWS, 8, 1)
    assert len(set(zip(clusters.levels, ROWS % 8, strict=True))) == 8
    assert all(int(word[1:]) % 8 == 3 for word in clusters.names[clusters.levels[3]].split()[1:])

    def by_column(cells):
        return colouring.by_column(type_column("c", cells).groups(cells), np.arange(len(cells)))

    numbers = by_column([*map(str, range(11)), ""])
    assert (numbers.levels[[0, 5, 10, 11]].tolist(), numbers.names) == (
        [0, 127, 254, 255],
        ["0", "10"],
    )
    assert by_column(list("abb")).names == ["b", "a"]


def test_the_raster_holds_the_first_point_of_each_pixel():
    points = np.array([[1.5, 1.5], [1.2, 1.9], [3, 0], [-1, 0], [np.nan, 0], [4, 2]])
    raster = rasterise(
        points,
        np.array([1.0, 1, 0, 0]),
        (4, 3),
        np.zeros(6, np.uint8),
        np.full((256, 4), 255),
    )
    assert (
        raster.visible,
        raster.first[1, 1],
        raster.first[0, 3],
        (raster.first != NOTHING).sum(),
    ) == (3, 0, 2, 2)


def test_numpy_and_the_kernels_draw_the_same_map(monkeypatch):
    random = np.random.default_rng(0)
    points = random.normal(size=(20_000, 2)) ** 3  # a dense middle, and some off every edge
    levels = random.integers(256, size=len(points), dtype=np.uint8)
    given = (
        points,
        np.array([9.0, -9, 40, 30]),
        (80, 60),
        levels,
        random.integers(0, 256, (256, 4)),
    )
    by_numpy = rasterise(*given)
    monkeypatch.setattr("explorer.model.maps.raster.MOST_FOR_NUMPY", 0)
    by_kernels = rasterise(*given)
    assert by_numpy.visible == by_kernels.visible < len(points)
    assert np.array_equal(by_numpy.first, by_kernels.first)
    # The kernels leave the top row and the left column blank.
    assert np.array_equal(by_numpy.pixels[1:, 1:], by_kernels.pixels[1:, 1:])


def test_in_space_the_nearest_coloured_point_is_seen():
    colours = np.zeros((256, 4))
    colours[[0, 1, 255]] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]
    levels = np.array([0, 1, 0, 255], np.uint8)
    nearness = np.array([0.1, 0.8, 0.5, 1])
    raster = rasterise(np.ones((4, 2)), np.array([1.0, 1, 0, 0]), (4, 4), levels, colours, nearness)
    assert raster.pixels[1, 1] == 0xFF00FF00


@pytest.mark.parametrize("rank", [0, 5, 600])
def test_lanczos_equals_a_full_decomposition(rank):
    factors = RANDOM.normal(size=(600, rank))
    matrix = np.float32(factors * RANDOM.normal(size=rank) @ factors.T)
    values, vectors = run(largest_eigenpairs(matrix.__matmul__, 600, 20, 1, ""))
    expected = np.linalg.svd(matrix, compute_uv=False)[:20]
    np.testing.assert_allclose(np.abs(values), expected, atol=1e-5 * expected[0])
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-4 * expected[0])


def test_patterns():
    assert words_matching(["walking", "king", "walks"], "^walk.*g$") == ["walking"]
    with pytest.raises(WordscopeError, match="regular expression"):
        words_matching(["a"], "(")


def test_alignment_undoes_a_rotation_and_frequency_is_accounted_for():
    lexicon = Lexicon([f"w{n}" for n in range(2000)], np.arange(2100, 100, -1))
    first = RANDOM.normal(size=(2000, 30))
    second = (
        first + RANDOM.normal(size=first.shape) * np.linspace(0.02, 1, 2000)[:, None]
    )  # rare words are noisy
    second[7] += RANDOM.normal(size=30) * 0.6
    turn = np.linalg.qr(RANDOM.normal(size=(30, 30)))[0]
    a, b = Vectors(lexicon, first), Vectors(lexicon, second @ turn)
    found = run(compare([b, a]))
    x, y = (each.unit(slice(None)) - each.unit(slice(None)).mean(axis=0) for each in (a, b))
    np.testing.assert_allclose(
        found.onto_last[0].rotation, orthogonal_procrustes(y, x)[0], atol=1e-4
    )
    assert found.words[0] == "w7" and int(found.words[found.distances.argmax()][1:]) > 1000
    with pytest.raises(WordscopeError, match="in common"):
        run(compare([a, Vectors(["猫"], [[1]])]))


def test_shared_contexts_and_their_sentences(topics):
    counter = run(start_counter(topics, WindowSettings(), 1))
    rows = topics.lexicon.rows
    found = shared_contexts(topics, counter, rows["king"], rows["queen"], 10)
    assert {topics.lexicon.words[each.row] for each in found} == {"crown", "throne"}
    x = naive_counts(topics, 5)
    best = found[0]
    assert (best.with_a, best.with_b) == (x[rows["king"], best.row], x[rows["queen"], best.row])
    assert (
        len(pairs_with(topics, counter, [rows["king"], rows["queen"]], best.row).tokens)
        == best.with_a + best.with_b
    )


def test_resampling_draws_whole_documents():
    corpus = corpus_of("\n".join(f"a{n} b{n}" for n in range(100)))
    drawn = documents_of(resampled(corpus, 1))
    assert len(drawn) == 100 and all(each in documents_of(corpus) for each in drawn)
    assert 50 < len(set(map(tuple, drawn))) < 80


def test_real_neighbours_are_steadier_than_chance_ones(topics):
    model = run(
        SkipGram(
            topics, SkipGramSettings(dim=16, epochs=15, sample=0, threads=1, device="cpu")
        ).run()
    )
    replicas = [
        Vectors(model.lexicon, each)
        for each in run(train_replicas(KINDS[model.kind], model, topics))
    ]
    answer = ask(model.vectors, [Term(1, "cat")], 15)
    found = steadiness(replicas, answer)
    assert {word for word, _ in answer.ranking[:5]} == set(TOPICS[0][1:])
    assert [each.in_top_ten for each in found[:5]] == [5] * 5 and min(
        each.in_top_ten for each in found
    ) < 3
    cosines = [
        each.cosines(each["cat"])[each.lexicon.row(answer.ranking[9][0])] for each in replicas
    ]
    assert found[9].spread == pytest.approx(np.std(cosines), abs=1e-5)

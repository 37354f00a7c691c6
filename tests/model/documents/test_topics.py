"""Topics, held to planted subjects, and their parts to scipy, scikit-learn and hand calculation."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_score
from threadpoolctl import threadpool_limits

from explorer import model as ws
from explorer.model.documents import neighbours, topics
from explorer.model.documents.clustering import build_hierarchy, silhouette
from explorer.model.documents.graph import smooth
from explorer.model.documents.naming import Namer
from explorer.model.documents.space import document_space
from explorer.model.documents.sphere import nearest, unit
from explorer.model.documents.stability import best_jaccards
from tests.complaints import SUBJECTS, complaint_rows
from tests.corpora import corpus_of

ROWS = complaint_rows()


def space_of(texts):
    return ws.run(document_space(corpus_of("\n".join(texts))))


def model_of(texts, seed=1):
    return ws.run(topics.topic_model(space_of(texts), seed))


def noise(count):
    random = np.random.default_rng(0)
    return [" ".join(f"w{n}" for n in random.integers(300, size=8)) for _ in range(count)]


def directions(count, dim=8):
    return unit(np.random.default_rng(0).standard_normal((count, dim), np.float32))


@pytest.fixture(scope="module")
def model():
    return model_of([row[-1] for row in ROWS])


def test_planted_subjects_are_found_counted_and_named(model):
    found = ws.run(model.topics())
    assert adjusted_rand_score([row[2] for row in ROWS], found.of_documents) == 1
    assert found.sizes.tolist() == sorted(found.sizes, reverse=True) and found.stability.min() > 0.9
    for topic, name in enumerate(found.names):
        documents = found.typical(topic)
        assert sorted(documents) == np.flatnonzero(found.of_documents == topic).tolist()
        assert set(name.split(" · ")) <= set(SUBJECTS[ROWS[documents[0]][2]].split())


@pytest.mark.parametrize("count", [2, 9, 40])
def test_any_number_of_topics_has_distinct_names_that_the_documents_bear_out(model, count):
    found = ws.run(model.topics(count))
    assert len(set(found.names)) == found.count == count and found.of_documents.min() == 0
    for topic, name in enumerate(found.names):
        words = set(name.split(" · "))
        holds = [bool(words & set(ROWS[at][-1].split())) for at in found.typical(topic)]
        assert found.coverage[topic] == pytest.approx(np.mean(holds)) and np.mean(holds) >= 0.5
        assert holds[0]


def test_merging_joins_documents_and_names_them_anew(model):
    apart, merged = ws.run(model.topics(4)), ws.run(model.topics(4, [(3, 2), (1, 2)]))
    assert merged.parts == [(1, 2, 3), (0,)] and merged.count == 4
    assert (merged.of_documents == (apart.of_documents == 0)).all()
    assert merged.names[0] not in apart.names and merged.names[1] == apart.names[0]
    assert merged.stability[0] > 0.9 and "merged by hand into 2" in merged.methods
    with pytest.raises(ws.WordscopeError, match="0 to 3"):
        ws.run(model.topics(4, [(0, 4)]))


def test_noise_is_unstable_but_a_seed_repeats_it_on_any_threads(monkeypatch):
    corpus = corpus_of("\n".join(noise(700)))
    runs = []
    for threads, seed in ((1, 1), (2, 1), (1, 2)):
        for module in (topics, neighbours):
            monkeypatch.setattr(module, "cpu_cores", lambda threads=threads: threads)
        with threadpool_limits(threads):
            fitted = ws.run(topics.topic_model(ws.run(document_space(corpus)), seed))
            runs.append(ws.run(fitted.topics(8)))
    first, again, other = runs
    assert (first.of_documents == again.of_documents).all() and first.names == again.names
    assert (first.stability == again.stability).all() and (first.stability != other.stability).any()
    assert first.stability.mean() < 0.5


def test_a_dozen_texts_with_copies_and_an_empty_one():
    texts = [row[-1] for subject in SUBJECTS for row in [r for r in ROWS if r[2] == subject][:3]]
    small = model_of([*texts, *texts[:1] * 30, "@only"])
    found = ws.run(small.topics(4))
    assert found.sizes.tolist() == [33, 3, 3, 3] and found.cells()[-1] == ""
    assert sorted(found.typical(0)[:3]) == [0, 1, 2]
    assert ws.run(small.topics(50)).count == 12
    with pytest.raises(ws.WordscopeError, match="two documents that differ"):
        model_of(["cat dog", "Dog, cat!"])


def test_a_striking_word_of_a_few_documents_does_not_name_the_many():
    texts = ["jetblue jetblue"] * 6 + [f"flight w{n}" for n in range(94)] + ["bag lost"] * 100
    (name,) = Namer.of(space_of(texts)).names([np.arange(100)])
    assert name.text == "flight" and name.covered.sum() == 94


def test_a_group_that_no_name_covers_is_called_mixed():
    texts = ["ticket"] * 3 + [f"w{n}" for n in range(40)]
    names = Namer.of(space_of(texts)).names(np.split(np.arange(43), [20, 30]))
    assert [name.text for name in names] == ["Mixed: ticket", "Mixed", "Mixed (3)"]


def test_a_character_joins_a_name_where_no_few_words_reach_half():
    words = ["高考", "考研", "考生", "考试", "中考", "考场", "报考", "考题", "备考", "监考"]
    words += ["考官", "考卷", "考点", "统考"]
    (name,) = Namer.of(space_of(words * 2 + ["股票"] * 70)).names([np.arange(28)])
    assert name.text.split(" · ")[2:] == ["考"] and name.covered.all()


def test_a_character_that_only_spells_a_sound_joins_no_name():
    words = ["俄罗斯", "巴基斯坦", "莫斯科", "斯大林", "威尼斯", "突尼斯", "休斯敦", "穆斯林"]
    words += ["宙斯", "波斯", "瓦斯", "高斯", "琼斯", "恩格斯"]
    (name,) = Namer.of(space_of(words * 2 + ["股票"] * 70)).names([np.arange(28)])
    assert name.text.startswith("混合") and "斯" not in name.words


def test_the_tree_is_wards_with_copies_counted():
    points, copies = directions(60), np.arange(60) % 3 + 1
    tree = build_hierarchy(points, copies.astype(np.float32), np.random.default_rng(0))
    reference = linkage(points.repeat(copies, axis=0), "ward")
    for count in (2, 7, 25):
        expected = fcluster(reference, count, "maxclust")
        assert adjusted_rand_score(expected, tree.branches(count).repeat(copies)) == 1
    labels = tree.branches(40)
    expected = silhouette_score(points, labels)
    assert silhouette(cdist(points, points), labels) == pytest.approx(expected, abs=1e-5)


def test_no_cluster_swallows_the_rest():
    """Left alone, k-means gives five of six clusters to the outliers."""
    points = np.vstack([unit(directions(300) / 50 + np.eye(8, dtype="f")[0]), np.eye(8)[1:]])
    points = points.astype(np.float32)
    tree = build_hierarchy(points, np.ones(307, np.float32), np.random.default_rng(0))
    assert np.bincount(tree.branches(6)).max() >= 300
    sizes = np.bincount(nearest(points, tree.centres(6)), minlength=6)
    assert sizes.max() <= 307 / 2 and sizes.min() > 0


def test_smoothing_by_hand():
    listed = np.array([[1, 2, -1, -1], [-1, 0, -1, -1], [1, -1, -1, -1]])
    joined = np.array([[1, 2, 0.5], [2, 1, 1], [0.5, 1, 1]])
    mean = joined / joined.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(smooth(np.eye(3), listed, 2), unit(mean @ mean), atol=1e-6)


def test_neighbours_are_exact_and_nearly_so_by_cells(monkeypatch):
    points, features = directions(1500, 6), np.abs(directions(1500, 5))
    cosines = points @ points.T - 9 * np.eye(1500)
    exact = np.argsort(-cosines, axis=1)[:, :6]
    joint = np.take_along_axis(cosines + features @ features.T / 2, exact, axis=1)
    expected = np.take_along_axis(exact, np.argsort(-joint, axis=1), axis=1)
    found = ws.run(neighbours.find_neighbours(points, csr_array(features), 6))
    assert (found == expected).mean() > 0.999
    monkeypatch.setattr(neighbours, "MOST_EXACT", 1000)
    monkeypatch.setattr(neighbours, "_CELL", 40)
    found = ws.run(neighbours.find_neighbours(points, csr_array(features), 6))
    assert (found == expected).mean() > 0.98


def test_stability_by_hand():
    labels, others = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 1, 2, 2])
    np.testing.assert_allclose(
        best_jaccards(labels, others, np.arange(4)), [2 / 3, 1 / 3, 1 / 2, np.nan]
    )
    np.testing.assert_allclose(best_jaccards(labels, others, np.array([0, 0, 1])), [4 / 5, 1 / 2])

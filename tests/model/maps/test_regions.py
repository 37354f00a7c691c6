"""Regions, their names, and the ground behind them."""

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from explorer.model import Vectors, run
from explorer.model.maps.regions import _joined, find_regions
from explorer.model.maps.terrain import terrain_of


def topics(count, kinds):
    """Each topic has a direction, a square on the map, and words that start with its number."""
    random = np.random.default_rng(0)
    topic = np.arange(count) % kinds
    matrix = np.eye(kinds)[topic] + random.normal(0, 0.05, (count, kinds))
    positions = 10.0 * np.stack(np.divmod(topic, 4), axis=1) + random.uniform(0, 6, (count, 2))
    words = [f"t{each}w{at}" for at, each in enumerate(topic)]
    return Vectors(words, matrix.astype(np.float32)), np.arange(count), positions, topic


def test_regions_follow_the_topics_nest_and_are_named_by_their_own_words():
    vectors, rows, positions, topic = topics(8400, 14)
    regions = run(find_regions(vectors, rows, positions))
    assert adjusted_rand_score(topic, regions.of_points(0)) == 1
    assert [len(each.names) for each in regions.scales[:2]] == [14, 80]
    names = [name for each in regions.scales for name in each.names]
    assert len(set(names)) == len(names)
    for at, scale in enumerate(regions.scales):
        members = regions.of_points(at)
        assert np.array_equal(np.bincount(members), scale.sizes)
        assert len(set(zip(members, regions.of_points(max(at - 1, 0)), strict=True))) == len(
            scale.names
        )
        for region, name in enumerate(scale.names):
            assert {members[vectors.lexicon.rows[each]] for each in name.split(" · ")} == {region}


def test_districts_join_as_scikit_learns_ward_does():
    means = np.random.default_rng(0).normal(size=(60, 5))
    found = _joined(means, np.ones(60), np.ones((60, 60), bool))[0]
    assert adjusted_rand_score(found, AgglomerativeClustering(14).fit_predict(means)) == 1


def test_the_ground_has_each_regions_ink_and_is_bare_between_them():
    vectors, rows, positions, _topic = topics(8400, 14)
    regions = run(find_regions(vectors, rows, positions))
    terrain = terrain_of(positions, regions)
    x, y = ((positions - terrain.corner) / terrain.side * len(terrain.inks)).astype(int).T
    assert np.array_equal(terrain.inks[y, x].argmax(axis=1), regions.inks[regions.districts])
    assert np.median(terrain.inks[y, x].sum(axis=1)) == pytest.approx(0.5)
    assert terrain.inks[-1, -1].sum() == 0


@pytest.mark.parametrize("count", [1, 2, 300])
def test_words_in_one_place_make_one_region(count):
    vectors = Vectors([str(at) for at in range(count)], np.ones((count, 3), np.float32))
    positions = np.zeros((count, 2))
    regions = run(find_regions(vectors, np.arange(count), positions))
    assert [each.sizes.tolist() for each in regions.scales] == [[count]]
    assert np.isfinite(terrain_of(positions, regions).inks).all()

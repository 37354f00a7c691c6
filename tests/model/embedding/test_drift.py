import random

import numpy as np
import pytest
from scipy.stats import permutation_test

from explorer import model as ws
from explorer.model.embedding.analysis.association import weat
from explorer.model.embedding.analysis.drift import train_periods

SETTINGS = ws.SkipGramSettings(dim=24, epochs=4, sample=0, threads=1, device="cpu")


def dated(tmp_path, is_planted):
    """Twenty topics of twenty words. From 1950, one word may have gone over to another."""
    chance = random.Random(1)
    rows = ["year\ttext"]
    for _row in range(6000):
        year = chance.randrange(1900, 2000)
        topic = chance.randrange(20)
        words = [f"t{topic}w{n}" for n in chance.choices(range(20), range(25, 5, -1), k=12)]
        swaps = {"t0w5": "t0w6", "t1w9": "t0w5"} if is_planted and year >= 1950 else {}
        swaps = swaps and {each: new for each, new in swaps.items() if chance.random() < 0.9}
        rows.append(f"{year}\t{' '.join(swaps.get(word, word) for word in words)}")
    (tmp_path / "t.tsv").write_text("\n".join(rows))
    return ws.run(ws.read_corpus(tmp_path / "t.tsv"))


@pytest.mark.parametrize("periods", [2, 4])
def test_a_planted_change_is_found_and_next_to_nothing_else(tmp_path, periods):
    first, *others = ws.run(ws.drift(dated(tmp_path, True), "year", periods, SETTINGS))
    assert (first.word, first.beyond_chance) == ("t0w5", True)
    assert sum(each.beyond_chance for each in others) <= 2
    unplanted = ws.run(ws.drift(dated(tmp_path, False), "year", periods, SETTINGS))
    assert sum(each.beyond_chance for each in unplanted) <= 1 and len(unplanted) > 350


def test_periods_that_overlap_or_are_too_small_are_refused(tmp_path):
    corpus = dated(tmp_path, False)
    for conditions, cause in (
        (["year < 1960", "year > 1950"], "meet both"),
        (["document < 2", "document > 2"], "too few to shuffle"),
        (["year < 1950"], "from 2 to 12"),
    ):
        with pytest.raises(ws.WordscopeError, match=cause):
            ws.run(train_periods(corpus, conditions, ws.SkipGram, SETTINGS))


def test_weat_by_hand_and_against_scipy():
    assert weat(np.array([1.0, 2]), np.array([0.0, 1]))[:3] == pytest.approx((1.5**0.5, 2 / 6, 6))
    x, y = np.random.default_rng(0).normal([[0.5], [0]], 1, (2, 15))
    theirs = permutation_test((x, y), lambda a, b: a.sum() - b.sum(), alternative="greater", rng=0)
    assert not weat(x, y).is_exact and weat(x, y).p == pytest.approx(theirs.pvalue, abs=0.015)

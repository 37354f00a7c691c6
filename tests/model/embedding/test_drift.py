import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import permutation_test

from explorer import model as ws
from explorer.model.embedding.analysis.association import weat
from explorer.model.embedding.analysis.drift import compare_periods, settled, train_periods
from tests.benchmarks.halves import speeches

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
    assert unplanted.power > 0.9 and not unplanted.caution
    assert sum(each.documents for each in unplanted.periods) == 6000
    assert all(each.tokens == 12 * each.documents for each in unplanted.periods)
    assert unplanted.periods[0].name.startswith("1900–19") and unplanted.left_out == 0


def test_an_undertrained_comparison_flags_nothing_and_tells_a_script(tmp_path, caplog):
    found = ws.run(ws.drift(dated(tmp_path, True), "year", 2, replace(SETTINGS, epochs=1)))
    assert not any(each.beyond_chance for each in found) and found.power is None
    assert "too little training" in found.caution and found.caution in caplog.text


def compared(corpus, noise, swapped=0):
    """Each model is the same vectors with its own noise. So many words change in the second."""
    chance = np.random.default_rng(0)
    true = chance.normal(size=(400, 20))
    arrays = {}
    for at in range(8):
        vectors = true + noise * chance.normal(size=true.shape)
        if at == 1:
            vectors[:swapped] = chance.normal(size=(swapped, 20))
        arrays |= {f"{at}.rows": np.arange(400), f"{at}.counts": np.full(400, 50)}
        arrays[f"{at}.unit"] = vectors
    return ws.run(compare_periods(corpus, ["year < 1950", "year > 1950"], arrays))


def test_too_little_text_is_not_reported_as_no_change(tmp_path):
    corpus = dated(tmp_path, False)
    clear, noisy = compared(corpus, 0.3), compared(corpus, 1.5)
    assert clear.summary.startswith("0 of 400 words changed") and not clear.caution
    assert "too little text to tell" in noisy.caution and "too little text" in noisy.summary
    assert "0 of" not in noisy.summary
    assert noisy.comparison.power < 0.05 and noisy.comparison.threshold is None
    assert noisy.left_out == corpus.column("year").count("1950") > 0


@pytest.mark.parametrize("noise", [0.3, 0.7, 1.5])
def test_the_stated_power_is_the_share_of_real_changes_that_are_found(tmp_path, noise):
    found = compared(dated(tmp_path, False), noise, swapped=30).comparison
    assert found.power == pytest.approx(found.beyond_chance.sum() / 30, abs=0.2)


@pytest.mark.slow
def test_automatic_epochs_do_not_overfit_the_periods():
    corpus = speeches()
    early = ws.run(ws.read_corpus(corpus, ws.CorpusSettings(where="year < 1860")))
    automatic = ws.SkipGramSettings()
    assert automatic.for_corpus(early.vocabulary.kept_tokens).epochs > 50
    assert settled(automatic, early, ["year < 1842", "year >= 1842"]).epochs == 15
    assert settled(automatic, early, ["year < 1800", "year >= 1800"]).epochs > 50
    assert settled(automatic, corpus, ["year < 1800", "year >= 1800"]).epochs == 15
    assert settled(SETTINGS, early, ["year < 1842", "year >= 1842"]).epochs == 4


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


def test_a_script_scores_an_axis():
    matrix = np.array([[1, 0], [0, 1], [3, 4], [4, 3], [0, 2], [-1, 0]], np.float32)
    vectors = ws.Vectors(["a", "b", "p", "q", "r", "s"], matrix)
    found = ws.score_axis(vectors, ["a"], ["b", "absent"], ["p", "q"], ["r", "s"])
    scores = [-0.2, 0.2, -1, -1]
    table = {"word": list("pqrs"), "group": list("XXYY"), "score": pytest.approx(scores)}
    assert found.to_dict() == table and "absent" in found.caution
    assert found.weat[:2] == pytest.approx((1 / np.std(scores, ddof=1), 1 / 6))
    with pytest.raises(ws.WordscopeError, match="list of words"):
        ws.score_axis(vectors, "a", "b")


@pytest.mark.slow
def test_drift_takes_any_methods_settings(tmp_path):
    corpus = dated(tmp_path, True)
    assert ws.run(ws.drift(corpus, "year", 2, ws.PPMISettings(dim=24)))[0].word == "t0w5"
    # GloVe fits only words that meet, so it places these unconnected topics at random.
    found = ws.run(ws.drift(corpus, "year", 2, ws.GloVeSettings(dim=24, threads=1, device="cpu")))
    assert len(found) > 350 and found.caution and not any(each.beyond_chance for each in found)

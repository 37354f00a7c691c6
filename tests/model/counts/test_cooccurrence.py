import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from explorer.model import WindowSettings, WordscopeError, count_cooccurrence, run
from explorer.model.counts.collocates import collocates
from explorer.model.counts.contrast import log_likelihood
from explorer.model.counts.distances import one_hot, pair_cosines, unit_distance
from explorer.model.counts.ratios import ratios
from explorer.model.counts.shared_contexts import pairs_with
from explorer.model.text.search.concordance import quotations
from explorer.model.text.search.finding import find
from tests.corpora import corpus_of, naive_counts


def counted(text, **window):
    return run(count_cooccurrence(corpus_of(text), WindowSettings(**window)))


def test_one_hot():
    lexicon = corpus_of("我 爱 AI 学习").lexicon
    vectors = [one_hot(lexicon.row(word), 4) for word in ("AI", "我")]
    assert vectors[0].tolist() == [0, 0, 1, 0]
    assert pair_cosines([*vectors, None, np.zeros(4)]) == [0, *[None] * 5]
    assert unit_distance(0) == np.linalg.norm(vectors[0] - vectors[1]) == math.sqrt(2)


def test_i_like_deep_learning():
    x = counted("I like deep learning", window=1)
    assert x.corpus.lexicon.words == ["i", "like", "deep", "learning"]
    expected = [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]]
    assert x.table(np.arange(4), "count").tolist() == expected
    assert x.probability("like", given="I") == 1
    assert x.probability("i", given="like") == x.probability("deep", given="like") == 0.5
    assert x.table(np.arange(4), "ppmi")[0].tolist() == pytest.approx([0, math.log(3), 0, 0])
    assert ratios(x, 0, 2, as_centres=False, probes=[1])[0].value == 1


def test_counts_of_three_and_six():
    x = counted("like i\n" * 3 + "like deep\n" * 6, window=1)
    like, i, deep = map(x.corpus.lexicon.row, ("like", "i", "deep"))
    (ratio,) = ratios(x, i, deep, as_centres=False, probes=[like])
    assert (ratio.value, round(math.log(ratio.value), 3)) == (0.5, -0.693)


def test_ice_and_steam_are_told_apart_and_a_zero_is_no_infinity():
    text = "ice solid\n" * 9 + "steam gas\n" * 9 + "steam solid\n" + "ice water\nsteam water\n" * 9
    x = counted(text)
    words = x.corpus.lexicon.words
    found = {words[r.probe]: r.value for r in ratios(x, *map(words.index, ("ice", "steam")), True)}
    assert list(found) == ["solid", "water", "gas"]
    assert found == pytest.approx({"solid": 9 * 19 / 18, "water": 19 / 18, "gas": 0})
    backwards = ratios(x, words.index("steam"), words.index("ice"), True, [words.index("gas")])
    assert backwards[0].value is None


@settings(max_examples=300)
@given(
    documents=st.lists(st.lists(st.sampled_from("aaabbcdefg,"), max_size=14), max_size=7),
    window=st.integers(1, 16),
    side=st.sampled_from(["both", "left", "right"]),
    weighting=st.sampled_from(["flat", "harmonic"]),
    min_count=st.integers(1, 3),
)
def test_the_counter_equals_a_naive_one(documents, window, side, weighting, min_count):
    text = "\n".join([*map(" ".join, documents), "a", "a", "a"])
    corpus = corpus_of(text, min_count=min_count)
    x = run(
        count_cooccurrence(corpus, WindowSettings(window=window, side=side, weighting=weighting))
    )
    expected = naive_counts(corpus, window, side, weighting)
    words = corpus.lexicon.words
    np.testing.assert_allclose(x.table(np.arange(len(words)), "count"), expected, rtol=1e-12)
    np.testing.assert_allclose([x.row_sums, x.column_sums], [expected.sum(1), expected.sum(0)])
    last = len(words) - 1
    np.testing.assert_allclose(x.column(last), expected[:, last])
    for i, j in ((0, last), (last, 0), (0, 0)):
        found = pairs_with(corpus, x._counter, [i], j)
        assert found.weights.sum() == pytest.approx(expected[i, j])
        assert len(set(map(tuple, found.tokens.tolist()))) == len(found.tokens)
        for quotation in quotations(found, 0, 1000):
            marked = [(mark, text) for text, mark in quotation.pieces if mark is not None]
            assert sorted(marked) == [(0, words[i]), (1, words[j])]
            assert side == "both" or marked[0][0] == (side == "left")


def test_a_corpus_that_takes_many_rounds_and_threads(topics):
    x = run(count_cooccurrence(topics, WindowSettings(window=3, weighting="harmonic")))
    expected = naive_counts(topics, 3, "both", "harmonic")
    np.testing.assert_allclose(x.table(np.arange(len(expected)), "count"), expected)


def test_too_little_memory_is_refused_before_counting(topics, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 10}))
    with pytest.raises(WordscopeError, match=r"needs about 1 MB.*Narrow the window"):
        run(count_cooccurrence(topics))


def test_g_squared_is_scipys():
    a, b = np.array([30.0, 5, 65]), np.array([10.0, 40, 150])
    for word, score in enumerate(log_likelihood(a, b)):
        table = [[each[word], each.sum() - each[word]] for each in (a, b)]
        theirs = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert score == pytest.approx(theirs * (1 if word == 0 else -1))


def test_a_collocates_pmi_is_in_bits():
    """b is all of a's windows and an eighth of the text, so it is 2³ times as common there."""
    corpus = corpus_of("a b\nc d e f g h")
    assert collocates(find(corpus, "a"), 1, 1).pmi.tolist() == [3]

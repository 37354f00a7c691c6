import numpy as np
import pytest
from scipy import stats

from explorer.model.base.errors import WordscopeError
from explorer.model.counts import contingency
from explorer.model.counts.contingency import independence_test
from explorer.model.counts.crosstab import cross_tabulate
from tests.tables import corpus_with


def corpus_for(counts):
    """Return a corpus whose columns `kind` and `group` have this contingency table."""
    cells = [at for at, count in np.ndenumerate(counts) for _ in range(count)]
    return corpus_with(kind=[f"k{row}" for row, _ in cells], group=[f"g{at}" for _, at in cells])


def test_a_table_by_hand():
    found = cross_tabulate(corpus_for([[30, 10], [10, 30]]), "kind", "group")
    # Every cell expects 20, so χ² = 4 · 10² / 20, and V = √(20 / 80).
    assert found.test.chi_squared == pytest.approx(20)
    assert found.test.cramers_v == pytest.approx(0.5)
    assert found.summary == (
        "“kind” differs by “group” more than chance explains: "
        "χ²(1, N = 80) = 20.0, p < 0.0001, Cramér's V = 0.50."
    )
    table = found.table().to_dict()
    assert table["kind"] == ["k0", "k0", "k1", "k1"] and table["group"] == ["g0", "g1"] * 2
    assert table["Share"] == [0.75, 0.25, 0.25, 0.75] and table["Expected count"] == [20] * 4
    assert table["Beyond chance"] == ["more", "fewer", "fewer", "more"]
    assert found.documents(0, 1).tolist() == list(range(30, 40))
    assert found.documents(None, 1).tolist() == [*range(30, 40), *range(50, 80)]


def test_it_agrees_with_scipy():
    counts = np.array([[60, 25, 30, 11], [30, 40, 28, 12], [20, 22, 0, 15]])
    found = cross_tabulate(corpus_for(counts), "kind", "group")
    assert np.array_equal(found.counts, counts)
    theirs = stats.chi2_contingency(counts)
    test = found.test
    assert (test.chi_squared, test.degrees_of_freedom) == pytest.approx((theirs[0], theirs[2]))
    assert test.p == pytest.approx(theirs.pvalue, rel=1e-9, abs=0) and not test.permutations
    assert test.cramers_v == pytest.approx(stats.contingency.association(counts))
    for (row, column), a in np.ndenumerate(counts):
        b, c = counts[row].sum() - a, counts[:, column].sum() - a
        square = [[a, b], [c, counts.sum() - a - b - c]]
        tail = min(stats.fisher_exact(square, side).pvalue for side in ("less", "greater"))
        assert test.cell_p[row, column] == pytest.approx(min(2 * tail, 1), rel=1e-8, abs=0)
        interval = stats.binomtest(a, a + c).proportion_ci(method="wilson")
        assert found.intervals[:, row, column] == pytest.approx(list(interval))
    is_found = stats.false_discovery_control(test.cell_p.ravel()).reshape(counts.shape) <= 0.05
    assert 0 < is_found.sum() < counts.size
    assert np.array_equal(found.directions, is_found * np.sign(counts - theirs.expected_freq))


def test_small_expected_counts_get_a_permutation_test():
    counts = np.array([[9, 7], [0, 6]])
    test = independence_test(counts)
    # With these totals the first cell runs from 3 to 9. Only 3 and 4 are as far from 6.55 as 9.
    exact = stats.hypergeom.pmf([3, 4, 9], 22, 16, 9).sum()
    assert test.permutations == 9999 and test.p == pytest.approx(exact, abs=0.006)
    assert test.p == independence_test(counts).p
    summary = cross_tabulate(corpus_for([[20, 0], [0, 4]]), "kind", "group").summary
    assert "permutation p" in summary


@pytest.mark.parametrize(("documents", "values", "groups"), [(600, 4, 3), (60, 8, 6)])
def test_shuffled_columns_seldom_raise_an_alarm(documents, values, groups, monkeypatch):
    monkeypatch.setattr(contingency, "_PERMUTATIONS", (199,))
    random = np.random.default_rng(0)
    first, second = (random.geometric(0.4, documents).clip(max=most) for most in (values, groups))
    tests = [
        independence_test(stats.contingency.crosstab(first, random.permutation(second)).count)
        for _ in range(400)
    ]
    assert 0.02 < np.mean([test.is_significant for test in tests]) < 0.08
    assert np.mean([test.directions.any() for test in tests]) < 0.05
    assert np.median([test.corrected_v for test in tests]) == 0


def test_too_little_claims_nothing():
    found = cross_tabulate(corpus_for([[9, 0], [0, 9]]), "kind", "group")
    assert found.summary.startswith("Too few documents (18)") and not found.directions.any()
    assert "p" not in found.table().to_dict() and "chi-squared" not in found.methods
    found = cross_tabulate(corpus_for([[30], [20]]), "kind", "group")
    assert found.test is None and "“group” has only one value" in found.summary


def test_missing_cells_are_counted_and_stated():
    corpus = corpus_with(kind=["a", "", "b", "c", "", "a"], group=["x", "x", "y", "", "", "y"])
    found = cross_tabulate(corpus, "kind", "group")
    assert found.values.labels == ["a", "b"] and found.counts.tolist() == [[1, 1], [0, 1]]
    assert found.cautions == ["Documents left out for a missing value: 3 of 6 (kind: 2; group: 2)."]
    assert found.cautions[0] in found.methods
    assert found.documents(None, 0).tolist() == [0]


def test_numbers_are_listed_or_put_in_ranges():
    corpus = corpus_with(
        kind=["a", "b"] * 50,
        stars=[10, 2, 1, 2] * 25,
        length=range(100, 0, -1),
        shared=[0] * 80 + list(range(1, 21)),
        score=[1 + at / 7000 for at in range(100)],
    )
    assert cross_tabulate(corpus, "stars", "kind").values.labels == ["1", "2", "10"]
    found = cross_tabulate(corpus, "kind", "length")
    assert found.groups.labels == ["1 to 20", "21 to 40", "41 to 60", "61 to 80", "81 to 100"]
    assert found.documents(None, 0).tolist() == list(range(80, 100))
    assert "5 ranges" in found.methods
    found = cross_tabulate(corpus, "kind", "shared")
    assert found.groups.labels[:2] == ["0", "1 to 5"] and found.sizes.tolist() == [80, 5, 5, 5, 5]
    labels = cross_tabulate(corpus, "kind", "score").groups.labels
    assert labels[:2] == ["1 to 1.0027", "1.0029 to 1.0056"]


def test_dates_are_grouped_by_the_unit_asked_for_or_else_by_one_that_suits():
    days = np.datetime64("2023-12-01") + np.arange(122)
    corpus = corpus_with(kind=["a", "b"] * 61, date=days, year=range(1900, 2022))
    found = cross_tabulate(corpus, "kind", "date")
    assert found.groups.name == "date:month" and found.sizes.tolist() == [31, 31, 29, 31]
    assert cross_tabulate(corpus, "kind", "date:year").groups.labels == ["2023", "2024"]
    assert np.array_equal(cross_tabulate(corpus, "kind", "date:day").groups.periods, days)
    assert str(cross_tabulate(corpus, "kind", "year").groups.periods[-1]) == "2021"
    with pytest.raises(WordscopeError, match="122 periods"):
        cross_tabulate(corpus, "date:day", "kind")


def test_very_many_values_are_put_together_or_refused():
    users = ["often"] * 50 + [f"user{at % 150}" for at in range(450)]
    corpus = corpus_with(kind=["a", "b"] * 250, user=users, key=[f"k{at}" for at in range(500)])
    found = cross_tabulate(corpus, "kind", "user")
    assert found.groups.labels[::20] == ["often", "(other 131 values)"]
    assert found.sizes.tolist() == [50, *[3] * 19, 393] and "151 values" in found.cautions[0]
    with pytest.raises(WordscopeError, match="500 different values"):
        cross_tabulate(corpus, "key", "kind")


@pytest.mark.parametrize(
    ("column", "by", "cause"),
    [
        ("kind", "KIND", "two different columns"),
        ("kind", "group", "No document has a value in both"),
        ("kind", "colour", "colour"),
        ("kind", "group:month", "holds no dates"),
    ],
)
def test_what_cannot_be_crossed_says_why(column, by, cause):
    with pytest.raises(WordscopeError, match=cause):
        cross_tabulate(corpus_with(kind=["a", ""], group=["", "x"]), column, by)

import numpy as np
import pytest
from scipy.stats import chi2_contingency, f, false_discovery_control

from explorer.model import WordscopeError, count_tfidf, run
from explorer.model.counts.keywords import compare_slices, keywords
from explorer.model.counts.significance import benjamini_hochberg
from tests.benchmarks.halves import dealt, speeches
from tests.benchmarks.keywords import USUAL_G2, compared, thinned
from tests.corpora import corpus_of


def corpus_with(counts):
    """Word j stands counts[i, j] times in document i."""
    return corpus_of("\n".join("".join(f"w{j} " * n for j, n in enumerate(e)) for e in counts))


def bursty(seed, lengths, words=200):
    """Each document has its own liking for each word."""
    random = np.random.default_rng(seed)
    rates = random.gamma(1, 1, (len(lengths), words)) / np.arange(5, words + 5)
    return np.array(
        [random.multinomial(n, e / e.sum()) for n, e in zip(lengths, rates, strict=True)]
    )


def test_counts_rates_and_log_ratios_by_hand():
    text = "A title\nChapter 1\nsea sea ship\nChapter 2\nland land land ship ship sea"
    counts = run(count_tfidf(corpus_of(text, document="chapter")))
    found = compare_slices(counts, "chapter > 1", "chapter = 1")
    assert found.slices == (("chapter > 1", 1, 8), ("chapter = 1", 1, 5))
    assert found.words[0] == "land" and "title" not in found.words
    assert (found.counts[:, 0].tolist(), found.rates[:, 0].tolist()) == ([3, 0], [3750, 0])
    assert found.log_ratios[0] == np.log2((3 / 8) / (0.5 / 5))
    assert compare_slices(counts, "chapter = 2", "").slices[1] == ("The rest", 2, 7)
    with pytest.raises(WordscopeError, match="holds no words"):
        compare_slices(counts, "document >= 0", "")


def test_p_is_g2_over_the_design_effect_and_discoveries_are_scipys():
    counts = bursty(0, range(300, 900, 20), 40)
    counts[:12, 3] += 150
    found = run(keywords(corpus_with(counts), "document < 12"))
    sides = (counts[:12], counts[12:])
    for each in found:
        effects, table, sizes = [1], [], []
        for side in sides:
            x, n = side[:, int(each.word[1:])], side.sum(axis=1)
            rate = x.sum() / n.sum()
            variance = ((x - rate * n) ** 2 / (1 - n / n.sum())).sum()
            effects.append(variance / (n.sum() * rate * (1 - rate)))
            table.append([x.sum(), n.sum() - x.sum()])
            sizes.append(n.sum() ** 2 / (n**2).sum())
        g2 = chi2_contingency(table, False, "log-likelihood")[0]
        assert each.g2 == pytest.approx(g2)
        assert each.p == pytest.approx(f.sf(g2 / max(effects), 1, 2 * min(sizes) - 2))
    assert (found[0].word, found[0].slice, found[0].beyond_chance) == ("w3", "a", True)
    assert found[0].log_ratio > 0 and len(found) == 40
    assert run(keywords(corpus_with(counts), "document < 12", top=2)) == found[:2]
    for p in (np.array([each.p for each in found]), np.random.default_rng(0).random(500) ** 4):
        assert (benjamini_hochberg(p) == (false_discovery_control(p) <= 0.05)).all()


@pytest.mark.parametrize(
    ("a", "b"),
    [([1000] * 20, [1000] * 20), ([1000] * 5, [1000] * 60), ([8000] * 6, [100] * 200)],
    ids=["halves", "few against many", "long against short"],
)
def test_bursts_are_not_taken_for_keywords(a, b):
    runs = [
        run(keywords(corpus_with(bursty(seed, a + b)), f"document < {len(a)}")) for seed in range(4)
    ]
    assert sum(each.g2 > USUAL_G2 for found in runs for each in found) > 20
    assert sum(each.beyond_chance for found in runs for each in found) <= 1


def test_a_word_that_fills_one_document_ranks_first_and_is_not_beyond_chance():
    counts = bursty(0, [500] * 40)
    counts[0, 150] = 400
    first = run(keywords(corpus_with(counts), "document < 20"))[0]
    assert (first.word, first.beyond_chance) == ("w150", False) and first.p > 0.1


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ("document < 20", "document > 17", r"overlap (documents in both: 2)"),
        ("document < 4", "", "“document < 4” has too few documents: 4"),
        ("document > 3", "", "“The rest” has too few documents: 4"),
        ("document > 29", "document < 20", "too few documents hold most of the text"),
    ],
)
def test_what_cannot_be_tested_claims_nothing_and_says_why(a, b, cause, caplog):
    counts = bursty(0, [300] * 39 + [9000])
    counts[:4, 0] += 200
    found = run(keywords(corpus_with(counts), a, b))
    assert found[0].g2 > USUAL_G2 and not found.summary
    assert {(each.p, each.beyond_chance) for each in found} == {(None, False)}
    assert cause in found.caution and cause in caplog.text


@pytest.mark.slow
def test_the_state_of_the_union_in_random_halves_and_by_year():
    corpus = speeches()
    for seed in range(3):
        found = compared(dealt(corpus, seed)[0])
        assert (abs(found.g2) > USUAL_G2).sum() > 50 and found.beyond_chance.sum() <= 2
    words = {"peace", "system", "work"}
    found = compared(thinned(*dealt(corpus, 0), words, np.random.default_rng(0)))
    assert words <= set(np.array(found.words)[found.beyond_chance])
    assert found.beyond_chance.sum() <= len(words) + 2
    modern = run(keywords(corpus, "year >= 1900", top=20))
    assert {"we", "america"} <= {e.word for e in modern if e.beyond_chance and e.slice == "a"}

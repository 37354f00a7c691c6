"""Labelling: the discriminants against their definition, and a score that nothing flatters."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import random_array
from scipy.special import log_softmax, softmax
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, f1_score

from explorer import model as ws
from explorer.model.documents.labelling import classifier
from explorer.model.documents.labelling.class_mass import mass_shift
from explorer.model.documents.labelling.classifier import Examples, fit_classifier
from explorer.model.documents.labelling.discriminant import DualSolution, solve_iteratively
from explorer.model.documents.labelling.features import features_of
from explorer.model.documents.labelling.labels import Labels, Offer
from explorer.model.documents.labelling.learning import filled_columns, learn
from explorer.model.documents.labelling.offers import find_copies, next_offer
from explorer.model.documents.labelling.stacking import Evidence, fit_weights
from explorer.model.documents.labelling.verdict import cautions, score_sentence
from explorer.model.documents.space import document_space
from explorer.model.text.columns import documents_meeting
from explorer.model.text.readers.file_sources import Files
from tests.complaints import SUBJECTS, complaint_rows

TRUTH, TEXTS = map(list, zip(*(row[2:] for row in complaint_rows()), strict=True))


def space_of(folder, texts, labels, **settings):
    with (path := folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "code"), *zip(texts, labels, strict=True)])
    settings = ws.CorpusSettings(text_column="text", **settings)
    return ws.run(document_space(ws.run(ws.read_corpus(Files((path,)), settings))))


def every(step):
    return [label if at % step == 0 else "" for at, label in enumerate(TRUTH)]


def clouds(labels, spread, seed=0):
    """Return three blocks, of which the first two tell the classes apart unless `spread` is 0."""
    random = np.random.default_rng(seed)
    centres = np.random.default_rng(0).normal(size=(labels.max() + 1, 16)) * spread
    dense = (centres[labels] + random.normal(size=(len(labels), 16))).astype(np.float32) / 4
    terms = random_array((len(labels), 30), density=0.1, rng=random, dtype=np.float32)
    return [dense[:, :8], dense[:, 8:], terms.tocsr()]


def by_definition(x, labels, ridge):
    means = np.array([x[labels == c].sum(0) / max((labels == c).sum(), 1) for c in range(4)])
    d = x - means[labels]
    directions = np.linalg.solve(np.eye(x.shape[1]) + d.T @ d / ridge, means.T)
    return directions, np.diag(means @ directions)


def test_both_solutions_and_leaving_one_out_follow_the_definition():
    labels = np.array([0] * 9 + [1] * 5 + [2] * 2 + [3])
    blocks, shares = clouds(labels, 1), (0.2, 0.3, 0.5)
    dense = [*blocks[:2], blocks[2].toarray()]
    x = np.hstack([share**0.5 * block for share, block in zip(shares, dense, strict=True)])
    x = x.astype(float)
    directions, norms = by_definition(x, labels, 0.3)
    dual = DualSolution(x @ x.T, labels, 4, 0.3)
    iterated = ws.run(solve_iteratively(blocks, shares, labels, 4, 0.3))
    for found, tolerance in ((dual.discriminant(blocks, shares), 1e-5), (iterated, 2e-3)):
        assert found.products(blocks).dots == pytest.approx(x @ directions, abs=tolerance)
        assert found.norms[0] == pytest.approx(norms, abs=tolerance)
    left_out = dual.left_out()
    for row in range(len(x)):
        directions, norms = by_definition(np.delete(x, row, 0), np.delete(labels, row), 0.3)
        known = slice(3 if labels[row] == 3 else 4)
        assert left_out.dots[row, known] == pytest.approx((x[row] @ directions)[known])
        assert left_out.norms[row, known] == pytest.approx(norms[known])


def test_the_weights_are_those_that_scipy_finds():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=200)
    scores = random.normal(size=(3, 200, 3)) / 4
    scores[:, np.arange(200), labels] += [[0.4], [0.1], [-0.2]]
    mean, deviation = np.array([4, 0, 0.3]), np.array([8, 4, 0.5])

    def loss(w):
        log_p = log_softmax(np.tensordot(w, scores, 1), axis=1)[np.arange(200), labels]
        return (((w - mean) / deviation) ** 2).sum() / 2 - log_p.sum()

    weights = fit_weights(Evidence(scores, np.ones((200, 3), bool)), labels)
    assert loss(weights) == pytest.approx(minimize(loss, mean, bounds=[(0, None)] * 3).fun, abs=0.1)
    assert weights[2] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("most_exact", [1500, 50])
def test_held_out_answers_match_new_rows_and_know_nothing_of_noise(most_exact, monkeypatch):
    monkeypatch.setattr(classifier, "MOST_EXACT", most_exact)
    labels, new = np.arange(300) % 6, np.arange(3000) % 6

    def fit(spread):
        examples = Examples(clouds(labels, spread), labels, np.ones(300, bool), clouds(new, spread))
        fitted, held_out = ws.run(fit_classifier(examples))
        found = fitted.logits(clouds(new, spread, seed=1)).argmax(axis=1)
        return (found == new).mean(), (held_out == labels).mean()

    accuracy, stated = fit(0.5)
    assert accuracy > 0.55 and stated == pytest.approx(accuracy, abs=0.06)
    # Classes of equal size are the trap: the left-out row's is always the smallest.
    assert fit(0)[1] < 0.22


def test_a_class_that_takes_too_much_is_held_back_unless_the_labels_were_chosen():
    logits = np.random.default_rng(0).normal(size=(2000, 8)) + np.eye(8)[0]
    counts = np.array([4, 7, 3, 5, 6, 2, 8, 5])
    masses = softmax(logits + mass_shift(logits, counts, counts), axis=1).mean(axis=0)
    assert softmax(logits, axis=1)[:, 0].mean() > 0.24
    assert masses == pytest.approx([1 / 8] * 8, abs=0.02)
    skewed = np.array([40, 2, 1, 3, 1, 1, 2, 1])
    assert mass_shift(logits, skewed, skewed)[0] == pytest.approx(2.5 / 40**0.5)
    assert not mass_shift(logits, np.full(8, 5), np.full(8, 5)).any()


def test_it_labels_the_rest_says_why_and_adds_columns(tmp_path):
    given = every(4)
    given[4] = "=odd one"
    labelling = ws.run(ws.label_documents(space_of(tmp_path, TEXTS, given), "code"))
    corpus = labelling.corpus
    assert corpus.column("code") == given
    assert corpus.column("code_filled") == [a or b for a, b in zip(given, TRUTH, strict=True)]
    assert corpus.column("code_source") == ["person" if own else "classifier" for own in given]
    assert (
        corpus.column("code_confidence")[0] == "1.00" > corpus.column("code_confidence")[1] > "0.8"
    )
    sure = documents_meeting(corpus, "code_confidence >= 0.995")
    assert np.array_equal(sure, labelling.confidence == 1)
    tested = np.repeat(np.arange(25), labelling.confusion.astype(int).ravel())
    true, predicted = (pair.tolist() for pair in np.divmod(tested, 5))
    assert [labelling.classes[at] for at in true] == sorted(given[at] for at in labelling.learnt)
    scores = labelling.scores
    assert labelling.confusion[0, 0] == 0  # a class of one can never be found
    assert 0.95 < scores["accuracy"] == accuracy_score(true, predicted)
    assert scores["macro_f1"] == pytest.approx(f1_score(true, predicted, average="macro"))
    assert scores["majority"] == max(map(true.count, true)) / len(true)
    reasons = ws.reasons_for(labelling, 1)
    assert next(iter(reasons.likeliest)) == TRUTH[1]
    assert set(reasons.words) == set(TEXTS[1].split()) & set(SUBJECTS[TRUTH[1]].split())
    assert [given[at] for at in reasons.nearest] == [TRUTH[1]] * 3


def test_copies_of_a_text_do_not_flatter_the_score(tmp_path):
    random = np.random.default_rng(0)
    words = [f"w{letter}{other}" for letter in "abcdefghij" for other in "klmnopqrst"]
    texts = [" ".join(random.choice(words, 6)) for _text in range(60)]
    labels = random.choice(list("abc"), 60).tolist()
    copies = [*texts, *(f"@someone {text.upper()}!" for text in texts), *texts]
    space = space_of(tmp_path, copies, labels * 2 + [""] * 60)
    labelling = ws.run(ws.label_documents(space, "code"))
    assert labelling.scores["tested"] == 60 and labelling.scores["accuracy"] < 0.5
    assert labelling.labels == labels * 3
    said = " ".join(cautions(labelling))
    assert all(words in said for words in ("count once: 60", "not yet clearly", "not spread"))


def test_it_offers_random_and_uncertain_documents_in_turn_and_tests_only_the_random(tmp_path):
    space = space_of(tmp_path, TEXTS, every(4))
    features, copies = ws.run(features_of(space)), ws.run(find_copies(space.corpus))
    labels, offers = Labels.of(space.corpus), []
    margins = np.arange(240.0)
    for step in range(40):
        offers.append(offer := next_offer(labels, copies, margins))
        labels = labels.with_label(offer, TRUTH[offer.document])
        if step == 11:
            early = ws.run(learn(space, features, labels, copies))
    assert (
        not early.scores and "Too few" in score_sentence(early) and "accuracy" not in early.methods
    )
    assert [offer.is_random for offer in offers] == [True] * 10 + [False, True] * 15
    chosen = [offer.document for offer in offers if not offer.is_random]
    assert chosen == sorted(chosen) and chosen[-1] < 25
    assert len({TEXTS[offer.document] for offer in offers}) == 40
    saved = space.corpus.with_column(**labels.column)
    again = Labels.of(saved, "my_label")
    assert again.newest_first.tolist() == [offer.document for offer in reversed(offers)]
    labelling = ws.run(learn(space, features, again, copies))
    assert (len(labelling.learnt), labelling.tested) == (40, 25)
    coins = replace(labelling, confusion=np.array([[50, 50], [50, 50]]))
    wilson = binomtest(75, 150).proportion_ci(method="wilson")
    assert coins.scores["interval"] == pytest.approx([wilson.low, wilson.high * 215 / 200])
    assert list(filled_columns(labelling.corpus, again).values()) == [True] * 3
    changed = again.with_label(offers[0], "other")
    assert list(filled_columns(labelling.corpus, changed).values()) == [False] * 3


def test_a_label_keeps_its_digit_and_a_digit_is_its_own_key(tmp_path):
    labels = Labels.of(space_of(tmp_path, TEXTS[:9], [""] * 8 + ["x"]).corpus)
    for document, label in enumerate(["zebra", "apple", "5", "0 none"]):
        labels = labels.with_label(Offer(document), label)
    assert labels.keys == {"0": "0 none", "1": "zebra", "2": "apple", "5": "5"}
    labels = labels.with_label(Offer(0), "apple").with_label(Offer(4), "50")
    assert labels.keys == {"0": "0 none", "1": "5", "2": "apple", "3": "50"}


def test_the_smallest_table_and_a_document_without_words(tmp_path):
    space = space_of(tmp_path, ["good film", "bad film", "good", "@nobody"], ["yes", "no", "", ""])
    labelling = ws.run(ws.label_documents(space, "code"))
    assert labelling.labels[:3] == ["yes", "no", "yes"] and not labelling.scores
    assert labelling.confidence[3] < 0.7 < labelling.confidence[2] <= 3 / 4
    assert ws.reasons_for(labelling, 3).words == []
    with pytest.raises(ws.WordscopeError, match="two different labels"):
        ws.run(ws.label_documents(space_of(tmp_path, TEXTS[:3], ["yes", "yes", ""]), "code"))

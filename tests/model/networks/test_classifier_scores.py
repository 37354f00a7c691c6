"""A classifier's scores say what it learnt, how well, and how sure that is."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import binomtest
from sklearn.metrics import f1_score, log_loss

from explorer import model as ws
from explorer.model.counts.significance import wilson_interval
from explorer.model.networks.analysis.labelling import label_files
from explorer.model.networks.analysis.results import (
    cautions,
    result_rows,
    score_rows,
    scores_of,
    verdict,
)
from explorer.model.networks.tasks.calibration import Scored, fit_temperature
from explorer.model.networks.tasks.scores import confusion_matrix, label_scores
from explorer.model.networks.trace import softmax
from explorer.model.networks.training.preparation import answer_column
from explorer.model.project.demos import demo_path
from explorer.model.write_up import methods_paragraph
from tests.networks import SMALL, labelled_rows, language_trainer, table_of


def noise(count, labels, seed=0):
    """Rows whose texts say nothing of their labels."""
    chance = random.Random(seed)
    words = [a + b + c for a in "bdfgklmn" for b in "aeiou" for c in "prstv"]
    return [(" ".join(chance.choices(words, k=6)), labels[at % len(labels)]) for at in range(count)]


def trainer_of(rows, **settings):
    return ws.Classifier(table_of(rows), ws.ClassifierSettings(**SMALL | settings))


@pytest.fixture(scope="module")
def lazy():
    rows = noise(200, ["complaint", *["other"] * 19])
    return ws.run(trainer_of(rows, epochs=3, rate=0.02).run())


@pytest.mark.parametrize(("right", "count"), [(10, 15), (0, 7), (40, 40), (380, 400)])
def test_the_interval_is_scipys(right, count):
    theirs = binomtest(right, count).proportion_ci(method="wilson")
    assert wilson_interval(right / count, count) == pytest.approx(list(theirs))


def test_macro_f1_is_scikit_learns_when_a_class_is_never_met():
    true, predicted = np.array([0, 0, 0, 1, 1, 3]), np.array([0, 0, 1, 1, 2, 0])
    scores = label_scores(confusion_matrix(true, predicted, 6))
    assert scores["macro_f1"] == pytest.approx(f1_score(true, predicted, average="macro"))
    assert (scores["majority"], scores["tested"]) == (0.5, 6)


def test_one_label_for_every_row_is_called_what_it_is(lazy):
    results = lazy.record.results
    assert (results["accuracy"], results["majority"], results["tested"]) == (0.95, 0.95, 200)
    assert results["macro_f1"] == pytest.approx(0.95 / 1.95)
    assert "same label, “other”" in verdict(lazy)
    assert "not beaten always giving the commonest label (95.0%)" in methods_paragraph(lazy)
    assert result_rows(lazy)[0] == ("Label column", "“label”")


@pytest.mark.parametrize(
    ("low", "said"), [(0.65, "not clearly beaten TF-IDF with logistic regression"), (0.75, "")]
)
def test_a_lead_counts_only_beyond_the_interval(lazy, low, said):
    results = {"accuracy": 0.8, "interval": [low, 0.9], "majority": 0.5, "baseline": 0.7}
    network = replace(lazy, examples=[], record=replace(lazy.record, results=results))
    assert said in verdict(network) and bool(said) == bool(verdict(network))


def test_a_language_model_that_loses_to_bigrams_says_so():
    network = ws.run(language_trainer(rate=1e-6).run())
    assert "has not beaten a bigram model" in verdict(network)


def test_few_rows_are_each_tested_once_by_a_network_that_never_saw_them():
    rows = noise(60, "abc")
    trainer = trainer_of(rows + [(text.upper() + "!", label) for text, label in rows])
    network = ws.run(trainer.run())
    for split in trainer._splits:
        sides = (split.train, split.validation, split.test)
        train, validation, test = (set(each % 60) for each in sides)
        assert len(train) + len(validation) + len(test) == len(train | validation | test) == 60
    assert sorted(each.text for each in network.examples) == sorted(text for text, _label in rows)
    results = network.record.results
    assert (results["tested"], results["folds"]) == (60, 5)
    assert results["accuracy"] == np.mean([e.answer == e.predicted for e in network.examples])


def test_the_fewest_rows_with_a_class_of_one_are_cross_validated():
    assert ws.run(trainer_of(noise(5, "aaaab")).run()).record.results["tested"] == 5


def test_many_rows_have_one_test_part():
    results = ws.run(trainer_of(noise(1200, "ab")).run()).record.results
    assert (results["tested"], results["folds"]) == (120, 1)


def test_stopping_the_cross_validation_keeps_the_network_and_its_own_test():
    trainer = trainer_of(noise(100, "ab"))
    network = ws.run(trainer.run(), lambda at: at.stage == "Cross-validating" and trainer.stop())
    record = network.record
    assert (record.completed, record.results["tested"], record.results["folds"]) == (1, 10, 1)


def test_the_temperature_is_that_of_the_least_log_loss():
    chance = np.random.default_rng(0)
    logits = chance.normal(0, 6, (5000, 3))
    labels = (logits / 4 + chance.gumbel(size=logits.shape)).argmax(axis=1)
    best = minimize_scalar(lambda t: log_loss(labels, softmax(logits / t)), bounds=(1, 10)).x
    assert fit_temperature(Scored(logits, labels)) == pytest.approx(best, rel=0.01)


def test_eight_right_answers_make_it_nine_tenths_sure():
    temperature = fit_temperature(Scored(np.tile([3.0, 0], (8, 1)), np.zeros(8, int)))
    assert softmax(np.array([3.0, 0]) / temperature)[0] == pytest.approx(0.9, abs=1e-3)


@pytest.mark.slow
def test_a_network_that_has_learnt_noise_by_heart_is_not_sure_of_new_text(tmp_path):
    network = ws.run(trainer_of(noise(150, "ab"), epochs=15, rate=0.03, dropout=0).run())
    assert network.record.loss[-1] < 0.05
    (tmp_path / "new.txt").write_text("\n".join(text for text, _label in noise(200, "a", seed=1)))
    found = ws.run(label_files(network, [tmp_path / "new.txt"]))
    assert found.confidences.max() < 0.7
    shown = ws.trace(network, found.texts[0]).probabilities(-1).max()
    assert shown == pytest.approx(found.confidences[0], abs=1e-4)


def test_scores_that_were_not_recorded_follow_from_the_test_examples(lazy):
    recorded = {name: lazy.record.results[name] for name in ("accuracy", "baseline")}
    old = replace(lazy, record=replace(lazy.record, results=recorded))
    assert scores_of(old).items() <= lazy.record.results.items()
    assert scores_of(old)["tested"] == 200
    assert cautions(old)[0] == verdict(lazy) and "not calibrated" in cautions(old)[1]


@pytest.mark.parametrize("name", ["sentiment", "translation", "characters", "rnn", "lstm-zh"])
def test_a_demo_shows_the_score_that_it_recorded(name):
    network = ws.run(ws.load_network(demo_path(name)))
    assert network.record.results.items() <= scores_of(network).items()
    assert len(score_rows(network)) >= 2
    assert any("not calibrated" in each for each in cautions(network)) == (name == "sentiment")


FULL = ["web", "app"] * 50
FEW = ["price", "staff", "speed"] * 10 + [""] * 70
MOST = ["price", "staff", "speed"] * 25 + [""] * 25
GAPS = ["f", "m", "", "f", "m"] * 20


@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        ({"channel": FULL, "issue": FEW}, "issue"),
        ({"channel": FULL, "issue": MOST}, "issue"),
        ({"channel": FULL, "问题": FEW[::-1]}, "问题"),
        ({"category": FULL, "my_code": FEW}, "my_code"),
        ({"sentiment": FULL, "人工编码": FEW}, "人工编码"),
        ({"channel": FULL, "code": ["price"] * 9 + [""] * 91}, "code"),
        ({"label": FULL, "code": FEW}, "label"),
        ({"channel": FULL, "notes": FEW}, "channel"),
        ({"gender": GAPS, "sentiment": FULL}, "sentiment"),
        ({"channel": FULL, "gender": GAPS}, "channel"),
    ],
)
def test_a_partly_coded_sheet_learns_the_column_that_is_being_coded(tmp_path, columns, wanted):
    texts = [text for text, _label in labelled_rows(100)]
    rows = [("text", *columns), *zip(texts, *columns.values(), strict=True)]
    (tmp_path / "sheet.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
    corpus = ws.run(ws.read_corpus(tmp_path / "sheet.csv"))
    assert answer_column(corpus, None, as_text=False) == wanted

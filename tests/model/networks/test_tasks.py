import numpy as np
import pytest

from explorer import model as ws
from explorer.model.catalogue import KINDS
from explorer.model.networks.analysis.experiments import memory_experiment
from explorer.model.networks.analysis.results import confusion
from explorer.model.networks.inference import write_on
from explorer.model.networks.tasks.baselines import bigram_perplexity
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.networks.training.preparation import bytes_needed
from tests.corpora import TOPICS, corpus_of, topic_text
from tests.networks import CELLS, labelled_rows, language_trainer, reversal_trainer, table_of

pytestmark = pytest.mark.slow


def classify(rows, vectors=None, **settings):
    return ws.run(ws.Classifier(table_of(rows), ws.ClassifierSettings(**settings), vectors).run())


@pytest.mark.parametrize("cell", ["lstm", "gru"])
@pytest.mark.slow
def test_gated_cells_recall_across_a_hundred_distractors(cell):
    results = ws.run(ws.Recall(ws.RecallSettings(cell=cell, distance=100)).run()).record.results
    assert (results["accuracy"] >= 0.95, results["chance"]) == (True, 1 / 8)


def test_a_classifier_splits_a_sorted_table_fairly_and_keeps_its_best_epoch():
    network = classify(labelled_rows(1200), epochs=6)
    record = network.record
    assert confusion(network).sum(axis=1) == pytest.approx([30] * 4, abs=4)  # less the repeats
    assert (
        record.results["accuracy"] == np.trace(confusion(network)) / record.results["tested"] > 0.9
    )
    accuracies = [each["accuracy"] for each in record.validation]
    assert accuracies[record.best_epoch - 1] == max(accuracies)
    assert ws.run(ws.predict(network, ["Cat dog goat", "火车 飞机"])) == ["animals", "交通"]


@pytest.mark.parametrize("freeze", [True, False])
def test_input_vectors_can_be_given(freeze):
    vectors = ws.Vectors(TOPICS[0], np.random.default_rng(0).normal(size=(6, 5)))
    own = classify(labelled_rows(), vectors, freeze=freeze, epochs=1).input_vectors().vectors
    assert own.dim == 5
    assert np.array_equal(own["cat"], vectors["cat"]) == freeze


@pytest.mark.parametrize("unit", ["word", "character"])
def test_a_language_model_learns_what_a_bigram_cannot(unit):
    numbers = np.random.default_rng(1).integers(10, size=(900, 3)).tolist()  # so that few repeat
    pairs = zip(TOPICS[0] * 150, numbers, strict=True)
    lines = [f"{word} is surely {word} {a} {b} {c}." for word, (a, b, c) in pairs]
    np.random.default_rng(0).shuffle(lines)
    settings = ws.LanguageModelSettings(unit=unit, hidden=64, dropout=0, epochs=10)
    network = ws.run(ws.LanguageModel(corpus_of("\n".join(lines)), settings).run())
    assert network.record.results["perplexity"] < network.record.results["baseline"]
    samples = [
        ws.run(write_on(network, "cat", 40, heat, seed)) for heat in (0, 1.5) for seed in (1, 2)
    ]
    assert samples[0] == samples[1] != samples[2] != samples[3]


def test_the_bigram_model_by_hand():
    train = np.array([0, 0, 1]), np.array([1, 1, 0])
    # P(1 | 0) = (2 − 0.75) / 2 + 0.75 × 1 / 2 × (1 + 0.5) / (2 + 1)
    assert bigram_perplexity(train, (np.array([0]), np.array([1])), 2) == pytest.approx(1 / 0.8125)


def test_a_seed_repeats_a_run():
    a, b, c = (ws.run(language_trainer(seed=seed).run()).weights["W_y"] for seed in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_stopping_keeps_the_model_so_far():
    trainer = language_trainer(epochs=500)
    network = ws.run(trainer.run(), lambda progress: progress.fraction and trainer.stop())
    assert network.record.completed < 0.1 and network.record.best_epoch == 1


def test_a_loss_that_is_not_finite_ends_the_run_with_finite_weights(monkeypatch):
    trainer = language_trainer(epochs=5)

    def spoil(_progress):
        if trainer._run and len(trainer._run.validation) == 2:
            trainer._run.learner.module.output.weight.data[:] = np.nan

    network = ws.run(trainer.run(), spoil)
    assert network.record.diverged
    assert all(np.isfinite(each).all() for each in network.weights.values())


@pytest.mark.parametrize("trainer", [language_trainer, reversal_trainer])
def test_a_loss_that_is_huge_but_finite_has_diverged_too(trainer):
    record = ws.run(trainer(cell="rnn", rate=100, epochs=3).run()).record
    assert (record.diverged, record.completed) == (True, 0)
    assert record.results.get("perplexity", 0) < 100


def test_what_a_task_decides_stays_within_the_limits():
    trainer = ws.LanguageModel(corpus_of(topic_text(9)), ws.LanguageModelSettings(hidden=2001))
    ws.run(trainer._prepare())
    assert (trainer.settings.hidden, trainer.settings.dim) == (2001, 2000)


def test_long_memory_reaches_every_stack():
    weights = ws.run(reversal_trainer(gates="long").untrained()).weights
    for stack in ("encoder", "backward", "decoder"):
        assert weights[f"{stack}.0.b_f"].min() >= 0
        assert np.array_equal(weights[f"{stack}.0.b_f"], -weights[f"{stack}.0.b_i"])


def test_the_memory_estimate_holds_concat_attentions_terms():
    rows = [(f"{'a ' * 299}{'b' * n}", "c " * 300) for n in range(1, 50)]
    needed = {}
    for kind in ("general", "concat"):
        sizes = {"length": 400, "hidden": 128, "batch": 32, "attention": kind, "device": "cpu"}
        trainer = ws.Seq2Seq(table_of(rows), ws.Seq2SeqSettings(**sizes))
        dataset, _recipe = ws.run(trainer._prepare())
        needed[kind] = bytes_needed(trainer.settings, dataset)
    terms = 4 * 32 * 300 * 301 * 128  # tanh(W_a·[s_i, h_j]), and the gradients on each side of it
    assert needed["concat"] - needed["general"] == 3 * terms


def test_the_time_that_settings_will_take_is_estimated():
    assert (
        0 < ws.run(language_trainer().estimate()) < ws.run(language_trainer(epochs=1000).estimate())
    )


@pytest.mark.slow
def test_the_memory_experiment_shows_the_rnns_gradient_vanish():
    found = ws.run(memory_experiment(ws.RecallSettings(epochs=4), (3, 30)))
    assert [found.plots["accuracy"][cell].x for cell in CELLS[:3]] == [[3, 30]] * 3
    rnn, lstm = (found.plots["before"][cell].y for cell in CELLS[:2])
    assert rnn[-1] / rnn[0] < 1e-3 * lstm[-1] / lstm[0]


def test_presets_are_valid_settings():
    assert all(KINDS[each.kind].settings_type(**each.settings).cell for each in PRESETS.values())


@pytest.mark.parametrize(
    ("train", "message"),
    [
        (lambda: classify([(f"text {n}", "same") for n in range(50)]), "only one class"),
        (lambda: classify([("a", "x"), ("b", "y")]), "too short"),
        (lambda: ws.run(ws.Classifier(corpus_of(topic_text(9))).run()), "second column"),
        (lambda: ws.run(ws.LanguageModel(corpus_of("too short")).run()), "too short"),
        (lambda: classify(labelled_rows(), ws.Vectors(["zzz"], [[1]])), "none of the corpus"),
        (lambda: classify(labelled_rows(), ws.Vectors(["cat"], np.ones((1, 2001)))), "2,001 dim"),
        (
            lambda: ws.run(
                ws.Recall(
                    ws.RecallSettings(
                        hidden=4096, layers=3, batch=8192, distance=2000, device="cpu"
                    )
                ).run()
            ),
            "needs about",
        ),
    ],
)
def test_what_cannot_be_trained(train, message):
    with pytest.raises(ws.WordscopeError, match=message):
        train()

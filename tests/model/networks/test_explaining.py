from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from explorer import model as ws
from explorer.model.networks.analysis import attribution
from explorer.model.networks.analysis.labelling import label_files
from explorer.model.networks.analysis.results import confusion
from explorer.model.networks.tasks.scores import class_scores
from explorer.model.project.demos import demo_path
from tests.networks import small_trainer

REVIEW = "slow at first, yet beautiful and deeply touching"


@pytest.fixture(scope="module")
def critic():
    return ws.run(ws.load_network(demo_path("sentiment")))


def margin(network, text, label):
    logs = np.log(ws.trace(network, text).probabilities(-1))
    at = network.target.ids[label]
    return logs[at] - np.delete(logs, at).mean()


def test_the_review_is_positive_in_spite_of_slow(critic):
    found = ws.run(ws.explain(critic, REVIEW))
    by_token = dict(zip(found.tokens, found.attributions, strict=True))
    assert by_token["slow"] < 0 < min(by_token["beautiful"], by_token["touching"])


@pytest.mark.parametrize("cell", ["rnn", "lstm", "gru", "gru-torch"])
def test_attributions_add_up_to_the_margin_less_that_of_zero_vectors(cell):
    network = ws.run(small_trainer("classifier", cell=cell, layers=2, epochs=10).run())
    blank = replace(
        network, weights={**network.weights, "embedding": 0 * network.weights["embedding"]}
    )
    text = network.examples[0].text
    for label in network.target.tokens[:2]:
        found = ws.run(ws.explain(network, text, label))
        expected = margin(network, text, label) - margin(blank, text, label)
        assert sum(found.attributions) == pytest.approx(expected, rel=0.02, abs=1e-4)


def test_a_jump_on_the_path_is_integrated_for_each_token():
    def evaluate(a):
        """The first token adds tanh(10⁵·(a − 0.3)), and the second takes away a²."""
        jump = np.tanh(1e5 * (a - 0.3))
        return jump - a**2, np.column_stack([1e5 * (1 - jump**2), -2 * a])

    found = ws.run(attribution._integrate(evaluate, -1, 0, batch=16, most=512))
    assert found == pytest.approx([2, -1], rel=0.01)


def test_attributions_that_have_not_converged_say_so(critic, monkeypatch):
    assert ws.run(ws.explain(critic, REVIEW)).converged
    monkeypatch.setattr(attribution, "_TRAINED", (20_000, 1))
    found = ws.run(ws.explain(critic, REVIEW))
    assert sum(found.attributions) != pytest.approx(found.margin - found.baseline, rel=0.02)
    assert not found.converged and "have not converged" in found.caution


def test_the_scores_are_scikit_learns_and_examples_say_where_they_are_from():
    trainer = small_trainer("classifier", epochs=1)
    critic = ws.run(trainer.run())
    tested = [each for each in critic.examples if each.predicted]
    theirs = precision_recall_fscore_support(
        *zip(*(each[1:3] for each in tested), strict=True), zero_division=0
    )
    np.testing.assert_allclose(class_scores(confusion(critic)), theirs[:3])
    right = np.mean([each.baseline == each.answer for each in tested])
    assert right == pytest.approx(critic.record.results["baseline"])
    first = tested[0]
    assert first.confidence == pytest.approx(
        ws.trace(critic, first.text).probabilities(-1).max(), 0.01
    )
    names = list(map(trainer.corpus.document_name, range(trainer.corpus.documents)))
    assert all(trainer.corpus.document_text(names.index(e.source)) == e.text for e in tested)


def test_a_new_file_is_labelled(critic, tmp_path):
    texts = [REVIEW, "a dull, tedious mess", "这个 电影"]
    rows = [f'{at},"{text}"' for at, text in enumerate(texts)]
    (tmp_path / "new.csv").write_text("\r\n".join(["id,review", *rows]), "utf-16")
    found = ws.run(label_files(critic, [tmp_path / "new.csv"]))
    assert found.labels == [*ws.run(ws.predict(critic, texts[:2])), ""]
    assert found.corpus.column("id") == list("012")

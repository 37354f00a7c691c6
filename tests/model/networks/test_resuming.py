"""Trainings that 0.2.0 left unfinished go on from where they stopped, and get honest scores.

tests/formats/unfinished was saved by that release, in the second of three epochs, on texts with
repeats. unfinished.json has what the same release went on to make of each. Neither is regenerated.
"""

import json
import shutil
from pathlib import Path

import pytest

from explorer import model as ws
from explorer.model.catalogue import KINDS
from explorer.model.networks.analysis.results import result_rows
from explorer.model.networks.training.trainer import NetworkProgress
from explorer.model.project.project import Project
from explorer.model.project.requests import read_checkpoint, unfinished_requests
from explorer.model.write_up import methods_paragraph
from tests.networks import table_of

SAVED = Path(__file__).parents[2] / "formats" / "unfinished"
RELEASED = json.loads(SAVED.with_suffix(".json").read_text("utf-8"))


@pytest.fixture
def resumed(tmp_path):
    project = Project.open(shutil.copytree(SAVED, tmp_path / "copy"))

    def trainer_of(name):
        request = next(each for each in unfinished_requests(project) if each.name == name)
        kind = KINDS[request.kind]
        corpus = request.corpus and project.load(project.entry(request.corpus))
        trainer = kind.make(corpus, kind.settings_again(request.settings))
        trainer.resume_from = read_checkpoint(project, request)
        return trainer

    return trainer_of


def finished(trainer):
    """Return the network, its reports from training, and the data that it was trained on."""
    reports = []
    datasets = []

    def watch(progress):
        if isinstance(progress, NetworkProgress):
            reports.append(progress)
            datasets.append(trainer._run.dataset)

    return ws.run(trainer.run(), watch), reports, datasets[0]


@pytest.mark.parametrize("name", RELEASED)
def test_it_goes_on_as_the_release_would_have(resumed, name):
    trainer = resumed(name)
    network, reports, _dataset = finished(trainer)
    assert reports[0].fraction > trainer.resume_from.fraction > 1 / 3
    assert list(network.source.tokens) == RELEASED[name]["tokens"]
    assert network.record.loss == pytest.approx(RELEASED[name]["loss"], rel=1e-4)


@pytest.mark.parametrize("name", ["words", "classifier"])
def test_it_can_be_interrupted_again(resumed, name):
    first = resumed(name)
    second = resumed(name)
    second.resume_from = next(
        first.checkpoint() for each in first.run() if isinstance(each, NetworkProgress)
    )
    network, reports, _dataset = finished(second)
    assert reports[0].fraction > second.resume_from.fraction
    assert network.record.loss == pytest.approx(RELEASED[name]["loss"], rel=1e-4)


@pytest.mark.parametrize("name", ["classifier", "seq2seq"])
def test_no_row_that_it_learnt_is_tested(resumed, name):
    """The copies in these tables differ by an exclamation mark."""
    network, _reports, dataset = finished(resumed(name))
    learnt = {text.rstrip("!") for text in RELEASED[name]["learnt"]}
    tested = network.examples[: len(dataset.split.test)]
    assert 0 < len(tested) < RELEASED[name]["tested"]
    assert all(each.predicted is not None for each in tested)
    assert not learnt & {each.text.rstrip("!") for each in tested}


@pytest.mark.parametrize("name", ["words", "characters", "recall", "recall in words"])
def test_no_passage_that_it_learnt_is_tested(resumed, name):
    network, _reports, dataset = finished(resumed(name))
    split = dataset.split
    learnt, tested = (
        [" ".join(map(str, dataset.inputs[row])) for row in sorted(rows)]
        for rows in (split.train, split.test)
    )
    assert network.record.results and 0 < len(tested) < RELEASED[name]["tested"]
    text = f" {(' ' if network.kind == 'lm' else ' | ').join(learnt)} "
    assert not any(f" {each} " in text for each in tested)


def test_with_nothing_unseen_it_has_no_score_and_says_so(resumed):
    network, reports, _dataset = finished(resumed("two copies"))
    assert not (network.record.results or network.record.validation)
    assert not any(each.validation for each in reports)
    assert "It has no scores" in methods_paragraph(network)
    assert dict(result_rows(network))["Epoch kept"].endswith("of 3")


def test_it_starts_again_and_says_so_if_its_text_now_has_other_tokens(resumed):
    trainer = resumed("classifier")
    trainer.corpus = table_of([(f"other text {at}", "ab"[at % 2]) for at in range(30)])
    network, reports, _dataset = finished(trainer)
    assert reports[0].fraction < 1 / 3 and "started again" in network.record.notes[-1]

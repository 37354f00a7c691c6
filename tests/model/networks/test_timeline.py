"""A network's timeline: what it keeps, what it survives, and where it must not go."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.networks import timeline
from explorer.model.networks.analysis.replay import network_at, replayed_epochs
from explorer.model.networks.training.trainer import NetworkProgress
from explorer.model.project.demos import DEMOS, demo_path
from explorer.model.project.entries import pack, read_item
from explorer.model.project.files.network_file import unpack_network
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.project.project import Project
from tests.devices import break_the_gpu, pretend_a_gpu
from tests.networks import language_trainer, small_trainer


@cache
def unbroken():
    return ws.run(language_trainer(epochs=3).run())


def learning(network, text="", **settings):
    return ws.run(ws.analyse(ws.LearningAnalysis(**settings), network, text=text))


def assert_same_timeline(network, other):
    assert len(network.timeline) > 5
    for moment, its in zip(network.timeline, other.timeline, strict=True):
        assert moment.epoch == its.epoch
        assert all(np.array_equal(w, its.weights[name]) for name, w in moment.weights.items())


def test_it_runs_from_the_first_weights_to_the_last_and_is_mostly_early():
    network = unbroken()
    first, *_between, last = network.timeline
    untrained = ws.run(language_trainer(epochs=3).untrained())
    assert (first.epoch, last.epoch, network.record.best_epoch) == (0, 3, 3)
    for moment, source in ((first, untrained), (last, network)):
        for name, array in source.weights.items():
            assert np.array_equal(moment.weights[name], array.astype(np.float16))
    assert np.median([moment.epoch for moment in network.timeline]) < 1


@pytest.mark.parametrize(("room", "moments"), [(4.9, 4), (2, 2), (1.9, 0)])
def test_it_stays_within_its_size(monkeypatch, room, moments):
    monkeypatch.setattr(timeline, "MOST_BYTES", int(room * 2 * unbroken().parameters))
    network = ws.run(language_trainer(epochs=3).run())
    assert len(network.timeline) == moments
    assert all(np.array_equal(w, unbroken().weights[name]) for name, w in network.weights.items())
    note = learning(network).parts.get("note")
    assert note is None if moments else "too large" in note.text


def test_a_resumed_training_has_the_timeline_of_an_unbroken_one():
    first, second = language_trainer(epochs=3), language_trainer(epochs=3)
    reports = (report for report in first.run() if isinstance(report, NetworkProgress))
    second.resume_from = next(first.checkpoint() for report in reports if report.fraction > 0.4)
    reports.close()
    assert_same_timeline(ws.run(second.run()), unbroken())


def test_so_has_one_whose_gpu_failed(monkeypatch):
    pretend_a_gpu(monkeypatch)
    reports = []
    break_the_gpu(monkeypatch, lambda: sum(isinstance(r, NetworkProgress) for r in reports) > 5)
    network = ws.run(language_trainer(epochs=3, device="auto").run(), reports.append)
    assert network.record.placement["is_fallback"]
    assert_same_timeline(network, unbroken())


def test_a_stopped_training_replays_up_to_where_it_stopped():
    trainer = language_trainer(epochs=3)
    network = ws.run(
        trainer.run(), lambda report: isinstance(report, NetworkProgress) and trainer.stop()
    )
    result = learning(network)
    stopped = network.record.completed * 3
    assert 0 < stopped < 1 and result.epochs == pytest.approx([0, stopped])
    assert list(result["loss"].series[1].x) == pytest.approx([stopped])


def test_a_project_keeps_it_and_an_export_does_not(tmp_path):
    network = unbroken()
    project = Project.open(tmp_path / "project")
    assert_same_timeline(project.load(ws.run(project.add(network, "mine"))), network)
    project.close()
    made_up = replace(network, record=replace(network.record, corpus_hash=""))
    for at, own in enumerate((network, made_up)):
        ws.save_network(own, path := tmp_path / f"{at}.safetensors")
        assert b"timeline" not in path.read_bytes()
        assert "did not come with it" in learning(ws.run(ws.load_network(path)))["note"].text


def test_a_timeline_of_other_shapes_is_refused():
    file = pack(unbroken())
    arrays = {**file.arrays, "timeline.1.W_y": np.zeros((2, 2), np.float16)}
    with pytest.raises(ValueError, match="another network"):
        unpack_network(TensorFile(file.description, arrays))


@pytest.mark.parametrize("architecture", ["recurrent", "transformer"])
@pytest.mark.parametrize("kind", ["lm", "classifier", "recall", "seq2seq"])
def test_every_task_shows_its_curves_its_baseline_and_the_network_of_a_moment(kind, architecture):
    trainer = small_trainer(kind, architecture=architecture, epochs=1, heads=2, dim=12, batch=128)
    network = ws.run(trainer.run())
    text = network.examples[0].text
    before, kept = learning(network, text, epoch=0), learning(network, text)
    _training, validation, baseline, mark = kept["loss"].series
    assert list(validation.y) == [network.record.validation[0]["loss"]] and list(mark.x) == [1]
    if network.is_classifier:  # whose labels are about equally common
        assert baseline.y[0] == pytest.approx(math.log(len(network.target)), rel=0.02)
    else:
        assert 0 < baseline.y[0] < 1.2 * math.log(len(network.target))
    if kind == "classifier":  # its topics share no word
        assert list(kept["accuracy"].series[-1].y) == [100, 100]
    for result, shown in ((before, network_at(network, 0)), (kept, network)):
        traced = ws.trace(shown, text)
        if kind == "seq2seq":
            alpha = result["alignment"].values
            assert result.answer == (network.target.decode(traced.outputs) or "—")
            assert alpha.shape == (len(traced.outputs), len(text))
            assert alpha.sum(axis=1) == pytest.approx(1, rel=1e-4)
        else:
            best = max(result["probabilities"].to_dict()["Probability"])
            assert best == pytest.approx(traced.probabilities(-1).max())
    assert not np.allclose(
        network_at(network, 0).weights["embedding"], network.weights["embedding"]
    )


def test_the_shipped_timelines_are_small_and_show_learning():
    assert sum(path.stat().st_size for path in demo_path("lstm").parent.glob("replay-*")) < 5e6
    for key in (key for key in DEMOS if key.startswith("replay")):
        model = read_item(demo_path(key))
        if isinstance(model, ws.Embedding):
            assert len(model.timeline.epochs) > 5
            continue
        assert len(replayed_epochs(model)) > 15
        assert model.record.curve[0][1] > model.record.baselines["loss"] > model.record.loss[-1]
        text = model.examples[0].text
        assert learning(model, text, epoch=0).answer != learning(model, text).answer

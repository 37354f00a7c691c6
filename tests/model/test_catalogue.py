"""The Trainer contract, for every kind in the catalogue."""

import shlex

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.catalogue import KINDS, TASKS
from explorer.model.project import requests
from explorer.model.project.project import Project
from explorer.model.provenance import command_again, details
from explorer.model.training.record import TrainingProgress
from tests.networks import small_trainer

pytestmark = pytest.mark.slow

EVERY_KIND = [pytest.param(kind, {}, id=kind) for kind in KINDS]
EVERY_WAY = EVERY_KIND + [
    pytest.param(kind, {"backend": "torch"}, id=f"{kind}-torch")
    for kind, trainer in KINDS.items()
    if "backend" in trainer.settings_type.options()
]
EVERY_WAY += [
    pytest.param(kind, {"architecture": "transformer"}, id=f"{kind}-transformer") for kind in TASKS
]


def assert_same(model, other):
    assert model.weights.keys() == other.weights.keys()
    assert all(np.array_equal(model.weights[name], w) for name, w in other.weights.items())


@pytest.mark.parametrize(("kind", "changed"), EVERY_WAY)
def test_it_trains_and_is_saved_and_loaded_whole(kind, changed, tmp_path):
    trainer = small_trainer(kind, **changed)
    model = ws.run(trainer.run())
    record = model.record
    assert (model.kind, record.completed, record.diverged) == (kind, 1, False)
    assert all(np.isfinite(each).all() for each in model.weights.values())
    assert not trainer.speed or record.loss[-1] < record.loss[0]
    is_network = kind in TASKS
    path = tmp_path / "model.safetensors"
    ws.run((ws.save_network if is_network else ws.save_embedding)(model, path))
    back = ws.run((ws.load_network if is_network else ws.load_embedding)(path))
    assert (back.kind, back.record) == (kind, record)
    if is_network:  # an export numbers its tokens anew
        back = back.renumbered(
            back.source.encode(model.source.tokens), back.target.encode(model.target.tokens)
        )
    assert_same(back, model)


@pytest.mark.parametrize(("kind", "changed"), EVERY_WAY)
def test_stopping_keeps_a_model(kind, changed):
    trainer = small_trainer(kind, **changed, epochs=5000)
    model = ws.run(
        trainer.run(), lambda each: isinstance(each, TrainingProgress) and trainer.stop()
    )
    assert (model.record.completed < 0.1) if trainer.can_stop else (model.record.completed == 1)
    assert all(np.isfinite(each).all() for each in model.weights.values())


@pytest.mark.parametrize(("kind", "changed"), EVERY_WAY)
def test_killed_and_resumed_it_ends_exactly_as_if_unbroken(kind, changed, tmp_path, monkeypatch):
    """Nothing but its file is left of the first run. A kind without checkpoints starts afresh."""
    monkeypatch.setattr(requests, "CHECKPOINT_SECONDS", 0)
    project = Project.open(tmp_path / "project")
    first = small_trainer(kind, **changed, dropout=0.3)
    request = requests.TrainingRequest(kind, "run", first.settings.to_json())
    ws.run(requests.keep_request(project, request))
    work = requests.with_checkpoints(project, request, first)
    any(requests.unfinished_requests(project)[0].fraction for _progress in work)
    (found,) = requests.unfinished_requests(project)
    work.close()
    assert (0 < found.fraction < 1) == first.can_stop
    resumed = KINDS[kind].make(first.corpus, KINDS[kind].settings_again(found.settings))
    resumed.resume_from = requests.read_checkpoint(project, found)
    ours = ws.run(resumed.run())
    whole = ws.run(small_trainer(kind, **changed, dropout=0.3).run())
    assert ours.record.loss == pytest.approx(whole.record.loss)
    assert ours.record.asked == whole.record.asked
    assert_same(ours, whole)


@pytest.mark.parametrize("kind", KINDS)
def test_what_was_left_automatic_stays_out_of_its_command(kind, tmp_path):
    project = Project.open(tmp_path / "project")
    model = ws.run(small_trainer(kind, threads=None, device="auto", epochs=1).run())
    entry = ws.run(project.add(model, "model"))
    flags = {each for each in shlex.split(command_again(project, entry, model)) if each[:2] == "--"}
    assert {"--dim"} <= flags <= {"--dim", "--hidden", "--epochs", "--distance"}
    assert "Dimensions: 8\n" in details(entry, model).replace("Input size", "Dimensions")
    assert ("(automatic)" in details(entry, model)) == ("device" in model.record.settings)

import json

import pytest

from explorer.launch import main
from explorer.model import check
from explorer.model.catalogue import KINDS, TASKS
from explorer.model.embedding.methods.word2vec import torch_backend
from explorer.model.networks.architectures.registry import ARCHITECTURES
from tests.devices import PRETENDED, break_the_gpu, pretend_a_gpu


@pytest.mark.slow
def test_every_kind_is_tried_and_passes(wordscope):
    found = wordscope("check", "--json")
    assert {each["name"] for each in found["checks"]} >= set(KINDS)
    for each in found["checks"]:
        assert each["passed"] and each["seconds"] > 0 and each["cpu_seconds"] > 0


def test_every_task_is_tried_with_every_architecture():
    for kind, task in TASKS.items():
        tried = {task.settings_type(**each).architecture for each in check._TRIALS[kind].values()}
        assert tried == set(ARCHITECTURES), kind


@pytest.mark.parametrize("fault", ["error", "wrong numbers", "no kernels"])
@pytest.mark.slow
def test_a_faulty_gpu_fails_the_check(monkeypatch, capsys, fault):
    pretend_a_gpu(monkeypatch)
    monkeypatch.setattr(check, "KINDS", {"skipgram": KINDS["skipgram"]})
    monkeypatch.setitem(check._TRIALS, "skipgram", {"skipgram": {"epochs": 2, "dim": 16}})
    step = torch_backend.step
    if fault == "error":
        break_the_gpu(monkeypatch, lambda: True)
    elif fault == "no kernels":
        monkeypatch.setattr("torch.ones", lambda *_sizes, **_options: 1 / 0)
    else:
        monkeypatch.setattr(
            torch_backend, "step", lambda v, u, batch, _rate, *rest: step(v, u, batch, 0, *rest)
        )
    assert main(["check", "--json"]) == 1
    output, errors = capsys.readouterr()
    found = json.loads(output)
    (tried,) = found["checks"]
    assert (found["device"], tried["passed"]) == (PRETENDED, False)
    assert tried["cpu_seconds"] > 0 and tried["cpu_score"] > 0.9 and tried["problem"] in errors


def test_a_device_that_is_not_there(wordscope):
    assert "cuda:9 is not available" in wordscope("check", "--device", "cuda:9", fails=True)


def test_a_training_says_that_it_left_its_gpu(monkeypatch, capsys, topics_file):
    pretend_a_gpu(monkeypatch)
    break_the_gpu(monkeypatch, lambda: True)
    assert main(["train", "skipgram", str(topics_file), "--epochs", "2", "--json"]) == 0
    output, errors = capsys.readouterr()
    assert json.loads(output)["device"] == "cpu"
    assert errors.count("went on with the CPU") == 1

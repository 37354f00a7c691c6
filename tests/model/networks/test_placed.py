"""Reading and writing with a trained network, on a GPU and after its failure."""

import json
from functools import cache

import numpy as np
import pytest

from explorer import model as ws
from explorer.launch import main
from explorer.model.networks import placed
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.inference import write_on
from explorer.model.networks.pretrained.vectors import document_vectors, vectors_in_context
from explorer.model.training import placement
from tests.corpora import corpus_of, topic_text
from tests.devices import GPU, NEEDS_GPU, PRETENDED, break_the_gpu, pretend_a_gpu
from tests.networks import small_trainer

LINES = ["cat dog horse", "piano", "", "he king crown", "goat sheep"]
WORDS = ["abc", "hgfe", "", "ab", "ddcba"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("transformers")
    from tests.published import publish

    return publish("GPT2LMHeadModel", tmp_path_factory.mktemp("gpt2"))


@pytest.fixture(scope="module")
def gpt2(folder):
    return ws.run(ws.load_network(folder))


@cache
def text():
    return corpus_of(topic_text(300))


@cache
def trained(kind, architecture):
    return ws.run(small_trainer(kind, architecture=architecture, epochs=1).run())


def in_context(gpt2, device):
    sentences = [("cat " * (at % 9), "dog", " goat" * (at % 4)) for at in range(600)]
    return vectors_in_context(gpt2, sentences, device)


JOBS = {
    "documents": lambda gpt2, device: document_vectors(gpt2, text(), device=device),
    "occurrences": in_context,
    "writing": lambda gpt2, device: write_on(gpt2, "cat dog", 50, 0.8, 3, device),
    "continuing": lambda gpt2, device: ws.predict(gpt2, LINES[:3], 1, 0.8, 3, device),
    "labelling": lambda _gpt2, device: ws.predict(
        trained("classifier", "recurrent"), LINES * 200, device=device
    ),
    "translating": lambda _gpt2, device: ws.predict(
        trained("seq2seq", "transformer"), WORDS * 200, device=device
    ),
    "searching": lambda _gpt2, device: ws.predict(
        trained("seq2seq", "transformer"), WORDS, beam=3, device=device
    ),
}


def outcome(work):
    """Return the result, and each placement that was reported."""
    seen = []
    result = ws.run(work, lambda progress: seen.append(getattr(progress, "placement", None)))
    return result, list(dict.fromkeys(filter(None, seen)))


def assert_same(found, expected):
    if isinstance(expected, np.ndarray):
        # The principal axes of documents' vectors have no sign, so their products are compared.
        found, expected = (each @ each.swapaxes(-1, -2) for each in (found, expected))
        np.testing.assert_allclose(found, expected, atol=1e-3 * np.abs(expected).max())
    else:
        assert found == expected


@NEEDS_GPU
@pytest.mark.parametrize("job", JOBS)
def test_a_gpu_answers_as_the_cpu_does(gpt2, job):
    found, (where,) = outcome(JOBS[job](gpt2, GPU))
    assert where.device.startswith(GPU)
    assert_same(found, ws.run(JOBS[job](gpt2, "cpu")))


@NEEDS_GPU
@pytest.mark.parametrize("name", ["BertModel", "DistilBertForMaskedLM", "XLMRobertaModel"])
def test_a_gpu_encodes_documents_as_the_cpu_does(name, tmp_path):
    pytest.importorskip("transformers")
    from tests.published import add_modules, publish

    pooling = {"pooling_mode_mean_tokens": True}
    encoder = ws.run(ws.load_network(add_modules(publish(name, tmp_path), pooling, ["Normalize"])))
    found, (where,) = outcome(document_vectors(encoder, text(), device=GPU))
    assert where.device.startswith(GPU)
    expected = ws.run(document_vectors(encoder, text(), device="cpu"))
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("job", JOBS)
def test_a_job_goes_on_from_where_its_gpu_failed(gpt2, monkeypatch, job):
    expected = ws.run(JOBS[job](gpt2, "cpu"))
    pretend_a_gpu(monkeypatch)
    jobs = []
    run = placed.Inference.run
    monkeypatch.setattr(placed.Inference, "run", lambda s, *a: jobs.append(s) or run(s, *a))
    break_the_gpu(monkeypatch, lambda: jobs[-1]._done)
    seen = []
    found = ws.run(JOBS[job](gpt2, "auto"), seen.append)
    reports = [each for each in seen if getattr(each, "placement", None)]
    resumed = next(each for each in reports if each.placement.is_fallback)
    assert reports[0].placement.device == PRETENDED and PRETENDED in reports[0].stage
    assert resumed.placement.device == "cpu" and 0 < resumed.fraction < 1
    assert "illegal memory access" in resumed.placement.reason
    assert_same(found, expected)


def test_a_small_job_never_starts_the_gpu(gpt2, monkeypatch):
    pretend_a_gpu(monkeypatch, is_faster=None)
    monkeypatch.setattr(placement, "_SMALL_JOB_SECONDS", 1000)
    break_the_gpu(monkeypatch, lambda: True)
    _written, (where,) = outcome(JOBS["writing"](gpt2, "auto"))
    assert (where.device, where.is_fallback) == ("cpu", False) and "so small" in where.reason


@pytest.mark.parametrize("network", ["gpt2", "recurrent"])
def test_reading_and_writing_leave_no_tensor_on_the_host(gpt2, network):
    """Meta tensors have no values, so any read on the host, or any stray CPU tensor, raises."""
    network = gpt2 if network == "gpt2" else trained("lm", network)
    runner = architecture_of(network).runner(network, "meta")
    ids, lengths = runner.tensor([[2, 3, 4], [2, 3, 3]]), runner.tensor([3, 2])
    assert runner.read(runner.embed(ids), lengths)[-1].is_meta
    _readout, state = runner.advance(0, ids, None)
    assert runner.logits(runner.advance(3, ids[:, :1], state)[0]).is_meta


@pytest.mark.parametrize("command", ["embed", "embed --documents", "predict"])
def test_a_command_falls_back_or_refuses(folder, monkeypatch, capsys, tmp_path, command):
    pretend_a_gpu(monkeypatch)
    break_the_gpu(monkeypatch, lambda: True)
    name, *flags = command.split()
    path = tmp_path / "lines.txt"
    path.write_text(topic_text(40) if name == "embed" else "cat dog", "utf-8")
    output = ["-o", str(tmp_path / "out.safetensors")] if name == "embed" else []
    arguments = [name, str(folder), str(path), *flags, *output, "--json"]
    assert main([*arguments, "--device", PRETENDED]) == 1
    assert "choose the device auto or cpu" in capsys.readouterr().err
    assert main(arguments) == 0
    result, errors = capsys.readouterr()
    assert json.loads(result) and errors.count("went on with the CPU") == 1

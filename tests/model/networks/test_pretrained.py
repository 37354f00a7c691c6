"""Pretrained models, held to the transformers library."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load, save_file

from explorer import model as ws
from explorer.model.maps.occurrences import as_points, find_senses, find_uses
from explorer.model.networks.architectures.transformer.lens import lens_of
from explorer.model.networks.inference import gradient_reach
from explorer.model.networks.pretrained.vectors import document_vectors, vectors_in_context
from explorer.model.project.project import Project
from tests.corpora import corpus_of
from tests.published import SIZES, WINDOW, largest_differences, publish, reference, run_reference

TEXT = "the cat and his dogs 苹果 piano"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {name: publish(name, tmp_path_factory.mktemp(name)) for name in SIZES}


@pytest.fixture
def bert(folders, tmp_path):
    return shutil.copytree(folders["BertForMaskedLM"], tmp_path / "我的 bert")


def opened(folder):
    return ws.run(ws.load_network(folder))


@pytest.mark.parametrize("name", SIZES)
def test_attention_outputs_and_logits_are_the_librarys(folders, name):
    traced = ws.trace(opened(folders[name]), TEXT)
    found = largest_differences(traced, reference(folders[name]), relative=True)
    # The library turns Q and K, and takes the rms, in float32 whatever the model's precision.
    is_rotary = name.startswith(("Llama", "Qwen"))
    assert max(found["alpha"], found["output"]) < (1e-5 if is_rotary else 1e-10)
    assert found.get("logits", 0) < 1e-5  # the output layer is in float32
    assert ("logits" in found) == ("For" in name or "Head" in name)


def test_gpt2_continues_as_the_library_does_and_shows_split_characters(folders):
    folder = folders["GPT2LMHeadModel"]
    network = opened(folder)
    traced = ws.trace(network, "cat 苹")
    assert traced.source.tokens[-3:] == ["苹¹⁄₃", "苹²⁄₃", "苹³⁄₃"]
    ids = traced.source.ids.tolist()
    model = reference(folder)
    written = []
    while len(written) < 30:
        written.append(int(run_reference(model, ids + written).logits[0, -1].argmax()))
    assert ws.run(ws.predict(network, ["cat 苹"])) == [network.target.decode(written)]


def test_bert_fills_blanks_and_its_lens_and_reach_are_the_librarys(bert):
    network = opened(bert)
    model = reference(bert)
    traced = ws.trace(network, "cat ___ dog")
    theirs = run_reference(model, traced.source.ids.tolist())
    best = int(theirs.logits[0, 2].argmax())
    word = network.target.tokens[best]
    assert ws.run(ws.predict(network, ["cat ___ dog", "cat"])) == [f"cat {word} dog", "cat"]
    early = model.cls(theirs.hidden_states[1])[0, 2].softmax(dim=-1)
    assert lens_of(traced, 2).chances[0] == pytest.approx(early.max().item(), 1e-4)
    x = model.get_input_embeddings()(torch.tensor(traced.source.ids[None])).detach()
    model(inputs_embeds=x.requires_grad_()).logits[0, 2, best].backward()
    np.testing.assert_allclose(gradient_reach(traced, 2, best), x.grad[0].norm(dim=-1), rtol=2e-3)


def test_words_and_documents_are_centred_means_of_the_last_layer(bert):
    network = opened(bert)
    model = reference(bert)
    texts = ["cat dog dogs", "piano 苹果", "xylophone cat"]
    corpus = corpus_of("\n".join(texts), min_count=1)

    def gram(texts):
        """PCA only turns the vectors, which leaves their dot products as they were."""
        outputs = (run_reference(model, network.source.read(each)[1].tolist()) for each in texts)
        means = np.stack([each.hidden_states[-1][0].mean(dim=0) for each in outputs])
        return (means - means.mean(axis=0)) @ (means - means.mean(axis=0)).T

    words = ws.run(ws.embed(network, corpus))
    assert set(words.vectors.words) == {"cat", "dog", "dogs", "piano", "苹果"}
    assert "mean pooling is assumed" in words.notes[0] and words.notes[1].endswith(": 1.")
    matrix = words.vectors.matrix
    np.testing.assert_allclose(matrix @ matrix.T, gram(words.vectors.words), atol=1e-4)
    matrix = ws.run(document_vectors(network, corpus))
    np.testing.assert_allclose(matrix @ matrix.T, gram(texts), atol=1e-4)
    assert ws.run(ws.embed(network, corpus, 3)).vectors.dim == 3
    with pytest.raises(ws.WordscopeError, match="1 to 24"):
        ws.run(ws.embed(network, corpus, 25))


def test_an_occurrence_is_the_mean_of_its_own_tokens_in_every_layer(bert):
    network = opened(bert)
    sentences = [("cat ", "苹果", " dog piano"), ("", "苹果", "")]
    found = ws.run(vectors_in_context(network, sentences))
    for at, first in enumerate((2, 1)):
        ids = network.source.read("".join(sentences[at]))[1].tolist()
        layers = torch.cat(run_reference(reference(bert), ids).hidden_states[1:])
        np.testing.assert_allclose(found[:, at], layers[:, first : first + 2].mean(1), atol=1e-5)


def test_senses_are_found_counted_and_named_by_their_neighbours():
    lines = ["deep river bank muddy water"] * 20 + ["rich money bank loan vault"] * 12
    uses = ws.run(find_uses(corpus_of("\n".join(lines), min_count=1), "bank"))
    vectors = np.random.default_rng(0).normal(0, 0.1, (32, 40)).astype(np.float32)
    vectors[20:, 0] += 3
    assert find_senses(vectors - vectors.mean(axis=0)).tolist() == [0] * 20 + [1] * 12
    (senses, *_others) = as_points(uses, vectors).points.columns.values()
    assert set(senses[0].split()[1:]) < set(lines[0].split())
    assert set(senses[-1].split()[1:]) < set(lines[-1].split())
    assert find_senses(vectors, 3).max() == 2
    (senses, *_others) = as_points(uses, vectors, 1).points.columns.values()
    assert set(senses) == {"One sense"}
    with pytest.raises(ws.WordscopeError, match="has 0"):
        ws.run(find_uses(uses.found.corpus, "shore"))


def configure(folder, **changed):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changed))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-300])


def without_a_bias(path):
    weights = load(path.read_bytes())  # a mapped file could not be replaced on Windows
    save_file({n: w for n, w in weights.items() if "1.output.dense.bias" not in n}, path)


FAULTS = {
    "the type t5": lambda folder: configure(folder, model_type="t5"),
    "position_embedding_type = relative_key": lambda folder: configure(
        folder, position_embedding_type="relative_key"
    ),
    "hidden_act = swish": lambda folder: configure(folder, hidden_act="swish"),
    "does not describe": lambda folder: configure(folder, num_attention_heads=5),
    "lacks the weights encoder.layer.2": lambda folder: configure(folder, num_hidden_layers=3),
    "lacks the weights encoder.layer.1.output.dense.bias": lambda folder: without_a_bias(
        folder / "model.safetensors"
    ),
    "has no tokenizer.json": lambda folder: (folder / "tokenizer.json").unlink(),
    "has no model.safetensors": lambda folder: (folder / "model.safetensors").unlink(),
    "only as a pickle": lambda folder: (folder / "model.safetensors").rename(
        folder / "pytorch_model.bin"
    ),
    "model.safetensors is damaged": lambda folder: cut_short(folder / "model.safetensors"),
    "tokenizer.json is damaged": lambda folder: cut_short(folder / "tokenizer.json"),
    "config.json is damaged": lambda folder: cut_short(folder / "config.json"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_folder_that_cannot_be_used_says_why(bert, cause):
    FAULTS[cause](bert)
    with pytest.raises(ws.WordscopeError, match=cause):
        opened(bert)


def test_too_long_a_text_and_too_little_memory_are_named(bert, monkeypatch):
    network = opened(bert)
    assert len(ws.trace(network, "cat " * (WINDOW - 2)).source.ids) == WINDOW
    with pytest.raises(ws.WordscopeError, match=f"longer than {WINDOW} tokens"):
        ws.trace(network, "cat " * (WINDOW - 1))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(ws.WordscopeError, match="smaller model"):
        opened(bert)


def test_a_project_refers_to_the_folder_and_follows_it_when_it_moves(bert, tmp_path):
    project = Project.open(tmp_path / "project")
    entry = ws.run(project.add(opened(bert), "bert"))
    assert project.path(entry.id).stat().st_size < 2000
    moved = bert.rename(tmp_path / "elsewhere")
    with pytest.raises(ws.WordscopeError, match=r"no longer at .*我的 bert"):
        project.load(entry)
    publish("BertForMaskedLM", bert, seed=1)
    with pytest.raises(ws.WordscopeError, match="now holds another model"):
        project.load(entry)
    assert ws.run(project.add(opened(moved), "elsewhere")) == entry
    assert project.load(entry).folder == moved

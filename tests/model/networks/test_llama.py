"""Llama and Qwen, held to the transformers library."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load, save_file

from explorer import model as ws
from explorer.model.networks.architectures.transformer import blocks, runner, stepping
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.lens import lens_of
from explorer.model.networks.gradients import backward
from explorer.model.networks.incremental import IncrementalDecoder
from explorer.model.networks.inference import gradient_reach
from explorer.model.networks.pretrained.fingerprints import fingerprint
from explorer.model.networks.pretrained.vectors import vectors_in_context
from explorer.model.networks.trace import Change, TracePosition
from tests.model.networks.test_pretrained import TEXT, configure, opened
from tests.published import largest_differences, publish, reference, run_reference

LLAMA3 = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
SLIDING = {"use_sliding_window": True, "sliding_window": 3, "max_window_layers": 1}
VARIANTS = {
    "llama": ("LlamaForCausalLM", {"attention_bias": True, "mlp_bias": True, "head_dim": 16}),
    "qwen2": ("Qwen2ForCausalLM", SLIDING | {"dtype": torch.bfloat16, "shard_size": "10KB"}),
    "qwen3": ("Qwen3ForCausalLM", SLIDING | {"attention_bias": True, "rms_norm_eps": 0.01}),
    "gpt2": ("GPT2LMHeadModel", {"activation_function": "gelu", "tie_word_embeddings": False}),
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {
        name: publish(kind, tmp_path_factory.mktemp(name), **options)
        for name, (kind, options) in VARIANTS.items()
    }


@pytest.fixture
def copy_of(folders, tmp_path):
    return lambda name: shutil.copytree(folders[name], tmp_path / name)


def assert_as_the_library(folder):
    found = largest_differences(ws.trace(opened(folder), TEXT), reference(folder), relative=True)
    assert max(found.values()) < 1e-5 and "logits" in found


@pytest.mark.parametrize("name", VARIANTS)
def test_biases_windows_shards_and_bfloat16_are_honoured(folders, name, monkeypatch):
    monkeypatch.setattr(blocks, "_CAST_AT_A_TIME", 200)
    assert_as_the_library(folders[name])


@pytest.mark.parametrize(
    "stated",
    [
        {"rope_parameters": LLAMA3 | {"rope_theta": 500.0}},
        {"rope_parameters": None, "rope_theta": 500.0, "rope_scaling": LLAMA3},
        {"rope_parameters": None, "rope_scaling": {"type": "linear", "factor": 4.0}},
        {"rope_parameters": None, "rope_scaling": {"type": "dynamic", "factor": 4.0}},
    ],
)
def test_rope_is_read_in_its_old_and_its_new_form(copy_of, stated):
    configure(folder := copy_of("llama"), **stated)
    assert_as_the_library(folder)


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ({"rope_scaling": {"type": "yarn", "factor": 4}}, "rope_type = yarn"),
        ({"partial_rotary_factor": 0.5}, "partial_rotary_factor = 0.5"),
        ({"rope_interleaved": True}, "rope_interleaved = True"),
        ({"hidden_act": "gelu"}, "hidden_act = gelu"),
        ({"is_causal": False}, "is_causal = False"),
        ({"layer_types": ["full_attention", "linear"]}, "layer_types = linear"),
        ({"quantization_config": {"bits": 4}}, "quantization_config = "),
        ({"tie_word_embeddings": False}, "lacks the weights lm_head.weight"),
        ({"num_key_value_heads": 4}, "does not describe"),
        ({"head_dim": 4}, "does not describe"),
        ({"rms_norm_eps": "small"}, "does not describe"),
    ],
)
def test_a_key_that_cannot_be_honoured_is_named(copy_of, stated, cause):
    configure(folder := copy_of("qwen3"), **stated)
    with pytest.raises(ws.WordscopeError, match=cause):
        opened(folder)


def test_a_shard_stands_for_its_folder_and_a_missing_one_is_named(copy_of):
    folder = copy_of("qwen2")
    first, second, *_others = sorted(folder.glob("*.safetensors"))
    assert opened(first).folder == folder
    second.unlink()
    with pytest.raises(ws.WordscopeError, match=f"has no {second.name}"):
        opened(folder)
    index = {"weight_map": {"model.norm.weight": f"../qwen2/{first.name}"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(ws.WordscopeError, match=r"index\.json is damaged"):
        opened(folder)


def test_too_large_a_model_is_refused_before_any_weight_is_read(folders, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(ws.WordscopeError, match="needs about 1 MB"):
        list(zip(ws.load_network(folders["qwen2"]), range(2), strict=False))


def test_a_text_has_the_librarys_special_tokens(folders):
    from transformers import AutoTokenizer

    text = "<|im_start|>user\n cat ___ [MASK]<|im_end|>"
    for name, opening in (("llama", ["<|begin_of_text|>"]), ("qwen3", [])):
        tokens, ids = opened(folders[name]).source.read(text)
        assert ids.tolist() == AutoTokenizer.from_pretrained(folders[name])(text).input_ids
        assert tokens[: len(opening) + 1] == [*opening, "<|im_start|>"]


def test_the_taps_give_each_step_of_a_head_and_of_the_gate(folders):
    traced = ws.trace(opened(folders["qwen3"]), TEXT)
    head = Head(traced, TracePosition("encoder", 1, 5, 0, head=3))
    w, block = head.weights(), head.block
    assert head.kv_number == 1 and len(block["self_k"]) == 2 and len(block["self_alpha"]) == 4
    x = head.token("before")
    assert head.token("rms") == pytest.approx(np.sqrt(np.mean(x**2) + 0.01))
    np.testing.assert_allclose(head.token("read"), w["gamma"] * x / head.token("rms"))
    np.testing.assert_allclose(
        head["k_projected"][5], (head.token("read") @ w["W_K"] + w["b_K"])[8:]
    )
    np.testing.assert_allclose(head.angles[5], 5 * 10_000 ** -(np.arange(4) / 4))
    for name in "qk":
        normed = w[f"gamma_{name.upper()}"] * head[f"{name}_projected"][5] / head[f"{name}_rms"][5]
        np.testing.assert_allclose(head[f"{name}_normed"][5], normed)
        turned = (normed[:4] + 1j * normed[4:]) * np.exp(1j * head.angles[5])
        np.testing.assert_allclose(head[name][5], [*turned.real, *turned.imag])
    odds = np.exp(head.scores(5) + head.mask[5])
    assert np.flatnonzero(odds).tolist() == [3, 4, 5]
    np.testing.assert_allclose(head["alpha"][5], odds / odds.sum())
    gate = block["feed_gate"]
    np.testing.assert_allclose(block["feed_silu"], gate / (1 + np.exp(-gate)))
    np.testing.assert_allclose(block["feed_inner"], block["feed_silu"] * block["feed_up"])


def test_what_if_silences_one_query_head_cuts_a_link_and_stops_the_turning(folders):
    network, model = opened(folders["llama"]), reference(folders["llama"])
    cut = ws.trace(network, TEXT, [Change("encoder", 4, "self_link", 2, 0, 1)])
    assert (cut.activations["encoder.0.self_alpha"][:, 4, 2] == 0).tolist() == [0, 1, 0, 0]
    changes = [Change("encoder", 0, "self_head", 0, 1, 2), Change("encoder", 0, "positions", 0)]
    traced = ws.trace(network, TEXT, changes)
    model.model.layers[1].self_attn.o_proj.weight.data[:, 32:48] = 0
    ids = torch.tensor(traced.source.ids[None].tolist())
    theirs = model(ids, position_ids=torch.zeros_like(ids), attention_mask=torch.ones_like(ids))
    np.testing.assert_allclose(traced.logits_of(traced.readout), theirs.logits[0].data, atol=1e-4)


def test_the_lens_gradients_and_vectors_in_context_are_the_librarys(folders):
    network, model = opened(folders["qwen3"]), reference(folders["qwen3"])
    traced = ws.trace(network, TEXT)
    ids = torch.tensor(traced.source.ids[None].tolist())
    x = model.get_input_embeddings()(ids).detach().requires_grad_()
    theirs = model(inputs_embeds=x, output_hidden_states=True)
    early = model.lm_head(model.model.norm(theirs.hidden_states[1]))[0, 4].softmax(dim=-1)
    assert lens_of(traced, 4).chances[0] == pytest.approx(early.max().item(), 1e-4)
    (reach,) = torch.autograd.grad(theirs.logits[0, 4, 7], x, retain_graph=True)
    np.testing.assert_allclose(gradient_reach(traced, 4, 7), reach[0, :5].norm(dim=-1), rtol=2e-3)
    torch.nn.functional.cross_entropy(theirs.logits[0, :-1], ids[0, 1:], reduction="sum").backward()
    np.testing.assert_allclose(backward(traced).deltas["encoder"][0]["x"], x.grad[0], atol=1e-4)
    assert ws.run(ws.explain(network, "cat dog")).converged
    ids = [network.source.end, *network.source.read("cat 苹")[1].tolist()]
    layers = torch.cat(run_reference(model, ids).hidden_states[1:])
    found = ws.run(vectors_in_context(network, [("cat ", "苹", "")]))
    np.testing.assert_allclose(found[:, 0], layers[:, -3:].mean(dim=1), atol=1e-4)


@pytest.mark.parametrize("name", VARIANTS)
def test_tokens_fed_singly_or_together_and_taken_back_give_the_librarys_logits(
    folders, name, monkeypatch
):
    monkeypatch.setattr(stepping, "_FIRST_CAPACITY", 2)
    monkeypatch.setattr(runner, "_STRETCH", 3)
    network = opened(folders[name])
    ids = list(range(10, 24))
    theirs = run_reference(reference(folders[name]), ids)
    decoder = IncrementalDecoder(network)
    decoder.feed([*ids[:4], 99, 98])
    decoder.rewind(4)
    for start, stop in ((4, 5), (5, 6), (6, 13), (13, 14)):
        logits = decoder.feed(ids[start:stop])
        np.testing.assert_allclose(logits, theirs.logits[0, stop - 1], atol=1e-4)
    assert decoder.ids == ids
    decoder.rewind(0)
    np.testing.assert_allclose(decoder.feed(ids[:1]), theirs.logits[0, 0], atol=1e-4)
    with pytest.raises(ws.WordscopeError, match="all that this model reads"):
        decoder.feed([5] * network.max_positions)
    whole = runner.TransformerRunner(network)
    outputs = whole.read(whole.embed(whole.tensor([ids])))
    np.testing.assert_allclose(outputs[-1], theirs.hidden_states[-1], atol=1e-4)


def test_a_fingerprint_tells_a_model_from_its_sibling_with_one_matrix_tuned(copy_of):
    path = copy_of("qwen3") / "model.safetensors"
    original = opened(path.parent)
    weights = load(path.read_bytes())
    weights["lm_head.weight"] = weights["model.embed_tokens.weight"].clone()
    save_file(weights, path)
    repeated = opened(path.parent)
    assert fingerprint(repeated) == fingerprint(original)
    assert repeated.parameters == original.parameters
    weights["model.layers.0.self_attn.v_proj.weight"] += 1e-3
    save_file(weights, path)
    assert fingerprint(opened(path.parent)) != fingerprint(original)

"""The stages of pretrained models: every number that is shown follows from the others shown."""

import numpy as np
import pytest
import regex
import torch

from explorer import model as ws
from explorer.model.analyses.networks.scores import labelled_files
from explorer.model.networks.analysis.attribution import as_it_reads
from explorer.model.networks.pretrained.folder import read_pretrained
from explorer.model.networks.trace import Change
from tests.published import LABELS, WINDOW, publish, reference, run_reference

pytestmark = pytest.mark.slow

TEXT = "cat dog king queen cat"
_FUNCTIONS = {name: getattr(np, name) for name in ("exp", "cos", "sin", "tanh", "sqrt")}
_FUNCTIONS |= {"silu": lambda x: x / (1 + np.exp(-x)), "relu": lambda x: max(x, 0), "inf": np.inf}
_SIGNS = {"−": "-", "×": "*", "^": "**", "∞": "inf", ",": "", " from the rest": ""}
_LINEAR = {"rope_type": "linear", "factor": 4.0, "rope_theta": 100.0}


def opened(name, folder, **config):
    return ws.run(read_pretrained(publish(name, folder, **config)))


def overview(network, stage=None, text=TEXT, **position):
    if stage:
        position["stage"] = [stage.name for stage in ws.trace(network, text).stages].index(stage)
    return ws.run(ws.analyse(ws.OverviewAnalysis(), network, text=text, **position))


def by_pencil(numbers):
    for sign, code in _SIGNS.items():
        numbers = numbers.replace(sign, code)
    return eval(regex.sub(r"√(\d+)", r"√(\1)", numbers).replace("√", "sqrt"), dict(_FUNCTIONS))


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("LlamaForCausalLM", {}),
        ("LlamaForCausalLM", {"num_key_value_heads": 4, "rope_parameters": _LINEAR}),
        ("Qwen2ForCausalLM", {}),
        ("Qwen3ForSequenceClassification", {}),
    ],
)
def test_every_line_can_be_checked_with_a_pencil(tmp_path, name, config):
    network = opened(name, tmp_path, **config)
    entering = overview(network, "input")
    said = entering["formula"].text + entering["caption"].text
    for stage in ws.trace(network, TEXT).stages[1:]:
        for unit in (1, 5):  # in the first half of a head, and in the second
            result = overview(network, stage.name, step=4, key=1, head=3, unit=unit)
            said += result["formula"].text + result["caption"].text
            *workings, line = result["formula"].text.splitlines()
            *_symbols, numbers, value = line.split(" = ")
            assert by_pencil(numbers) == pytest.approx(by_pencil(value), rel=3e-3, abs=5e-3), line
            for working in workings:
                *_symbols, terms, total = working.split(" = ")
                if _symbols:
                    assert by_pencil(terms) == pytest.approx(by_pencil(total), abs=5e-3), working
                if not regex.search("[a-z]", numbers) or _symbols:
                    shown = [
                        by_pencil(n) for n in regex.findall(r"−?\d+\.\d+", f"{numbers} {value}")
                    ]
                    is_a_term = np.isclose(shown, by_pencil(total), atol=0.01).any()
                    assert is_a_term or working.startswith(("Vj", "q")), working
    said = regex.sub(r"GPT-2 [^.]*\.", "", said)  # which says what that model does instead
    assert not regex.search("gelu|β|position's vector|P\\[|bO|Wy \\+", said)
    assert ("bQ" in said) == name.startswith("Qwen2")


def test_the_dials_turn_as_the_library_does_and_only_the_distance_counts(tmp_path):
    from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

    network = opened("LlamaForCausalLM", tmp_path)
    text = " cat dog" * 4
    ids = ws.trace(network, text).source.ids
    step = len(ids) - 1
    later = overview(network, "rotary", text, step=step, key=step - 1, head=3)
    model = reference(tmp_path).model
    with torch.no_grad():
        x = model.layers[0].input_layernorm(model.embed_tokens(torch.tensor(ids[None]).long()))
        own = model.layers[0].self_attn
        q, k = (made(x).unflatten(-1, (-1, 6)).transpose(1, 2) for made in (own.q_proj, own.k_proj))
        q, k = apply_rotary_pos_emb(q, k, *model.rotary_emb(x, torch.arange(len(ids))[None]))
    dials = later["rotations"]
    for drawn, wanted in zip(dials.after, (q[0, 3, step], k[0, 1, step - 1]), strict=True):
        assert [*drawn.real, *drawn.imag] == pytest.approx(wanted.tolist(), abs=1e-4)
    products = later.tables["table"].to_dict()["q′·k′"]
    assert sum(products) == pytest.approx(float(q[0, 3, step] @ k[0, 1, step - 1]), abs=1e-4)

    period = (len(ids) - 1) // 4
    earlier = overview(network, "rotary", text, step=step - period, key=step - period - 1, head=3)
    assert not np.allclose(earlier["rotations"].after, dials.after, atol=0.1)
    assert earlier.tables["table"].to_dict()["q′·k′"] == pytest.approx(products)

    without = overview(network, "rotary", changes=[Change("encoder", 0, "positions", 0)])
    assert not without["rotations"].angles.any() and "(0 − 0)" in without["formula"].text


def test_a_deep_model_keeps_few_columns_and_a_sliding_window_is_no_cut(tmp_path):
    sliding = {"use_sliding_window": True, "sliding_window": 2, "max_window_layers": 0}
    network = opened("Qwen2ForCausalLM", tmp_path, num_hidden_layers=14, **sliding)
    result = overview(network, "mask", layer=7)
    titles = [column.title for column in result["flow"].columns if column.name == "layer"]
    assert titles == ["Layers 1 to 4", "Layers 5 to 7", "Layers 9 to 11", "Layers 12 to 14"]
    assert not result["flow"].attention.cuts.any()
    assert "only the last 2" in result["caption"].text


def test_a_classifier_ends_in_its_head_and_labels_a_file_as_the_library_does(tmp_path):
    folder = tmp_path / "model"
    network, model = opened("BertForSequenceClassification", folder), reference(folder)
    tokenizer = network.source.tokenizer
    tokenizer = type(tokenizer).from_str(tokenizer.to_str())
    tokenizer.enable_truncation(WINDOW)

    def probabilities(text):
        return run_reference(model, tokenizer.encode(text).ids).logits[0].softmax(-1).numpy()

    result = overview(network, "pooler", unit=3)
    *_symbols, numbers, value = result["formula"].text.split(" = ")
    assert by_pencil(numbers) == pytest.approx(by_pencil(value), abs=2e-3)
    predictions = result["flow"].predictions
    assert predictions.reader == 0
    shown = dict(zip(predictions.labels[0], predictions.probabilities[0], strict=True))
    assert [shown[label] for label in LABELS] == pytest.approx(probabilities(TEXT), abs=1e-5)
    shares = ws.run(as_it_reads(ws.trace(network, TEXT), LABELS[0]))
    assert shares[2] == pytest.approx(probabilities("cat dog")[0], abs=1e-5)

    texts = [TEXT, "dogs cats", "king cat " * WINDOW, "ξξ"]
    (tmp_path / "new.csv").write_text("\n".join(["text", *texts]), "utf-8")
    labelled = ws.run(labelled_files(network, [tmp_path / "new.csv"]))
    table = labelled.tables["examples"].to_dict()
    wanted = np.stack([probabilities(text) for text in texts[:3]])
    assert table["Prediction"] == [*(LABELS[at] for at in wanted.argmax(axis=1)), ""]
    assert table["Confidence"][:3] == pytest.approx(wanted.max(axis=1), abs=1e-5)
    assert f"only the first {WINDOW} tokens were read: 1." in " ".join(labelled.cautions)

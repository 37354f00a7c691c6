"""The transformer that is trained here: its two forms agree, and what is shown adds up."""

from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest
import torch

from explorer import model as ws
from explorer.model.catalogue import TASKS
from explorer.model.networks.architectures.transformer.architecture import Transformer
from explorer.model.networks.architectures.transformer.blocks import sinusoids
from explorer.model.networks.forward import continuation
from explorer.model.networks.inference import gradient_reach, write_on
from explorer.model.networks.trace import Change, TracePosition
from tests.networks import small_trainer, with_its_module

SHAPE = {"architecture": "transformer", "heads": 3, "layers": 2, "rate": 0.02}


@cache
def trained(kind):
    network, learner = with_its_module(small_trainer(kind, **SHAPE))
    return replace(network, weights=learner.weights()), learner


def traced(kind, *changes):
    network = trained(kind)[0]
    return ws.trace(network, max((e.text for e in network.examples[:20]), key=len), changes)


def test_the_positions_by_hand():
    wanted = np.array([np.sin(3), np.cos(3), np.sin(3 / 100), np.cos(3 / 100)]) / 2
    np.testing.assert_allclose(sinusoids(torch.tensor([3.0]), 4)[0], wanted, atol=1e-6)


@pytest.mark.parametrize("kind", TASKS)
def test_the_written_out_blocks_equal_the_fused_ones_on_a_padded_batch(kind):
    network, learner = trained(kind)
    dataset = learner._dataset
    rows = dataset.split.train[:6]
    fused = learner.module(learner.batch(rows)).detach().numpy()
    ours = []
    for row in rows:
        ids = dataset.inputs[row]
        fed = enumerate(dataset.targets[row]) if dataset.decodes else ()
        forced = tuple(Change("decoder", at, "token", each) for at, each in fed)
        trace = Transformer().trace(network, list(map(str, ids)), ids, forced)
        ours.append(trace.logits_of(trace.readout)[-1 if network.is_classifier else 0 :])
    ours = np.concatenate(ours)
    np.testing.assert_allclose(ours, fused[: len(ours)], atol=2e-4)


def test_a_block_by_hand_from_the_json():
    found = traced("lm").to_json(1, with_weights=True)
    w = {name: np.array(each) for name, each in found["weights"].items()}
    x = np.array(found["layers"][0]["output"])
    n = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
    n = w["self.gamma"] * n + w["self.beta"]
    q, k = ((n @ w[f"self.W_{each}"] + w[f"self.b_{each}"])[:, 4:8] for each in "QK")
    odds = np.tril(np.exp(q @ k.T / np.sqrt(4)))
    alpha = odds / odds.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(found["layers"][1]["alpha"][1], alpha, atol=1e-9)


@pytest.mark.parametrize("kind", TASKS)
def test_each_line_of_numbers_gives_its_value(kind):
    trace = traced(kind)
    for stack in trace.stacks:
        for head in range(len(trace.heads(stack))):
            for line in trace.lines(
                TracePosition(stack, 0, 0 if stack == "decoder" else 2, 5, head)
            ):
                code = (
                    line.numbers.replace("−", "-")
                    .replace("×", "*")
                    .replace("√4", "2")
                    .replace(",", "")
                )
                assert eval(code, {"exp": np.exp}) == pytest.approx(line.value, abs=0.01), line


def test_a_silenced_head_is_one_whose_rows_of_w_o_are_zero():
    network = trained("lm")[0]
    matrix = network.weights["encoder.0.self.W_O"].copy()
    matrix[4:8] = 0
    other = replace(network, weights={**network.weights, "encoder.0.self.W_O": matrix})
    silenced = ws.trace(network, "cat dog king", [Change("encoder", 0, "self_head", 0, 0, 1)])
    np.testing.assert_allclose(silenced.readout, ws.trace(other, "cat dog king").readout)
    assert not np.allclose(silenced.readout, ws.trace(network, "cat dog king").readout)


def test_a_cut_link_gives_its_weight_to_the_others():
    whole = traced("classifier").source.layers[0]["self_alpha"].copy()
    cut = traced("classifier", Change("encoder", 2, "self_link", 1, 0, 0))
    whole[0, 2, 1] = 0
    wanted = whole / whole.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(cut.source.layers[0]["self_alpha"], wanted, atol=1e-12)


def test_without_positions_the_order_makes_no_difference():
    network = trained("classifier")[0]
    for changes in ((), (Change("encoder", 0, "positions", 0),)):
        one, other = (ws.trace(network, e, changes).readout for e in ("cat dog", "dog cat"))
        assert np.allclose(one, other, atol=1e-9) == bool(changes)


def test_reach_is_the_modules_gradient_and_attributions_add_up():
    network, learner = trained("classifier")
    trace = traced("classifier")
    module = learner.module
    x = module.embedding(torch.tensor(trace.source.ids[None])).detach().requires_grad_()

    def logits(x):
        return module.output(module.encoder(x, torch.ones(x.shape[:2], dtype=bool)).mean(dim=1))[0]

    (gradient,) = torch.autograd.grad(logits(x)[1], x)
    np.testing.assert_allclose(gradient_reach(trace, 0, 1), gradient[0].norm(dim=-1), rtol=1e-3)
    change = (logits(x) - logits(0 * x)).detach().numpy()
    found = ws.run(ws.explain(network, " ".join(trace.source.tokens), network.target.tokens[0]))
    assert sum(found.attributions) == pytest.approx(change[0] - change[1:].mean(), rel=0.02)


def test_writing_token_by_token_agrees_with_reading_it_all_and_goes_on_past_the_window():
    network = trained("lm")[0]
    ids = network.source.encode(["cat", "dog"])
    written = list(islice(continuation(Transformer().runner(network), ids, 0, 1), 5))
    whole = Transformer().trace(network, [""] * 7, np.append(ids, written), ())
    assert whole.outputs[1:-1].tolist() == written
    assert len(ws.run(write_on(network, "cat", 200, 1, 1)).split()) > 2 * network.max_positions


def test_it_recalls_across_fifty_tokens():
    settings = ws.RecallSettings(architecture="transformer", distance=50, threads=1, device="cpu")
    assert ws.run(ws.Recall(settings).run()).record.results["accuracy"] > 0.99


def test_heads_must_share_the_units_equally():
    with pytest.raises(ws.WordscopeError, match="3 heads cannot share 10 units"):
        ws.RecallSettings(architecture="transformer", heads=3, hidden=10)

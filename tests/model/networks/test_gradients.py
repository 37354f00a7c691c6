"""Every gradient that is shown equals autograd's in float64, even one that has all but vanished."""

import json
from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from explorer import model as ws
from explorer.launch import main
from explorer.model.analyses.trace.backward_equations import backward_lines
from explorer.model.networks.analysis.descent import all_weight_gradients, amplified, descend
from explorer.model.networks.architectures.recurrent.backward import routes_to_the_source
from explorer.model.networks.architectures.recurrent.runner import RecurrentRunner, Watcher
from explorer.model.networks.architectures.transformer.runner import TransformerRunner
from explorer.model.networks.gradients import lengths, teacher_forcing
from explorer.model.networks.trace import Change, TracePosition
from explorer.model.project.demos import demo_path
from tests.networks import small_trainer

CELLS = ("rnn", "lstm", "gru", "gru-torch")


@cache
def trained(kind, **settings):
    return ws.run(small_trainer(kind, epochs=1, **settings).run())


def some_text(network):
    joint = "" if network.source.unit == "character" else " "
    return joint.join([token for token in network.source.tokens[2:9] if token != " "][:6])


class Retaining(Watcher):
    def __init__(self, changes):
        super().__init__(changes)
        self.kept = defaultdict(list)

    def tap(self, stack, layer, step):
        forcing = super().tap(stack, layer, step)

        def tap(name, value):
            value = forcing(name, value).clone().requires_grad_()  # x is shared by two stacks
            value.retain_grad()
            self.kept[stack, layer, name].append(value)
            return value

        return tap


def by_autograd(traced, targets, counted, cut=""):
    """Return the loss, the gradient of every tapped value, and that of every weight."""
    network = traced.network
    watcher = Retaining(traced.changes)
    runner = RecurrentRunner(network, exact=True, watcher=watcher)
    w = {name: torch.tensor(a, dtype=torch.float64) for name, a in network.weights.items()}
    for weight in w.values():
        weight.requires_grad_()
    runner.weights = runner._attention = w
    for stack, layers in runner._cells.items():
        for at, layer in enumerate(layers):
            layer |= {name: w[f"{stack}.{at}.{name}"] for name in layer}
    source = runner.tensor(traced.source.ids[None])
    if traced.memory is None:
        readout = runner.read(runner.embed(source))[-1][0]
    else:
        memory = runner.encode(source, runner.tensor([source.shape[1]]))
        memory = memory._replace(h=memory.h.detach()) if cut == "attention" else memory
        state, readouts = memory.start, []
        for at, fed in enumerate(traced.stacks["decoder"].ids):
            output, state = runner.decode(at, runner.tensor([fed]), state, memory)
            readouts.append(output[0])
        readout = torch.stack(readouts)
    logits = readout @ w["W_s" if "W_s" in w else "W_y"].T + w.get("b_y", 0)
    loss = cross_entropy(logits[counted], torch.tensor(targets), reduction="sum")
    loss.backward()

    def gradient(value):
        return np.zeros(value.shape) if value.grad is None else value.grad.numpy()

    deltas = {
        key: np.stack([gradient(value).ravel() for value in values])
        for key, values in watcher.kept.items()
    }
    return loss.item(), deltas, {name: gradient(weight) for name, weight in w.items()}


def assert_close_at_each_step(found, wanted, what=""):
    assert (lengths(found - wanted) <= 1e-8 * lengths(wanted)).all(), what


def check(traced, targets, counted, **loss):
    gradients = ws.backward(traced, **loss)
    total, deltas, weights = by_autograd(traced, targets, counted)
    assert gradients.loss == pytest.approx(total, rel=1e-8)
    for (stack, layer, name), wanted in deltas.items():
        if stack != "attention":
            assert_close_at_each_step(gradients.deltas[stack][layer][name], wanted, (stack, name))
    found = all_weight_gradients(gradients)
    assert found.keys() == weights.keys()
    for name, wanted in weights.items():
        assert_close_at_each_step(found[name].ravel(), wanted.ravel(), name)
    return gradients


@pytest.mark.parametrize("cell", CELLS)
def test_a_language_model_whole_by_one_token_and_with_forced_values(cell):
    network = trained("lm", cell=cell, layers=2, no_bias=cell == "gru")
    traced = ws.trace(network, some_text(network))
    ids = traced.source.ids.astype(np.int64)
    whole = check(traced, ids[1:], slice(0, -1))
    assert whole.losses[-1] == 0 and not whole.deltas["encoder"][1]["h"][-1].any()
    assert check(traced, ids[4:5], slice(3, 4), only=3).loss == whole.losses[3]
    gate = {"rnn": "h", "lstm": "f"}.get(cell, "z")
    changes = [Change("encoder", 2, gate, 1, onwards=True, unit=1), Change("encoder", 1, "h", 0, 1)]
    check(ws.trace(network, some_text(network), changes), ids[1:], slice(0, -1))


@pytest.mark.parametrize("demo", ["rnn-zh", "lstm-zh", "gru-zh"])
def test_a_gradient_that_has_vanished_is_still_right(demo):
    network = amplified(ws.run(ws.load_network(demo_path(demo))), 0.3)
    if demo != "rnn-zh":  # gates that keep half of the state
        halved = {n: 0 * w for n, w in network.weights.items() if n.endswith(("_f", "_z"))}
        network = replace(network, weights={**network.weights, **halved})
    traced = ws.trace(network, "我出生在法国。" + "我喜欢音乐。" * 30 + "我会说")
    gradients = check(traced, [network.target.ids["德语"]], slice(-1, None), label="德语")
    norms = gradients.norms("encoder", 0)
    assert 0 < norms[3] / norms[-1] < 1e-15
    with pytest.raises(ws.WordscopeError, match="no label “火星语”"):
        ws.backward(traced, "火星语")


@pytest.mark.parametrize(
    ("cell", "attention"), list(zip(CELLS, ("none", "general", "dot", "concat"), strict=True))
)
def test_a_decoder_with_a_dictated_target_and_the_two_routes_to_its_source(cell, attention):
    network = trained("seq2seq", cell=cell, attention=attention, layers=2)
    changes = [*teacher_forcing(network, "cab"), Change("attention", 1, "alpha", 2)]
    traced = ws.trace(network, "abcd", changes)
    targets = [network.target.ids[token] for token in (*"cab", "<end>")]
    gradients = check(traced, targets, slice(None))
    routes = routes_to_the_source(traced, gradients.d_readout, gradients.deltas["decoder"])

    def d_source(cut):
        deltas = by_autograd(traced, targets, slice(None), cut)[1]
        backwards = deltas.get(("backward", 0, "x"), np.zeros(1))
        return deltas["encoder", 0, "x"] + backwards[::-1]

    assert_close_at_each_step(routes[1], d_source("attention"))
    assert_close_at_each_step(sum(routes), d_source(""))
    assert routes[0].any() == (attention != "none")


@pytest.mark.parametrize("cell", CELLS)
def test_each_worked_equation_adds_up(cell):
    network = trained("lm", cell=cell, layers=2, no_bias=cell == "gru")
    gradients = ws.backward(ws.trace(network, some_text(network)))
    lines = backward_lines(gradients, TracePosition("encoder", 1, 2, 3))
    assert [lines[0].name, lines[1].name, lines[-1].name] == ["loss", "h", "h_before"]
    for line in lines:
        plain = line.numbers.rpartition(" = ")[2].translate(
            {ord("−"): "-", ord("×"): "*", ord("²"): "**2"}
        )
        total = eval(plain.replace(",", ""), {"tanh": np.tanh, "log": np.log})
        terms = eval(plain.replace(" + ", ", ") + ",", {"tanh": np.tanh, "log": np.log})
        assert total == pytest.approx(line.value, abs=0.03 * np.abs(terms).max()), line


@pytest.mark.parametrize("kind", ["lm", "classifier", "seq2seq"])
def test_a_transformers_gradients_against_finite_differences(kind, monkeypatch):
    network = trained(kind, architecture="transformer", layers=2)
    forced = teacher_forcing(network, "ab") if kind == "seq2seq" else ()
    traced = ws.trace(network, some_text(network), forced)
    label = network.target.tokens[0] if kind == "classifier" else ""
    gradients = ws.backward(traced, label)
    delta = gradients.deltas["encoder"][0]["x"]
    push = torch.from_numpy(np.random.default_rng(0).normal(size=delta.shape))
    placed = TransformerRunner._placed

    def loss_after(step):
        def nudged(runner, stack, x, places):
            return placed(runner, stack, x, places) + (step * push if stack == "encoder" else 0)

        monkeypatch.setattr(TransformerRunner, "_placed", nudged)
        return ws.backward(ws.trace(network, some_text(network), forced), label).loss

    slope = (loss_after(1e-6) - loss_after(-1e-6)) / 2e-6
    assert (delta * push.numpy()).sum() == pytest.approx(slope, rel=1e-6)


def test_one_update_lowers_the_loss_of_a_copy_and_clipping_bounds_its_length():
    network = ws.run(ws.load_network(demo_path("rnn-zh")))
    before = {name: weight.copy() for name, weight in network.weights.items()}
    text = "我出生在法国。我的朋友爱踢足球。我读了很多书。我家在一条河边。我在图书馆工作。我会说"
    gradients = ws.backward(ws.trace(network, text), "法语")
    after = descend(gradients, 0.001, None).network
    assert ws.backward(ws.trace(after, text), "法语").loss < gradients.loss
    strong = amplified(network, 3)
    assert np.array_equal(strong.weights["encoder.0.W_x"], before["encoder.0.W_x"])
    clipped = descend(ws.backward(ws.trace(strong, text), "法语"), 0.5, 1.0)
    moved = [clipped.network.weights[name] - weight for name, weight in strong.weights.items()]
    assert clipped.norm > 50
    assert np.sqrt(sum((each**2).sum() for each in moved)) == pytest.approx(0.5, rel=1e-3)
    assert all(np.array_equal(network.weights[name], before[name]) for name in before)


def test_the_command_gives_each_steps_loss_and_gradients(capsys):
    path = demo_path("characters-en")
    assert main(["trace", str(path), "the cat", "--gradients", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    traced = ws.trace(ws.run(ws.load_network(path)), "the cat")
    total, deltas, _weights = by_autograd(traced, traced.source.ids[1:].tolist(), slice(0, -1))
    steps = found["steps"]
    assert found["loss"] == pytest.approx(total) == sum(step["loss"] for step in steps)
    for name in "hc":
        grads = np.array([step[f"grad_{name}"] for step in steps])
        assert_close_at_each_step(grads, deltas["encoder", 0, name])

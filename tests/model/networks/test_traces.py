"""What is shown is what was computed: against torch's modules, numpy and finite differences."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from explorer import model as ws
from explorer.model import WordscopeError, run, trace
from explorer.model.networks.analysis.passages import read_passages
from explorer.model.networks.architectures.recurrent.notation import (
    STAGES,
    memory_lengths,
    unit_values,
    written_out,
)
from explorer.model.networks.inference import gradient_reach
from explorer.model.networks.trace import MOST_TOKENS, Change
from explorer.model.project.demos import demo_path
from tests.networks import CELLS, language_trainer, recaller, with_its_module

TEXT = "cat dog unheard-of 苹果 he king crown. piano"


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


@pytest.fixture(scope="module", params=CELLS)
def trained(request):
    return with_its_module(language_trainer(cell=request.param, layers=3))


def test_a_trace_equals_the_forward_pass_that_was_trained(trained):
    network, learner = trained
    traced = trace(network, TEXT)
    module = learner.module
    track = traced.tracks["encoder"]
    with torch.no_grad():
        layers = module.encoder(module.embedding(torch.tensor(track.ids[None])))
        probabilities = module.output(layers[-1][0]).softmax(dim=-1)
    for ours, theirs in zip(track.layers, layers, strict=True):
        np.testing.assert_allclose(ours["h"], theirs[0], atol=1e-5)
    np.testing.assert_allclose(
        list(map(traced.probabilities, range(len(probabilities)))), probabilities, atol=1e-5
    )


@pytest.mark.parametrize("no_bias", [False, True])
@pytest.mark.parametrize("cell", CELLS[:3])
def test_the_json_follows_the_written_equations(cell, no_bias):
    values = trace(run(language_trainer(cell=cell, no_bias=no_bias).run()), TEXT).to_json(0, True)
    w = {name: np.array(each) for name, each in values["weights"].items()}
    h = np.zeros(12)
    c = 0
    for step in values["steps"]:
        x = np.array(step["x"])
        gates = {g: sigmoid(w[f"W_{g}"] @ np.r_[h, x] + w[f"b_{g}"]) for g in "fiozr" if g in step}
        if cell == "rnn":
            h = np.tanh(w["W_h"] @ h + w["W_x"] @ x + w["b"])
        elif cell == "lstm":
            c = gates["f"] * c + gates["i"] * np.tanh(w["W_c"] @ np.r_[h, x] + w["b_c"])
            h = gates["o"] * np.tanh(c)
        else:
            candidate = np.tanh(w["W"] @ np.r_[gates["r"] * h, x] + w["b"])
            h = (1 - gates["z"]) * h + gates["z"] * candidate
        for name, expected in {**gates, "h": h}.items():
            np.testing.assert_allclose(step[name], expected, atol=1e-9)
    assert values["unknown"] == [2, 3, 4]


def test_the_numbers_on_screen_work_out(trained):
    traced = trace(trained[0], TEXT)
    for layer, step, unit in ((0, 0, 0), (1, 4, 7), (2, 9, 11)):
        values = unit_values(traced, "encoder", layer, step, unit)
        for stage in STAGES[traced.network.cell]:
            numbers = written_out(stage, values, True)[1].replace("×", "*").replace("−", "-")
            result = eval(numbers, {"σ": sigmoid, "tanh": np.tanh})
            assert result == pytest.approx(values[stage.name], abs=3e-3)
            assert "b" not in written_out(stage, values, False)[0].replace("b_h", "")


def test_gradient_reach_equals_finite_differences(trained):
    network = trained[0]
    output = 5
    traced = trace(network, "cat dog piano he king")
    ids = traced.tracks["encoder"].ids

    def logit(number, component, by):
        table = network.weights["embedding"].copy()
        table[number, component] += by
        moved = trace(
            replace(network, weights={**network.weights, "embedding": table}),
            "cat dog piano he king",
        )
        return moved.readout[-1] @ network.weights["W_y"][output]

    slopes = [[(logit(n, k, 2**-8) - logit(n, k, -(2**-8))) * 2**7 for k in range(8)] for n in ids]
    np.testing.assert_allclose(
        gradient_reach(traced, 4, output), np.linalg.norm(slopes, axis=1), rtol=1e-3
    )


@pytest.mark.parametrize(
    ("wording", "story", "answers"),
    [
        ("zh", "我出生在{}。我喜欢音乐。夏天非常热。我会说", {"法国": "法语", "日本": "日语"}),
        (
            "en",
            "I was born in {}. I like music. It often rained. I speak",
            {"france": "French", "japan": "Japanese"},
        ),
    ],
)
def test_an_lstm_points_back_at_the_country(wording, story, answers):
    network = recaller(wording)
    for country, language in answers.items():
        traced = trace(network, story.format(country))
        tokens = traced.tracks["encoder"].tokens
        answer = int(traced.outputs[-1])
        assert network.target.tokens[answer] == language
        assert tokens[gradient_reach(traced, len(tokens) - 1, answer).argmax()] == country


def test_a_change_alters_only_what_follows():
    network = recaller()
    text = "我出生在法国。我喜欢音乐。我会说"
    before = trace(network, text).tracks["encoder"].layers[0]
    after = trace(network, text, [Change("encoder", 6, "f", 0)]).tracks["encoder"].layers[0]
    assert np.array_equal(before["h"][:6], after["h"][:6])
    np.testing.assert_allclose(after["c"][6], after["i"][6] * after["candidate"][6])
    assert not np.allclose(before["h"][-1], after["h"][-1], atol=0.05)
    silenced = trace(network, text, [Change("encoder", 2, "h", 0, unit=3, onwards=True)])
    assert (silenced.readout[:, 3] != 0).tolist() == [True, True] + [False] * (len(before["h"]) - 2)


def test_memory_length_by_hand():
    assert memory_lengths("lstm", {"f": np.array([[0.9, 0.5]])}) == pytest.approx([10, 2])
    assert memory_lengths("gru", {"z": np.array([[0.1, 0.5]])}) == pytest.approx([10, 2])


def test_passages_are_found_by_unit_and_by_likeness():
    network = recaller()
    passages = run(read_passages(network, 0))
    assert passages.driving(4, +1, 3)[0].score == passages.states[:, 4].max()
    assert passages.driving(4, -1, 3)[0].score == passages.states[:, 4].min()
    track = trace(network, "我出生在德国。").tracks["encoder"]
    best = passages.matching(track.layers[0]["h"][2:4], 3)[0]
    assert (best.tokens[best.found], best.score) == (track.tokens[2:4], pytest.approx(1, abs=1e-4))


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "empty"), ("zzz qqq", "unknown"), ("我 " * (MOST_TOKENS + 1), "5,000")],
)
def test_text_that_cannot_be_traced(text, message):
    with pytest.raises(WordscopeError, match=message):
        trace(recaller(), text)


def test_a_script_compares_networks():
    text = "I was born in France. I like music. It often rained. I walked to school. I speak"
    networks = [ws.run(ws.load_network(demo_path(name))) for name in ("lstm", "rnn")]
    lstm, rnn = ws.compare_networks(networks, text)
    country = lstm.trace.source.tokens.index("france")
    assert lstm.likeliest[0][0] == ws.run(ws.predict(networks[0], [text]))[0] == "French"
    assert lstm.reach[country] > 100 * rnn.reach[country]
    assert ws.compare_networks(networks, text, step=2)[1].step == 2

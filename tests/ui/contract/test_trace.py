import numpy as np
import pytest

from explorer import model as ws
from explorer.model.networks.trace import Change
from tests.networks import recaller, reverser
from tests.ui.contract.contract import check_contract
from tests.ui.driving import choose, click, drop, enter, read, settle, show_tab

pytestmark = pytest.mark.slow

STORY = "我出生在法国。我喜欢音乐。我会说"


def asking(window, folder, network, text, changes=(), **position):
    """Have the network read the text in the window, and return a check of any view's contract."""
    ws.run(ws.save_network(network, folder / "network.safetensors"))
    drop(window, folder / "network.safetensors")
    settle(window)
    window.workspace.inspection.set_state({"text": text, "changes": changes, **position})
    settle(window)

    def ask(analysis):
        script = ws.analyse(analysis, network, text=text, changes=changes, **position)
        return check_contract(window, analysis, folder, script)

    return ask


def test_the_views_of_an_lstm(window, tmp_path):
    shut = [Change("encoder", 5, "f", 0.0)]
    ask = asking(window, tmp_path, recaller(), STORY, shut, step=3, unit=2, stage=1)
    layer = ws.trace(recaller(), STORY, tuple(shut)).source.layers[0]

    cell = ask(ws.CellAnalysis())["cell"]
    v = cell.values
    assert cell.stage == "i"
    assert v["c"] == pytest.approx(v["f"] * v["c_before"] + v["i"] * v["candidate"], abs=1e-5)
    assert v["i"] == pytest.approx(1 / (1 + np.exp(-v["i_h"] - v["i_x"] - v["i_b"])), abs=1e-5)

    tokens = ask(ws.TokensAnalysis())["tokens"]
    assert tokens.tokens[tokens.marked] == "法国"
    assert tokens.values == pytest.approx(layer["o"][:, 2] * np.tanh(layer["c"][:, 2]), abs=1e-5)

    step = ask(ws.StepAnalysis())
    assert (step["equations"].lit, step["equations"].lines[1].value) == (1, v["i"])
    assert step["outcome"].text.startswith("After “说”, at step 11:\nOriginal: 法语")

    maps = ask(ws.HeatMapsAnalysis(shown="f", order="variance"))
    assert list(maps.parts) == ["f"] and not maps["f"].values[:, 5].any()
    assert maps["f"].rows[0] == str(layer["h"].var(axis=0).argmax())

    original, changed = ask(ws.WhatIfAnalysis(action="i=0", all_units=False))["chart"].series
    assert original.y[:5] == pytest.approx(changed.y[:5], abs=1e-5)
    assert original.y[5] != changed.y[5]

    def saved(name):
        return list(ws.run(ws.view_results(window.workspace.project.folder, name)))

    assert saved("cell 0") == ["inspector", "cell", "step"]
    assert saved("what-if 4") == ["inspector", "heat-maps", "what-if"]


def test_the_backward_views_of_an_lstm(window, tmp_path):
    ask = asking(window, tmp_path, recaller(), STORY, step=3, unit=2, backward=True, label="德语")
    gradients = ws.backward(ws.trace(recaller(), STORY), "德语")
    d, v = gradients.deltas["encoder"][0], gradients.trace.source.layers[0]
    assert ask(ws.CellAnalysis())["cell"].values["c"] == d["c"][3, 2]

    way = ask(ws.WayBackAnalysis())
    lengths = np.linalg.norm(d["c"], axis=1)
    assert float(way.answer) == pytest.approx(lengths[3] / lengths[-1], rel=0.01)
    by_f = np.linalg.norm(d["c"][-1] * v["f"][4:].prod(axis=0)) / lengths[-1]
    assert way["chart"].series[1].y[3] == pytest.approx(by_f)

    update = ask(ws.NetworkUpdateAnalysis(weight="W_i", column=1, rate=0.5, clip=0))
    shares = (d["i"] * v["i"] * (1 - v["i"]))[1:, 2] * v["h"][:-1, 1]
    wanted = recaller().weights["encoder.0.W_i"][2, 1] - 0.5 * shares.sum()
    assert float(update.answer.replace("−", "-")) == pytest.approx(wanted, rel=1e-4)


def test_a_target_is_dictated_and_one_tokens_loss_followed(window, tmp_path):
    asking(window, tmp_path, reverser(), "abc")
    panel = window.inspector
    show_tab(window, panel, panel.way_back)
    enter(panel.loss.target, "cab")
    settle(window)
    choose(panel.loss.only, 1)
    settle(window)
    wanted = -np.log(ws.trace(reverser(), "abc").probabilities(1)[reverser().target.ids["a"]])
    assert f"The loss is {wanted:.3g}." in panel.way_back.caption.text()
    assert [line.name for line in panel.way_back.result["chart"].series] == [
        "through attention",
        "through the last state",
    ]
    enter(panel.loss.target, "龍")
    assert "cannot write “龍”" in panel.notice.text()


def test_the_views_of_a_decoder(window, tmp_path):
    ask = asking(window, tmp_path, reverser(), "abcdef", step=2, unit=1)
    cursor = window.workspace.inspection.cursor
    assert (cursor.predicted, cursor.attended) == ("fedcba", "d")

    diagram = ask(ws.EncoderDecoderAnalysis())["diagram"]
    assert diagram.inputs[diagram.alpha.argmax()] == diagram.outputs[2] == "d"

    attention = ask(ws.AttentionAnalysis())
    odds = np.exp(attention["weights"].to_dict()["Score"])
    assert float(attention.answer) == pytest.approx(odds[3] / odds.sum(), abs=1e-3)

    context = ask(ws.ContextAnalysis())
    assert float(context.answer) == pytest.approx(context["matrix"].values[1:-1, 1].sum(), abs=1e-3)

    beam = ask(ws.BeamAnalysis(width=2))
    assert beam["best"].text == "fedcba"
    assert sum(branch.is_kept for branch in beam["tree"].branches if branch.depth == 1) == 2


def test_a_view_that_does_not_suit_the_network_says_so():
    with pytest.raises(ws.WordscopeError, match="“beam” does not apply"):
        ws.run(ws.analyse(ws.BeamAnalysis(), recaller(), text=STORY))


def test_an_output_that_cannot_be_written_is_refused(window, tmp_path):
    asking(window, tmp_path, reverser(), "abc")
    read(window, "abcdef")
    click(window.inspector.what_if)
    settle(window)
    choose(window.what_if.action, "token")
    window.what_if.token.setEditText("龍")
    click(window.what_if.apply_button)
    assert "cannot write “龍”" in window.what_if.notice.text()

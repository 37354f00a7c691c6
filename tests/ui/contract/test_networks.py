from collections import Counter

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.project.entries import NETWORK
from tests.networks import recaller, small_trainer
from tests.published import publish
from tests.ui.contract.contract import check_contract, show
from tests.ui.driving import drop, read, settle

pytestmark = pytest.mark.slow

STORY = "我出生在法国。我喜欢音乐。我会说"


@pytest.fixture
def bring(window, tmp_path):
    def bring(network, name="network"):
        entry = ws.run(window.workspace.project.add(network, name))
        window.workspace.open_entry(entry)
        window.layouts.switch("sequences")
        settle(window)
        return entry

    return bring


@pytest.fixture
def ask(window, tmp_path):
    def ask(analysis, text="", **position):
        if text:
            read(window, text)
            window.workspace.inspection.go(**position)
        script = ws.analyse(analysis, window.workspace.network, text=text, **position)
        return check_contract(window, analysis, tmp_path, script)

    return ask


def test_reach_passages_and_compare_networks(window, bring, ask, tmp_path):
    gru = bring(recaller(cell="gru"), "gru")
    bring(recaller(), "lstm")
    readings = ws.compare_networks([recaller(), recaller(cell="gru")], STORY)
    last = readings[0].step
    tokens = ask(ws.ReachAnalysis(), STORY, step=last)["tokens"]
    assert tokens.tokens[tokens.values.argmax()] == "法国"
    assert window.inspector.reach.result["tokens"].values == pytest.approx(readings[0].reach)

    result = check_contract(window, ws.CompareNetworksAnalysis(), tmp_path)
    assert result.chosen == {"second": gru.id, "third": ""}
    assert result["second_tokens"].values == pytest.approx(readings[1].reach, rel=1e-4)

    found = ask(ws.PassagesAnalysis(search=0, span=(2, 3)), STORY).tables["passages"].to_dict()
    assert found["Cosine"][0] == pytest.approx(1) and found["Text"][0].startswith("我 出生 在 法国")
    read(window, "我出生在法国。")
    assert window.inspector.passages.settings.span is None


def test_results_and_attribution(window, bring, ask):
    network = ws.run(small_trainer("classifier").run())
    bring(network)
    pairs = Counter((e.answer, e.predicted) for e in network.examples if e.predicted is not None)
    cell, count = pairs.most_common(1)[0]
    result = ask(ws.ScoresAnalysis(cell=cell))
    matrix = result["matrix"]
    assert matrix.values[matrix.marked] == count == len(result.tables["examples"].listed)

    text, label = network.examples[0].text, network.target.tokens[1]
    values = ask(ws.AttributionAnalysis(label=label), text)["tokens"].values
    explanation = ws.run(ws.explain(network, text, label))
    assert values.sum() == pytest.approx(explanation.margin - explanation.baseline, rel=0.02)
    tab = window.inspector.why
    before = tab.result["tokens"].values
    window.workspace.inspection.go(unit=1, step=0)
    settle(window)
    assert tab.result["tokens"].values is before


def test_model_heads_and_uses(window, ask, tmp_path):
    drop(window, publish("BertForMaskedLM", tmp_path / "bert"))
    settle(window)
    text = "cat ___ dog"
    network = window.workspace.item(NETWORK)
    trace = ws.trace(network, text)
    block = trace.tracks["encoder"].layers[1]
    q, k = block["self_q"][1], block["self_k"][1]
    weights = np.exp(q[2] @ k.T / np.sqrt(q.shape[1]))
    weights /= weights.sum()
    position = {"step": 2, "layer": 1, "head": 1}
    stage = [stage.name for stage in trace.stages].index("softmax")
    table = ask(ws.OverviewAnalysis(), text, stage=stage, **position).tables["table"]
    assert table.to_dict()["α"] == pytest.approx(weights, rel=1e-4)

    maps = ask(ws.HeadsAnalysis(), text, **position)["maps"]
    assert maps.marked == (1, 1) and maps.values[1, 1, 2] == pytest.approx(weights, rel=1e-4)

    (filled,) = ws.run(ws.predict(network, [text]))
    assert ask(ws.UsesAnalysis(), text)["filled"].text.startswith(filled)
    assert show(window, ws.AttributionAnalysis()).sum.text().startswith("This label's logit")

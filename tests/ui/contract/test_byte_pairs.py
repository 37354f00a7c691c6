import shutil

import pytest

from explorer import model as ws
from explorer.model.project.entries import NETWORK
from tests.published import publish
from tests.ui.contract.contract import check_contract, show
from tests.ui.driving import choose, click, click_row, drop, enter, fits, settle

pytestmark = pytest.mark.slow


def chips(panel, name="tokens"):
    return [chip.text for chip in panel.widgets[name].chips]


def test_tokens_with_and_without_a_pretrained_model(loaded, tmp_path):
    asked = ws.BytePairAnalysis(sentence="<s> king 苹果", step=3, lists_all=True)
    check_contract(loaded, asked, tmp_path, ws.analyse(asked, loaded.workspace.corpus))
    panel = show(loaded, ws.BytePairAnalysis())
    assert panel.sentence.text() and panel.no_model.isVisible() and fits(loaded)
    enter(panel.sentence, "goat 苹果")
    settle(loaded)
    assert chips(panel)[-1] == "␣苹果" and panel.slider.value() == panel.slider.maximum()
    click(panel.restart)
    settle(loaded)
    assert len(chips(panel)) == 11
    click(panel.forward)
    settle(loaded)
    assert len(chips(panel)) == 10
    click_row(panel.widgets["merges"], 2)
    settle(loaded)
    assert panel.slider.value() == 3
    panel.edit(lists_all=True, step=None)
    settle(loaded)
    table = panel.widgets["merges"]
    assert table.currentIndex().row() > 20
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()).center())

    folder = publish("LlamaForCausalLM", tmp_path / "llama")
    drop(loaded, folder)
    settle(loaded)
    result = check_contract(loaded, ws.BytePairAnalysis(sentence="the goat 猫"), tmp_path)
    assert chips(panel, "model_tokens")[-5:] == ["␣goat", "␣", "猫¹⁄₃", "猫²⁄₃", "猫³⁄₃"]
    assert len(result["cost"].columns) == 5 and fits(loaded)
    choose(panel.model, "")
    settle(loaded)
    assert not panel.model_side.isVisible() and chips(panel)

    shutil.rmtree(folder)
    project = loaded.workspace.project
    (view,) = (name for name in project.notes("views") if name.endswith(" 1"))
    saved = ws.run(ws.view_results(project.folder, view))["byte-pairs"]
    assert project.listed(NETWORK) and saved["tokens"].tokens == result["tokens"].tokens
    assert "no longer at" in saved.cautions[0]

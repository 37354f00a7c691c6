import threading

import pytest

from explorer import model as ws
from explorer.model.analyses.networks.generation import Settled
from explorer.model.networks.incremental import IncrementalDecoder
from tests.published import publish
from tests.ui.contract.contract import check_contract, show
from tests.ui.driving import click, click_row, drop, errors, fits, settle, show_tab, wait_for
from tests.ui.lessons.driving import begin

pytestmark = pytest.mark.slow


def test_one_token_at_a_time(window, tmp_path, monkeypatch):
    drop(window, publish("LlamaForCausalLM", tmp_path / "llama"))
    settle(window)
    asked = ws.GenerationAnalysis(question="<s> 猫", temperature=1.5).picking(2, 25)
    result = check_contract(window, asked, tmp_path, ws.analyse(asked, window.workspace.network))
    assert result.answer == result["candidates"].to_dict()["Token"][25] and fits(window)

    tab = show(window, ws.GenerationAnalysis())
    assert (tab.question.text(), tab.top_k.value()) == ("Why is the sky blue?", 20)
    for _quick_click in range(3):
        click(tab.forward)
    settle(window)
    click(tab.back)
    settle(window)
    assert (len(tab.answer.chips), tab.answer.current) == (4, 2)
    click_row(tab.candidates, rank := tab.result.draws[2].drawn + 1)
    settle(window)
    assert tab.settings.picks == ((2, rank),) and tab.drawn.isVisible()

    may_step, feed = threading.Event(), IncrementalDecoder.feed
    monkeypatch.setattr(
        IncrementalDecoder, "feed", lambda self, ids: (may_step.wait(0.05), feed(self, ids))[1]
    )
    before = len(tab.answer.chips)
    click(tab.run_on)
    wait_for(lambda: len(tab.answer.chips) > before)
    written = len(tab.answer.chips)
    tab.lane.cancel()
    may_step.set()
    settle(window)
    assert len(tab.result.draws) == written and not (tab.result.is_finished or errors(window))


def test_the_buttons_take_the_text_in_the_box_before_it_is_traced(window, tmp_path):
    drop(window, publish("LlamaForCausalLM", tmp_path / "llama"))
    settle(window)
    panel = window.inspector
    writer = show_tab(window, panel, panel.uses).writer
    panel.text.selectAll()
    panel.text.insert("cat dog")
    click(writer.button)
    settle(window)
    assert writer.text.toPlainText().startswith("cat dog")
    click(panel.ask_button)
    settle(window)
    assert panel.view == "generation" and panel.generation.question.text() == "cat dog"

    panel.generation.question.setText("half typed")
    panel.generation.show_progress(Settled("", chosen={"question": "other", "top_p": 0.35}))
    assert panel.generation.question.text() == "half typed"
    assert panel.generation.top_p.value() == 0.35 and panel.generation.settings.top_p is None


def test_the_lesson_goes_further_with_a_chat_model_in_the_library(window, tmp_path):
    drop(window, publish("LlamaForCausalLM", tmp_path / "llama"))
    settle(window)
    panel = begin(window, "18-chat-model")
    settle(window)
    assert not window.workspace.network.is_pretrained
    panel.go(len(panel.lesson.steps) - 1)
    settle(window)
    assert window.inspector.generation.result["prompt"].tokens[0] == "<|im_start|>"

"""A small Llama is opened and asked a question, and one token of its answer is picked by hand."""

import pytest
from PySide6.QtWidgets import QAbstractButton

from explorer.ui.widgets.theme import colours
from tests.journeys.inside import tab_of
from tests.journeys.person import count_of
from tests.published import publish
from tests.ui.driving import drop

pytestmark = pytest.mark.slow


def the_switch(window):
    buttons = window.layouts.tab_row.findChildren(QAbstractButton)
    return next((button for button in buttons if button.text() == "One token at a time"), None)


def test_a_chat_model_answers_one_token_at_a_time(person, tmp_path):
    folder = publish("LlamaForCausalLM", tmp_path / "llama")

    def tab(window):
        return window.inspector.generation

    def seventh_candidate(window):
        table = tab(window).candidates
        return table.viewport(), table.visualRect(table.model().index(6, 1))

    person.start()
    person.ask(lambda w: drop(w, folder))  # there is no file manager to drag it from
    person.wait_for(lambda w: w.inspector.overview.result is not None)
    person.look("the model")
    person.click(lambda _w: tab_of("uses"))
    person.click(the_switch)
    person.wait_for(lambda w: tab(w).result is not None)
    person.type_into(lambda w: tab(w).question, "猫")
    person.press("Return")
    person.wait_for(lambda w: "猫³⁄₃" in [chip.text for chip in tab(w).prompt.chips])
    person.click(lambda w: tab(w).forward)
    person.wait_for(lambda w: tab(w).result.step == 1)
    person.look("the second token")
    assert count_of(colours().purple, person.pixels(lambda w: tab(w).prompt)) > 1000
    assert count_of(colours().highlight, person.pixels(lambda w: tab(w).draw)) > 10
    drawn = person.ask(lambda w: tab(w).result.draws[1].token.id)
    person.click(seventh_candidate)
    person.wait_for(lambda w: tab(w).drawn.isVisible())
    person.look("another token")
    assert person.ask(lambda w: tab(w).result.draws[1].token.id) != drawn
    assert person.ask(lambda w: tab(w).candidates.texts(6)[6]) == "picked by hand"
    person.quit()

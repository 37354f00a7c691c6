"""From a first start to one's own vectors and LSTM, and back to them the next day."""

import numpy as np
import pytest

from explorer.model.text.samples.made_up import story
from explorer.ui.widgets.theme import LIGHT
from tests.journeys.inside import tab_of
from tests.journeys.person import count_of, hue_count
from tests.ui.driving import share_of_the_window

pytestmark = pytest.mark.slow


def first_row(table):
    return table.visualRect(table.model().index(0, 0))


def answers_to(person, query):
    before = person.ask(lambda w: w.workspace.selection.terms)
    person.type_into(lambda w: w.query.box, query)
    person.press("Return")
    person.wait_for(lambda w: w.workspace.selection.terms != before)
    person.look(query)
    return person.ask(lambda w: w.query.results.texts(0))


def test_the_main_job_in_chinese_with_default_settings(person, tmp_path):
    text = tmp_path / "我的 故事.txt"
    text.write_text("\n".join(story("zh")), "gb18030")
    person.variables |= {"LANGUAGE": "zh_CN", "LC_ALL": "", "LANG": "C.UTF-8"}
    person.start()
    person.look("first start")
    assert person.ask(lambda w: w.map.windowTitle()) == "地图"
    assert hue_count(person.pixels(lambda w: w.map.cloud)) >= 4

    person.click(lambda w: w.start_here.ways["open"])
    person.choose_file(text)
    person.wait_for(lambda w: "我的 故事" in w.workspace.corpus.name)
    person.look("the text")
    assert "女王" in person.ask(lambda w: w.workspace.corpus.lexicon.words)

    person.click(lambda w: w.corpus.train_button)
    person.wait_for(lambda w: w.workspace.entry("embedding").corpus)
    person.look("its map")
    assert person.ask(lambda w: w.map.map.vectors is w.workspace.model.vectors)
    assert person.ask(lambda w: w.workspace.model.kind) == "skipgram"
    assert hue_count(person.pixels(lambda w: w.map.cloud)) >= 2

    assert "狗" in answers_to(person, "猫")[:5]
    assert count_of(LIGHT.highlight, person.pixels(lambda w: w.map.cloud)) > 20
    assert answers_to(person, "国王 - 男人 + 女人")[0] == "女王"

    person.click(lambda w: w.commands["layout_sequences"])
    person.pick_from_menu("training")
    person.choose(lambda w: w.network_training.method, "lm")
    person.click(lambda w: w.network_training.train_button)
    person.wait_for(lambda w: w.workspace.entry("network").corpus, seconds=300)
    person.look("the LSTM")
    assert person.ask(lambda w: w.inspector.results.isVisible())
    assert person.ask(lambda w: w.workspace.network.record.settings["cell"]) == "lstm"

    person.type_into(lambda w: w.inspector.text, "女王走进了花园")
    person.wait_for(lambda w: "花园" in w.workspace.inspection.cursor.track.tokens)
    person.click(lambda _w: tab_of("cell"))
    person.look("its last step")
    cells = [person.pixels(lambda w: w.inspector.cell)]
    first = person.ask(lambda w: w.workspace.inspection.cursor.step)
    for step in (first - 1, first - 2):
        person.click(lambda w: w.inspector.back)
        person.wait_for(lambda w, step=step: w.workspace.inspection.cursor.step == step)
        person.look(f"step {step}")
        cells.append(person.pixels(lambda w: w.inspector.cell))
        assert not np.array_equal(cells[-1], cells[-2])
    equations = person.pixels(lambda w: w.step.equations)
    items = person.ask(lambda w: set(w.workspace.ids_in_view))
    person.quit()

    person.start()
    person.look("the next start")
    assert person.ask(lambda w: set(w.workspace.ids_in_view)) == items
    assert np.array_equal(person.pixels(lambda w: w.step.equations), equations)
    person.press("ctrl+3")
    person.wait_for(lambda w: w.query.is_in_view)
    person.look("the vectors again")
    assert person.ask(lambda w: w.query.results.texts(0)[0]) == "女王"
    person.quit()


def test_an_lstms_gates_in_one_click_and_ones_own_neighbours_in_five(person, topics_file):
    person.start()
    person.look("first start")
    assert person.ask(lambda w: share_of_the_window(w.map.cloud)) >= 0.5
    person.click(lambda w: w.start_here.ways["open"])
    person.choose_file(topics_file)  # by mouse, that is the file and then Open
    person.wait_for(lambda w: w.workspace.corpus.name == topics_file.stem)
    person.click(lambda w: w.corpus.train_button)
    person.wait_for(lambda w: w.workspace.entry("embedding").corpus)
    person.look("its map, with a first answer")
    nearest = person.ask(lambda w: w.query.results.texts(0)[0])
    person.click(lambda w: (w.query.results.viewport(), first_row(w.query.results)))
    person.wait_for(lambda w: w.workspace.selection.word == nearest)

    person.click(lambda w: w.commands["layout_sequences"])
    person.wait_for(lambda w: w.inspector.text.hasFocus())
    person.press(*"my", "space", *"quiz")
    person.wait_for(lambda w: w.workspace.inspection.text == "my quiz")
    person.look("the gates")
    assert not person.ask(lambda w: any(chip.is_doubtful for chip in w.inspector.strip.chips))
    assert count_of(LIGHT.red, person.pixels(lambda w: w.inspector.cell.diagram)) > 20

    forwards = person.pixels(lambda w: w.inspector.cell.diagram)
    person.click(lambda w: w.inspector.backward)
    person.wait_for(lambda w: w.workspace.inspection.cursor.backward)
    person.look("the last loss")
    assert not np.array_equal(person.pixels(lambda w: w.inspector.cell.diagram), forwards)
    assert person.ask(lambda w: w.workspace.inspection.cursor.step) == len("my qui") - 1
    person.click(lambda w: w.inspector.play)
    person.wait_for(lambda w: w.workspace.inspection.cursor.step == 0)
    person.click(lambda _w: tab_of("reach"))
    for view in ("way-back", "network-update"):
        person.click(lambda w, view=view: w.layouts.tab_row.switches.get(view))
        person.wait_for(lambda w, view=view: w.inspector.view == view)
        person.look(view)
    assert person.ask(lambda w: w.inspector.update_tab.predictions.texts(0)) == list("y␣quiz")
    person.quit()


def test_the_main_job_by_keyboard_alone(person, topics_file):
    def press_until(key, is_there):
        for _press in range(30):
            if person.ask(is_there):
                return
            before = person.ask(lambda w: id(w.focusWidget()))
            person.press(key)
            person.wait_for(lambda w, before=before: id(w.focusWidget()) != before, seconds=10)
        pytest.fail(f"{key} never got there")

    person.start()
    person.look("first start")
    person.press("ctrl+o")
    person.choose_file(topics_file, by_keyboard=True)
    person.wait_for(lambda w: w.workspace.corpus.name == topics_file.stem and w.isActiveWindow())
    person.press("ctrl+t")
    person.wait_for(lambda w: w.workspace.entry("embedding").corpus)
    person.press("ctrl+f", *"cat", "Return")
    person.wait_for(lambda w: w.workspace.selection.word == "cat")
    person.look("the neighbours")
    assert "dog" in person.ask(lambda w: w.query.results.texts(0))
    person.press("ctrl+Tab")
    person.wait_for(lambda w: w.study.word_list.isVisible())
    person.press("ctrl+shift+Tab")
    person.wait_for(lambda w: w.map.isVisible())

    person.press("ctrl+4", "ctrl+shift+t")
    person.look("the training form")
    press_until("F6", lambda w: w.network_training.isAncestorOf(w.focusWidget()))
    press_until("Tab", lambda w: w.network_training.train_button.hasFocus())
    person.press("space")
    person.wait_for(lambda w: w.workspace.entry("network").corpus)
    person.press("ctrl+f", *"cat", "space", *"dog", "ctrl+Tab")
    person.wait_for(lambda w: w.inspector.cell.isVisible())
    person.wait_for(lambda w: w.workspace.inspection.text == "cat dog")
    person.press("alt+Left", "alt+Down")
    person.wait_for(lambda w: w.workspace.inspection.cursor.stage == 0)
    person.look("the forget gate at the first word")
    assert person.ask(lambda w: w.workspace.inspection.cursor.step) == 0
    person.quit()

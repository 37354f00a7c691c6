"""From a first start to one's own vectors and LSTM, and back to them the next day."""

import numpy as np
import pytest

from explorer.model.text.samples.made_up import story
from explorer.ui.widgets.theme import LIGHT
from tests.journeys.inside import tab_of
from tests.journeys.person import count_of, hue_count

pytestmark = pytest.mark.slow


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

    person.click(lambda w: w.commands["open"])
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
    person.click(lambda w: tab_of(w.network_training))
    person.choose(lambda w: w.network_training.method, "lm")
    person.click(lambda w: w.network_training.train_button)
    person.wait_for(lambda w: w.workspace.entry("network").corpus, seconds=300)
    person.look("the LSTM")
    assert person.ask(lambda w: w.workspace.network.record.settings["cell"]) == "lstm"

    person.type_into(lambda w: w.inspector.text, "女王走进了花园")
    person.wait_for(lambda w: "花园" in w.workspace.inspection.cursor.track.tokens)
    person.click(lambda w: tab_of(w.inspector.cell))
    person.look("its first step")
    cells = [person.pixels(lambda w: w.inspector.cell)]
    first = person.ask(lambda w: w.workspace.inspection.cursor.step)
    for step in (first + 1, first + 2):
        person.click(lambda w: w.inspector.forward)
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

"""Training networks and stepping through them, through the real widgets."""

import numpy as np
import pytest
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtTest import QTest

from explorer.model import load_network, run, save_network
from explorer.model.base.numbers import fixed
from explorer.model.networks.trace import MOST_TOKENS
from explorer.model.project.demos import demo_path
from tests.corpora import topic_text
from tests.networks import labelled_rows, language_trainer, recaller, reverser
from tests.ui.driving import (
    choose,
    click,
    click_cell,
    click_row,
    drop,
    read,
    settle,
    show_tab,
    train_network,
    type_corpus,
    wait_for,
)

pytestmark = pytest.mark.slow

STORY = "我出生在法国。我喜欢音乐。我会说"


def bring(window, network, path):
    run(save_network(network, path))
    drop(window, path)
    settle(window)


@pytest.fixture
def recalling(window, tmp_path):
    bring(window, recaller(), tmp_path / "lstm.safetensors")
    read(window, STORY)
    return window


def test_a_typed_text_goes_on_to_a_network_of_another_task_and_an_example_does_not(window):
    at = window.workspace.inspection
    recall, translator = (run(load_network(demo_path(name))) for name in ("lstm", "translation"))
    window.layouts.reveal("inspector")

    def text_after_choosing(network):
        at.use(network)
        settle(window)
        return at.text

    assert text_after_choosing(recall).endswith("i speak")
    assert text_after_choosing(translator) in [example.text for example in translator.examples]
    text_after_choosing(recall)
    read(window, "i was born in france")
    assert text_after_choosing(translator) == "i was born in france"


def test_stepping_by_click_key_button_slider_and_play(recalling):
    panel = recalling.inspector
    at = recalling.workspace.inspection
    show_tab(recalling, panel, panel.cell)
    assert recalling.step.prediction.texts(0)[0] == "法语"
    click(panel.strip, panel.strip.box(3).center().toPoint())
    QTest.keyClick(panel.strip, Qt.Key.Key_Left)
    click(panel.back)
    assert at.cursor.step == panel.slider.value() == 1
    panel.slider.setValue(3)
    panel.unit.setValue(5)
    click(panel.cell.stages.buttons[2])
    gate = at.cursor.track.layers[0]["i"][3, 5]
    assert (panel.cell.diagram.part.stage, panel.cell.diagram.part.values["i"]) == ("i", gate)
    equations = recalling.step.equations.part
    assert (equations.lit, equations.lines[1].value) == (1, gate)
    for _ in range(5):
        click(panel.cell.forward)
    assert (at.cursor.step, panel.cell.diagram.part.stage) == (4, "f")
    click(panel.play)
    wait_for(lambda: at.cursor.step == 6)
    click(panel.play)


def test_heat_maps_reach_and_passages(recalling):
    panel = recalling.inspector
    at = recalling.workspace.inspection
    reach = show_tab(recalling, panel, panel.reach)
    assert reach.strip.chips[reach.result["tokens"].values.argmax()].text == "法国"
    maps = show_tab(recalling, panel, panel.heat_maps)
    choose(maps.order, "variance")
    click_cell(maps.maps[5], 0, 2)
    h = at.cursor.track.layers[0]["h"]
    assert (at.cursor.unit, at.cursor.step) == (h.var(axis=0).argmax(), 2)
    assert np.array_equal(maps.maps[5].grid.values[0], h[:, at.cursor.unit])
    QTest.keyClick(panel.strip, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    settle(recalling)
    assert panel.passages.text.toPlainText().startswith(f"Cosine = {fixed(1)}\n我 出生 在 法国")


def test_an_exported_network_takes_its_passages_from_the_text_in_view(window, tmp_path):
    bring(window, run(language_trainer().run()), tmp_path / "lm.safetensors")
    tab = show_tab(window, window.inspector, window.inspector.passages)
    assert "did not come with it" in tab.caption.text()
    type_corpus(window, topic_text(20))
    show_tab(window, window.inspector, tab)
    assert tab.caption.text().startswith(f"{window.workspace.corpus.name} · Among")


def test_what_if_and_side_by_side(recalling, tmp_path):
    panel = recalling.inspector
    step = recalling.step
    panel.slider.setValue(3)
    assert not (recalling.what_if.isVisible() or panel.undo_button.isVisible())
    click(panel.what_if)
    choose(recalling.what_if.action, "i=0")
    click(recalling.what_if.apply_button)
    settle(recalling)
    table = recalling.what_if.table
    assert table.texts(1)[-1] == "法语" and table.texts(1)[:3] == table.texts(2)[:3]
    assert step.equations.part.lines[1].numbers == "forced" and "Changed" in step.outcome.text()
    click(panel.undo_button)
    bring(recalling, recaller(cell="gru"), tmp_path / "gru.safetensors")
    shown = show_tab(recalling, panel, panel.compare).widgets
    answers = [shown[f"{side}_answer"].text()[:4] for side in ("first", "second", "third")]
    assert answers == ["→ 法语", "→ 法语", ""]
    assert shown["second_size"].text() == f"{recaller().parameters:,} parameters"


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "empty"), ("qq zz", "unknown"), ("我 " * (MOST_TOKENS + 1), "5,000")],
    ids=range(3),
)
def test_bad_text_is_explained(recalling, text, message):
    read(recalling, text)
    assert message in recalling.inspector.notice.text()
    read(recalling, "我 qq")
    assert [each.is_doubtful for each in recalling.inspector.strip.chips] == [False, True]


def test_a_table_trains_a_classifier_whose_matrix_opens_its_examples(window, tmp_path):
    rows = "".join(f"{label},{text}\n" for text, label in labelled_rows())
    (tmp_path / "t.csv").write_text(f"topic,text\n{rows}", "gb18030")
    drop(window, tmp_path / "t.csv")
    settle(window)
    click(window.corpus.options.toggle)
    assert (
        "“text”" in window.corpus.preview_note.text()
        and window.corpus.form.fields["where"].isVisible()
    )
    train_network(window, "classifier", epochs=5)
    results = show_tab(window, window.inspector, window.inspector.results)
    click_cell(results.matrix, 1, 1)
    settle(window)
    assert "TF-IDF" in results.summary.text()
    assert "“topic”" in window.workspace.entry("network").name
    for shown in (results.summary, window.network_training.scores):
        assert "Label column “topic”" in shown.text() and "95% interval" in shown.text()
    assert results.notice.isVisible() and "not beaten TF-IDF" in results.notice.text()
    assert results.examples.texts(2) == ["music"] * round(results.matrix.grid.values[1, 1])
    click_row(results.examples, 0)
    settle(window)
    assert window.inspector.text.text() == results.examples.texts(5)[0]


def test_a_language_model_starts_from_vectors_writes_and_opens_on_the_map(trained):
    panel = trained.network_training
    vectors = trained.workspace.model.vectors
    trained.layouts.reveal("network_training")
    click(panel.settings.toggle)
    choose(panel.vectors, trained.workspace.entry("embedding").id)
    train_network(trained, "lm", epochs=1, hidden=8, freeze=True)
    assert "will take up to" in panel.estimate.text() and "Perplexity" in panel.scores.text()
    click(show_tab(trained, trained.inspector, trained.inspector.results).writer.button)
    settle(trained)
    assert len(trained.inspector.results.writer.text.toPlainText().split()) > 20
    trained.commands["map_network"].trigger()
    settle(trained)
    assert (
        np.array_equal(trained.map.map.vectors["cat"], vectors["cat"])
        and trained.map.map.vectors is not vectors
    )


def test_attention_the_beam_and_interfering(window, tmp_path):
    bring(window, reverser(), tmp_path / "m.safetensors")
    read(window, "abcdef")
    panel = window.inspector
    step = window.step
    at = window.workspace.inspection
    show_tab(window, panel, panel.coders)
    assert step.outcome.text() == "fedcba"
    drawn = panel.coders.diagram
    boxes = drawn.drawing().places(drawn.font(), QSizeF(drawn.size()))
    click(drawn, boxes["decoder", 2].center().toPoint())
    assert (at.cursor.stack, at.cursor.step, drawn.part.alpha.argmax()) == ("decoder", 2, 3)
    assert step.equations.part.lines[1].value == drawn.part.alpha.max()
    show_tab(window, panel, panel.attention)
    click_cell(panel.attention.map, 1, 4)
    assert fixed(at.cursor.trace.attention["alpha"][1, 4]) in panel.attention.result["formula"].text
    assert (
        fixed(at.cursor.trace.attention["context"][1, at.cursor.unit])
        in show_tab(window, panel, panel.context).result["formula"].text
    )
    click(panel.what_if)
    what_if = window.what_if
    choose(what_if.action, "token")
    what_if.token.setEditText("h")
    click(what_if.apply_button)
    settle(window)
    assert "Original: fedcba\nChanged: fh" in step.outcome.text()
    choose(what_if.action, "alpha")
    click(what_if.apply_button)
    tree = show_tab(window, panel, panel.beam).tree
    assert at.cursor.trace.attention["alpha"][1, 0] == 1
    click(tree, tree.boxes[2].center().toPoint())
    settle(window)
    assert at.cursor.trace.outputs[0] == tree.part.branches[2].token
    at.go(step=0)
    click(panel.back)
    assert (at.cursor.stack, at.cursor.step) == ("backward", 5)


def test_a_sample_trains_in_one_click_with_its_attention_in_view(window):
    window.layouts.reveal("network_training")
    window.network_training.run_preset("dates")
    wait_for(window.inspector.learning.alignment.isVisible)
    settle(window)
    read(window, "3 May 1999")
    assert window.step.outcome.text() == "1999-05-03"


def test_an_experiment_is_plotted_and_kept(window, open_window):
    window.layouts.reveal("experiments")
    window.experiments.run_memory((3,))
    settle(window)
    window.close()
    plots = open_window().experiments.plots
    assert plots["accuracy"].keys[1].name == "LSTM: gates set for long memory"

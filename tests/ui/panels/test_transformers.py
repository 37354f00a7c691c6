"""Transformers in the window: one that is trained there, and a pretrained one."""

from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QProgressBar

from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Progress, run
from explorer.model.networks.inference import predict
from explorer.model.networks.pretrained.vectors import document_vectors
from explorer.model.project.demos import demo_path
from explorer.model.project.entries import CORPUS, NETWORK
from explorer.model.project.files.tensor_file import TensorFile
from explorer.ui.widgets.notice import Notice
from tests.devices import break_the_gpu, pretend_a_gpu
from tests.published import LABELS, WINDOW, add_modules, publish
from tests.ui.driving import (
    choose,
    click,
    click_cell,
    drop,
    enter,
    map_by_meaning,
    read,
    save_view,
    settle,
    show_tab,
    train_network,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def bert(tmp_path):
    return publish("BertForMaskedLM", tmp_path / "bert")


def test_training_one_stepping_through_its_stages_and_cutting_a_link(loaded):
    train_network(loaded, "lm", architecture="transformer", hidden=12, heads=2, layers=2, epochs=1)
    panel = loaded.inspector
    at = loaded.workspace.inspection
    read(loaded, "cat dog king")
    overview = show_tab(loaded, panel, panel.overview)
    assert "cell" not in panel.offered
    for position in ({"layer": 1}, {"stage": 5}):
        (box,) = (each.box for each in overview.flow.places.buttons if each.position == position)
        click(overview.flow, overview.flow.on_screen(box).center().toPoint())
        settle(loaded)
    choose(panel.head, 1)
    settle(loaded)
    alpha = at.cursor.track.layers[1]["self_alpha"][1]
    assert overview.table.texts(2) == list(map(fixed, alpha[2]))
    click_cell(overview.map, 2, 0)
    click(panel.what_if)
    settle(loaded)
    choose(loaded.what_if.action, "self_link")
    settle(loaded)
    click(loaded.what_if.apply_button)
    settle(loaded)
    assert overview.table.texts(2) == list(map(fixed, [0, *alpha[2, 1:] / alpha[2, 1:].sum()]))
    for _stage in at.cursor.trace.stages:
        click(overview.back)
        settle(loaded)
        assert overview.caption.text()
    assert show_tab(loaded, panel, panel.heads).maps.drawing().maps.values.shape == (2, 2, 3, 3)


def test_a_dropped_folder_fills_blanks_maps_senses_and_gives_vectors(loaded, bert):
    drop(loaded, bert)
    settle(loaded)
    panel = loaded.inspector
    read(loaded, "cat " * WINDOW)
    assert f"longer than {WINDOW} tokens" in panel.notice.text()
    read(loaded, "cat ___ dog")
    uses = show_tab(loaded, panel, panel.uses)
    assert uses.filled.text().startswith(f"cat {loaded.step.prediction.texts(0)[0]} dog")
    click(uses.buttons["meanings"])
    settle(loaded)
    documents = loaded.map.documents
    enter(loaded.map.controls.word, "queen")
    settle(loaded)
    count = loaded.workspace.corpus.lexicon.counts[loaded.workspace.corpus.lexicon.rows["queen"]]
    assert f"{count} occurrences" in loaded.map.caption.text()
    last = loaded.map.map.positions
    loaded.map.controls.layer.setValue(1)
    settle(loaded)
    assert not np.allclose(loaded.map.map.positions, last)
    loaded.map.picking.pick_word(loaded.map.subject.points.lexicon.words[3])
    settle(loaded)
    assert "queen" in documents.reader.text.toPlainText()
    points = loaded.map.subject.points
    click(loaded.map.controls.keep_senses)
    settle(loaded)
    assert (
        {""}
        < set(loaded.workspace.corpus.column("sense of queen"))
        <= {"", *points.columns["sense"]}
    )
    assert loaded.map.subject.points is points
    assert loaded.map.controls.colour.findData("column:sense of queen") >= 0
    loaded.commands["embed"].trigger()
    settle(loaded)
    enter(loaded.query.box, "cat")
    settle(loaded)
    assert loaded.workspace.model.vectors.dim == 24
    assert len(loaded.workspace.selection.answer.ranking) >= 10


def test_a_click_on_a_dial_chooses_its_pair(window, tmp_path):
    drop(window, publish("Qwen3ForCausalLM", tmp_path / "qwen"))
    settle(window)
    read(window, "cat dog king")
    overview = show_tab(window, window.inspector, window.inspector.overview)
    (button,) = (each for each in overview.flow.places.buttons if each.title == "Rotary positions")
    click(overview.flow, overview.flow.on_screen(button.box).center().toPoint())
    settle(window)
    dials = overview.numbers.dials
    assert dials.isVisible() and not overview.map.isVisible()
    click(dials, dials.drawing().boxes(dials.font(), QSizeF(dials.size()))[-1].center().toPoint())
    settle(window)
    assert window.workspace.inspection.cursor.unit == dials.drawing().part.chosen == 3
    click(overview.forward)
    settle(window)
    assert overview.map.isVisible() and not dials.isVisible()


def test_a_fine_tuned_classifier_explains_itself_and_labels_the_corpus(loaded, tmp_path):
    drop(loaded, publish("DistilBertForSequenceClassification", tmp_path / "classifier"))
    settle(loaded)
    panel, workspace = loaded.inspector, loaded.workspace
    read(loaded, "cat dog king")
    assert panel.view == "model"
    assert sorted(loaded.step.prediction.texts(0)) == sorted(LABELS)
    results = show_tab(loaded, panel, panel.results)
    assert ", ".join(LABELS) in results.listed.text()
    assert results.invitation.isVisible() and not results.examples.isVisible()
    click(results.corpus_button)
    settle(loaded)
    texts = [workspace.corpus.document_text(at) for at in range(5)]
    column = workspace.corpus.column("label by network")
    assert list(column[:5]) == run(predict(workspace.network, texts))
    show_tab(loaded, panel, panel.why)
    settle(loaded)
    assert panel.why.table.texts(0) == ["[CLS]", "cat", "dog", "king", "[SEP]"]
    first, *words, last = panel.why.table.columns[1].values
    assert first == last == 0 and all(words)
    panel.why.show_progress(Progress("Explaining"))
    assert panel.why.label.currentText() == "Its answer"
    read(loaded, "cat dog")
    assert panel.why.label.currentText().removeprefix("Its answer: ") in LABELS


def test_the_map_by_meaning_says_what_is_assumed_and_reuses_no_other_pooling(loaded, bert):
    workspace = loaded.workspace
    notice = loaded.map.finder.notice

    def stale():
        yield from ()
        vectors = np.ones((workspace.corpus.documents, 24), np.float32)
        return TensorFile({"content": "projection"}, {"vectors": vectors})

    def mapped():
        map_by_meaning(loaded)
        settle(loaded)
        expected = run(document_vectors(workspace.network, workspace.corpus))
        np.testing.assert_allclose(loaded.map.subject.points.vectors.matrix, expected, atol=1e-5)
        return loaded.map.map.positions

    drop(loaded, bert)
    settle(loaded)
    released_key = (workspace.entry(NETWORK).id, "")
    run(workspace.project.cached(workspace.entry(CORPUS), released_key, stale))
    by_mean = mapped()
    assert notice.isVisible() and "mean pooling is assumed" in notice.text()
    assert not loaded.map.findChild(QProgressBar).isVisible()
    drop(loaded, add_modules(bert, {"pooling_mode_cls_token": True}, ["Normalize"]))
    settle(loaded)
    assert workspace.network.sentence_encoder.pooling == ("cls",)
    assert not np.allclose(mapped(), by_mean)
    assert not notice.isVisible()
    (bert / "1_Pooling/config.json").unlink()
    drop(loaded, bert)
    settle(loaded)
    map_by_meaning(loaded)
    settle(loaded)
    assert notice.isVisible() and "1_Pooling" in notice.text()


def test_a_saved_map_by_meaning_names_its_model(loaded, bert, tmp_path):
    def report():
        loaded.reporting.write(tmp_path / "report.html")
        settle(loaded)
        return (tmp_path / "report.html").read_text("utf-8")

    workspace = loaded.workspace
    drop(loaded, bert)
    settle(loaded)
    model = workspace.entry(NETWORK)
    map_by_meaning(loaded)
    settle(loaded)
    positions = loaded.map.map.positions
    save_view(loaded, "by meaning")
    drop(loaded, demo_path("lstm"))
    settle(loaded)
    assert workspace.entry(NETWORK) != model
    text = report()
    assert "<img" in text and f"by {model.name}" in text and "Train a model" not in text
    loaded.places.open_view("by meaning")
    settle(loaded)
    assert np.array_equal(loaded.map.map.positions, positions)

    loaded.commands["archive"].trigger()
    settle(loaded)
    dialog = loaded.findChildren(QDialog)[-1]
    said = dialog.findChildren(Notice)
    assert any("need their own folders" in each.text() for each in said)
    (item,) = dialog.findChild(QListWidget).findItems(f"· {model.name}", Qt.MatchFlag.MatchEndsWith)
    item.setCheckState(Qt.CheckState.Unchecked)
    assert any("stay behind with what they show: by meaning" in each.text() for each in said)
    dialog.reject()

    workspace.change_project(partial(workspace.project.erase, model))
    settle(loaded)
    text = report()
    assert f"which were deleted: {model.name}" in text and "<img" not in text


def test_a_map_says_that_its_model_left_the_gpu(loaded, bert, monkeypatch):
    drop(loaded, bert)
    settle(loaded)
    pretend_a_gpu(monkeypatch)
    break_the_gpu(monkeypatch, lambda: True)
    notice = loaded.map.finder.notice
    map_by_meaning(loaded)
    settle(loaded)
    assert notice.isVisible()
    assert "went on with the CPU" in notice.text()
    loaded.commands["meanings"].trigger()
    settle(loaded)
    enter(loaded.map.controls.word, "queen")
    settle(loaded)
    assert notice.isVisible()
    assert "went on with the CPU" in notice.text()


def test_a_folder_that_has_moved_is_missed_and_found_again(open_window, bert, tmp_path):
    first = open_window()
    drop(first, bert)
    settle(first)
    first.close()
    moved = bert.rename(tmp_path / "moved")
    window = open_window()
    assert f"no longer at {bert}" in window.library.notice.text()
    drop(window, moved)
    settle(window)
    assert len(window.workspace.project.listed(NETWORK)) == 1
    assert window.workspace.network.folder == moved

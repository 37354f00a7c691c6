"""The Documents layout: topics to rename and merge, a search, and the map beside them."""

import numpy as np
import pytest
from PySide6.QtWidgets import QInputDialog, QMenu
from sklearn.metrics import adjusted_rand_score

from explorer import model as ws
from explorer.model.documents.topics import Fit
from explorer.model.maps.regions import find_regions
from explorer.model.project.entries import CORPUS, NETWORK
from explorer.model.project.notes import REGION_NAMES
from tests.complaints import complaint_rows, write_complaints
from tests.published import publish
from tests.ui.driving import click, click_row, drop, enter, errors, save_view, settle, trigger

SUBJECTS = np.array([subject for _airline, _date, subject, _text in complaint_rows()])


@pytest.fixture
def studying(window, tmp_path):
    window.layouts.switch("documents")
    drop(window, write_complaints(tmp_path / "complaints.csv"))
    settle(window)
    window.documents.topics.count.setValue(4)
    settle(window)
    return window


def topics_of(window):
    return np.array(window.workspace.corpus.column("topic"))


def pick(window, subject):
    table = window.documents.topics.table
    click_row(table, table.texts(0).index(topics_of(window)[subject == SUBJECTS][0]))
    settle(window)


def rename(window, subject, name):
    pick(window, subject)
    click(window.documents.topics.rename_button)
    dialog = window.findChildren(QInputDialog)[-1]
    dialog.setTextValue(name)
    dialog.accept()
    settle(window)


def merge(window, text):
    menu = window.documents.topics.merge_button.findChild(QMenu)
    menu.aboutToShow.emit()
    trigger(menu, text)
    settle(window)


def test_topics_are_a_column_and_the_regions_of_the_map(studying):
    panel = studying.documents
    assert set(studying.layouts.in_front) == {"documents", "document-map"}
    assert adjusted_rand_score(SUBJECTS, topics_of(studying)) == 1
    assert not any("northwind" in name.lower() for name in topics_of(studying))
    assert set(panel.map.cloud.scene.regions.scales[0].names) == set(topics_of(studying))
    pick(studying, "food")
    food = np.flatnonzero(SUBJECTS == "food")
    assert np.array_equal(np.sort(panel.topics.documents.documents), food)
    assert np.array_equal(panel.map.cloud.scene.marked, food)
    click(panel.map.clear_button)
    settle(studying)
    assert not len(panel.map.cloud.scene.marked)


def test_names_and_merges_outlast_another_number_a_saved_view_and_a_restart(studying, open_window):
    tab = studying.documents.topics
    save_view(studying, "early")
    rename(studying, "food", "<b>Meals")
    rename(studying, "seats", "Comfort")
    merge(studying, "<b>Meals")
    on_board = np.isin(SUBJECTS, ("food", "seats"))
    (name,) = set(topics_of(studying)[on_board])
    assert name in ("Comfort", "<b>Meals") and len(tab.table.texts(0)) == 3
    studying.layouts.show("similar")
    save_view(studying, "merged")
    enter(studying.documents.exclude, "meal, seat")  # which were in the names that were found
    settle(studying)
    assert set(topics_of(studying)[on_board]) == {name}
    enter(studying.documents.exclude, "")
    for count in (2, 4):
        tab.count.setValue(count)
        settle(studying)
    assert set(topics_of(studying)[on_board]) == {name}
    studying.places.open_view("early")
    settle(studying)
    assert set(topics_of(studying)[on_board]) == {"Comfort", "<b>Meals"}
    folder = studying.workspace.project.folder
    scene = ws.run(ws.view_results(folder, "merged"))["document-map"]["map"]
    assert len(scene.regions.scales[0].names) == 3
    studying.places.open_view("merged")
    settle(studying)
    studying.close()
    again = open_window()
    assert set(topics_of(again)[on_board]) == {name}
    again.layouts.show("topics")
    pick(again, "food")
    merge(again, "Split Again")
    assert adjusted_rand_score(SUBJECTS, topics_of(again)) == 1 and not errors(again)


def test_saved_topics_stand_where_the_same_seed_finds_others(studying, open_window, monkeypatch):
    rename(studying, "food", "Meals")
    before = topics_of(studying)
    studying.close()
    monkeypatch.setattr(Fit, "labels", lambda fit, count: np.arange(len(fit.points)) % count)
    again = open_window()
    assert again.documents.topics.result and np.array_equal(topics_of(again), before)
    assert "Meals" in again.documents.topics.table.texts(0)


def test_each_corpus_keeps_its_own_topics_and_words_left_out(studying, topics_file):
    panel, workspace = studying.documents, studying.workspace
    enter(panel.exclude, "Bag, seat")
    settle(studying)
    assert not {"bag", "seat"} & {w for name in topics_of(studying) for w in name.split()}
    rename(studying, "delays", "Late")
    entry = workspace.entry(CORPUS)
    drop(studying, topics_file)
    settle(studying)
    assert not panel.exclude.text() and "Late" not in topics_of(studying)
    workspace.open_entry(entry)
    settle(studying)
    assert panel.exclude.text() == "Bag, seat" and panel.topics.count.value() == 4
    assert set(topics_of(studying)[SUBJECTS == "delays"]) == {"Late"}


def test_a_search_lights_its_answers_and_a_document_leads_to_its_like(studying):
    panel = studying.documents
    studying.commands["find"].trigger()
    enter(panel.similar.box, "they lost my suitcase")
    settle(studying)
    found = panel.similar.documents.documents
    assert set(SUBJECTS[found]) == {"baggage"}
    assert np.array_equal(panel.map.cloud.scene.marked, np.sort(found))
    meal = int(np.flatnonzero(SUBJECTS == "food")[0])
    panel.map.cloud.picked.emit(meal)
    settle(studying)
    assert panel.map.reader.text.toPlainText() == complaint_rows()[meal][3]
    click(panel.map.similar_button)
    settle(studying)
    assert set(SUBJECTS[panel.similar.documents.documents]) == {"food"}
    assert not panel.similar.box.text()


def test_a_model_that_is_dropped_on_the_layout_reads_the_documents(loaded, tmp_path):
    panel = loaded.documents
    loaded.layouts.switch("documents")
    drop(loaded, publish("BertForMaskedLM", tmp_path / "bert"))
    settle(loaded)
    entry = loaded.workspace.entry(NETWORK)
    assert panel.is_in_view and panel.encoder.currentText() == entry.name
    assert "mean pooling is assumed" in panel.topics.notice.text()
    assert "pretrained model bert" in loaded.workspace.corpus.added["topic"].methods
    save_view(loaded, "by meaning")
    project = loaded.workspace.project
    assert entry.id in project.notes("views")["by meaning"]["names"]


def test_the_map_of_words_shows_topics_too_but_keeps_regions_that_were_named(studying):
    def names():
        studying.layouts.reveal("map")
        studying.map.stages.forget()
        studying.map.use_settings(ws.MapAnalysis(scope="documents", method="tsne"))
        settle(studying)
        regions = studying.map.cloud.scene.regions
        return {regions.name(0, at) for at in range(len(regions.scales[0].names))}

    assert names() == set(topics_of(studying))
    subject, shown = studying.map.subject, studying.map.map
    regions = ws.run(find_regions(shown.vectors, shown.rows, shown.positions, subject.describe))
    own = {regions.scales[0].names[0]: "Mine"}
    studying.workspace.project.note(REGION_NAMES, subject.entry.id, own)
    assert "Mine" in names()

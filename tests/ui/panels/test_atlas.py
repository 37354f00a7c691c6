"""The map of a whole vocabulary: regions, clusters, three dimensions, documents and replay."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from explorer.model.maps.projection import Scope
from explorer.ui.files.demos import open_demos
from explorer.ui.widgets.paper import Page, Sheet
from tests.corpora import TOPICS, topic_text
from tests.ui.driving import (
    LEFT,
    PLAIN,
    choose,
    click,
    click_in_library,
    click_row,
    drop,
    enter,
    save_view,
    settle,
    show_tab,
    train_vectors,
    wait_for,
)

pytestmark = pytest.mark.slow


def show_the_atlas(window):
    window.layouts.switch("embeddings")
    open_demos(window.workspace, ["english"])
    settle(window)
    return window.map


@pytest.fixture
def panel(window):
    return show_the_atlas(window)


def test_zooming_goes_from_regions_to_words_and_no_label_covers_another(panel):
    cloud = panel.cloud
    assert len(cloud.name_boxes()) >= 12 and not cloud.label_boxes()
    cloud.zoom(12, QRectF(cloud.rect()).center())
    boxes = [*cloud.name_boxes().values(), *cloud.label_boxes().values()]
    assert cloud.name_boxes() and len(cloud.label_boxes()) > 20
    assert not any(a.intersects(b) for at, a in enumerate(boxes) for b in boxes[:at])


def test_a_region_lists_its_words_and_keeps_a_new_name(panel, window, open_window):
    regions = panel.cloud.scene.regions
    click(panel.cloud, panel.cloud.name_boxes()[0].center().toPoint())
    settle(window)
    titles, *rows = panel.members.table.rows()
    assert list(titles) == ["Word", "Region", "Subregion", "District", "x", "y"]
    assert len(rows) == regions.scales[0].sizes[0] == len(window.workspace.selection.group)
    assert {row[1] for row in rows} == {regions.name(0, 0)} == {panel.members.title.text()}
    click(panel.members.rename_button)
    dialog = window.findChildren(QInputDialog)[-1]
    dialog.setTextValue("<b>政治")
    dialog.accept()
    settle(window)
    assert panel.members.title.text() == "<b>政治"
    click(panel.members.clear_button)
    settle(window)
    assert not panel.members.isVisible()
    window.close()
    drawing = show_the_atlas(open_window()).cloud.drawing()
    svg = ElementTree.fromstring(Page(drawing, Sheet(("Sans Serif",))).file(".svg"))
    text = "".join(each.text for each in svg.findall(".//{*}text"))
    assert "<b>政治" in text and "14 of 14 regions" in text
    assert sum("<b>政治" in row for row in drawing.rows()) == len(rows)


def test_a_query_flies_to_its_word_and_is_tied_to_its_neighbours(panel, window):
    cloud = panel.cloud
    scale = cloud.scale
    enter(panel.search, "music")
    settle(window)
    at = panel.map.index("music")
    np.testing.assert_allclose(cloud.centre, panel.map.positions[at])
    assert cloud.scale > 2 * scale
    near = {panel.map.index(word) for word, _score in window.workspace.selection.answer.ranking}
    assert {(line.start, line.end) for line in cloud.scene.lines} == {
        (at, e) for e in near - {None}
    }


def test_a_pasted_list_is_selected(panel, window):
    QApplication.clipboard().setText("music\r\nWater\r\nzzzqq\r\n")
    panel.word_lists.paste()
    settle(window)
    assert set(panel.members.table.columns[0].values) == {"music", "water"}
    assert "zzzqq" in panel.notice.text() and not panel.members.rename_button.isVisible()


def test_an_analogy_has_its_own_plane_until_the_next_question(panel, window):
    enter(window.query.box, "king - man + woman")
    settle(window)
    assert panel.map.is_of_analogy
    enter(window.query.box, "queen")
    settle(window)
    assert panel.map.regions and panel.controls.method.currentData() == "tsne"


def test_neighbours_among_a_list_and_its_scores_on_an_axis(panel, window):
    vectors = panel.map.vectors
    words = ["nurse", "engineer", "piano", "mother"]
    panel.edit(axes=("woman - man",))
    window.query.among.setChecked(True)
    enter(window.query.box, "violin")
    window.workspace.selection.pick_group(words)
    settle(window)
    unit = {word: vectors.vector_for(word).unit for word in (*words, "violin", "woman", "man")}
    assert window.query.results.texts(0) == sorted(words, key=lambda w: -unit[w] @ unit["violin"])
    axis = unit["woman"] - unit["man"]
    titles, *rows = panel.members.table.rows()
    scores = {row[0]: row[titles.index("woman - man")] for row in rows}
    assert scores == pytest.approx({w: unit[w] @ axis / np.linalg.norm(axis) for w in words}, 1e-4)


def test_words_glide_from_their_places_under_another_model(panel, window, tmp_path):
    cloud = panel.cloud
    start = cloud.position_of(panel.map.index("music")).toTuple()
    (tmp_path / "v.txt").write_text("3 2\nzzzqq 1 0\nwater 1 1\nmusic -1 1\n")
    seen = []
    show = cloud.show_scene

    def show_and_look(*arguments, **options):
        show(*arguments, **options)
        seen.append(cloud._seen.on_screen(np.array([2]))[0])

    cloud.show_scene = show_and_look
    drop(window, tmp_path / "v.txt")
    settle(window)
    assert tuple(seen[0]) == pytest.approx(start)
    assert cloud.position_of(2).toTuple() != pytest.approx(start, abs=5)


def test_a_chosen_number_of_clusters_and_their_members(trained):
    panel = trained.map
    choose(panel.controls.colour, "cluster")
    panel.controls.clusters.setValue(5)
    settle(trained)
    assert sum(panel.members.table.columns[1].values) == len(panel.map.rows)
    groups = []
    for at in range(5):
        click_row(panel.members.table, at)
        settle(trained)
        groups.append(set(panel.members.table.texts(0)))
        click(panel.members.clear_button)
        settle(trained)
    assert all(any(set(topic) <= each for each in groups) for topic in TOPICS)


@pytest.mark.parametrize("method", ["pca", "tsne", "axes"])
def test_three_dimensions_turn_by_dragging_and_are_saved(trained, method):
    panel = trained.map
    cloud = panel.cloud
    for box, text in zip(panel.controls.axes, ("cat", "piano", "king - man"), strict=True):
        box.setText(text)
    trained.workspace.selection.pick_terms([])
    click(panel.more)
    click(panel.controls.in_space)
    choose(panel.controls.method, method)
    settle(trained)
    assert len(next(iter(cloud.drawing().rows()))) == 4
    cloud.turn_to(0, 0)
    x, _y, z = (panel.map.positions - cloud.centre).T

    def across():
        return [
            (cloud.position_of(at).x() - cloud.width() / 2) / cloud.scale for at in range(len(x))
        ]

    np.testing.assert_allclose(across(), x, atol=1e-6)
    QTest.mousePress(cloud, LEFT, PLAIN, QPoint(100, 100))
    QTest.mouseMove(cloud, QPoint(200, 100))
    QTest.mouseRelease(cloud, LEFT, PLAIN, QPoint(200, 100))
    turned = x * np.cos(0.8) + z * np.sin(0.8)
    np.testing.assert_allclose(across(), turned, atol=1e-6)
    save_view(trained, "space")
    panel.set_state({})
    settle(trained)
    click_in_library(trained, "view:space")
    np.testing.assert_allclose(across(), turned, atol=1e-6)


def test_documents_are_mapped_coloured_searched_and_read(window, tmp_path):
    lines = topic_text(60).splitlines()[:-1:2]
    kinds = [next(at for at, each in enumerate(TOPICS) if e.split()[0] in each) for e in lines]
    rows = [f"kind {kind}\t{line}" for kind, line in zip(kinds, lines, strict=True)]
    (tmp_path / "t.tsv").write_text("\n".join(["topic\ttext", *rows]), "utf-8")
    drop(window, tmp_path / "t.tsv")
    settle(window)
    window.layouts.reveal("map")
    panel = window.map
    panel.show_texts(Scope.DOCUMENTS)
    settle(window)
    choose(panel.controls.colour, "column:topic")
    enter(panel.search, "piano")
    settle(window)
    assert "60 of 60 documents" in panel.caption.text()
    assert panel.cloud.scene.marked.tolist() == [at for at, e in enumerate(lines) if "piano" in e]
    click_row(panel.members.table, 0)
    settle(window)
    first = panel.cloud.scene.marked[0]
    assert panel.documents.reader.text.toPlainText() == lines[first]
    assert {kinds[at] for at in panel.cloud.scene.ranks} == {1}
    save_view(window, "speech")
    train_vectors(window, "skipgram", dim=8, epochs=2)
    assert "is a word" in panel.caption.text() and not panel.documents.isVisible()
    click_in_library(window, "view:speech")
    assert panel.documents.isVisible() and panel.cloud.scene.colouring.title == "topic"


def test_a_training_is_replayed(trained):
    panel = trained.map
    bar = panel.replay
    enter(trained.query.box, "king - man + woman")
    settle(trained)
    click(panel.replay_button)
    wait_for(lambda: bar.slider.value() > 0)
    click(bar.play_button)
    bar.slider.setValue(0)
    start = panel.cloud.scene.positions
    assert bar.epoch.text() == "Epoch 0 of 25"
    bar.slider.setValue(bar.slider.maximum())
    scene = panel.cloud.scene
    assert bar.standing.text().startswith("“queen” is at rank 1,")
    np.testing.assert_allclose(scene.positions, panel.map.positions, atol=2e-3)
    queen = panel.map.index("queen")
    np.testing.assert_allclose(scene.trails[queen][[0, -1]], [start[queen], scene.positions[queen]])
    bar.slider.setValue(70)
    save_view(trained, "early")
    click(panel.replay_button)
    settle(trained)
    assert not bar.isVisible() and not panel.cloud.scene.trails
    click_in_library(trained, "view:early")
    assert bar.isVisible() and bar.slider.value() == 70


def test_an_unseen_word_shows_its_pieces_and_cbow_is_stepped_through(loaded):
    train_vectors(loaded, "cbow", subwords=True, dim=16, epochs=5, sample=0, device="cpu")
    query = loaded.query
    enter(query.box, "馬車")
    settle(loaded)
    assert set(query.pieces.texts(0)) == {"車", "車>"} and query.results.texts(0)[0] in TOPICS[3]
    assert "from its pieces" in query.notice.text() and len(loaded.map.cloud.scene.corners) == 1
    tab = show_tab(loaded, loaded.inside, loaded.inside.cbow)
    for _stage in range(5):
        click(tab.forward)
    settle(loaded)
    assert "whole step" in tab.result["formula"].text
    assert tab.result.update.loss_after < tab.result.update.losses.sum()


def test_a_dendrogram_brings_topics_together(trained):
    tab = show_tab(trained, trained.study, trained.study.word_list)
    tab.tree.setChecked(True)
    enter(tab.box, "cat piano dog flute goat harp")
    settle(trained)
    grid = tab.matrix.grid
    assert [word in TOPICS[0] for word in grid.rows] in ([1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1])
    assert grid.forks[..., 1].max() == pytest.approx(1 - grid.values[:3, 3:].mean(), 1e-5)


def test_a_panned_crowd_looks_as_if_drawn_afresh(panel):
    cloud = panel.cloud
    cloud.zoom(2, QRectF(cloud.rect()).center())
    for _step in range(7):  # past the edge of the first image that is kept
        cloud.pan(50, -17)
    panned = cloud._view.raster
    cloud.look_at(cloud.centre, cloud.scale)
    assert (panned.first != cloud._view.raster.first).mean() < 1e-4
    assert (panned.pixels != cloud._view.raster.pixels)[1:, 1:].mean() < 1e-3


def test_the_usual_axes_are_of_words_that_the_model_has(panel, window):
    choose(panel.controls.method, "axes")
    open_demos(window.workspace, ["chinese"], replaces=True)
    settle(window)
    assert panel.cloud.scene.axes[0].poles == ("男人", "女人") and not panel.notice.text()

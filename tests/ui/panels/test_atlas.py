"""The map of a whole vocabulary, with its regions."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication, QInputDialog

from explorer.ui.files.demos import open_demos
from explorer.ui.widgets.paper import Page, Sheet
from tests.ui.driving import choose, click, enter, settle


def show_the_atlas(window):
    window.layouts.switch("embeddings")
    open_demos(window.workspace, ["english"])
    settle(window)
    choose(window.map.controls.scope, "common")
    choose(window.map.controls.method, "tsne")
    settle(window)
    return window.map


@pytest.fixture
def panel(window):
    return show_the_atlas(window)


def test_zooming_goes_from_regions_to_words_and_no_label_covers_another(panel):
    cloud = panel.cloud
    assert len(cloud.name_boxes()) >= 12 and not cloud.label_boxes()
    cloud.zoom(5, QRectF(cloud.rect()).center())
    boxes = [*cloud.name_boxes().values(), *cloud.label_boxes().values()]
    assert cloud.name_boxes() and len(cloud.label_boxes()) > 20
    assert not any(a.intersects(b) for at, a in enumerate(boxes) for b in boxes[:at])


def test_a_region_lists_its_words_and_keeps_a_new_name(panel, window, open_window):
    regions = panel.cloud.scene.regions
    click(panel.cloud, panel.cloud.name_boxes()[0].center().toPoint())
    settle(window)
    titles, *rows = panel.members.table.rows()
    assert list(titles) == ["Word", "x", "y", "Region", "Subregion"]
    assert len(rows) == regions.scales[0].sizes[0] == len(window.workspace.selection.group)
    assert {row[3] for row in rows} == {regions.name(0, 0)} == {panel.members.title.text()}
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
    panel.paste_word_list()
    settle(window)
    assert set(panel.members.table.columns[0].values) == {"music", "water"}
    assert "zzzqq" in panel.notice.text() and not panel.members.rename_button.isVisible()

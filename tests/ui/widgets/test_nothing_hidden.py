"""Properties of what is drawn: every label is there, in the picture, and clear of the others."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QImage, QPainter

from explorer.model.analyses.trace.figures import (
    AttentionLinks,
    BeamBranches,
    CellValues,
    UnrolledStates,
)
from explorer.model.maps.colouring import Colouring
from explorer.model.maps.scene import MapAxis, Scene
from explorer.model.networks.beam import Branch
from explorer.model.results.figures import Chart, ChartAxis, Grid, Series
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.diagrams.alignment_lines import AlignmentLines
from explorer.ui.widgets.diagrams.beam_tree import BeamTree
from explorer.ui.widgets.diagrams.cell_diagram import CellDiagram
from explorer.ui.widgets.diagrams.cell_drawings import DRAWINGS
from explorer.ui.widgets.diagrams.unrolled import Unrolled
from explorer.ui.widgets.legend import legend_height
from tests.ui.driving import click_cell


class Recorder(QPainter):
    """Notes each text, the box of its ink on the device, and its size there in pixels."""

    def __init__(self, device):
        super().__init__(device)
        self.written = []

    def drawText(self, place, *rest):
        text = rest[-1]
        metrics = QFontMetricsF(self.font())
        if isinstance(place, QRectF):
            box = metrics.boundingRect(place, rest[0], text)
            place = QPointF(box.left(), box.top() + metrics.ascent())
        ink = QRectF(0, -metrics.capHeight(), metrics.horizontalAdvance(text), metrics.capHeight())
        size = QFontInfo(self.font()).pixelSize() * abs(self.transform().determinant()) ** 0.5
        if text:
            self.written.append((text, self.transform().map(ink.translated(place)), size))


def written(widget, draw=None):
    image = QImage(widget.size(), QImage.Format.Format_RGB32)
    painter = Recorder(image)
    try:
        painter.setFont(widget.font())
        (draw or widget.draw_on)(painter)
    finally:
        painter.end()
    return painter.written


def legible_texts(widget, draw=None):
    found = written(widget, draw)
    for text, ink, _size in found:
        assert QRectF(widget.rect()).adjusted(-1, -1, 1, 1).contains(ink.boundingRect()), text
    for a, b in combinations(found, 2):
        assert not a[1].intersects(b[1]), (a[0], b[0])
    return [text for text, _ink, _size in found]


def shown(qtbot, widget, width, height, pixels=13):
    font = QFont(widget.font())
    font.setPixelSize(pixels)
    widget.setFont(font)
    qtbot.addWidget(widget)
    widget.resize(width, height)
    widget.show()
    return widget


def words(count, stem="word"):
    return [f"{stem}{at}" for at in range(count)]


@pytest.mark.parametrize(
    ("shape", "size"),
    [((34, 34), (560, 470)), ((10, 9), (380, 160)), ((3, 24), (700, 200)), ((1, 1), (160, 90))],
)
def test_a_heat_map_has_every_label(qtbot, shape, size):
    heat_map = shown(qtbot, HeatMap("m"), *size)
    rows = words(shape[0], "row")
    columns = words(shape[1], "col")
    heat_map.show_grid(Grid(np.full(shape, 0.25), rows, columns))
    texts = legible_texts(heat_map)
    assert {*rows, *columns} <= set(texts)
    if max(shape) <= 15:
        assert texts.count("0.25") == shape[0] * shape[1]


def test_a_heat_map_without_the_room_scrolls_to_every_label(qtbot):
    heat_map = shown(qtbot, HeatMap("m"), 300, 200)
    rows = words(40, "row")
    columns = words(60, "col")
    heat_map.show_grid(Grid(np.ones((40, 60)), rows, columns))
    assert all(bar.isVisible() for bar in heat_map.scroll_bars)
    seen = set()
    for at in range(0, 61, 5):
        cell = (min(at, 39), min(at, 59))
        heat_map.mark(*cell)
        seen |= set(legible_texts(heat_map))
        with qtbot.waitSignal(heat_map.picked) as picked:
            click_cell(heat_map, *cell)
        assert tuple(picked.args) == cell
    assert {*rows, *columns} <= seen


@pytest.mark.parametrize("count", [15, 34, 60])
@pytest.mark.parametrize("seed", range(4))
def test_every_point_of_a_few_is_labelled_and_uncovered(qtbot, count, seed):
    positions = np.random.default_rng(seed).standard_t(2, (count, 2))  # a clump, and outliers
    positions[1] = positions[0]
    names = words(count)
    groups = Colouring(np.arange(count, dtype=np.uint8) % 8, words(8, "a long name of group "))
    axes = (MapAxis("x", ("man", "woman")), MapAxis("component 2"))
    scene = Scene(positions, np.arange(count), names.__getitem__, colouring=groups, axes=axes)
    cloud = shown(qtbot, PointCloud("c"), 760, 540)
    cloud.show_scene(scene, refit=True)
    assert {*names, *groups.names} <= set(legible_texts(cloud))
    points = [cloud.position_of(at) for at in range(count)]
    assert not any(box.contains(at) for box in cloud.label_boxes().values() for at in points)
    legend_top = cloud.height() - legend_height(scene.legend(), cloud.font(), cloud.width())
    assert all(0 < each.y() < legend_top for each in points)


def test_the_legend_of_a_plot_is_outside_its_data(qtbot):
    plot = shown(qtbot, Plot(), 300, 260)
    series = [Series([0, 1], [0, at], name=f"a series with a long name {at}") for at in range(5)]
    plot.show_part(Chart(series, ChartAxis("x"), ChartAxis("y")))
    needed = legend_height(plot.keys, plot.font(), plot.width())
    assert needed > 4 * plot.fontMetrics().height()
    qtbot.waitUntil(lambda: plot.view_box.sceneBoundingRect().top() >= needed)


@pytest.mark.parametrize("kind", DRAWINGS)
@pytest.mark.parametrize("pixels", [13, 20, 30])
def test_a_cell_can_be_read_at_its_smallest(qtbot, kind, pixels):
    cell = shown(qtbot, CellDiagram("c"), 1, 1, pixels)
    cell.show_part(CellValues(kind, {wire.value: -0.88 for wire in DRAWINGS[kind].wires}))
    cell.resize(cell.minimumSizeHint())

    def draw(painter):
        cell.drawing().paint(painter, QSizeF(cell.size()))

    assert len(legible_texts(cell, draw)) > len(DRAWINGS[kind].nodes)
    assert min(size for _text, _ink, size in written(cell, draw)) > 0.69 * pixels


def unrolled():
    figure = Unrolled("u")
    figure.show_part(UnrolledStates(["internationalisation"], ["b"], np.ones((2, 4))))
    return figure


def alignment():
    figure = AlignmentLines("a")
    figure.show_part(
        AttentionLinks(["internationalisation", "a"], ["b"], np.array([[0.5, 0.5]]), 0)
    )
    return figure


def beam():
    figure = BeamTree("b")
    branches = [Branch(-1, 0, 0, 0, 1, True), Branch(0, 1, 1, -1, 0.4, True)]
    figure.show_part(BeamBranches(branches, ["<start>", "internationalisation"]))
    return figure


@pytest.mark.parametrize("make", [unrolled, alignment, beam])
def test_a_diagram_grows_with_its_room_and_its_font_and_cuts_no_token(qtbot, monkeypatch, make):
    sizes = []

    class Measuring(QPainter):
        def drawText(self, _box, _flags, text):
            if text == "internationalisation":
                sizes.append(QFontInfo(self.font()).pixelSize() * self.transform().m11())

    monkeypatch.setattr(f"{type(make()).__module__}.QPainter", Measuring)
    found = []
    for pixels, width, height in ((13, 260, 60), (13, 900, 200), (26, 1800, 400)):
        figure = shown(qtbot, make(), width, height, pixels)
        figure.grab()
        found.append(sizes.pop())
    assert 1.2 * found[0] < found[1] < found[2] / 1.5

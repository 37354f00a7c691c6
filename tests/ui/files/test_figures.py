"""Figures on paper, their numbers, and that they do not mislead."""

import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from explorer.model.analyses.map.scenes import scene_of
from explorer.model.base.errors import WordscopeError
from explorer.model.embedding.queries import analogy_terms, ask
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.projection import MapSettings, Scope, word_map
from explorer.model.maps.scene import Scene
from explorer.model.project.demos import DEMOS
from explorer.model.results.figures import Chart, ChartAxis, Grid, Series
from explorer.ui.files.demos import open_demos
from explorer.ui.files.figure_dialog import FigureDialog
from explorer.ui.widgets.charts.cloud_drawing import CloudDrawing
from explorer.ui.widgets.charts.heat_drawing import HeatDrawing
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.charts.plot_drawing import Axis
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.paper import Page, Sheet
from tests.ui.driving import choose, click, save_figure, settle, show_tab, type_corpus

pytestmark = pytest.mark.slow

FONT = ("Sans Serif",)


def texts_of(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def clips_of(svg):
    clips = ElementTree.fromstring(svg).findall(".//{*}clipPath/*")
    return {tuple(each.attrib.items()) for each in clips}


def numbers_of(window, view, folder):
    window.exports.save_table(view, folder / "numbers.csv")
    settle(window)
    with (folder / "numbers.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def cloud(names):
    positions = np.random.default_rng(0).normal(size=(len(names), 2))
    return CloudDrawing(Scene(positions, np.arange(len(names)), names.__getitem__))


def test_each_ending_gives_its_format_at_the_size_asked_for(qapp):
    page = Page(cloud(["a", "b"]), Sheet(FONT, "A title", "A source", width=127, height=254))
    assert QImage.fromData(page.file(".png")).size().toTuple() == (1500, 3000)
    svg = ElementTree.fromstring(page.file(".SVG"))
    assert (svg.get("width"), svg.get("height")) == ("127mm", "254mm")
    assert {"A title", "A source", "a", "b"} == set(texts_of(page.file(".svg")))
    pdf = page.file(".pdf")
    assert pdf.startswith(b"%PDF")
    assert list(map(float, re.search(rb"MediaBox \[(.*?)\]", pdf)[1].split())) == [0, 0, 360, 720]
    with pytest.raises(WordscopeError, match="jpg"):
        page.file(".jpg")


def test_control_characters_leave_an_svg_well_formed(qapp):
    names = ["a\x1bb", "\x00", "c\uffff", "<&>"]
    svg = Page(cloud(names), Sheet(FONT, "\x07", "\x01]]>")).file(".svg")
    assert "<&>" in texts_of(svg)
    assert any(each.startswith("a") for each in texts_of(svg))


@pytest.mark.parametrize(("count", "width"), [(10, 80), (34, 80), (34, 160), (100, 250)])
def test_a_heat_map_on_paper_has_every_label(qapp, count, width):
    names = [f"word{at}" for at in range(count)]
    grid = Grid(np.full((count, count), 0.25), names, names)
    page = Page(HeatDrawing(grid), Sheet(FONT, width=width))
    texts = texts_of(page.file(".svg"))
    assert page.is_whole
    assert all(texts.count(each) == 2 for each in names)
    assert count > 15 or texts.count("0.25") == count**2


@pytest.mark.parametrize(
    ("count", "may_shrink"), [(120, True), (120, False), (300, True), (5000, True)]
)
def test_a_map_on_paper_has_every_label_or_says_how_many(qapp, count, may_shrink):
    names = [f"word{at}" for at in range(count)]
    page = Page(cloud(names), Sheet(FONT, may_shrink=may_shrink))
    texts = texts_of(page.file(".svg"))
    labelled = len(set(texts) & set(names))
    assert page.is_whole == (labelled == count) == (may_shrink and count == 120)
    assert page.is_whole or f"{labelled} of {count:,} points are labelled." in texts


def test_no_label_in_an_svg_clips_the_points(qapp):
    names = [f"长长的词 {at}" for at in range(20)]
    scene = replace(cloud(names).scene, lit=dict.fromkeys(range(20), "accent"))
    assert len(clips_of(Page(CloudDrawing(scene), Sheet(("Serif",), width=80)).file(".svg"))) == 1


def test_years_have_no_commas():
    assert [text for _at, text in Axis("", False, 1790, 2020).ticks(3)] == ["1800", "1900", "2000"]


@pytest.mark.parametrize("y", [[0.0], [np.nan, np.nan], [1e-300, 0, 1e300], [3, 3, 3]])
@pytest.mark.parametrize("is_log", [False, True])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # pyqtgraph's, about such values
def test_a_plot_of_odd_values_goes_on_the_smallest_sheet(qtbot, y, is_log):
    plot = Plot()
    qtbot.addWidget(plot)
    series = [Series(range(len(y)), y, name="<b>")]
    plot.show_part(Chart(series, ChartAxis("across"), ChartAxis("up", is_log=is_log)))
    for points in (9, 36):
        svg = Page(plot.drawing(), Sheet(FONT, width=30, height=30, points=points)).file(".svg")
        assert {"across", "up", "<b>"} <= set(texts_of(svg))


def test_the_dialog_previews_and_saves(trained, tmp_path):
    trained.exports.choose_figure(trained.map.cloud)
    dialog = trained.findChild(FigureDialog)
    dialog.title.setText("Figure 1")
    dialog.across.setValue(90)
    dialog.automatic.setChecked(False)
    dialog.down.setValue(45)
    choose(dialog.format, "SVG")
    settle(trained)
    preview = dialog.preview.pixmap()
    assert preview.width() == 2 * preview.height()
    assert trained.workspace.entry("embedding").name in dialog.source.text()
    click(dialog.save_button)
    asking = trained.findChild(QFileDialog)
    assert asking.defaultSuffix() == "svg"
    asking.fileSelected.emit(str(tmp_path / "map.svg"))
    asking.reject()
    settle(trained)
    assert ElementTree.parse(tmp_path / "map.svg").getroot().get("height") == "45mm"
    assert "Figure 1" in texts_of((tmp_path / "map.svg").read_bytes())


def test_every_figure_of_a_network_has_its_numbers_and_goes_on_paper(window, tmp_path):
    window.layouts.switch("sequences")
    open_demos(window.workspace, ["translation"])
    settle(window)
    panel = window.inspector
    kinds = set()
    window.layouts.add("what-if")
    for tab in (panel.attention, panel.beam, panel.cell):
        show_tab(window, panel, tab)
        for view in window.findChildren(QWidget):
            if isinstance(view, Figure | Plot) and view.isVisible() and view.drawing():
                kinds.add(type(view).__name__)
                rows = numbers_of(window, view, tmp_path)
                assert len(rows) > 1 and len(set(map(len, rows))) == 1
                save_figure(window, view, tmp_path / "figure.svg")
                settle(window)
                texts = texts_of((tmp_path / "figure.svg").read_bytes())
                assert view.accessibleName() in texts
                assert DEMOS["translation"].title in " ".join(texts)
                assert len(clips_of((tmp_path / "figure.svg").read_bytes())) <= 1
                if view in (panel.cell.diagram, window.step.equations):
                    assert "Step 1:" in " ".join(" ".join(texts).split())
    assert len(kinds) == 8
    alpha = np.array(numbers_of(window, panel.attention.map, tmp_path))[1:, 1:].astype(float)
    np.testing.assert_allclose(alpha, window.workspace.inspection.cursor.trace.attention["alpha"])


def test_reach_runs_the_way_of_its_text_and_colours_have_legends(window):
    window.layouts.switch("sequences")
    open_demos(window.workspace, ["sentiment"])
    settle(window)
    panel = window.inspector
    show_tab(window, panel, panel.reach)
    assert [each.name for each in panel.reach.legend.entries] == ["gradient"]
    first_token = len(panel.reach.result["tokens"].values) - 1
    assert np.diff(panel.reach.plot.drawing().x.shares([first_token, 0])) > 0
    assert panel.legend.entries[0].name == f"h of unit {panel.unit.value()}"


def test_a_heat_map_on_paper_says_how_to_read_it(window, tmp_path):
    type_corpus(window, "\n".join(["ice cold " * 200, *(f"a{n} b{n} " * 6 for n in range(8))]))
    tab = show_tab(window, window.counts, window.counts.cooccurrence)
    save_figure(window, tab.heat_map, tmp_path / "counts.svg")
    settle(window)
    text = " ".join(texts_of((tmp_path / "counts.svg").read_bytes()))
    assert "logarithmic" in text and "Rows are the centre word" in text
    assert "Counts within 5 words" in text


def test_tables_hold_every_row_and_export_the_numbers_that_they_show(window, tmp_path):
    first, second = (" ".join(f"{stem}{n}" for n in range(250)) for stem in "ab")
    type_corpus(window, "\n".join([first] * 30 + [second] * 30))
    slices = show_tab(window, window.counts, window.counts.slices)
    assert len(numbers_of(window, slices.slices[0].table, tmp_path)) == 1 + 250
    tfidf = show_tab(window, window.counts, window.counts.tfidf)
    assert len(numbers_of(window, tfidf.terms, tmp_path)) == 1 + 250
    assert len(numbers_of(window, tfidf.documents, tmp_path)) == 1 + 30
    window.layouts.reveal("vocabulary")
    settle(window)
    assert float(numbers_of(window, window.vocabulary.table, tmp_path)[1][3]) == 1 / 500


@pytest.mark.parametrize("seed", range(5))
def test_an_analogy_is_drawn_in_the_order_of_its_answers(seed):
    matrix = np.random.default_rng(seed).normal(size=(300, 20)).astype(np.float32)
    vectors = Vectors([f"w{at}" for at in range(300)], matrix)
    answer = ask(vectors, analogy_terms("w0", "w1", "w2"))
    shown = word_map(vectors, MapSettings(Scope.QUERY), answer)
    scene = scene_of(shown, answer, [], None)
    indices = [shown.index(word) for word, _score in answer.ranking]
    places = scene.positions[indices]
    np.testing.assert_allclose(places[:, 0], [score for _word, score in answer.ranking], atol=1e-5)
    assert np.linalg.norm(places - scene.corners[0], axis=1).argmin() == 0
    assert scene.label(indices[0]) == f"1. {answer.ranking[0][0]}"
    a, b, c = (scene.positions[shown.index(word)] for word in answer.analogy)
    np.testing.assert_allclose(scene.corners[0], b - a + c, atol=1e-5)
    assert scene.axes[0].title.startswith("projection onto")  # the ring may lie beyond 1


def test_a_word_axis_names_its_poles_at_their_ends(qapp):
    vectors = Vectors(["man", "woman", "rich"], np.eye(3, dtype=np.float32))
    shown = word_map(vectors, MapSettings(Scope.ALL, "axes", axes=("woman - man", "rich")))
    scene = scene_of(shown, None, [], None)
    assert [each.poles for each in scene.axes] == [("man", "woman"), ("", "rich")]
    assert scene.positions[0, 0] < scene.positions[1, 0]
    text = "".join(texts_of(Page(CloudDrawing(scene), Sheet(FONT)).file(".svg")))
    assert "← man" in text and "woman →" in text and "projection onto woman − man" in text

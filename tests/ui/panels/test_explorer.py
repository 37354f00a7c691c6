"""The map's tools, comparing and scoring, and exports."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from lxml import html
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from explorer.model.analyses.map import layout
from explorer.ui.shell.reporting import Reporting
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
    save_figure,
    save_view,
    settle,
    show_tab,
    train_vectors,
    trigger,
    wait_for,
)

pytestmark = pytest.mark.slow


def shown_words(window):
    return {window.map.map.vectors.words[row] for row in window.map.map.rows}


def name_it(window, name):
    dialog = window.findChildren(QInputDialog)[-1]
    dialog.setTextValue(name)
    dialog.accept()
    settle(window)


def test_select_isolate_and_come_back_to_a_saved_view(trained, open_window):
    panel = trained.map
    cloud = trained.map.cloud
    click(panel.more)
    settle(trained)
    click(panel.picking.lasso)
    half = cloud.width() // 2
    bottom = cloud.height() - 1
    left = {
        cloud.scene.name(key)
        for at, key in enumerate(cloud.scene.keys)
        if cloud.position_of(at).x() < half
    }
    QTest.mousePress(cloud, LEFT, PLAIN, QPoint(1, 1))
    for corner in ((half, 1), (half, bottom), (1, bottom)):
        QTest.mouseMove(cloud, QPoint(*corner))
    QTest.mouseRelease(cloud, LEFT, PLAIN, QPoint(1, bottom))
    settle(trained)
    assert set(panel.selection.group) == left != set()
    enter(panel.search, "/車$|^h/")
    settle(trained)
    found = {"火車", "汽車", "電車", "horse", "harp", "he", "his", "her"}
    trigger(panel.word_lists.button.menu(), "Isolate the Selection")
    choose(panel.controls.colour, "frequency")
    settle(trained)
    assert shown_words(trained) == found and "word: 8 of 41" in panel.caption.text()
    cloud.pan(30, 40)
    centre = cloud.centre
    save_view(trained, "vehicles")
    panel.set_state({})
    settle(trained)
    trained.close()
    again = open_window()
    click_in_library(again, "view:vehicles")
    assert shown_words(again) == found and again.map.cloud.scene.colouring.is_scale
    assert np.array_equal(again.map.cloud.centre, centre)


def test_a_layout_can_be_cancelled_and_is_cached(trained, monkeypatch):
    panel = trained.map
    choose(panel.controls.method, "umap")
    wait_for(panel.cancel_button.isVisible)
    wait_for(lambda: "This is PCA, until UMAP is ready" in panel.caption.text())
    click(panel.cancel_button)
    settle(trained)
    assert panel.map.settings.method == "pca"
    choose(panel.controls.method, "tsne")
    settle(trained)
    positions = panel.map.positions
    assert "41 of 41. The map keeps" in panel.caption.text()
    monkeypatch.setattr(layout, "lay_out", None)
    for method in ("pca", "tsne"):
        choose(panel.controls.method, method)
        settle(trained)
    assert np.array_equal(panel.map.positions, positions)


def test_rules_and_trust(trained):
    query = trained.query
    enter(query.box, "cat")
    click(query.more.toggle)
    click(query.compete, QPoint(8, 8))
    settle(trained)
    assert query.results.texts(0)[0] == "cat"
    click(query.trust_button)
    settle(trained)
    assert query.results.texts(3)[:6] == ["5/5"] * 6


def test_study(trained, tmp_path):
    study = trained.study
    enter(show_tab(trained, study, study.word_list).box, "cat dog piano goat")
    settle(trained)
    assert study.word_list.odd.text() == "The odd one out is piano."
    for box, word in zip(show_tab(trained, study, study.why).boxes, ("king", "Queen"), strict=True):
        enter(box, word)
    settle(trained)
    click_row(study.why.table, 0)
    settle(trained)
    assert all(
        word in trained.concordance.text.toPlainText()
        for word in ("king", "queen", study.why.table.texts(0)[0])
    )
    train_vectors(trained, "ppmi", dim=8)
    (tmp_path / "set.txt").write_text(
        ": good\nman king woman queen\n: bad\nman king woman cat\na b c d"
    )
    show_tab(trained, study, study.evaluate).use_files([tmp_path / "set.txt"])
    settle(trained)
    table = study.evaluate.table
    assert (table.texts(1), table.texts(4)) == (
        ["50.0%", "100.0%", "0.0%"],
        ["2 / 3", "1 / 1", "1 / 2"],
    )
    assert study.evaluate.failures.texts(3) == ["queen"]


def test_periods_show_the_word_that_changed_and_go_into_a_report(window, open_window, tmp_path):
    lines = topic_text(300).splitlines()
    rows = [f"1800\t{line}" for line in lines]
    rows += [
        f"2010\t{line.replace('cat', '@').replace('piano', 'cat').replace('@', 'piano')}"
        for line in lines
    ]
    (tmp_path / "t.tsv").write_text("\n".join(["year\ttext", *rows]), "utf-8")
    drop(window, tmp_path / "t.tsv")
    settle(window)
    tab = show_tab(window, window.study, window.study.compare)
    choose(tab.subject, "periods")
    choose(tab.by, "year")
    window.training.set_up("cbow", {"dim": 16, "epochs": 10, "sample": 0, "threads": 1})
    settle(window)
    click(tab.train_button)
    settle(window)
    assert set(tab.changed.texts(0)[:2]) == {"cat", "piano"}
    assert tab.changed.texts(3)[:2] == ["✓", "✓"] and "CBOW" in tab.study.methods
    assert "Dimensions: 16" in tab.study.methods
    enter(tab.box, "cat")
    settle(window)
    assert tab.lists.texts(0) == ["1800", "2010"]
    assert [set(each.split()[:5]) for each in tab.lists.texts(2)] == [
        set(e[1:]) for e in TOPICS[:2]
    ]
    assert tab.cloud.scene.label(0) == "cat (1800)"
    enter(tab.second, "dog")
    settle(window)
    _titles, before, after, *_shuffled = tab.plot.drawing().rows()
    assert (before[1], after[1]) == ("1800", "2010") and before[2] - before[3] > after[2] + after[3]
    save_view(window, "<i>cats", "a & b <script>")
    window.close()
    again = open_window()
    again.layouts.switch("text")
    again.findChild(Reporting).write(tmp_path / "report.html")
    wait_for((tmp_path / "report.html").exists)
    settle(again)
    page = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert page.findtext(".//h2") == "<i>cats" and "a & b <script>" in page.text_content()
    assert not page.findall(".//script") and "Procrustes" in page.text_content()
    assert [each[:19] for each in page.xpath("//@src")] == ["data:image/svg+xml;"]
    assert "piano" in page.xpath("//td/text()") and again.layouts.current == "text"


def test_two_models_side_by_side_and_an_axis(trained):
    train_vectors(trained, "ppmi", dim=8)
    tab = show_tab(trained, trained.study, trained.study.compare)
    enter(tab.box, "cat")
    settle(trained)
    assert [set(each.split()[:5]) for each in tab.lists.texts(2)] == [set(TOPICS[0][1:])] * 2
    assert "may be chance" in tab.caption.text()
    tab = show_tab(trained, trained.study, trained.study.axis)
    for box, text in zip(tab.boxes, ("cat", "piano", "dog goat horse", "drum harp"), strict=True):
        enter(box, text)
    settle(trained)
    assert (
        tab.table.texts(1) == list("XXXYY") and "p = 0.1, over all 10 splits" in tab.summary.text()
    )


def test_a_matrix_dropped_with_its_metadata_is_coloured_by_a_column(window, tmp_path):
    np.save(tmp_path / "m.npy", np.eye(3))
    (tmp_path / "names.csv").write_text("word\tkind\na\tx\nb\ty\nc\ty\n")
    drop(window, tmp_path / "names.csv", tmp_path / "m.npy")
    settle(window)
    choose(window.map.controls.colour, "column:kind")
    settle(window)
    assert window.map.cloud.scene.colouring.levels.tolist() == [1, 0, 0]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_tokens_stay_text_in_every_export(window, tmp_path, theme):
    window.commands[f"theme_{theme}"].trigger()
    (tmp_path / "v.txt").write_text("3 2\n<s> 1 0\n<b>&猫 1 1\n=1+1 -1 1\n", "utf-8")
    drop(window, tmp_path / "v.txt")
    settle(window)
    enter(window.query.box, "<s>")
    settle(window)
    for name in ("map.svg", "map.png"):
        save_figure(window, window.map.cloud, tmp_path / name)
    window.exports.save_table(window.query.results, tmp_path / "t.csv")
    window.exports.copy_table(window.query.results)
    settle(window)
    written = "".join("".join(ElementTree.parse(tmp_path / "map.svg").getroot().itertext()).split())
    assert all(token in written for token in ("<s>", "<b>&猫", "=1+1"))
    image = QImage(tmp_path / "map.png")
    assert (image.width(), image.pixelColor(2, 2).name()) == (1890, "#ffffff")  # 160 mm
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[2][0], float(rows[2][1])) == ("'=1+1", pytest.approx(-(0.5**0.5)))
    assert QApplication.clipboard().text().splitlines()[1].startswith("<b>&猫\t0.707")


def test_a_plot_exports_with_its_titles(trained, tmp_path):
    save_figure(trained, trained.training.loss, tmp_path / "loss.svg")
    settle(trained)
    assert {"epoch", "loss"} <= {
        (each.text or "").strip() for each in ElementTree.parse(tmp_path / "loss.svg").iter()
    }


def test_cancelling_a_slow_map_returns_to_the_one_before(trained):
    panel = trained.map
    choose(panel.controls.method, "tsne")
    settle(trained)
    before = panel.map.settings
    choose(panel.controls.method, "umap")
    wait_for(trained.status.question.isVisible)
    assert "This is t-SNE, until UMAP is ready" in panel.caption.text()
    click(trained.status.question.cancel_button)
    settle(trained)
    assert panel.map.settings == before == panel.resolved.layout(panel.inputs())

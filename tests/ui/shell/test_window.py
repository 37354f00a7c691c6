import itertools
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QTabBar

from explorer.model.maps.scene import Scene
from explorer.model.project.manifest import MANIFEST
from explorer.ui import start
from explorer.ui.shell.presets import PRESETS
from explorer.ui.widgets import theme
from explorer.ui.widgets.charts.point_cloud import PointCloud
from tests.ui.driving import LEFT, PLAIN, click, click_in_library, drop, fits, settle

pytestmark = pytest.mark.slow


def test_the_layout_is_remembered_and_can_be_reset(open_window):
    window = open_window()
    window.commands["layout_embeddings"].trigger()
    window.library.close()
    window.commands["layout_text"].trigger()
    assert set(window.layouts.in_front) == {"library", "corpus", "vocabulary"}
    window.close()
    again = open_window()
    again.commands["layout_embeddings"].trigger()
    assert set(again.layouts.in_front) == {"training", "map", "query"}
    again.commands["reset_layout"].trigger()
    assert set(again.layouts.in_front) == {"library", "map", "query"}


def test_every_layout_fits_a_small_window_and_opens_on_something(window):
    window.welcome()
    window.resize(1200, 700)
    for name, preset in PRESETS.items():
        window.layouts.switch(name)
        settle(window)
        assert not any(window.panels[each].is_empty for each in window.layouts.in_front)
        for each in preset.panels:
            window.layouts.add(each)
            settle(window)
            assert window.size().toTuple() == (1200, 700)
            assert window.rect().contains(window.panels[each].geometry()), each


def test_a_presentation_enlarges_the_diagram_and_leaves_no_trace(window):
    window.welcome()
    window.layouts.switch("sequences")
    window.lessons.close()
    settle(window)
    before = (window.layouts.in_front, window.font().pointSizeF())
    window.commands["present"].trigger()
    settle(window)
    assert window.isFullScreen() and set(window.layouts.in_front) == {"inspector", "step"}
    assert window.font().pointSizeF() > 1.3 * before[1]
    assert window.inspector.cell.diagram.height() > window.height() / 2
    window.commands["present"].trigger()
    settle(window)
    assert (window.layouts.in_front, window.font().pointSizeF()) == before


def test_a_presentation_has_room_for_a_lesson_and_names_an_analogys_plane(window):
    window.welcome()
    settle(window)
    window.workspace.selection.pick_expression("king - man + woman")
    settle(window)
    assert window.map.controls.method.currentText() == "Analogy"
    window.commands["present"].trigger()
    settle(window)
    assert window.lessons.widget().y() == 0
    window.map.set_state({})
    window.commands["present"].trigger()
    settle(window)
    assert window.lessons.widget().y() > 0
    assert window.map.controls.method.currentText() == "PCA"


def test_recent_files_and_the_library(trained, topics_file, tmp_path):
    (tmp_path / "other.txt").write_text("other words")
    drop(trained, tmp_path / "other.txt")
    settle(trained)
    click_in_library(trained, trained.workspace.entry("embedding").id)
    assert trained.workspace.corpus.name == topics_file.stem  # a model brings its corpus
    (recent,) = (each for each in trained.findChildren(QMenu) if each.title() == "Open &Recent")
    recent.aboutToShow.emit()
    newest, older = recent.actions()
    assert older.text() == str(topics_file)
    newest.trigger()
    settle(trained)
    assert trained.workspace.entry("corpus").name == "other (2)"


def test_a_damaged_project_does_not_stop_the_start(loaded, open_window):
    loaded.close()
    (loaded.workspace.project.folder / MANIFEST).write_text("{")
    again = open_window()
    assert "damaged" in again.library.notice.text() and again.workspace.corpus


def test_the_theme_reaches_the_plots(trained):
    for name, expected in (("dark", theme.DARK), ("light", theme.LIGHT)):
        trained.commands[f"theme_{name}"].trigger()
        settle(trained)
        assert trained.training.loss.grab().toImage().pixelColor(3, 3).name() == expected.surface


@pytest.mark.skipif(start.sys.platform != "linux", reason="about X11")
def test_a_missing_display_is_explained(monkeypatch, capsys):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert start.open_window(None) == 1
    assert "no display" in capsys.readouterr().err


def test_the_cloud_pans_zooms_hovers_and_fills_in_labels(qtbot):
    cloud = PointCloud("test")
    qtbot.addWidget(cloud)
    cloud.resize(600, 500)
    positions = np.random.default_rng(0).normal(size=(20_000, 2))
    cloud.show_scene(Scene(positions, np.arange(20_000), "词{}".format), refit=True)
    cloud.show()
    assert 0 in cloud.label_boxes()  # the most frequent word always has its label
    assert not any(a.intersects(b) for a, b in combinations(cloud.label_boxes().values(), 2))
    hidden = 19_999
    assert hidden not in cloud.label_boxes()
    place = cloud.position_of(hidden)
    cloud.zoom(3000, place)
    assert (cloud.position_of(hidden) - place).manhattanLength() < 0.01
    assert hidden in cloud.label_boxes()
    QTest.mousePress(cloud, LEFT, PLAIN, QPoint(10, 10))
    QTest.mouseMove(cloud, QPoint(40, 30))
    QTest.mouseRelease(cloud, LEFT, PLAIN, QPoint(40, 30))
    assert (cloud.position_of(hidden) - place - QPointF(30, 20)).manhattanLength() < 0.01
    QTest.mouseMove(cloud, cloud.position_of(hidden).toPoint())
    assert cloud.hovered == hidden
    with qtbot.waitSignal(cloud.picked) as picked:
        click(cloud, cloud.position_of(hidden).toPoint())
    assert picked.args == [hidden]


def test_each_layout_shows_its_own_tabs_and_no_others(window):
    for name in (*PRESETS, *PRESETS):
        window.layouts.switch(name)
        settle(window)
        bars = [e for e in window.findChildren(QTabBar) if e.parent() is window and e.isVisible()]
        shown = [list(map(bar.tabText, range(bar.count()))) for bar in bars if bar.y() >= 0]
        columns = (each for each in PRESETS[name].columns if len(each) > 1)
        assert sorted(shown) == sorted([window.panels[n].windowTitle() for n in e] for e in columns)


def test_panels_that_do_not_fit_side_by_side_become_tabs(trained):
    trained.layouts.switch("text")
    for panel in (trained.inside, trained.counts, trained.study):
        panel.toggleViewAction().trigger()
        settle(trained)
        boxes = [trained.panels[name].geometry() for name in trained.layouts.in_front]
        assert panel.is_in_view and fits(trained)
        assert not any(a.intersects(b) for a, b in itertools.combinations(boxes, 2))

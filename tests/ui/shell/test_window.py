from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from explorer.model.maps.scene import Scene
from explorer.model.project.manifest import MANIFEST
from explorer.ui import start
from explorer.ui.widgets import theme
from explorer.ui.widgets.charts.point_cloud import PointCloud
from tests.ui.driving import LEFT, PLAIN, click, click_in_library, drop, settle

pytestmark = pytest.mark.slow


def test_a_presentation_enlarges_the_diagram_and_leaves_no_trace(window):
    window.welcome()
    window.layouts.switch("sequences")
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


def test_a_presentation_hides_titles_and_names_an_analogys_plane(window):
    window.welcome()
    settle(window)
    window.workspace.selection.pick_expression("king - man + woman")
    settle(window)
    assert window.map.controls.method.currentText() == "Analogy"
    window.commands["present"].trigger()
    settle(window)
    assert window.query.widget().y() == 0
    window.map.set_state({})
    window.commands["present"].trigger()
    settle(window)
    assert window.query.widget().y() > 0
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

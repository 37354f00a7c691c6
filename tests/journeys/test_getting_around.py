"""Layouts, presentation, themes, languages and lessons, as the screen shows them."""

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QTabBar

from explorer.ui.shell.presets import PRESETS
from explorer.ui.widgets.pointer import Pointer
from explorer.ui.widgets.theme import DARK, LIGHT
from tests.journeys.person import count_of

pytestmark = pytest.mark.slow


def see_layout(person, name):
    person.wait_for(lambda w: w.layouts.current == name)
    person.look(name)
    assert person.ask(lambda w: w.layouts.main.isVisible() and w.layouts.tab_row.isVisible())
    return person.pixels(lambda w: w.layouts.main.pages or w.map.cloud)


def tab_sizes(window):
    bars = (each for each in window.findChildren(QTabBar) if each.isVisible() and each.y() >= 0)
    return {
        bar.tabText(at): (bar.tabRect(at).size().toTuple(), bar.height(), bar.font().pointSizeF())
        for bar in bars
        for at in range(bar.count())
    }


def test_every_layout_by_mouse_and_by_key(person):
    person.start()
    person.look("first start")
    by_mouse = {}
    for name in reversed(PRESETS):  # Documents adds a column, which Text lists
        person.click(lambda w, name=name: w.commands[f"layout_{name}"])
        by_mouse[name] = see_layout(person, name)
    for number, name in enumerate(PRESETS, 1):
        person.press(f"ctrl+{number}")
        assert np.array_equal(see_layout(person, name), by_mouse[name])
    person.quit()


def test_presentation_and_back(person):
    def visit_layouts():
        sizes = {}
        for number, name in enumerate(PRESETS, 1):
            person.press(f"ctrl+{number}")
            person.wait_for(lambda w, name=name: w.layouts.current == name)
            person.look(name)
            sizes[name] = person.ask(tab_sizes)
        return sizes

    person.start()
    before = visit_layouts()
    size = person.pixels().shape
    person.press("F11")
    person.wait_for(lambda w: w.size() == w.screen().size())
    presented = visit_layouts()
    assert presented["counts"]["TF-IDF"][0][0] > before["counts"]["TF-IDF"][0][0]
    person.press("Escape")
    person.wait_for(lambda w: w.size().toTuple() == size[1::-1])
    assert visit_layouts() == before
    person.quit()


def test_a_change_of_theme_and_of_language(person):
    def share_of(colour):
        pixels = person.pixels()
        return count_of(colour, pixels) / pixels[..., 0].size

    person.start()
    person.look("light")
    assert share_of(LIGHT.surface) > 0.4
    person.pick_from_menu("theme_dark")
    person.wait_for(lambda w: w.commands["theme_dark"].isChecked())
    person.look("dark")
    assert share_of(DARK.surface) > 0.4 and share_of(LIGHT.surface) < 0.001
    in_english = person.pixels(lambda w: w.menuBar())
    person.pick_from_menu("language_zh-Hans")
    person.wait_for(lambda w: w.map.windowTitle() == "地图" and w.isActiveWindow())
    person.look("in Chinese")
    assert not np.array_equal(person.pixels(lambda w: w.menuBar()), in_english)
    assert share_of(DARK.surface) > 0.4
    person.press("ctrl+2")
    see_layout(person, "counts")
    person.quit()


def test_a_lesson_begun_during_start_up_and_then_closed(person):
    person.start()
    person.click(lambda w: w.start_here.ways["learn"])
    assert not person.ask(lambda w: w.status.is_warm)
    person.wait_for(lambda w: w.lessons.steps.step == 0)
    person.look("the first step")
    said = person.ask(lambda w: w.lessons.steps.text.text())
    assert "Setting the scene" not in said and len(said) > 80
    assert person.ask(lambda w: w.player.view.isVisible() and w.layouts.current != "embeddings")
    assert person.ask(lambda w: w.workspace.corpus.name) != "State of the Union"
    while not person.ask(lambda w: bool(w.findChildren(Pointer))):
        said = person.ask(lambda w: w.lessons.steps.text.text())
        person.click(lambda w: w.lessons.steps.forward)
        person.wait_for(lambda w, said=said: w.lessons.steps.text.text() != said)
        person.look("the next step")
    assert count_of(LIGHT.highlight, person.pixels(lambda w: w.findChild(Pointer))[1:2]) > 100

    person.click(lambda w: w.lessons.findChild(QAbstractButton, "qt_dockwidget_closebutton"))
    person.wait_for(lambda w: w.lessons.isHidden())
    person.look("without the lesson")
    longest_line = (person.pixels() == QColor(LIGHT.highlight).getRgb()[:3]).all(2).sum(1).max()
    assert longest_line < 100
    person.quit()

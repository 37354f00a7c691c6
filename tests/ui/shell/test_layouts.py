"""The window shows one picture, one row of tabs, and nothing that is idle."""

from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QTabBar

from explorer.model.analyses.registry import ANALYSES
from explorer.model.project.demos import own_demos
from explorer.model.project.files.migrations import migrated
from explorer.ui.files.demos import demo_entry
from explorer.ui.shell.presets import MOST_TABS, PRESETS
from explorer.ui.shell.toolbar import Toolbar
from tests.ui.driving import (
    choose,
    click,
    drop,
    enter,
    errors,
    fits,
    settle,
    share_of_the_window,
    train_network,
    wait_for,
)


def titles(window):
    bar = window.layouts.tab_row.bar
    return list(map(bar.tabText, range(bar.count())))


def click_tab(window, title):
    bar = window.layouts.tab_row.bar
    click(bar, bar.tabRect(titles(window).index(title)).center())
    settle(window)


def every_view(window):
    """Click through the tabs and their switches, and yield the name of each view."""
    for title in titles(window):
        click_tab(window, title)
        yield window.layouts.main.view
        for switch in list(window.layouts.tab_row.switches.values()):
            if switch.isVisible():
                click(switch)
                settle(window)
                yield window.layouts.main.view


def pick_item(window, entry):
    box = window.findChild(Toolbar).item
    choose(box, entry.id)
    box.activated.emit(box.currentIndex())
    settle(window)


def test_every_analysis_has_a_place_among_at_most_28_tabs():
    tabs = [tab for preset in PRESETS.values() for tab in preset.tabs]
    concordances_own = 4
    assert len(tabs) + concordances_own <= 28
    assert max(len(preset.tabs) for preset in PRESETS.values()) <= MOST_TABS
    panels = {name for preset in PRESETS.values() for name in preset.panels}
    assert all(name in panels or any(name in tab for tab in tabs) for name in ANALYSES)


@pytest.mark.slow
def test_the_first_screen_is_the_atlas_with_an_answer_and_every_tab_works(window):
    window.welcome()
    settle(window)
    assert set(window.layouts.in_front) == {"map", "welcome", "query"}
    assert share_of_the_window(window.map.cloud) >= 0.5
    assert window.map.resolved.method == "tsne" and "jazz" in window.query.results.texts(0)
    click(window.start_here.ways["explore"])
    assert set(window.layouts.in_front) == {"map", "query"}
    window.resize(1200, 700)
    seen = set()

    def look_at_every_view():
        for view in every_view(window):
            seen.add(view)
            panels = [window.panels[name] for name in window.layouts.in_front]
            assert fits(window) and window.size().toTuple() == (1200, 700), view
            assert not any(
                a.geometry().intersects(b.geometry()) for a, b in combinations(panels, 2)
            )
            assert not errors(window) and not any(panel.is_empty for panel in panels), view
            controls = [*window.findChildren(QAbstractButton), *window.findChildren(QComboBox)]
            dead = [each for each in controls if each.isVisible() and not each.isEnabled()]
            assert not dead, (view, [each.accessibleName() or each.text() for each in dead])
            bars = (each for each in window.findChildren(QTabBar) if each.isVisible())
            assert max(bar.count() for bar in bars) <= MOST_TABS

    for name in PRESETS:
        window.commands[f"layout_{name}"].trigger()
        settle(window)
        # The question that nobody asked must not steer the views of the corpus.
        assert bool(window.workspace.selection.terms) == (name == "embeddings")
        look_at_every_view()
    window.layouts.switch("sequences")
    assert {"translation", "sentiment", "transformer"} <= set(own_demos())
    for key in ("translation", "sentiment", "transformer"):
        pick_item(window, demo_entry(window.workspace.project, key))
        look_at_every_view()
    assert {"compare-networks", "heads", "context", "beam", "attribution", "passages"} <= seen
    pick_item(window, demo_entry(window.workspace.project, "memory"))
    assert window.layouts.in_front == ["experiments"]


def test_a_dock_with_nothing_to_say_is_not_shown(window, topics_file):
    for name, preset in PRESETS.items():
        window.layouts.switch(name)
        assert window.layouts.in_front == [next(iter(preset.mains))]
    window.layouts.switch("counts")
    drop(window, topics_file)
    settle(window)
    assert set(window.layouts.in_front) == {"corpus", "vocabulary"}
    assert window.corpus.view == "preview" and window.counts.view == "tfidf"


def test_ones_own_models_open_on_their_results(trained):
    assert {"map", "query"} <= set(trained.layouts.in_front)
    assert len(trained.query.results.texts(0)) >= 5
    train_network(trained, "lm", epochs=1, hidden=8)
    assert trained.inspector.view == "results" and not trained.step.equations.isVisible()
    assert len(trained.inspector.results.writer.text.toPlainText().split()) > 10
    click_tab(trained, "Cell")
    assert trained.inspector.cell.diagram.isVisible() and trained.step.equations.isVisible()


def test_word_axes_lead_to_their_scores_and_back(trained):
    a, b = trained.workspace.model.vectors.words[:2]
    choose(trained.map.controls.method, "axes")
    settle(trained)
    enter(trained.map.controls.axes[0], f"{a} - {b}")
    click(trained.map.controls.scores)
    settle(trained)
    assert trained.study.axis.settings.words[:2] == (a, b)
    order = trained.study.axis.table.texts(0)
    assert order.index(a) < order.index(b)
    assert titles(trained)[trained.layouts.tab_row.bar.currentIndex()] == "Map"
    click(trained.layouts.tab_row.switches["axis"])
    assert trained.map.is_in_view


def test_the_arrow_keys_keep_going_along_the_tabs(trained):
    bar = trained.layouts.tab_row.bar
    trained.activateWindow()
    bar.setFocus()
    views = []
    for _tab in range(bar.count() - 1):
        QTest.keyClick(trained.focusWidget(), Qt.Key.Key_Right)
        settle(trained)
        views.append(trained.layouts.main.view)
    assert views == ["word-list", "compare-vectors", "evaluate", "network", "skipgram-update"]


def test_the_panels_are_remembered_torn_off_and_reset(trained, open_window):
    trained.query.close()
    trained.commands["library"].trigger()
    assert set(trained.layouts.in_front) == {"library", "map"}
    trained.close()
    again = open_window()
    assert set(again.layouts.in_front) == {"library", "map"}
    again.map.setFloating(True)
    again.layouts.switch("counts")
    assert set(again.layouts.in_front) == {"library", "map", "counts"}
    again.layouts.switch("embeddings")
    again.commands["reset_layout"].trigger()
    assert set(again.layouts.in_front) == {"map", "query"} and not again.map.isFloating()


@pytest.mark.slow
def test_a_change_of_language_on_the_first_screen_starts_it_again_in_that_language(open_window):
    window = open_window()
    wanted = []
    window.reopen_wanted.connect(wanted.append)
    window.welcome()
    wait_for(lambda: window.query.results.texts(0) if window.query.result else None)
    window.set_language("zh-Hans")  # a question about its running jobs would block here
    assert wanted == [True]
    again = open_window()
    again.welcome()
    settle(again)
    assert again.workspace.selection.word == "音乐" and again.start_here.isVisible()


def test_a_presentation_shows_its_way_out(trained):
    trained.commands["present"].trigger()
    settle(trained)
    trained.showNormal()
    trained.resize(1366, 768)
    settle(trained)
    assert trained.findChild(Toolbar).widgetForAction(trained.commands["present"]).isVisible()


def test_a_saved_view_of_the_what_if_tab_opens_its_panel(tmp_path):
    views = {"inspector": {"tab": "what-if"}, "step": {"action": "i=0"}}
    place = {"front": ["inspector", "step"], "views": views}
    manifest = {"format": 2, "entries": [], "notes": {"views": {"mine": {"place": place}}}}
    assert migrated(tmp_path, manifest)["notes"]["views"]["mine"]["place"] == {
        "front": ["inspector", "step", "what-if"],
        "views": {"inspector": {}, "what-if": {"action": "i=0"}},
    }

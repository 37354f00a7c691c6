"""The window keeps a person's place, and nothing in the background takes it from them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from explorer import model as ws
from explorer.model.analyses.running import analyses_at
from explorer.model.project.demos import demo_path
from explorer.model.project.files.migrations import migrated
from explorer.model.project.manifest import MANIFEST
from explorer.ui.files.demos import open_demos
from tests.ui.driving import (
    PLAIN,
    choose,
    click,
    click_in_library,
    drop,
    enter,
    fill,
    save_view,
    settle,
    show_tab,
    trigger,
    wait_for,
)

pytestmark = pytest.mark.slow

SENTENCE = "i was born in france. my father cooked well. i speak"


@pytest.fixture
def dated(tmp_path):
    path = tmp_path / "dated.csv"
    rows = (
        f"{2000 + n % 6},the cat and the dog chase a {['ball', 'bird'][n % 2]}" for n in range(60)
    )
    path.write_text("year,text\n" + "\n".join(rows))
    return path


def ask_everywhere(window, dated):
    drop(window, dated, demo_path("lstm"))
    settle(window)
    slices = show_tab(window, window.counts, window.counts.slices)
    enter(slices.box, "ball")
    enter(slices.slices[0].box, "year = 2001")
    show_tab(window, window.inspector, window.inspector.heat_maps)
    window.workspace.inspection.read(SENTENCE)
    settle(window)
    window.workspace.inspection.go(step=4)
    fill(window.training.forms["glove"], dim=37)
    window.layouts.reveal("map")
    enter(window.query.box, "cat - dog + piano")
    settle(window)
    choose(window.map.controls.method, "axes")
    for box, text in zip(window.map.controls.axes[:2], ("cat - piano", "dog - harp"), strict=True):
        enter(box, text)
    settle(window)


@pytest.mark.parametrize("is_a_colleague", [False, True])
def test_every_question_is_found_again(
    trained, open_window, dated, tmp_path, monkeypatch, is_a_colleague
):
    ask_everywhere(trained, dated)
    positions = trained.map.cloud.scene.positions
    if is_a_colleague:
        trained.archives.pack(tmp_path / "ours.wordscope")
        settle(trained)
    trained.close()
    if is_a_colleague:
        monkeypatch.setenv("WORDSCOPE_HOME", str(tmp_path / "theirs"))
    again = open_window()
    if is_a_colleague:
        drop(again, tmp_path / "ours.wordscope")
        wait_for(lambda: again.workspace.model)
        settle(again)
    assert again.map.is_in_view and again.query.box.text() == "cat − dog + piano"
    assert np.allclose(again.map.cloud.scene.positions, positions)
    if is_a_colleague:  # a pack has only what was on the screen
        kept = json.dumps(again.workspace.project.manifest.notes)
        assert "year = 2001" not in kept and SENTENCE not in kept
        return
    assert again.training.forms["glove"].value().dim == 37
    again.layouts.switch("counts")
    settle(again)
    slices = again.counts.pages.currentWidget()
    a, b = slices.slices
    assert (slices.box.text(), a.box.text(), b.size.text()[:2]) == ("ball", "year = 2001", "30")
    again.layouts.switch("sequences")
    settle(again)
    assert again.inspector.heat_maps.isVisible()
    assert (again.inspector.text.text(), again.workspace.inspection.cursor.step) == (SENTENCE, 4)


def test_a_saved_view_brings_back_its_own_text(trained, dated):
    tab = show_tab(trained, trained.counts, trained.counts.cooccurrence)
    enter(tab.box, "cat piano")
    save_view(trained, "<b>pets", "for Monday")
    first = trained.workspace.corpus.name
    enter(tab.box, "dog")
    drop(trained, dated)
    settle(trained)
    trained.library.search.setText("monday")
    click_in_library(trained, "view:<b>pets")
    assert trained.library.tree.topLevelItemCount() == 1
    assert (trained.workspace.corpus.name, tab.isVisible()) == (first, True)
    assert tab.box.text() == "cat piano"


def test_a_report_has_no_advice_on_clicking(trained, tmp_path):
    enter(show_tab(trained, trained.counts, trained.counts.cooccurrence).box, "cat piano")
    save_view(trained, "counts")
    assert "Click a cell" in trained.counts.cooccurrence.formula.text()
    show_tab(trained, trained.inside, trained.inside.network)
    save_view(trained, "network")
    trained.reporting.write(tmp_path / "report.html")
    settle(trained)
    text = (tmp_path / "report.html").read_text("utf-8")
    assert "Rows are the centre word" in text and "W holds" in text and "Click" not in text


def test_a_map_by_meaning_of_version_2_gets_the_one_network_that_fits():
    entries = [
        {"id": "a", "content": "network", "summary": {"kind": "classifier"}},
        {"id": "b", "content": "network", "summary": {"kind": "encoder", "hash": "1f"}},
    ]
    place = {"items": ["c"], "views": {"map": {"scope": "document-meanings"}}}
    saved = {"format": 2, "entries": entries, "notes": {"views": {"v": {"place": place}}}}
    assert migrated(Path(), saved)["notes"]["views"]["v"]["place"]["items"] == ["c", "b"]


def test_the_windows_of_version_2_go_to_the_analyses_that_use_them():
    views = {
        "counts": {"tab": "ratios", "window": {"window": "2", "side": "left", "weighting": "flat"}},
        "ratios": {"a": "ice", "source": ""},
        "concordance": {"query": "ice", "tab": "collocates", "form": None},
        "collocates": {"window": 7, "fewest": 1},
    }
    place = {"front": ["counts", "concordance"], "views": views}
    saved = {"format": 2, "entries": [], "notes": {"views": {"v": {"place": place}}}}
    assert analyses_at(migrated(Path(), saved)["notes"]["views"]["v"]["place"]) == [
        ws.RatiosAnalysis(a="ice", counting=ws.WindowSettings(window=2, side="left")),
        ws.ConcordanceAnalysis(query="ice", tab="collocates", window=7, fewest=1),
    ]


def test_a_view_of_version_1_opens(window, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "formats" / "1", tmp_path / "old")
    saved = json.loads((folder / MANIFEST).read_text("utf-8"))
    model = next(each["id"] for each in saved["entries"] if each["name"] == "skipgram")
    settings = {"scope": "isolated", "method": "pca", "components": [1, 2], "axes": ["", ""]}
    settings |= {"seed": 1, "neighbours": 15, "isolated": ["黛玉", "宝玉", "book"], "colour": None}
    view = {
        "map": settings,
        "query": [[1, "book"]],
        "selection": ["宝玉"],
        "viewpoint": [[1, 2], 30],
    }
    saved["notes"][f"views of {model}"] = {"three": view}
    (folder / MANIFEST).write_text(json.dumps(saved))
    window.projects.open(folder)
    click_in_library(window, "view:three")
    assert (window.workspace.entry("embedding").id, window.query.box.text()) == (model, "book")
    assert (len(window.map.map.settings.isolated), window.map.cloud.centre.tolist()) == (3, [1, 2])
    assert window.workspace.selection.group == ["宝玉"]


def test_a_pack_leaves_out_an_item_and_the_views_that_quote_it(trained, tmp_path):
    save_view(trained, "of the model")
    trained.layouts.switch("counts")
    save_view(trained, "of the text")
    trained.archives.pack(tmp_path / "a.wordscope", [trained.workspace.entry("embedding").id])
    settle(trained)
    drop(trained, tmp_path / "a.wordscope")
    wait_for(lambda: len(trained.workspace.project.entries) == 1)
    project = trained.workspace.project
    assert (list(project.notes("views")), project.problems) == (["of the text"], [])
    assert len(list(project.folder.glob("*.safetensors"))) == 1


def test_the_map_outlasts_a_training_in_the_background_and_a_right_click(trained):
    workspace = trained.workspace
    first = workspace.entry("embedding")
    said = []
    workspace.announced.connect(said.append)
    trained.train(False)
    workspace.open_entry(first)
    settle(trained)
    trained.map.cloud.pan(30, 40)
    centre = trained.map.cloud.centre
    second = workspace.project.listed("embedding")[1]
    assert second.name in said[-1]
    tree = trained.library.tree
    place = tree.visualItemRect(trained.library.item(second.id)).center()
    QTest.mouseClick(tree.viewport(), Qt.MouseButton.RightButton, PLAIN, place)
    for menu in trained.library.findChildren(QMenu):
        menu.close()
    trigger(trained.library.menu_for(second.id), "Copy as Command")
    settle(trained)
    assert workspace.entry("embedding") == first
    assert np.array_equal(trained.map.cloud.centre, centre)


def test_a_missing_word_offers_the_vectors_that_have_it(trained):
    own = trained.workspace.entry("embedding")
    open_demos(trained.workspace, ["english"], replaces=True)
    settle(trained)
    enter(trained.query.box, "paris")
    settle(trained)
    trained.workspace.selection.pick_group(["paris", "cat"])
    click_in_library(trained, own.id)
    assert (trained.query.box.text(), trained.workspace.selection.group) == ("", ["cat"])
    enter(trained.query.box, "paris")
    settle(trained)
    click(trained.query.elsewhere)
    settle(trained)
    assert "london" in trained.query.results.texts(0)


def test_an_error_names_no_flag_and_goes_when_dismissed_or_outdated(trained):
    notice = trained.training.notice
    fill(trained.training.forms["skipgram"], dim=10**6)
    trained.train(False)
    assert notice.isVisible() and "--" not in notice.text()
    click(notice.close_button)
    assert not notice.isVisible()
    trained.train(False)
    assert notice.isVisible()
    trained.workspace.open_entry(trained.workspace.entry("corpus"))
    assert not notice.isVisible()


def test_a_change_of_language_keeps_undo_delete_and_the_place(trained, open_window):
    model = trained.workspace.entry("embedding")
    enter(show_tab(trained, trained.counts, trained.counts.cooccurrence).box, "cat piano")
    trained.projects.delete(model)
    settle(trained)
    trained.close()
    again = open_window(trained.projects.deleted)  # as `show_window` does
    assert again.counts.cooccurrence.box.text() == "cat piano"
    again.projects.undo_delete()
    settle(again)
    assert again.workspace.project.load(model).kind == "skipgram"

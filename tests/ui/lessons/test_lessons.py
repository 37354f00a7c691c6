"""The lessons, played in the window."""

import json
import socket
import threading

import pytest
from PySide6.QtCore import QPoint

from explorer.model.base.progress import Progress
from explorer.model.lessons.files import lesson_folder
from explorer.model.lessons.questions import agrees
from explorer.ui.state.jobs import Job
from explorer.ui.state.preferences import Preferences
from explorer.ui.widgets.pointer import Pointer
from tests.ui.driving import (
    choose,
    click,
    drop,
    enter,
    errors,
    fill,
    fits,
    settle,
    share_of_the_window,
    wait_for,
)
from tests.ui.lessons.claims import CLAIMS, Scene
from tests.ui.lessons.driving import begin, onwards, said, sign_in

pytestmark = pytest.mark.slow

MINE = """
title = "Mine"

[[step]]
say = "<b>看 **this** `x_t`, a_b and 2 * 3 * 4"
corpus = "a b a c"
show = "cooccurrence"
window = 1
words = ["a b c"]

[[step]]
say = "=How often is b beside a?"

[step.ask]
pick = [1, 2]
answer = "formula"
say = "Twice."

[[step]]
say = "The end"
"""


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
@pytest.mark.parametrize("name", CLAIMS)
def test_each_step_shows_what_it_says_offline(open_window, monkeypatch, name, language):
    def refuse(*_arguments):
        raise AssertionError("a network connection was attempted")

    for method in ("connect", "connect_ex", "sendto", "bind"):
        monkeypatch.setattr(socket.socket, method, refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    preferences = Preferences(None)
    preferences.setValue("language", language)
    preferences.sync()
    window = open_window()
    false = []

    def check(key, step):
        settle(window)
        assert fits(window) and (not errors(window) or (name, key) == ("06-subwords", "1"))
        assert sum(e.isVisible() for e in window.findChildren(Pointer)) == ("point" in step)
        if step.get("point", "").endswith("figure"):
            (pointer,) = (each for each in window.findChildren(Pointer) if each.isVisible())
            wait_for(lambda: share_of_the_window(pointer) >= 0.5, seconds=5)
        if ("show" in step or "answer" in step) and not CLAIMS[name][key](Scene(window)):
            false.append(key)

    panel = begin(window, name)
    for at, step in enumerate(panel.lesson.steps, 1):
        if at > 1:
            click(panel.forward)
        check(str(at), step)
        if "ask" in step:
            if panel.missing_height > 0:
                false.append(f"{at} hides {panel.missing_height} pixels of its question")
            click(panel.checked.reveal)
            check(f"{at}?", step["ask"])
            found = panel.attempt.found
            choices = step["ask"].get("choices", [])
            assert found and sum(agrees(e, found) for e in choices) == bool(choices)
    assert not false
    assert len(CLAIMS) == len(window.lessons.lessons)


def test_a_step_shows_only_what_it_speaks_of_until_more_is_wanted(window):
    panel = begin(window, "11-lstm")
    settle(window)
    cell, tabs = window.inspector.cell, window.layouts.tab_row
    assert set(window.layouts.in_front) == {"inspector", "lessons"}
    assert cell.diagram.isVisible() and not (cell.unrolled.isVisible() or tabs.isVisible())
    click(panel.everything, QPoint(5, panel.everything.height() // 2))
    settle(window)
    assert window.step.isVisible() and cell.unrolled.isVisible() and tabs.isVisible()
    click(panel.everything, QPoint(5, panel.everything.height() // 2))
    settle(window)
    assert not cell.unrolled.isVisible()
    window.lessons.close()
    settle(window)
    assert window.step.isVisible() and cell.unrolled.isVisible() and tabs.isVisible()


def test_a_step_is_not_said_before_it_is_shown(window):
    is_over = threading.Event()

    def work():
        while not is_over.wait(0.02):
            yield Progress("")

    window.workspace.trainings.queue.submit(Job(work))
    panel = begin(window, "11-lstm")
    panel.go(3)
    wait_for(lambda: "shut every forget gate" in said(window))  # it needs no training
    assert window.workspace.inspection.cursor.trace.changes[0].name == "f"
    begin(window, "04-arithmetic")
    wait_for(lambda: "Waiting for “Skip-gram" in said(window))
    panel.advance()
    assert panel.step == 0 and not panel.forward.isEnabled()
    assert not panel.progress.of(panel.lesson).seen
    is_over.set()
    settle(window)
    assert panel.forward.isEnabled()
    assert said(window).startswith("These vectors were learnt") and window.workspace.model


def test_a_teachers_lesson_asks_is_remembered_and_makes_a_handout(open_window, tmp_path):
    window = open_window()
    (tmp_path / "mine.toml").write_text(MINE, "utf-16")
    drop(window, tmp_path / "mine.toml")
    sign_in(window, "Ann", "1")
    assert said(window) == "<b>看 this xt, a_b and 2 * 3 * 4"
    onwards(window)
    enter(window.lessons.steps.checked.typed, "３")
    settle(window)
    assert said(window).endswith("✗ Not ３, but 2. Twice.")
    window.close()
    window = open_window()
    panel = window.lessons
    assert (panel.lesson.title, panel.steps.forward.text()) == ("Mine", "Start")
    onwards(window)
    click(panel.sign_in.as_before)
    settle(window)
    assert said(window).endswith("✗ Not ３, but 2. Twice.")
    window.reporting.write_handout(tmp_path / "handout.html")
    wait_for((tmp_path / "handout.html").exists)
    settle(window)
    handout = (tmp_path / "handout.html").read_text("utf-8")
    assert (handout.count("<h2>"), handout.count("<img")) == (3, 1)
    assert "&lt;b&gt;看 <b>this</b>" in handout and "Twice" not in handout
    assert panel.steps.step == 1
    for step, is_ticked in ((1, False), (2, True), (0, True)):
        panel.steps.go(step)
        settle(window)
        assert panel.title.currentText().endswith("✓") == is_ticked


def test_what_the_last_release_kept_in_the_preferences_is_taken_over(open_window):
    preferences = Preferences(None)
    kept = {"02-tfidf.toml": [0, {}], "04-arithmetic.toml": [2, {"0": ["prince", "queen"]}]}
    preferences.setValue("lessons", json.dumps(kept))
    preferences.setValue("lessons_finished", ["01-one-hot.toml"])
    preferences.sync()
    open_window().close()
    assert not Preferences(None).contains("lessons")
    window = open_window()
    window.layouts.add("lessons")
    panel = window.lessons
    assert panel.title.itemText(0).endswith("✓") and panel.lesson.name == "04-arithmetic.toml"
    (attempt,) = panel.progress.of(panel.lesson).attempts(next(iter(panel.lesson.questions)))
    assert (attempt.given, attempt.found) == ("prince", "queen")
    assert (panel.steps.forward.text(), panel.progress.of(panel.lesson).step) == ("Continue", "3")


def test_a_step_shows_the_same_whatever_was_done_before(window, tmp_path):
    (tmp_path / "mine.toml").write_text(MINE, "utf-8")
    drop(window, tmp_path / "mine.toml")
    sign_in(window, "Ann", "1")
    tab = window.counts.cooccurrence
    as_written = tab.heat_map.grid.values.tolist()
    for is_answering in (False, True):
        choose(tab.measure, "probability")
        enter(tab.box, "c a")
        fill(window.counts.window_form, window=3, side="left")
        settle(window)
        if is_answering:
            enter(window.lessons.steps.checked.typed, "2")
        else:
            window.lessons.steps.go(1)
        settle(window)
        assert tab.heat_map.grid.values.tolist() == as_written == [[0, 2, 1], [2, 0, 0], [1, 0, 0]]
    assert "✓" in said(window)


def test_lessons_travel_in_a_packed_project(window, tmp_path):
    lesson_folder().mkdir()
    (lesson_folder() / "mine.toml").write_text(MINE, "utf-8-sig")
    (tmp_path / "dropped.toml").write_text(MINE.replace("Mine", "Dropped"), "utf-8")
    drop(window, tmp_path / "dropped.toml")
    settle(window)
    window.archives.pack(tmp_path / "class.wordscope")
    settle(window)
    (lesson_folder() / "mine.toml").unlink()
    drop(window, tmp_path / "class.wordscope")
    settle(window)
    assert {each.title for each in window.lessons.lessons[: -len(CLAIMS)]} == {"Mine", "Dropped"}


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ('"cooccurrence"', '"nowhere"', "show (Step 1)"),
        ('answer = "formula"', "", "ask.answer (Step 2)"),
        ("window = 1", 'train = "glove"\nsettings = { dim = 0 }', "settings (Step 1)"),
        ('"cooccurrence"', '"map"\nset = { dims = "many" }', "set.dims (Step 1)"),
        ("pick = [1, 2]", 'set = { mesure = "probability" }', "ask.set.mesure (Step 2)"),
        ("window = 1", 'set = { measure = "probabilty" }', "set.measure (Step 1)"),
        ("window = 1", "window = 0", "window (Step 1)"),
    ],
)
def test_a_faulty_lesson_names_the_key(window, tmp_path, right, wrong, named):
    (tmp_path / "bad.toml").write_text(MINE.replace(right, wrong), "utf-8")
    drop(window, tmp_path / "bad.toml")
    settle(window)
    assert f"Check: {named}" in errors(window)[0]

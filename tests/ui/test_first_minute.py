"""The first start, the lessons, the languages and the keyboard."""

import socket
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from explorer.model import trace
from explorer.model.lessons import lesson_files, lesson_folder
from explorer.model.project.demos import DEMOS, demo_path
from explorer.model.project.entries import read_item
from explorer.ui.panels.map import scenes
from explorer.ui.shell.help import Help
from explorer.ui.shell.layouts import PRESETS
from explorer.ui.widgets.forms.setting_fields import Field
from explorer.ui.widgets.notice import Notice
from tests.ui.driving import click, drop, settle, wait_for


def errors(window):
    notices = window.findChildren(Notice)
    return [
        each.text() for each in notices if each.isVisible() and each.property("role") == "error"
    ]


def fits(window):
    panels = (window.panels[name] for name in window.layouts.in_front)
    return all(window.rect().contains(panel.geometry()) for panel in panels)


def play(window, lesson):
    """Yields after each step."""
    window.layouts.add("lessons")
    window.lessons.title.setCurrentIndex(lesson)
    window.lessons.go(0)
    for at in range(len(window.lessons.lessons[lesson].steps)):
        if at:
            click(window.lessons.forward)
        settle(window, 240)
        assert not errors(window)
        yield at


def test_the_first_start_opens_a_ready_project(window, open_window, monkeypatch):
    monkeypatch.setattr(scenes, "lay_out", None)  # the demos bring their atlases
    assert window.is_first_start
    window.welcome()
    settle(window)
    assert len(window.map.cloud.name_boxes()) >= 10
    click(window.query.examples.buttons["king − man + woman"])
    settle(window)
    assert "queen" in window.query.results.texts(0)[:3]
    window.close()
    assert not open_window().is_first_start


def test_the_demos_are_small_credited_and_work():
    assert sum(demo_path(key).stat().st_size for key in DEMOS) < 25_000_000
    demos = {key: read_item(demo_path(key)) for key in DEMOS}
    assert all(each.record.credit or each.kind == "recall" for each in demos.values())
    translator = demos["translation"]
    critic = demos["sentiment"]
    assert "书" in translator.target.decode(trace(translator, "I want to buy a book.").outputs)
    assert (
        len({trace(critic, text).outputs[-1] for text in ("a dull mess", "warm and moving")}) == 2
    )


@pytest.mark.parametrize("language", ["en", "zh-Hant"])
def test_every_lesson_plays_through_without_the_network(open_window, monkeypatch, language):
    def refuse(*_arguments):
        raise AssertionError("a network connection was attempted")

    for name in ("connect", "connect_ex", "sendto", "bind"):
        monkeypatch.setattr(socket.socket, name, refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    open_window().set_language(language)
    window = open_window()
    # The real experiments, but short ones.
    memory = window.experiments.run_memory
    experiments = window.experiments
    monkeypatch.setattr(experiments, "run_memory", lambda: memory((5,)))
    monkeypatch.setattr(
        experiments,
        "run_bottleneck",
        partial(experiments.run_bottleneck, epochs=1, hidden=8, batch=512),
    )
    seen = {}
    # The later lessons act alike in every language, and take the longest.
    for lesson, path in enumerate(lesson_files()[: None if language == "en" else 6]):
        for step in play(window, lesson):
            trace_now = window.workspace.inspection.trace
            seen[path.stem, step] = (
                window.query.results.texts(0)[:1],
                trace_now and trace_now.changes,
            )
            assert fits(window)
    assert len(window.lessons.lessons) == 12
    assert [seen["04-arithmetic", step][0] for step in (0, 1)] == [["queen"], ["king"]]
    assert language != "en" or seen["09-lstm", 3][1][0].name == "f"


def test_a_teachers_lesson(window, tmp_path):
    lesson_folder().mkdir()
    lesson = 'title = "Mine"\n[[step]]\nsay = "<b>看"\ncorpus = "a b"\nshow = "ratios"\n'
    (lesson_folder() / "mine.toml").write_text(lesson, "utf-8-sig")
    assert list(play(window, 12)) == [0]
    assert (window.lessons.text.text(), window.counts.ratios.isVisible()) == ("<b>看", True)
    (tmp_path / "bad.toml").write_text(lesson.replace("ratios", "nowhere"), "utf-8")
    drop(window, tmp_path / "bad.toml")
    settle(window)
    assert "Check: show" in errors(window)[0]


@pytest.mark.parametrize(("language", "words"), [("zh-Hans", "词向量"), ("zh-Hant", "詞向量")])
def test_the_language_is_switched(open_window, language, words):
    open_window().commands[f"language_{language}"].trigger()
    assert open_window().commands["layout_embeddings"].text() == words


def test_every_control_has_a_name_and_takes_the_keyboard(window):
    kinds = (
        QAbstractButton,
        QComboBox,
        QLineEdit,
        QPlainTextEdit,
        QSlider,
        QAbstractSpinBox,
        QAbstractItemView,
    )
    for panel in window.panels.values():
        for each in panel.widget().findChildren(QWidget):
            is_a_part = each.window() is not window or isinstance(each.parent(), (*kinds, QTabBar))
            if isinstance(each, kinds) and not is_a_part:
                name = each.accessibleName() or (isinstance(each, QAbstractButton) and each.text())
                assert name and each.focusPolicy() & Qt.FocusPolicy.TabFocus, (
                    panel.objectName(),
                    each,
                )
    assert all(each.toolTip() for each in window.findChildren(Field))


def test_the_text_size_is_adjustable_and_every_layout_still_fits(trained):
    before = trained.query.box.fontMetrics().height()
    for _ in range(2):
        trained.commands["larger"].trigger()
    for name in PRESETS:
        trained.layouts.switch(name)
        settle(trained)
        assert fits(trained)
    assert trained.query.box.fontMetrics().height() > before


def test_help_shows_the_manual_and_the_system(window):
    window.commands["manual"].trigger()
    manual = window.findChild(Help)
    assert manual.page.toPlainText().startswith("A tour")
    window.commands["system"].trigger()
    wait_for(lambda: "numpy" in manual.system.page.toPlainText())
    manual.close()

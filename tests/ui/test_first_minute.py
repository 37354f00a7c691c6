"""The first start, the demos, the languages and the keyboard."""

import errno
import os

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTabBar,
    QWidget,
)

from explorer.model import trace
from explorer.model.analyses.map import layout
from explorer.model.base.paths import RESOURCES
from explorer.model.networks.analysis.strangeness import strangeness
from explorer.model.project.demos import DEMOS, demo_path
from explorer.model.project.entries import read_item
from explorer.ui.shell.help import Help
from explorer.ui.shell.presets import PRESETS
from explorer.ui.widgets.forms.setting_fields import Field
from tests.published import publish
from tests.ui.driving import click, errors, fits, settle, trigger, wait_for

pytestmark = pytest.mark.slow


def test_the_first_atlas_waits_for_no_kernel_and_no_text(window, monkeypatch):
    monkeypatch.setattr(layout, "compile_kernels", None)
    monkeypatch.setattr(layout, "word_map", None)  # which would make a sketch by PCA
    seen = []
    window.map.drawn.connect(lambda: seen.append(len(window.workspace.project.entries)))
    window.welcome()
    settle(window)
    assert seen[0] == 1 and window.workspace.corpus and window.map.cloud.name_boxes()


@pytest.mark.parametrize(
    ("language", "question", "answer"),
    [("en", "king − man + woman", "queen"), ("zh-Hans", "父亲 − 男人 + 女人", "母亲")],
)
def test_the_first_start_suggests_what_its_vectors_answer(
    open_window, monkeypatch, language, question, answer
):
    monkeypatch.setattr(layout, "lay_out", None)  # the demos bring their atlases
    first = open_window()
    assert first.is_first_start
    first.set_language(language)
    window = open_window()
    assert not window.is_first_start
    window.welcome()
    settle(window)
    assert len(window.map.cloud.name_boxes()) >= 10
    assert window.query.box.placeholderText().endswith(question)
    click(window.query.examples.buttons[question])
    settle(window)
    assert window.query.results.texts(0)[0] == answer
    assert not window.query.trust_button.isVisible()
    in_view = window.workspace.ids_in_view
    window.commands["demos"].trigger()
    settle(window)
    assert window.workspace.ids_in_view == in_view


def test_the_demos_are_small_credited_and_work():
    folder = demo_path("english").parent
    assert sum(each.stat().st_size for each in folder.iterdir()) < 50_000_000
    demos = {key: read_item(demo_path(key)) for key in DEMOS}
    learnt = ("english", "chinese", "chinese-transformer", "translation", "sentiment")
    learnt += ("characters", "characters-en")
    assert all(demos[key].record.credit for key in learnt)
    left_out = set((RESOURCES / "scripts" / "left-out-words.txt").read_text("utf-8").split())
    for key in learnt:
        model = demos[key]
        assert left_out.isdisjoint(
            model.lexicon.words if key in learnt[:3] else model.source.tokens
        )
    translator = demos["translation"]
    usual = trace(translator, "I want to buy a book.")
    assert "书" in translator.target.decode(usual.outputs) and not strangeness(usual)
    assert "never saw: furiously" in strangeness(trace(translator, "Green ideas sleep furiously."))
    assert "more than 15 tokens" in strangeness(trace(translator, "I want to buy a book. " * 3))
    speller = demos["characters-en"]
    for begun, following in (("What time is it tomorro", "w"), ("Thank yo", "u")):
        assert speller.target.tokens[trace(speller, begun).outputs[-1]] == following
    critic = demos["sentiment"]
    assert len({trace(critic, e).outputs[-1] for e in ("a dull mess", "warm and moving")}) == 2
    for key in ("rnn", "rnn-zh"):
        examples = demos[key].examples
        lengths = np.array([len(demos[key].source.split(each.text)) for each in examples])
        is_right = np.array([each.predicted == each.answer for each in examples])
        assert is_right[lengths < 10].all() and is_right[lengths > 30].mean() < 0.25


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
    manual.page.anchorClicked.emit(QUrl("text.md#words"))
    assert manual.page.cursorForPosition(QPoint(20, 5)).block().text() == "Words"
    window.commands["system"].trigger()
    wait_for(lambda: "numpy" in manual.system.page.toPlainText())
    manual.close()


def test_how_they_learn_explains_itself_on_a_demo(window):
    window.welcome()
    settle(window)
    window.layouts.add("inside")
    settle(window)
    assert window.inside.advice.text().startswith("These vectors came without")
    assert window.inside.weighting.isVisible() and not errors(window)


def test_a_class_finds_its_files_at_the_first_start(open_window, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSCOPE_BUNDLE", str(tmp_path))
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "课文.txt").write_text("猫 喝 牛奶", "utf-8")
    (folder / "one.toml").write_text('title = "Ours"\n[[step]]\nsay = "Hello"', "utf-8")
    publish("BertModel", folder / "bert")
    window = open_window()
    window.welcome()
    settle(window)
    assert {"课文", "bert"} <= {each.name for each in window.workspace.project.entries}
    window.commands["lessons"].trigger()
    assert window.lessons.lesson.title == "Ours"
    assert window.map.is_in_view and not window.workspace.pretrained
    (menu,) = (e.menu() for e in window.findChildren(QPushButton) if e.text() == "For This Class")
    trigger(menu, "one.toml")
    settle(window)
    assert window.lessons.steps.text.text() == "Hello"
    entries = window.workspace.project.entries
    trigger(menu, "课文.txt")
    settle(window)
    assert window.workspace.project.entries == entries
    assert window.corpus.is_in_view and window.workspace.corpus.name == "课文"


def test_a_class_file_that_cannot_be_saved_says_so(open_window, tmp_path, monkeypatch):
    def full(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "课文.txt"
    path.write_text("猫 喝 牛奶", "utf-8")
    window = open_window()
    monkeypatch.setattr(os, "fsync", full)
    window.opener.open_class_file(path)
    settle(window)
    assert "not saved" in " ".join(errors(window))
    assert window.workspace.corpus.name == "课文"


def test_adding_the_demos_leaves_the_users_own_model_in_view(trained):
    model = trained.workspace.model
    trained.commands["demos"].trigger()
    settle(trained)
    assert trained.workspace.model is model and trained.workspace.network

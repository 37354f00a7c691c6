"""Projects, the queue and faults, in the window."""

import shutil
import sys

import pytest
from PySide6.QtWidgets import (
    QApplication,
    QMenu,
    QMessageBox,
)

from explorer.model import run
from explorer.model.project import requests
from explorer.model.project.demos import demo_path
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.packing import write_archive
from explorer.ui.shell.faults import Faults
from explorer.ui.state.jobs import Job
from tests.ui.driving import click, drop, fill, settle, trigger, wait_for

pytestmark = pytest.mark.slow


def names(window):
    return [each.name.partition(" ")[0] for each in window.workspace.project.entries]


@pytest.fixture
def agreeing(monkeypatch):
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Yes)


def test_delete_undo_train_again_and_copy_as_command(trained):
    workspace = trained.workspace
    entry = trained.workspace.entry("embedding")
    trigger(trained.library.menu_for(entry.id), "Delete\tDel")
    settle(trained)
    assert (names(trained), trained.map.is_empty) == (["主题"], True)
    trained.commands["undo_delete"].trigger()
    settle(trained)
    first = workspace.model
    fill(trained.training.forms["skipgram"], dim=3)
    for text in ("Copy as Command", "Train Again with These Settings"):
        trigger(trained.library.menu_for(entry.id), text)
        settle(trained)
    assert "--dim 16" in QApplication.clipboard().text()
    click(trained.training.train_button)
    settle(trained)
    assert (
        workspace.model is not first
        and (workspace.model.vectors.matrix == first.vectors.matrix).all()
    )


def test_new_save_as_and_a_dropped_archive(trained, tmp_path):
    run(write_archive(trained.workspace.project, tmp_path / "class.wordscope"))
    trained.projects.save_as(tmp_path / "copy")
    settle(trained)
    assert (trained.windowTitle(), names(trained)) == ("copy – Wordscope", ["主题", "Skip-gram"])
    trained.projects.open(tmp_path / "new")
    settle(trained)
    assert names(trained) == [] and trained.map.is_empty
    drop(trained, tmp_path / "class.wordscope")
    settle(trained)
    assert trained.workspace.model.was_trained_on(trained.workspace.corpus)


def test_queued_trainings_are_offered_again_after_an_abrupt_end(
    loaded, open_window, monkeypatch, agreeing
):
    monkeypatch.setattr(requests, "CHECKPOINT_SECONDS", 0)
    for epochs in (400, 2):
        fill(loaded.training.forms["skipgram"], epochs=epochs)
        loaded.commands["train"].trigger()
    wait_for(
        lambda: any(
            each.fraction for each in requests.unfinished_requests(loaded.workspace.project)
        )
    )
    loaded.close()
    monkeypatch.setattr(requests, "CHECKPOINT_SECONDS", 1)
    again = open_window()
    assert "Unfinished" in again.library.state.text()
    click(again.library.resume_button)
    settle(again)
    project = again.workspace.project
    assert [len(project.load(each).record.loss) for each in project.listed("embedding")] == [400, 2]
    assert not requests.unfinished_requests(project)


def test_a_second_window_is_told_and_its_result_can_be_saved_elsewhere(
    loaded, open_window, tmp_path
):
    second = open_window()
    assert "another window" in second.library.state.text()
    fill(second.training.forms["skipgram"], dim=4, epochs=1)
    second.commands["train"].trigger()
    settle(second)
    assert "not saved" in second.training.notice.text() and not second.map.is_empty
    second.projects.save_as(tmp_path / "mine")
    settle(second)
    assert (names(second), second.workspace.project.unsaved, names(loaded)) == (
        ["主题", "Skip-gram"],
        {},
        ["主题"],
    )


def test_deleting_the_corpus_that_a_training_uses(loaded):
    fill(loaded.training.forms["skipgram"], epochs=100_000)
    loaded.commands["train"].trigger()
    wait_for(lambda: loaded.workspace.trainings.runs[0].progress)
    loaded.projects.delete(loaded.workspace.entry("corpus"))
    wait_for(lambda: loaded.workspace.corpus is None)
    loaded.commands["stop"].trigger()
    settle(loaded)
    assert names(loaded) == ["Skip-gram"]


def test_an_unexpected_exception_gives_a_dialog_and_the_window_lives(window, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    faults = Faults(window)
    log = tmp_path / "home" / "wordscope.log"
    window.workspace.jobs.submit(Job(lambda: 1 / 0))
    wait_for(lambda: faults.box)
    assert str(log) in faults.box.text() and "ZeroDivisionError" in log.read_text("utf-8")
    next(each for each in faults.box.buttons() if "Copy" in each.text()).click()
    assert "ZeroDivisionError" in QApplication.clipboard().text() and window.isVisible()


def test_a_student_finds_the_way_back_to_each_project(loaded, tmp_path, monkeypatch):
    workspace = loaded.workspace
    own = workspace.project.folder
    archive = tmp_path / "课 1.wordscope"
    run(write_archive(workspace.project, archive))
    drop(loaded, archive)
    settle(loaded)
    copy = workspace.project.folder
    assert "Open Recent" in loaded.status.currentMessage()
    (recent,) = (each for each in loaded.findChildren(QMenu) if each.title() == "Open &Recent")
    trigger(recent, "My project")
    settle(loaded)
    assert workspace.project.folder == own != copy
    buttons = QMessageBox.StandardButton
    for pressed, name in ((buttons.No, "课 1"), (buttons.Yes, "课 1 (2)")):
        monkeypatch.setattr(QMessageBox, "exec", lambda _box, pressed=pressed: pressed)
        drop(loaded, archive)
        settle(loaded)
        assert workspace.project.folder.name == name
    shutil.rmtree(copy)
    trigger(recent, "课 1")
    assert str(copy) in loaded.findChildren(QMessageBox)[-1].text() and not copy.exists()


def test_a_second_window_says_in_its_title_that_it_only_reads(loaded, open_window):
    assert open_window().windowTitle() == "My project (read-only) – Wordscope"
    assert loaded.windowTitle() == "My project – Wordscope"


def test_what_was_typed_in_one_project_does_not_follow_into_the_next(window, tmp_path):
    drop(window, demo_path("lstm"))
    settle(window)
    window.workspace.inspection.read("I was born in Zhangwei")
    window.workspace.selection.pick_word("zhangwei")
    settle(window)
    window.projects.open(tmp_path / "next")
    drop(window, demo_path("gru"))
    settle(window)
    window.close()
    assert "zhangwei" not in (tmp_path / "next" / MANIFEST).read_text("utf-8").lower()

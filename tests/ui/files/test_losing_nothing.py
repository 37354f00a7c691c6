"""Failed trainings, vanished folders, changed files and full disks, in the window."""

import errno
import os
import shutil
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

from explorer.model import run
from explorer.model.project import requests
from explorer.model.project.copies import unpack_archive
from explorer.model.project.files import mapping
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.project import Project
from explorer.ui.shell.presets import PRESETS
from explorer.ui.state import trainings
from tests.ui.driving import click, enter, fill, save_view, settle, show_tab, wait_for

pytestmark = pytest.mark.slow


def answer(monkeypatch, is_yes):
    """Returns the questions, as they are asked."""
    asked = []
    given = QMessageBox.StandardButton.Yes if is_yes else QMessageBox.StandardButton.No
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or given)
    return asked


def checkpoints(project):
    return {each.name: each.read_bytes() for each in project.folder.glob("*.checkpoint")}


@pytest.fixture
def interrupted(loaded, monkeypatch):
    """The project of a window that was closed with one training under way and one queued."""
    monkeypatch.setattr(requests, "CHECKPOINT_SECONDS", 0)
    answer(monkeypatch, True)
    project = loaded.workspace.project
    for epochs in (400, 2):
        fill(loaded.training.forms["skipgram"], epochs=epochs)
        loaded.commands["train"].trigger()
    wait_for(lambda: any(each.fraction for each in requests.unfinished_requests(project)))
    loaded.close()
    monkeypatch.setattr(requests, "CHECKPOINT_SECONDS", 25)
    return project


def test_a_resume_that_fails_can_be_tried_again(interrupted, open_window, tmp_path):
    corpus = interrupted.path(interrupted.entries[0].id)
    before = checkpoints(interrupted)
    corpus.rename(tmp_path / "aside")
    window = open_window()
    click(window.library.resume_button)
    settle(window)
    assert "does not exist" in window.training.notice.text()
    assert len(before) == 2 and checkpoints(interrupted) == before
    (tmp_path / "aside").rename(corpus)
    window.layouts.reveal("library")
    click(window.library.resume_button)
    settle(window)
    assert len(window.workspace.project.listed("embedding")) == 2
    assert not checkpoints(interrupted)


def test_reading_a_text_again_keeps_the_corpus_that_a_checkpoint_needs(interrupted, open_window):
    window = open_window()
    workspace = window.workspace
    entry = workspace.entry("corpus")
    workspace.read(workspace.corpus, replace(workspace.corpus.settings, keep_case=True), entry)
    settle(window)
    assert entry in workspace.project.entries


@pytest.mark.parametrize("is_midway", [True, False])
def test_a_fresh_training_that_fails_is_offered_if_it_got_somewhere(loaded, monkeypatch, is_midway):
    project = loaded.workspace.project

    def fail(progress):
        if not is_midway or any(each.fraction for each in requests.unfinished_requests(project)):
            raise MemoryError
        yield progress

    monkeypatch.setattr(requests, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(trainings, "_snapshots", lambda _trainer: fail)
    # A short run could end before the report that follows its first checkpoint.
    fill(loaded.training.forms["skipgram"], epochs=1000)
    loaded.commands["train"].trigger()
    settle(loaded)
    assert "not enough memory" in loaded.training.notice.text()
    assert [each.fraction > 0 for each in loaded.workspace.trainings.unfinished] == [
        True
    ] * is_midway
    assert len(checkpoints(project)) == is_midway
    loaded.workspace.trainings.settle_unfinished(resume=False)
    settle(loaded)
    assert not checkpoints(project)


def test_what_is_open_outlasts_the_overwriting_of_its_files(trained, open_window, monkeypatch):
    monkeypatch.setattr(mapping, "LARGEST_READ_WHOLE", 0)
    trained.close()
    window = open_window()
    workspace = window.workspace
    for entry in workspace.project.entries:
        os.truncate(workspace.project.path(entry.id), 0)
    workspace.selection.quote_word("dog")
    for name in PRESETS:
        window.layouts.switch(name)
        settle(window)
    assert workspace.selection.answer.ranking and "dog" in workspace.corpus.text.tobytes().decode()


def test_packing_after_the_folder_was_renamed(trained, tmp_path):
    project = trained.workspace.project
    project.folder.rename(tmp_path / "renamed")
    trained.archives.pack(tmp_path / "all.wordscope")
    settle(trained)
    run(unpack_archive(tmp_path / "all.wordscope", tmp_path / "unpacked"))
    copy = Project.open(tmp_path / "unpacked")
    corpus, model = map(copy.load, copy.entries)
    assert model.was_trained_on(corpus)
    trained.workspace.show("embedding", None, None)
    trained.archives.pack(tmp_path / "part.wordscope")
    settle(trained)
    assert "Nothing was packed" in trained.library.notice.text()
    assert not (tmp_path / "part.wordscope").exists()
    save_view(trained, "mine")
    assert "If it was renamed or moved" in trained.library.notice.text()


def test_a_renamed_folder_can_be_opened_and_written_to(trained, tmp_path, monkeypatch):
    answer(monkeypatch, True)
    assert trained.projects.open(trained.workspace.project.folder.rename(tmp_path / "renamed"))
    assert trained.workspace.project.why_read_only is None


@pytest.mark.skipif(sys.platform == "win32", reason="an open project's folder is locked there")
@pytest.mark.parametrize("is_same_place", [True, False])
def test_saving_as_after_the_folder_was_removed(trained, tmp_path, monkeypatch, is_same_place):
    workspace = trained.workspace
    old = workspace.project
    run(old.add(workspace.model, "not open"))
    shutil.rmtree(old.folder)
    asked = answer(monkeypatch, False)
    assert not trained.close() and "Skip-gram" in asked[0]
    trained.projects.save_as(old.folder if is_same_place else tmp_path / "rescued")
    settle(trained)
    new = workspace.project
    assert (new.entries, new.problems, new.why_read_only) == (old.entries[:2], [], None)
    assert workspace.model.was_trained_on(workspace.corpus)
    assert "not open" in trained.library.notice.text()


def test_a_start_that_cannot_find_the_last_project_says_so(window, open_window, tmp_path):
    assert not window.findChildren(QMessageBox)
    window.projects.open(tmp_path / "thesis")
    window.close()
    (tmp_path / "thesis").rename(tmp_path / "moved")
    assert str(tmp_path / "thesis") in open_window().findChild(QMessageBox).text()
    assert not (tmp_path / "thesis").exists()


def test_deleting_says_when_the_space_comes_back_and_it_can_at_once(trained, monkeypatch):
    entry = trained.workspace.entry("embedding")
    path = trained.workspace.project.path(entry.id)
    trained.projects.delete(entry)
    settle(trained)
    assert "disk space" in trained.status.currentMessage()
    for is_yes in (False, True):
        answer(monkeypatch, is_yes)
        trained.commands["purge"].trigger()
        settle(trained)
        assert path.exists() == trained.commands["undo_delete"].isEnabled() == (not is_yes)


def test_delete_makes_room_on_a_full_disk(trained, open_window, monkeypatch):
    project = trained.workspace.project
    entry = trained.workspace.entry("embedding")

    def full_while_it_is_there(_descriptor):
        if project.has_file(entry.id):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full_while_it_is_there)
    for is_yes in (False, True):
        asked = answer(monkeypatch, is_yes)
        trained.projects.delete(entry)
        settle(trained)
        assert "disk is full" in asked[0]
        assert project.has_file(entry.id) == (entry in project.entries) == (not is_yes)
    assert trained.workspace.model is None
    trained.close()
    again = open_window().workspace.project
    assert (again.entries, again.problems) == (project.entries, [])


def test_saved_views_and_word_lists_are_not_taken_for_damage(trained, open_window):
    workspace = trained.workspace
    trained.layouts.switch("embeddings")
    workspace.selection.pick_expression("cat - dog + piano")
    workspace.selection.pick_group(["cat", "dog"])
    settle(trained)
    save_view(trained, "mine")
    workspace.project.note("word lists", "mine", workspace.selection.group)
    trained.close()
    project = open_window().workspace.project
    assert (project.problems, list(project.notes("views"))) == ([], ["mine"])


def test_no_searched_word_outlasts_delete_for_good(trained, monkeypatch):
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Yes)
    project = trained.workspace.project
    trained.workspace.selection.quote_word("violin")
    settle(trained)
    trained.layouts.switch("counts")
    enter(show_tab(trained, trained.counts, trained.counts.tfidf).search, "violin")
    trained.places.keep()
    settle(trained)
    assert "violin" in (project.folder / MANIFEST).read_text("utf-8")
    for entry in project.entries:
        trained.projects.delete(entry)
    settle(trained)
    trained.commands["purge"].trigger()
    settle(trained)
    trained.close()
    assert not any(b"violin" in each.read_bytes() for each in project.folder.iterdir())

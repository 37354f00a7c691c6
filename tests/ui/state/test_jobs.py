import itertools
import threading
import time
import weakref

import pytest
from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication, QMessageBox

from explorer.model import Progress, WordscopeError
from explorer.model.analyses.map import documents
from explorer.ui.state.jobs import Job, JobQueue, Lane
from tests.published import publish
from tests.ui.driving import click, drop, enter, errors, fill, map_by_meaning, settle, wait_for

pytestmark = pytest.mark.slow


def start_long_training(window):
    fill(window.training.forms["skipgram"], epochs=100_000, dim=200)
    window.commands["train"].trigger()
    wait_for(lambda: window.workspace.trainings.runs[0].snapshot and not window.map.is_empty)


@pytest.mark.slow
def test_queries_work_during_training_and_stop_keeps_the_model(loaded):
    start_long_training(loaded)
    run = loaded.workspace.trainings.runs[0]
    status = loaded.status.training
    enter(loaded.query.box, "cat")
    wait_for(lambda: loaded.query.results.columns and status.time_left.text())
    assert "words a second" in loaded.training.status.text()

    click(status.pause_button)
    assert status.stage.text() == "Paused"
    resting = time.monotonic()
    wait_for(lambda: time.monotonic() > resting + 1)
    paused_at = run.progress
    wait_for(lambda: time.monotonic() > resting + 1.5)
    assert run.progress is paused_at
    click(status.pause_button)
    wait_for(lambda: run.progress is not paused_at)

    click(status.stop_button)
    assert status.stage.text().startswith("Stopping") and not status.time_left.text()
    settle(loaded)
    assert 0 < loaded.workspace.model.record.completed < 1
    assert loaded.workspace.entry("embedding") in loaded.workspace.project.entries
    assert loaded.training.status.text().startswith("Stopped at")


def test_cancel_keeps_nothing_and_returns_to_the_earlier_model(trained):
    workspace = trained.workspace
    files = sorted(workspace.project.folder.iterdir())
    model = workspace.model
    start_long_training(trained)
    click(trained.status.training.pause_button)
    click(trained.status.training.cancel_button)
    settle(trained)
    assert sorted(workspace.project.folder.iterdir()) == files
    assert trained.map.map.vectors is model.vectors
    assert trained.training.train_button.isEnabled()


@pytest.mark.slow
def test_snapshots_are_freed_while_the_training_goes_on(loaded):
    """Automatic collection is off, as in the program, so only reference counts can free them."""
    start_long_training(loaded)
    enter(loaded.query.box, "cat")
    run = loaded.workspace.trainings.runs[0]
    seen = []

    def has_seen_eight():
        if not (seen and seen[-1]() is run.snapshot.vectors):
            seen.append(weakref.ref(run.snapshot.vectors))
        return len(seen) >= 8

    wait_for(has_seen_eight)
    assert [each() for each in seen[:5]] == [None] * 5


def test_a_finished_training_is_freed_without_a_collection(loaded):
    start_long_training(loaded)
    run = loaded.workspace.trainings.runs[0]
    held = [weakref.ref(each) for each in (run.job, run.trainer)]
    click(loaded.status.training.stop_button)
    settle(loaded)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [each() for each in held] == [None, None]


def test_closing_during_a_job_asks_cancels_and_waits(loaded, monkeypatch):
    start_long_training(loaded)
    answers = [QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No]
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: answers.pop())
    assert not loaded.close()
    assert loaded.workspace.trainings.queue.current
    assert loaded.close()
    assert not any(thread.isRunning() for thread in loaded.findChildren(QThread))


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [(7, "7"), (WordscopeError("Plain cause."), "Plain cause."), (KeyError("bug"), "unexpected")],
)
def test_a_job_ends_exactly_once_on_the_gui_thread(window, qtbot, outcome, expected):
    def work():
        yield Progress("working")
        assert threading.current_thread() is not threading.main_thread()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def note(result="cancelled"):
        ends.append((expected in str(result), threading.current_thread()))

    ends = []
    with qtbot.captureExceptions() as reported:
        JobQueue(window).submit(Job(work, note, note, note))
        settle(window)
    assert len(reported) == isinstance(outcome, KeyError)
    assert ends == [(True, threading.main_thread())]


def test_a_lane_answers_only_the_newest_question(window):
    lane = Lane(window)
    answers = []
    gate = threading.Event()
    for work in (gate.wait, lambda: "second", lambda: "third"):
        lane.ask(work, answers.append, answers.append)
    gate.set()
    settle(window)
    assert answers == ["third"]


@pytest.mark.slow
def test_mapping_by_meaning_can_be_cancelled_from_the_status_bar_and_started_again(
    loaded, tmp_path, monkeypatch
):
    may_end = threading.Event()

    def slowly(*arguments, real=documents.document_vectors):
        for done in itertools.count(1):
            if may_end.wait(0.05):
                return (yield from real(*arguments))
            yield Progress("The model is reading", done / 10_000)

    monkeypatch.setattr(documents, "document_vectors", slowly)
    drop(loaded, publish("BertForMaskedLM", tmp_path / "bert"))
    settle(loaded)
    map_by_meaning(loaded)
    entry = loaded.status.question
    wait_for(lambda: entry.isVisible() and entry.time_left.text().endswith("left"))
    assert entry.stage.text() == "Map · The model is reading"
    assert loaded.commands["cancel"].isEnabled()
    click(entry.cancel_button)
    settle(loaded)
    notice = loaded.map.finder.notice
    assert not entry.isVisible() and notice.isVisible() and "Cancelled" in notice.text()
    assert not errors(loaded) and not loaded.commands["cancel"].isEnabled()
    may_end.set()
    notice.linkActivated.emit("again")
    settle(loaded)
    assert loaded.map.subject.documents and loaded.map.map and "Cancelled" not in notice.text()


def test_a_question_that_reports_nothing_is_listed_and_cancelled_at_once(window):
    gate = threading.Event()
    ends = []
    Lane(window.query).ask(gate.wait, ends.append, ends.append)
    entry = window.status.question
    assert not entry.isVisible()
    wait_for(lambda: entry.isVisible() and entry.time_left.text().endswith("so far"))
    window.commands["cancel"].trigger()
    assert [str(each) for each in ends] == ["Cancelled."] and not entry.isVisible()
    gate.set()
    settle(window)
    assert len(ends) == 1

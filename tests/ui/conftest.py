import gc

import pytest
from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QMessageBox

from explorer.ui.shell.window import MainWindow
from tests.ui.driving import click, drop, fill, settle


@pytest.fixture
def open_window(qtbot, qapp, monkeypatch):
    """Opens windows on one home folder, and fails the test if a thread outlives them."""
    windows = []

    def open_one(deleted=()):
        window = MainWindow()
        windows.append(window)
        window.open_last_project(deleted)
        window.showNormal()
        window.resize(1366, 740)
        settle(window)
        return window

    gc.disable()  # as the program does: a collection on a worker could destroy a QObject there
    yield open_one
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Yes)
    for window in windows:
        window.close()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.freeze()  # walking the libraries' objects again would add half a second to each test
    gc.enable()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def loaded(window, topics_file):
    drop(window, topics_file)
    settle(window)
    fill(window.training.forms["skipgram"], dim=16, epochs=25, sample=0, threads=1, device="cpu")
    return window


@pytest.fixture
def trained(loaded):
    click(loaded.corpus.train_button)
    settle(loaded)
    return loaded

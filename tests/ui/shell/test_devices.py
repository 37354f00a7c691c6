import pytest
from PySide6.QtWidgets import QApplication

from explorer.model import check
from explorer.model.catalogue import KINDS
from explorer.model.project.entries import EMBEDDING
from explorer.model.provenance import details
from explorer.ui.shell.system_page import SystemPage
from tests.devices import break_the_gpu, pretend_a_gpu
from tests.ui.driving import click, settle, train_vectors

pytestmark = pytest.mark.slow


def test_check_this_computer_gives_a_report_to_copy(window, monkeypatch):
    monkeypatch.setattr(check, "KINDS", {"ppmi": KINDS["ppmi"]})
    window.commands["check"].trigger()
    page = window.findChild(SystemPage)
    click(page.cancel_button)
    settle(window)
    assert "passed" not in page.page.toPlainText()
    click(page.check_button)
    settle(window)
    click(page.copy_button)
    for text in (page.page.toPlainText(), QApplication.clipboard().text()):
        assert all(each in text for each in ("ppmi", "passed", "works on", "torch"))


def test_the_window_says_where_a_training_went_and_why(loaded, monkeypatch):
    pretend_a_gpu(monkeypatch)
    train_vectors(loaded, "skipgram", device="auto", epochs=2)
    assert loaded.status.device.text() == "cpu:0"
    assert "A trial gave" in loaded.status.currentMessage()
    break_the_gpu(monkeypatch, lambda: True)
    train_vectors(loaded, "skipgram", device="auto", epochs=2)
    workspace = loaded.workspace
    assert loaded.status.device.text().startswith("CPU")
    assert "went on with the CPU" in loaded.training.notice.text()
    assert "went on with the CPU" in details(workspace.entry(EMBEDDING), workspace.model)


def test_each_of_several_cards_can_be_chosen(window):
    window.status._show_device(({"cuda:0": "first", "cuda:1": "second"}, None, None))
    for form in (window.training.forms["glove"], window.network_training.forms["lm"]):
        assert form.value().device == "auto"
        form.fields["device"].editor.setCurrentText("second")
        assert form.value().device == "cuda:1"

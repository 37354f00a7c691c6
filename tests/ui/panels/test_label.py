"""The Label tab: labelling by keyboard, undoing, and filling in the rest."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.complaints import complaint_rows, write_complaints
from tests.ui.driving import choose, click, click_row, drop, enter, errors, settle

ROWS = complaint_rows()


@pytest.fixture
def tab(window, tmp_path):
    drop(window, write_complaints(tmp_path / "complaints.csv"))
    settle(window)
    window.layouts.show("label")
    settle(window)
    return window.documents.label


def label_rightly(tab, count):
    """Label what is on the screen, without waiting for anything."""
    for _document in range(count):
        text = tab.card.reader.text.toPlainText()
        subject = next(subject for _airline, _date, subject, own in ROWS if own == text)
        keys = {label: key for key, label in tab.labels.keys.items()}
        if subject in keys:
            QTest.keyClicks(tab.picker.box, keys[subject])
        else:
            enter(tab.picker.box, subject)


def saved(tab, name="my_label"):
    return {at: cell for at, cell in enumerate(tab.workspace.corpus.column(name)) if cell}


def commit(box, text):
    event = QInputMethodEvent()
    event.setCommitString(text)
    QApplication.sendEvent(box, event)


def test_from_nothing_to_the_filled_in_columns(window, tab, open_window, tmp_path, monkeypatch):
    label_rightly(tab, 30)
    shown = tab.offer
    settle(window)
    assert tab.offer == shown and len(saved(tab)) == 30
    assert all(ROWS[at][2] == label for at, label in saved(tab).items())
    assert list(window.documents.map.cloud.scene.lit) == [shown.document]
    assert shown.is_random and "It suggests" not in tab.card.why.text()
    assert "cross-validated on 30" in tab.score.text()
    label_rightly(tab, 2)
    settle(window)
    assert (
        not tab.offer.is_random
        and f"suggests: {ROWS[tab.offer.document][2]}" in tab.card.why.text()
    )
    QTest.keyClick(tab.picker.box, Qt.Key.Key_Down)
    QTest.keyClick(tab.picker.box, Qt.Key.Key_Return)
    assert all(ROWS[at][2] == label for at, label in saved(tab).items())
    settle(window)

    label_rightly(tab, 1)
    click(tab.fill_button)  # before the classifier has learnt that label
    settle(window)
    assert list(saved(tab, "my_label_filled").values()) == [row[2] for row in ROWS]
    assert list(saved(tab, "my_label_source").values()).count("person") == 34
    assert len(tab.documents.documents) == 240 - 34
    click_row(tab.documents, 0, 1)
    enter(tab.picker.box, "other")
    assert set(tab.workspace.corpus.added) == {"topic", "my_label"}
    asked = []
    monkeypatch.setattr(window.exports, "ask_where", lambda _name, _kinds, then: asked.append(then))
    click(tab.export_button)
    settle(window)
    asked[0](tmp_path / "out.csv")
    settle(window)
    assert (tmp_path / "out.csv").read_text("utf-8-sig").count(",other,other,person,1.00") == 1
    before, keys = saved(tab), tab.labels.keys
    window.close()
    again = open_window()
    again.layouts.show("label")
    settle(again)
    assert saved(again.documents.label) == before and again.documents.label.labels.keys == keys
    assert not errors(again)


def test_keys_completion_undo_and_a_column_to_start_from(window, tab):
    box = tab.picker.box
    seen = []
    for typed in ("不相关", "相关", "Irrelevant", "irr"):
        seen.append(tab.offer.document)
        enter(box, typed)
    seen.append(tab.offer.document)
    commit(box, "２")  # as an input method gives it
    labels = ["不相关", "相关", "Irrelevant", "Irrelevant", "相关"]
    assert saved(tab) == dict(zip(seen, labels, strict=True))
    skipped = tab.offer
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier, "1", True)
    QApplication.sendEvent(box, held)
    assert tab.offer == skipped
    QTest.keyClicks(box, " ")
    assert tab.offer != skipped and len(saved(tab)) == 5
    for _step in range(2):
        QTest.keyClick(box, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert tab.offer.document == seen[4] and len(saved(tab)) == 4 and not tab.labels.skipped
    QTest.keyClick(box, Qt.Key.Key_Return)
    QTest.keyClicks(box, "10\r")
    assert saved(tab)[seen[4]] == "10"

    choose(tab.page, "yours")
    QTest.keyClicks(tab.documents, "2")  # no document is on the screen
    click_row(tab.documents, 1, 1)
    assert tab.offer.document == seen[3] and len(saved(tab)) == 5
    click(tab.remove_button)
    assert seen[3] not in saved(tab)

    choose(tab.start, "airline")
    QTest.keyClicks(box, "2")  # nor while the other labels are being read
    settle(window)
    assert tab.offer is None and len(saved(tab)) == 4
    window.workspace.selection.open_document(0)
    QTest.keyClicks(box, "2")
    assert saved(tab, "airline_mine") == {0: "Solair"} and saved(tab, "airline")[0] == "Northwind"
    settle(window)
    assert not errors(window)

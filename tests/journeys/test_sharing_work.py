"""Handing vectors to a colleague, without the text that they came from."""

import zipfile

import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QApplication, QListWidget, QPushButton

from explorer.ui.shell.toolbar import Toolbar
from tests.corpora import topic_text

pytestmark = pytest.mark.slow


def first_tick_box(_window):
    if listed := QApplication.activeWindow() and QApplication.activeWindow().findChild(QListWidget):
        row = listed.visualItemRect(listed.item(0))
        return listed.viewport(), QRect(row.left(), row.top(), row.height(), row.height())
    return None


def test_a_pack_with_the_text_unticked_holds_no_rare_name(person, tmp_path):
    text = tmp_path / "interviews.txt"
    text.write_text(f"{topic_text(12_000)}\nzhangwei has schizophrenia", "utf-8")
    person.start()
    person.click(lambda w: w.findChild(Toolbar).buttons["open"])
    person.choose_file(text)
    person.wait_for(lambda w: w.workspace.corpus and w.workspace.corpus.name == "interviews")
    person.click(lambda w: w.corpus.train_button)
    person.wait_for(lambda w: w.workspace.entry("embedding").corpus)
    person.look("the vectors")
    assert "zhangwei" in person.ask(lambda w: w.workspace.model.lexicon.origin.dropped_words)

    person.pick_from_menu("archive")
    person.click(first_tick_box)  # one's own text heads the list
    person.look("what to pack")
    person.click(lambda _w: QApplication.activeWindow().findChild(QPushButton))
    person.choose_file(tmp_path / "shared.wordscope")
    person.wait_for(lambda w: "shared.wordscope" in w.status.currentMessage())
    person.look("packed")
    with zipfile.ZipFile(tmp_path / "shared.wordscope") as archive:
        packed = b"".join(map(archive.read, archive.namelist()))
    assert "Skip-gram · interviews".encode() in packed and b"zhangwei" not in packed
    person.quit()

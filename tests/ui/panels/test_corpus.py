"""What the Corpus panel says of a file's reading, and the remedies that it offers."""

import pytest

from tests.corpora import documents_of
from tests.ui.driving import click, drop, fill, settle

pytestmark = pytest.mark.slow


def tokens_of(window):
    return [token for each in documents_of(window.workspace.corpus) for token in each]


def test_a_wrong_encoding_is_shown_and_put_right(window, tmp_path):
    path = tmp_path / "story.txt"
    line = "小猫在院子里追蝴蝶，爷爷在树下喝茶。\n".encode("gbk")
    path.write_bytes(line * 3 + b"\xff\n" + line * 3)
    before = len(window.workspace.project.entries)
    drop(window, path)
    settle(window)
    panel = window.corpus
    assert "story.txt was read as" in panel.report.text() and "--" not in panel.report.text()
    panel.form.fields["encoding"].set_value("gb18030")
    click(panel.apply_button)
    settle(window)
    assert tokens_of(window).count("蝴蝶") == 6
    assert "line 4" in panel.report.text()
    assert len(window.workspace.project.entries) == before + 1


def test_what_was_left_out_is_reported_and_can_be_switched_back_on(window, tmp_path):
    path = tmp_path / "tagged.txt"
    path.write_text("Bees/NNS find/VBP clover/NN\n" * 5)
    drop(window, path)
    settle(window)
    panel = window.corpus
    assert set(tokens_of(window)) == {"bees", "find", "clover"}
    assert "part-of-speech tags" in panel.report.text()
    fill(panel.form, keep_markup=True)
    click(panel.apply_button)
    settle(window)
    assert "nns" in tokens_of(window)
    assert not panel.report.text()


def test_skipped_files_are_named(window, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text("bees find clover")
    (tmp_path / "notes" / "photo.png").write_bytes(b"\x89PNG")
    drop(window, tmp_path / "notes")
    settle(window)
    assert "photo.png" in window.corpus.report.text()

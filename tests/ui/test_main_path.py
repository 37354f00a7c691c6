"""From a dropped file to an analogy, through the real widgets."""

from itertools import combinations

import numpy as np
import pytest
from gensim.models import KeyedVectors
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from explorer.model.maps.projection import Scope
from tests.corpora import TOPICS
from tests.ui.driving import click, click_row, drop, enter, fill, settle


def test_the_whole_path(open_window, topics_file, tmp_path):
    window = open_window()
    assert window.corpus.is_empty and window.map.is_empty
    drop(window, topics_file)
    settle(window)
    assert [each.text() for each in window.vocabulary.figures] == ["2,401", "13,203", "41", "41"]

    window.layouts.reveal("training")
    fill(window.training.forms["skipgram"], dim=16, epochs=25, sample=0, threads=1, device="cpu")
    click(window.training.train_button)
    settle(window)
    _epochs, losses = window.training.loss.curves[0].getData()
    assert losses[-1] < losses[0] / 2
    cloud = window.map.cloud
    assert len(cloud.label_boxes()) > 5
    assert not any(a.intersects(b) for a, b in combinations(cloud.label_boxes().values(), 2))

    enter(window.query.box, "火车")
    settle(window)
    assert set(window.query.results.texts(0)[:5]) == set(TOPICS[3][1:])
    lit = {cloud.scene.name(cloud.scene.keys[index]) for index in cloud.scene.lit}
    assert lit == {"火車", *window.query.results.texts(0)}

    enter(window.query.box, "King - man + woman")
    settle(window)
    assert window.query.results.texts(0)[0] == window.query.best.text() == "queen"
    assert window.map.map.settings.scope is Scope.QUERY
    a, b, end, c = map(cloud.position_of, cloud.scene.shaded)
    assert ((b - a) - (end - c)).manhattanLength() < 0.01

    window.commands["export"].trigger()
    dialog = window.findChild(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path / "out.bin"))
    dialog.reject()
    settle(window)
    exported = KeyedVectors.load_word2vec_format(tmp_path / "out.bin", binary=True)
    assert np.array_equal(exported.vectors, window.workspace.model.vectors.matrix)

    window.close()
    topics_file.unlink()
    again = open_window()
    assert again.layouts.current == "embeddings"
    assert again.workspace.corpus.vocabulary.tokens == 13_203
    click(again.query.more.toggle)
    for box, word in zip(again.query.analogy_boxes, ("boy", "girl", "king"), strict=True):
        enter(box, word)
    settle(again)
    assert again.query.best.text() == "queen"


def test_a_word_picked_anywhere_is_the_word_everywhere(trained):
    window = trained
    cloud = trained.map.cloud
    index, box = next(iter(cloud.label_boxes().items()))
    click(cloud, box.center().toPoint())
    settle(window)
    assert window.query.box.text() == cloud.scene.name(cloud.scene.keys[index])
    second = window.query.results.texts(0)[1]
    click_row(window.query.results, 1)
    window.commands["layout_text"].trigger()
    settle(window)
    table = window.vocabulary.table
    assert table.selectedIndexes()[1].data() == second
    table.scrollToTop()
    click_row(table, 2)
    settle(window)
    assert window.query.box.text() == table.texts(1)[2]


def test_a_missing_word_is_explained_and_corrected_by_a_click(trained):
    query = trained.query
    enter(query.box, "knig - man + woman")
    settle(trained)
    assert "“knig” was never seen" in query.notice.text()
    click(query.suggestions.buttons["king"])
    settle(trained)
    assert (query.best.text(), query.notice.isVisible()) == ("queen", False)


def test_search_completes(trained):
    search = trained.map.search
    QTest.keyClicks(search, "vi")
    popup = search.offers.popup()
    assert popup.model().index(0, 0).data() == "violin"
    QTest.keyClick(popup, Qt.Key.Key_Down)
    QTest.keyClick(popup, Qt.Key.Key_Return)
    settle(trained)
    assert trained.query.box.text() == "violin"


def test_watched_words(trained):
    enter(trained.training.watch_box, "cat，nothing")
    settle(trained)
    near, missing = trained.training.watched.texts(1)
    assert (set(near.split()[:5]), missing) == (set(TOPICS[0][1:]), "(not in the vocabulary)")


def test_options_show_in_the_preview_before_they_are_applied(window, tmp_path):
    (tmp_path / "story.txt").write_text("The 孔明曰：國王", "utf-8")
    drop(window, tmp_path / "story.txt")
    settle(window)
    panel = window.corpus
    assert not panel.apply_button.isEnabled()
    fill(panel.form, dictionary=("孔明",), stop_words=("the",), simplify=True)
    settle(window)
    kept = ["孔明", "曰", "国王"]
    assert [token for token, is_kept in panel.preview.documents[0] if is_kept] == kept
    assert window.vocabulary.table.texts(1) == ["the", "孔明曰", "國王"]
    click(panel.apply_button)
    settle(window)
    assert window.vocabulary.table.texts(1) == kept
    assert [entry.name for entry in window.workspace.project.entries] == ["story"]


def test_the_vocabulary_sorts_and_searches(loaded):
    panel = loaded.vocabulary
    enter(panel.search, "OR")
    panel.table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    settle(loaded)
    assert panel.table.texts(1) == ["work", "horse"]
    panel.table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    panel.search.clear()
    settle(loaded)
    assert (panel.table.texts(1)[0], panel.table.texts(2)[0]) == ("zebra", "3")


def test_a_sample_is_one_click_away(window):
    click(window.corpus.sample_buttons["hsk"])
    settle(window)
    assert window.vocabulary.figures[0].text() == "4,354"


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "is empty"), (bytes(range(256)), "binary"), (None, "not exist")]
)
def test_bad_input_leaves_the_project_untouched(trained, tmp_path, content, message):
    workspace = trained.workspace
    path = tmp_path / "bad.txt"
    before = (sorted(workspace.project.folder.iterdir()), workspace.corpus, workspace.model)
    if content is not None:
        path.write_bytes(content)
    drop(trained, path)
    settle(trained)
    assert trained.corpus.notice.isVisible()
    assert message in trained.corpus.notice.text()
    assert before == (sorted(workspace.project.folder.iterdir()), workspace.corpus, workspace.model)


def test_a_minimum_count_that_no_word_reaches(loaded):
    entries = loaded.workspace.project.entries
    fill(loaded.corpus.form, min_count=99_999)
    click(loaded.corpus.apply_button)
    settle(loaded)
    assert "Lower the minimum count" in loaded.corpus.notice.text()
    assert loaded.workspace.project.entries == entries


def test_a_bad_setting_is_named(loaded):
    fill(loaded.training.forms["skipgram"], window=0)
    click(loaded.corpus.train_button)
    assert "“Window” must be between 1 and 100" in loaded.training.notice.text()
    assert not loaded.workspace.trainings.runs


def test_dropped_vectors_open_and_markup_stays_text(window, tmp_path):
    (tmp_path / "theirs.txt").write_text("3 2\n<s> 1 0\n<b>&amp; 1 1\nx 0 1\n")
    drop(window, tmp_path / "theirs.txt")
    settle(window)
    enter(window.query.box, "<s>")
    settle(window)
    assert window.query.results.texts(0) == ["<b>&amp;", "x"]
    assert window.query.heading.textFormat() == Qt.TextFormat.PlainText


def test_a_result_that_cannot_be_saved_stays_open(loaded, tmp_path):
    (tmp_path / "file").touch()
    loaded.workspace.project.folder = tmp_path / "file" / "project"
    click(loaded.corpus.train_button)
    settle(loaded)
    assert "not saved" in loaded.training.notice.text()
    assert not loaded.map.is_empty
    assert loaded.commands["export"].isEnabled()

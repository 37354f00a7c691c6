"""The concordance, the editor for conditions, and why a classifier errs."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from explorer.model import ClassifierSettings
from explorer.ui.widgets.forms.condition_box import ValuePicker
from tests.corpora import topic_text
from tests.ui.driving import (
    choose,
    click,
    click_row,
    drop,
    enter,
    fill,
    settle,
    show_tab,
    train_vectors,
    trigger,
    type_corpus,
)

pytestmark = pytest.mark.slow


def picker_of(box):
    click(box.pick_button)
    return box.findChildren(ValuePicker)[-1]


def test_vectors_are_trained_on_chapters_picked_from_those_that_exist(window):
    type_corpus(window, "书名\n" + "".join(f"第{n}回 题\n宝玉 w{n} w{n}\n" for n in range(1, 6)))
    window.corpus.options.unfold()
    fill(window.corpus.form, document="chapter")
    click(window.corpus.apply_button)
    settle(window)
    picker = picker_of(window.corpus.form.fields["where"].editor)
    assert [picker.low.itemText(at) for at in range(picker.low.count())] == list("12345")
    picker.low.setCurrentIndex(3)
    click(picker.use_button)
    click(window.corpus.apply_button)
    settle(window)
    tab = show_tab(window, window.counts, window.counts.tfidf)
    assert (tab.document.text(), tab.document_name.text()) == ("4", "第4回 题")
    train_vectors(window, "skipgram", dim=4, epochs=1)
    assert [word for word in window.workspace.model.vectors.words if "w" in word] == ["w4", "w5"]
    trigger(window.library.menu_for(window.workspace.entry("embedding").id), "Details")
    settle(window)
    click(window.library.findChildren(QDialog)[-1].findChildren(QPushButton)[0])
    paragraph = QApplication.clipboard().text()
    assert "chapter >= 4; chapter <= 5" in paragraph and "Minimum count: 1" in paragraph


def test_a_keyword_is_quoted_from_its_slice_sorted_exported_and_read(window, tmp_path):
    rows = [f"Whig,😀 the <b>tariff w{n % 7} of {n}" for n in range(70)] + ["Tory,a tariff"]
    rows += ["Tory,the crown and the church"] * 50
    (tmp_path / "t.csv").write_text("\n".join(["party,text", *rows]), "utf-8")
    drop(window, tmp_path / "t.csv")
    settle(window)
    whigs = show_tab(window, window.counts, window.counts.slices).slices[0]
    click_row(whigs.table, whigs.table.texts(0).index("tariff"))
    panel = window.concordance
    settle(window)
    assert (panel.heading.text(), panel.where.text()) == ("tariff: 70 times", "party = Whig")
    choose(panel.order, "right")
    settle(window)
    window.exports.save_table(panel.aligned, tmp_path / "hits.csv")
    settle(window)
    _titles, *saved = csv.reader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines())
    assert [row[2][:3] for row in saved] == [f" w{n // 10}" for n in range(70)]
    click_row(panel.aligned, 0)
    assert panel.reader.text.extraSelections()[0].cursor.selectedText() == "tariff"
    picker = picker_of(panel.where)
    picker.values.item(1).setCheckState(Qt.CheckState.Checked)
    click(picker.use_button)
    enter(panel.box, "* tariff")
    settle(window)
    choose(panel.form, "a tariff")
    settle(window)
    assert panel.heading.text() == "a tariff: once"
    enter(panel.box, "crown")
    panel.tabs.setCurrentIndex(2)
    settle(window)
    assert set(panel.collocates.texts(0)) == {"the", "and", "church"}


def test_many_trends_become_a_heat_map(window):
    type_corpus(window, "a b c d e f g\na a a b\n")
    tab = show_tab(window, window.counts, window.counts.slices)
    enter(tab.box, "a b c d e f g")
    settle(window)
    assert tab.heat_map.isVisible() and tab.heat_map.grid.values[6].round(3).tolist() == [1.571, 0]


def test_from_the_surest_error_to_its_reasons_and_on_to_a_new_file(window, tmp_path):
    rows = [
        f"{'ab'[(n % 2) ^ (n % 7 == 0)]},{('good', 'bad')[n % 2]} film {n}" for n in range(1000)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["label,text", *rows]))
    drop(window, tmp_path / "t.csv")
    settle(window)
    settings = ClassifierSettings(unit="word", hidden=8, dim=8, epochs=6, rate=0.02, device="cpu")
    window.workspace.trainings.start("classifier", settings)
    settle(window)
    results = show_tab(window, window.inspector, window.inspector.results)
    results.only_errors.setChecked(True)
    settle(window)
    _titles, *rows = results.examples.rows()
    assert all(row[1] != row[2] for row in rows) and rows[0][4].startswith("row ")
    assert [row[0] for row in rows] == sorted((row[0] for row in rows), reverse=True)
    click_row(results.examples, 0)
    show_tab(window, window.inspector, window.inspector.why)
    settle(window)
    why = window.inspector.why
    assert why.label.currentText() == f"Its answer: {rows[0][1]}"
    assert sum(why.table.columns[1].values) > 0
    assert abs(list(why.plot.drawing().rows())[-1][2] - rows[0][0]) < 0.01
    (tmp_path / "new.txt").write_text("good film\nbad film\n")
    show_tab(window, window.inspector, results).label_files([tmp_path / "new.txt"])
    settle(window)
    assert len(set(results.examples.texts(1))) == 2 and results.examples.texts(2)[1] == "line 2"
    click(results.corpus_button)
    settle(window)
    (predicted,) = window.workspace.corpus.added.values()
    assert predicted.values == sorted(results.examples.texts(1))


def test_keywords_are_ticked_only_where_documents_can_be_compared(window):
    type_corpus(window, "the sea and a ship\n" * 20 + "the land and a ship\n" * 20)
    tab = show_tab(window, window.counts, window.counts.slices)
    a, b = tab.slices
    assert [a.table.texts(at)[0] for at in range(3)] == ["sea", "✓", "< 0.0001"]
    assert b.table.texts(0) == ["land"] and "2 of 6 words differ" in tab.summary.text()
    enter(a.box, "document < 25")
    settle(window)
    assert "overlap" in tab.notice.text() and not tab.summary.isVisible()
    assert [each.title for each in a.table.columns[:2]] == ["Word", "G²"]


def test_undertrained_periods_are_named_and_get_no_verdict(window):
    type_corpus(window, topic_text(300))
    tab = show_tab(window, window.study, window.study.compare)
    choose(tab.subject, "periods")
    window.training.set_up("skipgram", {"epochs": 1, "threads": 1})
    settle(window)
    click(tab.train_button)
    settle(window)
    assert "too little training" in tab.notice.text() and len(tab.changed.columns) == 3
    assert "chance" not in tab.verdict.text() and "No word is tested" in tab.caption.text()
    for size in tab.study.drift.periods:
        assert f"{size.name}: {size.documents} / {size.tokens:,}" in tab.caption.text()
        assert str(size) in tab.study.methods


def test_slices_point_to_an_open_question_and_keep_the_persons_own(window, tmp_path):
    rows = [f"{1 + n % 12}/{1 + n % 11}/2021,{'ab'[n % 2]},{n % 3},word {n % 5}" for n in range(60)]
    (tmp_path / "t.csv").write_text("\n".join(["date,kind,stars,text", *rows]), "utf-8")
    drop(window, tmp_path / "t.csv")
    settle(window)
    tab = show_tab(window, window.counts, window.counts.slices)
    assert "starts with the day or the month" in tab.notice.text()
    choose(tab.by, "kind")
    settle(window)
    assert tab.slices[0].box.text() == "kind = a"
    enter(tab.slices[0].box, "stars = 0")
    settle(window)
    choose(tab.by, "stars")
    settle(window)
    assert [side.box.text() for side in tab.slices] == ["stars = 0", "kind = b"]
    compare = show_tab(window, window.study, window.study.compare)
    choose(compare.subject, "periods")
    settle(window)
    assert "starts with the day or the month" in compare.notice.text()
    click(compare.train_button)
    assert "only one value" in compare.notice.text()

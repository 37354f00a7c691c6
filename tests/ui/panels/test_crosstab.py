import csv

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont
from PySide6.QtTest import QTest

from explorer import model as ws
from explorer.ui.widgets.charts.shares.lines import runs_of
from explorer.ui.widgets.drawings import drawing_of
from explorer.ui.widgets.paper import Page, Sheet
from tests.complaints import write_complaints
from tests.tables import corpus_with
from tests.ui.driving import choose, click, click_cell, click_row, drop, errors, settle, show_tab


@pytest.mark.slow
def test_a_cell_leads_to_its_documents_and_the_table_to_a_file(window, tmp_path):
    drop(window, write_complaints(tmp_path / "complaints.csv"))
    settle(window)
    tab = show_tab(window, window.documents, window.documents.crosstab)
    corpus, found = window.workspace.corpus, tab.result.cross_table
    rows = list(zip(corpus.column("topic"), corpus.column("airline"), strict=True))

    def check_cell(value, group):
        settle(window)
        cell = (found.values.labels[value], found.groups.labels[group])
        wanted = [at for at, row in enumerate(rows) if row == cell]
        assert tab.documents.documents.tolist() == wanted == list(window.documents.map.settings.lit)

    click_cell(tab.figure, 1, 0)
    check_cell(1, 0)
    QTest.keyClick(tab.figure, Qt.Key.Key_Right)
    check_cell(1, 1)
    click(tab.as_table)
    click_row(tab.table, 0, 2)
    check_cell(0, 1)

    window.exports.save_table(tab.table, tmp_path / "table.csv")
    settle(window)
    shown = list(csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert shown[0] == ["topic", *found.groups.labels, "Total"]
    assert [row[1] for row in shown[1:]] == tab.table.texts(1)
    window.exports.save_rows(tab.table.in_full.rounded_rows(), tmp_path / "cells.csv")
    settle(window)
    saved = list(csv.DictReader((tmp_path / "cells.csv").read_text("utf-8-sig").splitlines()))
    assert len(saved) == found.counts.size
    for row in saved:
        count = rows.count((row["topic"], row["airline"]))
        share = count / corpus.column("airline").count(row["airline"])
        assert (int(row["Documents"]), float(row["Share"])) == (count, round(share, 4))
        assert (
            float(row["95% interval, low"]) <= round(share, 4) <= float(row["95% interval, high"])
        )
        assert 0 <= float(row["p"]) <= 1

    click(tab.swap_button)
    settle(window)
    assert tab.result.chosen == {"column": "airline", "by": "topic"} and tab.result.cell == (1, 0)
    choose(tab.by, "date:month")
    settle(window)
    assert not tab.documents.isVisible() and not window.documents.map.settings.lit
    choose(tab.column, "date:day")
    settle(window)
    assert errors(window) == ["Choose two different columns."] and not tab.table.isVisible()
    choose(tab.column, "topic")
    settle(window)
    assert not errors(window) and tab.table.isVisible()


@pytest.mark.parametrize(
    ("days", "runs"),
    [([0, 1, 2, 5, 7, 8], [3, 1, 2]), ([0, 7, 14, 28], [3, 1]), ([0, 9], [1, 1]), ([4], [1])],
)
def test_a_period_without_documents_breaks_the_line(days, runs):
    assert list(map(len, runs_of(np.array(days, "M8[D]")))) == runs


@pytest.mark.parametrize("by", ["group", "date:month"])
@pytest.mark.usefixtures("qapp")
def test_twenty_long_names_leave_every_cell_its_own_place(by):
    months = [f"2024-{month:02}-15" for month in (1, 2, 3, 4, 5, 6, 7, 8, 12)]
    corpus = corpus_with(
        kind=[f"topic {at % 20} of lost luggage and 迟迟没有回复的投诉" for at in range(360)],
        group=[f"Airline{at % 9}" for at in range(360)],
        date=months * 40,
    )
    shares = ws.run(ws.analyse(ws.CrosstabAnalysis(column="kind", by=by), corpus))["figure"]
    drawing = drawing_of(shares)
    layout = drawing.lay_out(QFont(), QSizeF(600, 400))
    whole = QRectF(QPointF(), QSizeF(600, layout.height))
    for cell in np.ndindex(20, 9):
        centre = layout.box(*cell).center()
        assert whole.contains(centre) and layout.cell_at(centre, whole) == cell
    if shares.periods is not None:  # December is four months from August
        steps = np.diff([layout.box(0, group).x() for group in range(9)])
        assert steps / steps[0] == pytest.approx([1] * 7 + [4])
    page = Page(drawing, Sheet(("sans-serif",)))
    assert page.is_whole and page.points == 9 and "topic 19" in page.file(".svg").decode()


@pytest.mark.usefixtures("qapp")
def test_days_are_labelled_intervals_fit_and_a_chosen_line_stands_alone():
    days = [f"2015-02-{17 + at % 8}" for at in range(800)]
    corpus = corpus_with(kind=["abcdefgaaa"[at // 8 % 10] for at in range(800)], date=days)

    def drawn(cell):
        asked = ws.CrosstabAnalysis(column="kind", by="date:day", cell=cell)
        return drawing_of(ws.run(ws.analyse(asked, corpus))["figure"])

    every, one = drawn(None), drawn(("b", ""))
    small, large = (each.lay_out(QFont(), QSizeF(600, 400)) for each in (every, one))
    assert small.ticks()[0].text == "2015-02-17" and len(small.ticks()) > 1
    assert one.shares.top < every.shares.intervals.max() <= every.shares.top
    assert large.box(one.shares.alone, None).height() > 300
    assert [row[0] for row in one.rows()] == ["kind", *"b" * 8]


@pytest.mark.slow
def test_slices_lead_to_the_test_of_a_word_in_their_corpus(window, tmp_path):
    drop(window, write_complaints(tmp_path / "complaints.csv"))
    settle(window)
    tab = show_tab(window, window.counts, window.counts.slices)
    corpus = window.workspace.corpus
    word, name = corpus.lexicon.words[0], corpus.column("airline")[0]
    tab.edit(words=word, by="airline", slices=(f"airline = {name}", "airline = other"))
    click(tab.rest_button)
    settle(window)
    click(tab.test_button)
    settle(window)
    result = window.study.compare.result
    assert result.conditions == (f"airline = {name}", f"airline != {name}")
    assert result.word_drift.word == word and window.layouts.in_front == ["study"]

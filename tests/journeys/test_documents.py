"""From a spreadsheet of texts to topics, labels and a table for the paper."""

import csv

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from explorer.ui.shell.toolbar import Toolbar
from tests.complaints import complaint_rows, write_complaints
from tests.journeys.inside import tab_of
from tests.journeys.person import hue_count

pytestmark = pytest.mark.slow

ROWS = complaint_rows()


def row_of(table, at, column=0):
    return table.viewport(), table.visualRect(table.model().index(at, column))


def lit(window):
    return window.documents.map.cloud.scene.marked.tolist()


def test_the_whole_study(person, tmp_path):
    person.start()
    person.press("ctrl+5")
    person.click(lambda w: w.findChild(Toolbar).buttons["open"])
    person.choose_file(write_complaints(tmp_path / "complaints.csv"))
    person.wait_for(
        lambda w: w.workspace.name_of("corpus") == "complaints" and bool(w.documents.map.result)
    )
    person.type_into(lambda w: w.documents.topics.count.lineEdit(), "4")
    person.press("Return")
    person.wait_for(lambda w: len(w.documents.topics.table.texts(0)) == 4)
    person.look("topics")
    assert hue_count(person.pixels(lambda w: w.documents.map.cloud)) >= 3

    bags = [at for at, row in enumerate(ROWS) if row[2] == "baggage"]
    name = person.ask(lambda w: w.workspace.corpus.column("topic")[bags[0]])
    at = person.ask(lambda w: w.documents.topics.table.texts(0).index(name))
    person.click(lambda w: row_of(w.documents.topics.table, at))
    person.wait_for(lambda w: lit(w) == bags)
    person.click(lambda w: w.documents.topics.rename_button)
    person.wait_for(lambda w: QApplication.activeWindow() not in (w, None))
    person.type_into(lambda _w: QApplication.activeWindow().findChild(QLineEdit), "行李")
    person.press("Return")
    person.wait_for(lambda w: "行李" in w.documents.topics.table.texts(0))
    person.look("a topic, renamed")

    person.click(lambda _w: tab_of("similar"))
    person.type_into(lambda w: w.documents.similar.box, "they lost my suitcase")
    person.press("Return")
    person.wait_for(lambda w: len(lit(w)) == 30)
    person.look("a search")
    assert set(person.ask(lit)) <= set(bags)

    person.click(lambda _w: tab_of("crosstab"))
    person.wait_for(lambda w: bool(w.documents.crosstab.result))
    person.look("topic by airline")
    person.click(lambda w: w.documents.crosstab.as_table)
    at = person.ask(lambda w: w.documents.crosstab.table.texts(0).index("行李"))
    person.click(lambda w: row_of(w.documents.crosstab.table, at, 1))
    person.wait_for(lambda w: lit(w) == [at for at in bags if ROWS[at][0] == "Northwind"])
    person.look("a cell")

    person.click(lambda _w: tab_of("label"))
    person.wait_for(lambda w: w.documents.label.offer and w.documents.label.picker.box.hasFocus())
    keys = {}
    for done in range(1, 13):
        subject = ROWS[person.ask(lambda w: w.documents.label.offer.document)][2]
        person.press(*keys.get(subject, [*subject, "Return"]))
        keys.setdefault(subject, [str(len(keys) + 1)])
        person.wait_for(lambda w, done=done: len(w.documents.label.labels.labelled) == done)
    person.look("labelling")
    person.click(lambda w: w.documents.label.export_button)
    person.choose_file(tmp_path / "coded.csv")
    person.wait_for(lambda _w: (tmp_path / "coded.csv").exists())
    person.quit()

    with (tmp_path / "coded.csv").open(encoding="utf-8-sig", newline="") as file:
        coded = list(csv.DictReader(file))
    assert [(row["airline"], row["date"]) for row in coded] == [row[:2] for row in ROWS]
    assert [at for at, row in enumerate(coded) if row["topic"] == "行李"] == bags
    assert sum(row["my_label_source"] == "person" for row in coded) >= 12
    known = [(row["my_label_filled"], ROWS[at][2]) for at, row in enumerate(coded)]
    # Which documents were offered depends on how soon the classifier had learnt.
    right = [label == subject for label, subject in known if subject in keys]
    assert sum(right) >= 0.8 * len(right)

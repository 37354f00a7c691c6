"""A Chinese count says what it leaves out, and the map's exports leave nothing out."""

import csv

import pytest

from explorer.model.maps.projection import Scope
from tests.corpora import topic_text
from tests.ui.driving import choose, click, drop, enter, settle, train_vectors, type_corpus

pytestmark = pytest.mark.slow

CHINESE = "义，是好的。\n他讲义气，也讲仁义。\n意义很大，意义不小。"


def saved(window, view, path):
    window.exports.save_table(view, path)
    settle(window)
    with path.open(encoding="utf-8-sig", newline="") as file:
        titles, *rows = csv.reader(file)
    assert len(set(titles)) == len(titles)
    return [dict(zip(titles, row, strict=True)) for row in rows]


def test_a_count_leads_to_the_longer_words(window):
    type_corpus(window, CHINESE)
    window.layouts.reveal("vocabulary")
    settle(window)
    titles, *rows = window.vocabulary.table.rows()
    assert titles[2:4] == ["Count", "Inside"]
    assert next(row[2:4] for row in rows if row[1] == "义") == [1, 4]
    window.layouts.reveal("concordance")
    panel = window.concordance
    enter(panel.box, "义")
    settle(window)
    assert (panel.heading.text(), panel.more.text()) == ("义: once", "4 more inside longer words ›")
    click(panel.more)
    settle(window)
    assert panel.heading.text() == f"义: {CHINESE.count('义')} times"
    assert not panel.more.isVisible()


def test_a_word_that_the_query_calls_rare(window):
    type_corpus(window, CHINESE)
    train_vectors(window, "ppmi", dim=2)
    window.layouts.reveal("query")
    enter(window.query.box, "义")
    settle(window)
    assert window.query.more_hits.isVisible()
    assert window.query.more_hits.text() == "4 more inside longer words ›"
    click(window.query.more_hits)
    settle(window)
    assert window.concordance.heading.text() == "义: 5 times"


def test_a_chart_of_slices_leads_to_the_longer_words(window):
    type_corpus(window, CHINESE)
    window.layouts.reveal("counts")
    tab = window.counts.slices
    window.counts.pages.setCurrentWidget(tab)
    enter(tab.box, "意义 义")
    settle(window)
    shown = [each for each in tab.left_out.buttons if each.isVisible()]
    assert [each.text() for each in shown] == ["义 +4 ›"]
    click(shown[0])
    settle(window)
    assert window.concordance.heading.text() == f"义: {CHINESE.count('义')} times"
    enter(tab.box, "意义")
    settle(window)
    assert not tab.left_out.isVisible()
    enter(tab.box, "意")  # it is never a word by itself
    settle(window)
    assert tab.word_problem.isVisible() and tab.left_out.isVisible()
    assert tab.left_out.buttons[0].text() == f"意 +{CHINESE.count('意')} ›"


def test_the_map_and_its_selection_export_whole_texts_and_every_column(window, tmp_path):
    texts = [f"{line} " * 9 + "end" for line in topic_text(60).splitlines()[:-1:2]]
    assert min(map(len, texts)) > 120
    rows = [f"kind {at % 2}\t{1900 + at}\t{text}" for at, text in enumerate(texts)]
    (tmp_path / "t.tsv").write_text("\n".join(["topic\tyear\ttext", *rows]), "utf-8")
    drop(window, tmp_path / "t.tsv")
    settle(window)
    window.layouts.reveal("map")
    panel = window.map
    panel.show_texts(Scope.DOCUMENTS)
    settle(window)
    choose(panel.controls.colour, "column:topic")
    enter(panel.search, "piano")
    settle(window)
    for view, wanted in ((panel.cloud, ""), (panel.members.table, "piano")):
        found = saved(window, view, tmp_path / "out.csv")
        assert ["\t".join((e["topic"], e["year"], e["Text"])) for e in found] == [
            row for row in rows if wanted in row
        ]
        assert all(e["Document"] == f"t.tsv, row {int(e['document']) + 2}" for e in found)

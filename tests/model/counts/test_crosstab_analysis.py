import numpy as np
import pytest

from explorer import model as ws
from explorer.model.base.errors import WordscopeError
from tests.corpora import corpus_of
from tests.tables import corpus_with

DAYS = np.datetime64("2024-01-01") + np.arange(120)


def crossed(corpus, **settings):
    return ws.run(ws.analyse(ws.CrosstabAnalysis(**settings), corpus))


def test_the_columns_chosen_for_a_person_are_the_useful_ones():
    dated = {"key": range(5000, 5120), "same": ["x"] * 120, "date": DAYS}
    corpus = corpus_with(**dated, rare=["", "", "", "p", "q"] * 24, brand=["a", "b", "c"] * 40)
    assert crossed(corpus).chosen == {"column": "brand", "by": "date:month"}
    topics = ["bags"] * 70 + ["delays"] * 50
    corpus = corpus.with_column("mine", ["u", "v"] * 60, "labels", "Labelled so.")
    corpus = corpus.with_column("theme", topics, "topics", "Found so.")
    result = crossed(corpus)
    assert result.chosen == {"column": "theme", "by": "brand"}
    assert "Found so." in result.methods and "Labelled so." not in result.methods
    assert crossed(corpus, by="theme").chosen == {"column": "brand", "by": "theme"}
    assert {"date:day", "date:month", "date:year", "mine"} < result.options["by"].keys()


def test_a_cell_lists_its_documents_and_one_that_has_gone_lists_none():
    corpus = corpus_with(kind=["a"] * 30 + ["b"] * 30, group=["x"] * 25 + ["y"] * 35)
    result = crossed(corpus, cell=("a", "y"))
    assert list(result["documents"].columns[0].values) == [25, 26, 27, 28, 29]
    assert "5 of 35 documents: 14.3%" in result["cell"].text and "fewer" in result["cell"].text
    assert result["table"].to_dict() == {
        "kind": ["a", "b", "Total"],
        "y": ["▼ 5 (14.3%)", "▲ 30 (85.7%)", "35 (100%)"],
        "x": ["▲ 25 (100.0%)", "▼ 0 (0.0%)", "25 (100%)"],
        "Total": ["30 (50.0%)", "30 (50.0%)", "60 (100%)"],
    }
    assert "documents" not in crossed(corpus, cell=("c", "y")).parts


def test_many_groups_are_a_heat_map():
    corpus = corpus_with(kind=["a", "b"] * 30, group=[f"g{at // 3}" for at in range(60)])
    grid = crossed(corpus)["heat_map"]
    assert grid.values[0].tolist() == pytest.approx([2 / 3, 1 / 3] * 10)


def test_a_script_hears_of_a_column_that_is_not_there():
    with pytest.raises(WordscopeError, match="no column “colour”"):
        crossed(corpus_with(kind=["a", "b"]), by="colour")
    with pytest.raises(WordscopeError, match="needs two columns"):
        crossed(corpus_of("a b\nc d\n"))

"""A result that rests on a classifier's column says so."""

import pytest

from explorer import model as ws
from explorer.model.text.added_columns import PREDICTIONS
from explorer.model.text.columns import column_cautions
from tests.tables import corpus_with


@pytest.mark.parametrize(("low", "is_poor"), [(0.55, True), (0.65, False)])
def test_results_give_the_accuracy_of_a_classifiers_column(low, is_poor):
    scores = {"accuracy": 0.7, "interval": [low, 0.8], "majority": 0.6}
    corpus = corpus_with(group=list("ab") * 20, kind=list("cd") * 20)
    corpus = corpus.with_column("guess", list("xxyy") * 10, PREDICTIONS, "", {"scores": scores})
    for asked in (
        ws.CrosstabAnalysis(column="guess", by="group"),
        ws.SlicesAnalysis(by="group", slices=("guess = x", "")),
    ):
        (caution,) = (c for c in ws.run(ws.analyse(asked, corpus)).cautions if "classifier" in c)
        assert "70%" in caution and ("commonest label (60%)" in caution) == is_poor
    assert column_cautions(corpus, ["kind = c"], "group") == []


def test_an_exported_column_is_still_known_as_a_classifiers():
    corpus = corpus_with(
        m_filled=["a", "b"], m_source=["person", "classifier"], m_confidence=["1", "0.6"]
    )
    (caution,) = column_cautions(corpus, ["m_filled = a"], None)
    assert "classifier" in caution and "not known" in caution

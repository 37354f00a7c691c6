"""A cross-table is the same in the window, a saved view, a report and a script."""

import pytest

from explorer import model as ws
from tests.complaints import write_complaints
from tests.ui.contract.contract import check_contract
from tests.ui.driving import drop, settle


@pytest.mark.slow
def test_crosstab(window, tmp_path):
    drop(window, write_complaints(tmp_path / "complaints.csv"))
    settle(window)
    window.layouts.switch("documents")
    window.documents.topics.use_settings(ws.TopicAnalysis(topics=4))
    settle(window)

    def ask(analysis):
        script = ws.analyse(analysis, window.workspace.corpus)
        return check_contract(window, analysis, tmp_path, script)

    result = ask(ws.CrosstabAnalysis(cell=("", "Solair")))
    corpus = window.workspace.corpus
    assert result.chosen == {"column": "topic", "by": "airline"}
    assert result["documents"].to_dict()["airline"] == [
        cell for cell in corpus.column("airline") if cell == "Solair"
    ]
    assert result.methods.count(corpus.added["topic"].methods) == 1
    figure = ask(ws.CrosstabAnalysis(by="date:month"))["figure"]
    assert figure.periods.dtype == "M8[M]" and figure.counts.sum() == corpus.documents

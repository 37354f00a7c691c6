"""The Documents layout gives the same in the window, a saved view, a report and a script."""

import numpy as np

from explorer import model as ws
from tests.complaints import complaint_rows, write_complaints
from tests.ui.contract.contract import check_contract
from tests.ui.driving import drop, settle


def test_topics_search_labels_and_their_map(window, tmp_path):
    drop(window, write_complaints(tmp_path / "complaints.csv"))
    settle(window)
    window.layouts.switch("documents")
    settle(window)

    def ask(analysis):
        window.documents.topics.use_settings(ws.TopicAnalysis(topics=4))
        settle(window)
        script = ws.analyse(analysis, window.workspace.corpus)
        return check_contract(window, analysis, tmp_path, script)

    assert len(ask(ws.TopicAnalysis(topics=4))["topics"].listed) == 4
    texts = ask(ws.SimilarAnalysis(text="lost suitcase", top=5))["documents"].to_dict()["Text"]
    assert len(texts) == 5 and all("lost" in text and "suitcase" in text for text in texts)
    assert 7 not in ask(ws.SimilarAnalysis(document=7))["documents"].columns[0].values
    result = ask(ws.DocumentMapAnalysis(colour="airline", lassoed=(3, 9)))
    assert np.array_equal(result["map"].marked, [3, 9])
    assert result["documents"].to_dict()["airline"] == ["Solair", "Solair"]

    subjects = [row[2] for row in complaint_rows()]
    window.workspace.set_column("code", [s * (at % 4 == 0) for at, s in enumerate(subjects)])
    result = ask(ws.LabelAnalysis(column="code", document=1))
    assert result["nearest"].to_dict()["Label"] == [subjects[1]] * 3

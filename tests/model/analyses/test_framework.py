"""Settings from saved values, shared work, and tables for pandas."""

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.analyses.memo import Memo
from explorer.model.project.demos import demo_path
from explorer.model.results.table import Column, Table


def test_cancelled_work_is_taken_up_where_it_stopped():
    steps = []

    def work():
        for step in range(3):
            steps.append(step)
            yield ws.Progress("")
        return "counted"

    memo = Memo()
    first = memo.work("counts", 1, work)
    next(first)
    first.close()
    assert [ws.run(memo.work("counts", 1, work)) for _again in range(2)] == ["counted"] * 2
    assert steps == [0, 1, 2]
    ws.run(memo.work("counts", 2, work))
    assert steps == [0, 1, 2] * 2


def test_work_that_failed_starts_again():
    outcomes = [ws.WordscopeError("no memory"), "counted"]

    def work():
        yield ws.Progress("")
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    memo = Memo()
    with pytest.raises(ws.WordscopeError):
        ws.run(memo.work("counts", 1, work))
    assert ws.run(memo.work("counts", 1, work)) == "counted"


def test_a_saved_value_that_is_unfit_leaves_the_default():
    saved = {"words": 3, "measure": "nearness", "usual": "all", "cell": ["a"], "unknown": 1}
    saved |= {"counting": {"window": 0}}
    assert ws.CooccurrenceAnalysis().with_saved(saved) == ws.CooccurrenceAnalysis(usual="all")


def test_a_table_gives_whole_plain_values_in_its_order():
    columns = [
        Column("Text", ["a…", "b…"], exported=["ab", "bc"]),
        Column("Count", np.array([1, 2]), str),
        Column("Count", np.array([0.125, 0.5]), "{:.1f}".format),
    ]
    found = Table("", columns, np.array([1, 0])).to_dict()
    assert found == {"Text": ["bc", "ab"], "Count": [2, 1], "Count (3)": [0.5, 0.125]}
    assert type(found["Count"][0]) is int


def test_a_script_is_told_what_is_missing(topics, tmp_path):
    with pytest.raises(ws.WordscopeError, match="needs word vectors"):
        ws.run(ws.analyse(ws.WordListAnalysis(), topics))
    with pytest.raises(ws.WordscopeError, match="never seen"):
        ws.run(ws.analyse(ws.SlicesAnalysis(words="xylophone"), topics))
    with pytest.raises(ws.WordscopeError, match="no project"):
        ws.run(ws.view_results(tmp_path, "mine"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("demo", "change", "words"),
    [
        ("lstm", ("encoder", 1, "f", 0.0, 0, 3), "Forget gate shut (0) (Step 2, Layer 1, unit 3)"),
        ("translation", ("attention", 0, "alpha", 1), "Move the attention to “king” (Step 1"),
        ("transformer", ("encoder", 2, "self_link", 0, 0, 1), "“the” (Step 3, Layer 1, Head 2)"),
    ],
)
def test_a_result_says_what_was_forced(demo, change, words):
    network = ws.run(ws.load_network(demo_path(demo)))
    work = ws.analyse(ws.TokensAnalysis(), network, text="the king was born", changes=[change])
    assert words in ws.run(work)["changes"].text

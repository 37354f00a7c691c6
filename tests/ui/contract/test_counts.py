import math

import pytest

from explorer import model as ws
from tests.ui.contract.contract import check_contract
from tests.ui.driving import type_corpus

pytestmark = pytest.mark.slow


@pytest.fixture
def ask(window, tmp_path):
    type_corpus(window, "a b a c\n" * 6 + "b c d\n" * 6)

    def ask(analysis):
        script = ws.analyse(analysis, window.workspace.corpus)
        return check_contract(window, analysis, tmp_path, script)

    return ask


def test_one_hot(ask):
    table = ask(ws.OneHotAnalysis(words="a d")).tables["distances"].to_dict()
    assert table["Pair"] == ["a – d"] and table["One-hot"] == pytest.approx([math.sqrt(2)])


def test_tfidf(ask):
    result = ask(ws.TfIdfAnalysis(document=7, listing="similar"))
    assert result.tables["terms"].to_dict()["Term"][0] == "d"
    assert float(result.answer) == pytest.approx(math.log(12 / 6), abs=1e-4)


def test_cooccurrence(ask):
    counting = ws.WindowSettings(window=1)
    analysis = ws.CooccurrenceAnalysis(words="a b", counting=counting, cell=("a", "b"))
    assert ask(analysis).answer == "12"


def test_ratios(ask):
    counting = ws.WindowSettings(window=1)
    analysis = ws.RatiosAnalysis(a="a", b="b", probes="c", probe="c", counting=counting)
    assert ask(analysis).answer == "1"  # (6 / 18) / (6 / 18)


def test_slices(ask):
    result = ask(ws.SlicesAnalysis(words="d", slices=("document <= 6", "")))
    assert result["chart"].series[0].y.tolist() == [0] * 6 + [pytest.approx(10_000 / 3)] * 6
    assert result.tables["keywords_a"].to_dict()["Word"] == ["a"]

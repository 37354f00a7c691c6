import numpy as np
import pytest
from scipy.stats import spearmanr

from explorer import model as ws
from explorer.model.base.paths import RESOURCES
from explorer.ui.files.demos import open_demos
from tests.corpora import TOPICS, topic_text
from tests.two_books import MOVED, write_books
from tests.ui.contract.contract import check_contract, show
from tests.ui.driving import (
    click,
    click_row,
    drop,
    enter,
    errors,
    settle,
    train_vectors,
    type_corpus,
)

pytestmark = pytest.mark.slow


def cosine(model, a, b):
    a, b = model.vectors[a], model.vectors[b]
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_words_of_one_model(trained, tmp_path):
    corpus, model = trained.workspace.corpus, trained.workspace.model

    def ask(analysis):
        return check_contract(trained, analysis, tmp_path, ws.analyse(analysis, corpus, model))

    listed = ask(ws.WordListAnalysis(words="cat dog piano", pair=("dog", "piano")))
    assert float(listed.answer.replace("−", "-")) == pytest.approx(
        cosine(model, "dog", "piano"), abs=1e-3
    )
    shared = ask(ws.SharedContextsAnalysis(words=("cat", "dog")))
    assert shared.tables["contexts"].to_dict()["Context"][0] in TOPICS[0]
    axis = ws.AxisAnalysis(words=("cat", "piano", "dog", "harp"))
    scores = check_contract(trained, axis, tmp_path).tables["scores"].to_dict()
    assert scores == ws.run(ws.analyse(axis, model)).tables["scores"].to_dict()
    assert scores["Score"][0] == pytest.approx(
        cosine(model, "dog", "cat") - cosine(model, "dog", "piano"), 1e-4
    )


def test_two_models(trained, tmp_path):
    first = trained.workspace.model
    train_vectors(trained, "ppmi", dim=8)
    both = (first, trained.workspace.model)
    analysis = ws.ComparisonAnalysis(word="cat")
    compared = check_contract(trained, analysis, tmp_path)
    own = ws.run(ws.analyse(analysis, *both))
    assert own.tables["changed"].to_dict() == compared.tables["changed"].to_dict()
    for neighbours in compared.tables["neighbours"].to_dict()["Neighbours"]:
        assert set(neighbours.split()[:5]) == set(TOPICS[0][1:])


def test_evaluation(window, tmp_path):
    open_demos(window.workspace, ["english"])
    settle(window)
    model = window.workspace.model
    analysis = ws.EvaluationAnalysis(set="en-pairs")
    scores = list(check_contract(window, analysis, tmp_path).tables["scores"].rows())
    assert scores[1:] == list(ws.run(ws.analyse(analysis, model)).tables["scores"].rows())[1:]
    lines = (RESOURCES / "evaluation" / "en-pairs.txt").read_text("utf-8").splitlines()
    pairs = [line.split() for line in lines if line and not line.startswith("#")]
    known = [(a, b, float(n)) for a, b, n in pairs if a in model.vectors and b in model.vectors]
    cosines = [cosine(model, a, b) for a, b, _rating in known]
    rho = spearmanr(cosines, [rating for _a, _b, rating in known]).statistic
    assert scores[1][1] == pytest.approx(rho, abs=1e-3)


def test_periods(window, tmp_path):
    type_corpus(window, topic_text(120))
    window.training.set_up("ppmi", {"dim": 4})
    tab = show(window, ws.ComparisonAnalysis(subject="periods"))
    click(tab.train_button)
    settle(window)
    script = ws.analyse(tab.settings, window.workspace.corpus)
    assert "PPMI" in check_contract(window, tab.settings, tmp_path, script).methods
    assert tab.cloud.isVisible() and tab.test.isVisible() and not tab.company.isVisible()
    tab.company_switch.setChecked(True)
    settle(window)
    assert tab.company.isVisible() and not tab.cloud.isVisible()


def test_one_word_in_two_dropped_files(trained, tmp_path):
    window = trained
    train_vectors(window, "ppmi", dim=4)  # two older models must not stand in the way
    drop(window, *sorted(write_books(tmp_path / "books").iterdir()))
    settle(window)
    tab = show(window, ws.ComparisonAnalysis())
    assert "Type a word of" in tab.grounds.text()
    enter(tab.box, MOVED)
    settle(window)
    assert "is used differently in a.txt and b.txt" in tab.test.text()
    script = ws.analyse(tab.settings, window.workspace.corpus)
    result = check_contract(window, tab.settings, tmp_path, script)
    assert "60 passages" in result.methods
    click_row(tab.company, 1)
    settle(window)
    count = result.tables["company"].columns[1].values[1]
    assert window.concordance.heading.text() == f"{MOVED}: {count} times"
    assert window.concordance.where.text() == "file = b.txt"
    tab.periods.fold.unfold()
    enter(tab.periods.boxes[1], "document = 1")
    settle(window)
    assert tab.company.texts(0) == ["a.txt", "1"]


def test_a_project_cannot_name_a_file_to_evaluate_on():
    own = ws.EvaluationAnalysis(file="private/set.txt")
    assert "private" not in str(own.to_json())
    assert ws.EvaluationAnalysis().with_saved({"file": "a", "set": "b"}) == ws.EvaluationAnalysis()


def test_a_view_of_ones_own_file_asks_for_it_and_never_scores_another_set(window, tmp_path):
    open_demos(window.workspace, ["english"])
    settle(window)
    path = tmp_path / "mine.txt"
    path.write_text("king queen 9\nking water 1\nman woman 8\n", "utf-8")
    tab = show(window, ws.EvaluationAnalysis(file=str(path)))
    tab.use_settings(ws.EvaluationAnalysis().with_saved(tab.settings.to_json()))
    settle(window)
    assert "a file of your own" in " ".join(errors(window))
    assert not tab.result.tables
    tab.use_files([path])
    settle(window)
    assert tab.set.currentText() == "mine.txt"
    assert tab.result.tables["scores"].columns[2].values == ["3 / 3"]


def test_a_text_and_its_hits(window, tmp_path):
    type_corpus(window, "the sea and the ship\n" * 60 + "the land\n")

    def ask(analysis):
        script = ws.analyse(analysis, window.workspace.corpus)
        return check_contract(window, analysis, tmp_path, script)

    words = ask(ws.VocabularyAnalysis(search="s")).tables["words"].to_dict()
    assert (words["Word"], words["Count"]) == (["sea", "ship"], [60, 60])
    hits = ask(ws.ConcordanceAnalysis(query="the s*", page=2)).tables["hits"].to_dict()
    assert hits["Match"] == ["the sea", "the ship"] * 60
    pairs = ws.ConcordanceAnalysis(
        centres=("sea",), context="the", counting=ws.WindowSettings(window=1), tab="sentences"
    )
    assert ask(pairs)["heading"].text == "X(sea, the) = 60, from 60 pairs"
    near = ask(ws.ConcordanceAnalysis(word="sea", tab="collocates", window=1))
    assert near.tables["collocates"].to_dict()["Together"] == [60, 60]
    assert (
        ask(ws.ConcordanceAnalysis(word="sea", tab="dispersion"))["dispersion"].series[0].y.sum()
        == 60
    )

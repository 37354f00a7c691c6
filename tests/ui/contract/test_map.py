import numpy as np
import pytest
from sklearn.decomposition import PCA

from explorer import model as ws
from explorer.ui.widgets.drawings import drawing_of
from tests.corpora import TOPICS
from tests.published import publish
from tests.ui.contract.contract import check_contract, contents, show
from tests.ui.driving import drop, save_view, settle

pytestmark = pytest.mark.slow


def select(window, query="", group=()):
    window.layouts.reveal("map")
    window.workspace.selection.pick_expression(query)
    window.workspace.selection.pick_group(list(group))
    settle(window)


def test_query(trained, tmp_path):
    model, corpus = trained.workspace.model, trained.workspace.corpus
    group = ["cat", "piano", "dog"]
    select(trained, "cat", group)
    analysis = ws.QueryAnalysis(compete=True, among=True)
    script = ws.analyse(analysis, model, query="cat", group=group)
    result = check_contract(trained, analysis, tmp_path, script)
    unit = {word: model.vectors[word] / np.linalg.norm(model.vectors[word]) for word in group}
    cosines = [unit["cat"] @ unit[word] for word in ("cat", "dog", "piano")]
    assert result.answer == "cat"
    assert result["answers"].to_dict()["Cosine"] == pytest.approx(cosines, abs=1e-5)

    analysis = ws.QueryAnalysis(retrain=True)
    assert check_contract(trained, analysis, tmp_path)["answers"].to_dict()["Top ten"][0] == 5
    result = ws.run(ws.analyse(analysis, model, corpus, query="cat"))
    assert result.answer in TOPICS[0] and result["answers"].to_dict()["Top ten"][0] == 5


def test_maps_of_words(trained, tmp_path):
    model = trained.workspace.model

    def ask(analysis, **selected):
        select(trained, **selected)
        result = check_contract(trained, analysis, tmp_path)
        scripted = ws.run(ws.analyse(analysis, model, **selected))
        nameless = {"caption": ""}  # a script's vectors have no name in a library
        assert contents(scripted)[0] | nameless == contents(result)[0] | nameless
        assert scripted["map"].detail == result["map"].detail
        return result

    scene = ask(ws.MapAnalysis(scope="most"))["map"]
    expected = PCA(2).fit_transform(model.vectors.unit(scene.keys))
    np.testing.assert_allclose(np.abs(scene.positions), np.abs(expected), atol=1e-4)

    analysis = ws.MapAnalysis(method="axes", axes=("cat", "piano", "king"), dims=3, turn=(1, 0.5))
    result = ask(analysis, query="dog", group=["cat", "harp"])
    assert max(result["members"].to_dict()["cat"]) == pytest.approx(1)

    result = ask(ws.MapAnalysis(colour="cluster", clusters=5))
    assert sum(result["clusters"].to_dict()["Members"]) == len(result["map"].keys)

    result = ask(ws.MapAnalysis(analogy=True, replay=1.0), query="king - man + woman")
    assert result["standing"].text.startswith("“queen” is at rank 1,")


def test_a_saved_map_is_seen_from_its_own_viewpoint(trained):
    cloud = show(trained, ws.MapAnalysis(dims=3)).cloud
    cloud.turn_to(1, 0.5)
    cloud.pan(30, 40)
    save_view(trained, "near")
    scene = ws.run(ws.view_results(trained.workspace.project.folder, "near"))["map"]["map"]
    on_paper, on_screen = drawing_of(scene).part, cloud.drawing().part
    np.testing.assert_allclose(on_paper.all_on_screen(), on_screen.all_on_screen())


def test_maps_of_documents_and_of_a_words_meanings(trained, tmp_path):
    workspace = trained.workspace
    drop(trained, publish("BertForMaskedLM", tmp_path / "bert"))
    settle(trained)
    corpus = workspace.corpus
    for analysis, items in (
        (ws.MapAnalysis(scope="documents"), []),
        (ws.MapAnalysis(scope="document-vectors"), [workspace.model]),
        (ws.MapAnalysis(scope="document-meanings"), [workspace.network]),
        (ws.MapAnalysis(scope="occurrences", word="queen", senses=2), [workspace.network]),
    ):
        scene = ws.run(ws.analyse(analysis, corpus, *items))["map"]
        analysis = analysis.edited(document=scene.name(0))
        result = check_contract(trained, analysis, tmp_path)
        np.testing.assert_allclose(result["map"].positions, scene.positions, atol=1e-4)
        assert result["document"].text.startswith(scene.name(0)) and "nearest" in result.tables
    assert len(scene.keys) == corpus.lexicon.counts[corpus.lexicon.rows["queen"]]

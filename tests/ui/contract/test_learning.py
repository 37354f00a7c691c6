import math
from dataclasses import replace

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.project.requests import TrainingRequest
from explorer.ui.files.demos import open_demos
from explorer.ui.state.trainings import Run
from tests.ui.contract.contract import check_contract
from tests.ui.driving import choose, save_view, settle, show_tab, train_vectors, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def ask(window, tmp_path):
    def ask(analysis, query=""):
        workspace = window.workspace
        if query:
            workspace.selection.pick_word(query)
        items = (workspace.model, workspace.corpus, workspace.experiment)
        script = ws.analyse(analysis, *(item for item in items if item is not None), query=query)
        return check_contract(window, analysis, tmp_path, script)

    return ask


def weights_of(model, name, *words):
    return model.weights[name][list(map(model.lexicon.row, words))].astype(float)


def test_skip_grams_network_and_update(trained, ask):
    model = trained.workspace.model
    (v,) = weights_of(model, "centre", "cat")
    best = (model.weights["context"] @ v).max()
    assert float(ask(ws.SkipGramNetworkAnalysis(), "cat").answer) == pytest.approx(best, abs=1e-3)

    # Before training every u is 0, so the first update makes u = η/2 · v and leaves v alone.
    first = ws.SkipGramUpdateAnalysis(start="untrained", rate=1, sentence="cat dog", centre=0)
    result = ws.run(ws.analyse(first, model))
    v = result.update.moves[0].before
    second = ask(replace(result.following, centre=0, stage=5))
    assert second["updates_made"].text == "One update made"
    assert second["numbers"].to_dict()["u · v"][0] == pytest.approx(v @ v / 2)

    train_vectors(trained, "skipgram", epochs=1)
    assert trained.inside.skipgram.settings.updates == ()


def test_skip_grams_softmax_follows_the_context_word(trained, ask):
    ask(ws.SkipGramNetworkAnalysis(context="dog"), "cat")
    tab = trained.inside.network
    assert "P(dog | cat)" in tab.softmax.text()
    tab.probabilities.picked.emit(trained.workspace.model.lexicon.row("goat"))
    settle(trained)
    assert tab.context.text() == "goat" and "P(goat | cat)" in tab.softmax.text()


def test_cbows_update(loaded, ask):
    train_vectors(loaded, "cbow", dim=8, epochs=2, sample=0, device="cpu")
    model = loaded.workspace.model
    result = ask(ws.CBOWUpdateAnalysis(sentence="cat dog goat", centre=1, stage=2))
    mean = weights_of(model, "centre", "cat", "goat").mean(axis=0)
    (dot,) = weights_of(model, "context", "dog") @ mean
    assert float(result.answer) == pytest.approx(dot, abs=1e-4)


def test_gloves_update_fit_and_frequency(loaded, ask):
    train_vectors(loaded, "glove", dim=8, weighting="flat", device="cpu")
    model = loaded.workspace.model
    first = ws.GloVeUpdateAnalysis(start="untrained", words=("zebra", "zebra"))
    result = ws.run(ws.analyse(first, model, loaded.workspace.corpus))
    second = ask(replace(result.following, stage=5))
    assert second["numbers"].to_dict()["Now"][:2] == pytest.approx([6, math.log(6)])
    assert second.update.before == result.update.after

    (w,) = weights_of(model, "centre", "cat")
    j, k = weights_of(model, "context", "dog", "goat") @ w
    b_j, b_k = weights_of(model, "context_bias", "dog", "goat")
    implied = ask(ws.GloVeFitAnalysis(words=("cat", "dog", "goat"))).answer
    assert float(implied) == pytest.approx(math.exp(j + b_j - k - b_k), rel=1e-3)

    choose(loaded.inside.vector, "context")
    settle(loaded)
    _all, selected = ask(ws.VectorFrequencyAnalysis(), "cat")["length"].series
    assert selected.y == pytest.approx([np.linalg.norm(weights_of(model, "context", "cat"))])
    save_view(loaded, "by context")
    choose(loaded.inside.vector, "centre")
    settle(loaded)
    loaded.places.open_view("by context")
    settle(loaded)
    assert loaded.workspace.model.vector == loaded.inside.vector.currentData() == "context"


def test_weighting(ask):
    assert ask(ws.WeightingAnalysis(x=25, x_max=100, alpha=50)).answer == "0.500"


def test_experiments(window, ask):
    open_demos(window.workspace, ["memory"])
    settle(window)
    result = ask(ws.ExperimentAnalysis(gates="plain", pairs="pinyin"))
    assert list(result.figures) == ["accuracy", "before", "after"]
    shares = window.workspace.experiment.plots["accuracy"]["rnn"].y
    assert result["accuracy"].series[0].y == [100 * share for share in shares]


def test_a_running_experiment_shows_its_curves(window):
    panel = window.experiments
    window.layouts.reveal("experiments")
    panel.run_memory((3, 200))
    wait_for(panel.plots["accuracy"].isVisible, 90)
    assert panel.title.text().startswith("Memory") and panel.caption.text().endswith("…")
    window.workspace.trainings.queue.cancel()


def test_an_update_keeps_its_snapshot_while_the_network_follows_the_training(trained):
    workspace, inside = trained.workspace, trained.inside
    model = workspace.model
    run = Run(TrainingRequest("skipgram", "live", {}, None), "embedding", snapshot=model)
    workspace.trainings.watch(run)
    tab = show_tab(trained, inside, inside.skipgram)
    dots = tab.result.update.dots
    scores = show_tab(trained, inside, inside.network).result["diagram"].scores

    run.snapshot = replace(model, weights={name: 2 * w for name, w in model.weights.items()})
    workspace.selection.use(run.snapshot.vectors)
    settle(trained)
    assert inside.network.result["diagram"].scores == pytest.approx(4 * scores)
    tab.edit(stage=2)
    assert show_tab(trained, inside, tab).result.update.dots == pytest.approx(dots)
    tab.copy_again()
    settle(trained)
    assert tab.result.update.dots == pytest.approx(4 * dots)

"""A network's training takes the centre for the person who stays with it, and replays after."""

import pytest

from explorer import model as ws
from explorer.model.project.demos import demo_path
from explorer.model.project.entries import NETWORK, read_item
from explorer.ui.shell.toolbar import Toolbar
from explorer.ui.state import live_network
from tests.ui.contract.contract import check_contract
from tests.ui.driving import click, errors, read, settle, wait_for

ENDLESS = {"distance": 3, "hidden": 8, "epochs": 5000, "threads": 1, "device": "cpu"}


@pytest.fixture
def trainings(window, monkeypatch):
    monkeypatch.setattr(live_network, "_FEWEST_SECONDS", 0)
    monkeypatch.setattr(live_network, "_WATCHING_SHARE", 1)
    window.layouts.switch("sequences")
    return window.workspace.trainings


def open_the_demo(window):
    network = read_item(demo_path("replay-lstm"))
    entry = ws.run(window.workspace.project.add(network, "earlier"))
    window.workspace.open_entry(entry)
    window.layouts.switch("sequences")
    settle(window)
    return entry


def item_list(window):
    return window.findChild(Toolbar).item


def pick(window, key):
    box = item_list(window)
    box.setCurrentIndex(box.findData(key))
    box.activated.emit(box.currentIndex())


def test_a_first_training_is_watched_retyped_and_then_opens_on_its_results(window, trainings):
    panel, tab = window.inspector, window.inspector.learning
    trainings.start("recall", ws.RecallSettings(**ENDLESS))
    assert tab.isVisible() and window.layouts.in_front == ["inspector"]
    assert item_list(window).currentText() == f"Training now: {trainings.runs[0].request.name}"
    wait_for(tab.probabilities.isVisible)
    for cue in "cf":
        panel.text.setText(f"{cue} 1 2 3 ?")
        panel.text.textEdited.emit(panel.text.text())
        wait_for(lambda cue=cue: tab.output.text() == cue and tab.result.epoch > 1)
    assert not tab.slider.isVisible() and window.workspace.network is None
    trainings.queue.stop()
    settle(window)
    assert (panel.view, panel.text.text()) == ("results", "f 1 2 3 ?") and not errors(window)
    click(window.layouts.tab_row.switches["learning"])
    settle(window)
    assert tab.slider.isVisible() and tab.result.epochs[0] == 0


def test_one_that_is_queued_or_left_does_not_take_the_centre(window, trainings):
    earlier, panel = open_the_demo(window), window.inspector
    window.layouts.show("heat-maps")
    for seed in (1, 2):
        trainings.start("recall", ws.RecallSettings(**ENDLESS, seed=seed))
    first, second = trainings.runs
    wait_for(lambda: panel.learning.result)
    assert trainings.is_watched(first)
    pick(window, earlier.id)
    wait_for(lambda: panel.view == "heat-maps" and first.job.stop)
    trainings.queue.stop()
    wait_for(lambda: second.progress)
    assert (panel.view, window.workspace.entry(NETWORK)) == ("heat-maps", earlier)
    assert trainings.live.network is None

    pick(window, second.request.id)
    wait_for(lambda: panel.view == "learning" and panel.learning.result)
    trainings.queue.cancel()
    settle(window)
    assert (panel.view, window.workspace.entry(NETWORK)) == ("heat-maps", earlier)
    assert panel.heat_maps.result and not errors(window)


def test_the_replay_keeps_the_contract_and_plays_every_moment(window, tmp_path):
    open_the_demo(window)
    tab, text = window.inspector.learning, "the king went to the"
    read(window, text)
    analysis = ws.LearningAnalysis(epoch=0.5)
    script = ws.analyse(analysis, window.workspace.network, text=text)
    epochs = check_contract(window, analysis, tmp_path, script).epochs
    tab.slider.setValue(len(epochs) - 4)
    settle(window)
    assert tab.result.epoch == epochs[-4]
    played = []
    tab._next.setInterval(0)
    tab._next.timeout.connect(lambda: played.append(tab.result.epoch))
    click(tab.play)
    wait_for(lambda: not tab.is_playing)
    assert [*played, tab.result.epoch] == epochs[-3:]

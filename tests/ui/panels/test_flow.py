"""The transformer's flow: its numbers, what the pointer and the keys do, and its export."""

import numpy as np
import pytest
import torch
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer import model as ws
from explorer.model.networks.pretrained.folder import read_pretrained
from explorer.model.networks.trace import Change
from explorer.ui.files.demos import open_demos
from explorer.ui.widgets.diagrams.flow.layout import FlowLayout
from explorer.ui.widgets.diagrams.flow.ribbons import Ribbons
from explorer.ui.widgets.drawings import drawing_of
from explorer.ui.widgets.paper import Page, Sheet
from explorer.ui.widgets.pointer import Pointer
from tests.networks import small_trainer
from tests.published import publish
from tests.ui.driving import PLAIN, click, errors, read, settle, show_tab

pytestmark = pytest.mark.slow

KING = "the king went to the garden and then"


@pytest.fixture
def tab(window):
    window.layouts.switch("sequences")
    open_demos(window.workspace, ["transformer"])
    settle(window)
    read(window, KING)
    return show_tab(window, window.inspector, window.inspector.overview)


def flow_of(network, text, **position):
    return ws.run(ws.analyse(ws.OverviewAnalysis(), network, text=text, **position))["flow"]


def strips_of(flow):
    columns = (column for column in flow.columns if column.name != "layer")
    return {strip.symbol: strip.values for column in columns for strip in column.strips}


def token_place(figure, step):
    places = figure.places
    label = QRectF(0, places.rows.middle(step) - 1, places.labels, 2)
    return figure.on_screen(label).center().toPoint()


def press(window, figure, title):
    (box,) = (button.box for button in figure.places.buttons if button.title == title)
    click(figure, figure.on_screen(box).center().toPoint())
    settle(window)


def point_at(figure, place):
    nothing = Qt.MouseButton.NoButton
    places = QPointF(place), QPointF(figure.mapToGlobal(place))
    move = QMouseEvent(QEvent.Type.MouseMove, *places, nothing, nothing, PLAIN)
    QApplication.sendEvent(figure, move)


def colourfulness(figure, step):
    """Return how saturated the last strip of a token's row is on the screen."""
    box = figure.places.strips[-1].box(figure.places.rows.middle(step)).adjusted(2, 2, -2, -2)
    image = figure.grab(figure.on_screen(box).toRect()).toImage()
    return np.mean([image.pixelColor(x, 1).hsvSaturationF() for x in range(image.width())])


def test_the_numbers_are_those_of_the_transformers_library(tmp_path):
    import transformers

    folder = publish("GPT2LMHeadModel", tmp_path / "gpt2")
    network = ws.run(read_pretrained(folder))
    text = "cat dog king queen " * 9
    flow = flow_of(network, text, step=34, layer=1, head=2)
    rows = slice(flow.window.start, flow.window.stop)
    assert rows.start > 0

    reference = transformers.GPT2LMHeadModel.from_pretrained(folder, attn_implementation="eager")
    ids = torch.as_tensor(ws.trace(network, text).source.ids)[None]
    with torch.no_grad():
        found = reference(ids, output_attentions=True, output_hidden_states=True)
        output = reference.transformer.ln_f(torch.tensor(strips_of(flow)["X″"]).float())
    (first_layer,) = (column for column in flow.columns if column.name == "layer")
    strips = strips_of(flow)
    for drawn, wanted in (
        (strips["E"] + strips["P"], found.hidden_states[0][0]),
        (strips["X"], found.hidden_states[0][0]),
        (first_layer.strips[0].values, found.hidden_states[1][0]),
        (output, found.hidden_states[2][0]),
        (flow.attention.weights, found.attentions[1][0, 2]),
        (flow.predictions.probabilities, found.logits[0].softmax(-1).topk(6).values),
    ):
        np.testing.assert_allclose(drawn, wanted[rows], atol=2e-4)
    assert not flow.attention.cuts.any()


def test_pointing_follows_a_token_and_clicking_chooses_it(window, tab):
    figure, inspection = tab.flow, window.workspace.inspection
    before = [colourfulness(figure, step) for step in (1, 5)]
    point_at(figure, token_place(figure, 5))
    assert (figure.hovered, inspection.cursor.step) == (5, 7)
    assert colourfulness(figure, 1) < before[0] / 2
    assert colourfulness(figure, 5) == pytest.approx(before[1], abs=0.02)
    QApplication.sendEvent(figure, QEvent(QEvent.Type.Leave))
    assert colourfulness(figure, 1) == before[0]

    click(figure, token_place(figure, 5))
    settle(window)
    press(window, figure, "Head 2")
    cursor = inspection.cursor
    assert (cursor.step, cursor.head, cursor.stage) == (5, 1, None)
    drawn = list(Ribbons(figure.places, 5).weights(5).values())
    assert drawn == pytest.approx(cursor.track.layers[0]["self_alpha"][1, 5])


def test_each_stage_opens_in_its_place_by_click_and_by_key(window, tab):
    figure, inspection = tab.flow, window.workspace.inspection
    assert not tab.table.isVisible()
    for index, stage in enumerate(inspection.cursor.trace.stages):
        press(window, figure, stage.title)
        assert inspection.cursor.stage == index and tab.result.answer
        card = figure.on_screen(figure.places.card)
        assert card.width() > 0.4 * figure.width() and card.contains(tab.numbers.geometry())
        assert tab.map.isVisible() and tab.table.isVisible() and tab.caption.text()
        assert all(
            box.width() > 10 and box.right() <= figure.width() for box in figure.places.boxes
        )
    press(window, figure, "Prediction")
    assert inspection.cursor.stage is None and not tab.table.isVisible()

    keys = Qt.Key
    for key, wanted in (
        (keys.Key_Right, (7, 0)),
        (keys.Key_Right, (7, 1)),
        (keys.Key_Up, (6, 1)),
        (keys.Key_Left, (6, 0)),
        (keys.Key_Escape, (6, None)),
    ):
        QTest.keyClick(figure, key)
        settle(window)
        assert (inspection.cursor.step, inspection.cursor.stage) == wanted


def test_a_long_text_shows_a_window_that_stays_still_under_the_pointer(window, tab):
    figure, inspection = tab.flow, window.workspace.inspection
    read(window, f"{KING} he slept . " * 12)
    inspection.go(step=60)
    settle(window)
    shown = figure.places.rows.shown
    assert 60 in shown and len(shown) < 20
    assert sum(Ribbons(figure.places, 60).weights(60).values()) == pytest.approx(1)
    for step in (shown[0], shown[-1]):
        click(figure, token_place(figure, step))
        settle(window)
        assert (inspection.cursor.step, figure.places.rows.shown) == (step, shown)
    click(figure, token_place(figure, shown.stop))
    settle(window)
    assert inspection.cursor.step == shown.stop and shown.stop in figure.places.rows.shown


def test_the_changes_of_what_if_show(window, tab):
    def changed(*change):
        window.workspace.inspection.change((Change("encoder", 7, *change),))
        settle(window)
        assert not tab.flow.grab().isNull()
        return tab.result["flow"]

    original = tab.result["flow"].predictions
    flow = changed("self_link", 1)
    assert np.argwhere(flow.attention.cuts).tolist() == [[7, 1]]
    assert flow.attention.weights[7, 1] == 0
    labels = flow.predictions.labels[7]
    assert (original.labels[7][0], labels[0]) == ("he", "she")
    former = flow.predictions.originals[7, labels.index("he")]
    assert former == pytest.approx(original.probabilities[7, 0])
    flow = changed("self_head", 0)
    assert flow.attention.is_silenced and not strips_of(flow)["Z"].any()
    assert not strips_of(changed("positions", 0))["P"].any()


def test_a_lesson_can_point_at_every_part_and_pick_a_row(window, tab):
    window.layouts.add("lessons")
    for stage in ({}, {"stage": 6}):
        for point in ("figure", "second figure", "table", "formula"):
            window.player.play({"show": "model", "step": 99, "point": point, **stage})
            settle(window)
            assert sum(pointer.isVisible() for pointer in window.findChildren(Pointer)) == 1
    window.player.play({"show": "model", "pick": [3]})
    settle(window)
    alpha = window.workspace.inspection.cursor.track.layers[0]["self_alpha"]
    assert float(tab.result.answer) == pytest.approx(alpha[0, 7, 2], abs=1e-3)
    assert not errors(window)


PRETRAINED = ("BertForMaskedLM", "BertModel", "BertForSequenceClassification", "Qwen3ForCausalLM")


@pytest.mark.parametrize("kind", ["classifier", "seq2seq", *PRETRAINED])
def test_every_kind_of_transformer_goes_on_paper_at_every_stage(qapp, tmp_path, kind):
    if kind in PRETRAINED:
        network, text = ws.run(read_pretrained(publish(kind, tmp_path))), "cat ___ dog"
    else:
        settings = {"architecture": "transformer", "heads": 2, "layers": 2, "epochs": 1}
        network = ws.run(small_trainer(kind, **settings).run())
        text = network.examples[0].text
    trace = ws.trace(network, text)
    for stack in trace.tracks:
        for stage in (None, *range(len(trace.stages))):
            flow = flow_of(network, text, stack=stack, stage=stage, layer=1, step=0)
            drawing = drawing_of(flow)
            assert b"<image" in Page(drawing, Sheet(("sans-serif",))).file(".svg")
            layout = FlowLayout(flow, qapp.font(), QSizeF(700, 250), None)
            assert all(placed.left < placed.right for placed in layout.strips)
    _titles, *rows = drawing.rows()
    block = trace.tracks[stack].layers[1]
    alpha = block.get("cross_alpha", block["self_alpha"])[0, : flow.window.stop]
    assert [row[-1] for row in rows if row[1] == "α"] == pytest.approx(alpha.ravel())
    if network.predicts:
        best = next(row[-1] for row in rows if row[1] == "ŷ")
        assert best == pytest.approx(trace.probabilities(0).max(), rel=1e-4)

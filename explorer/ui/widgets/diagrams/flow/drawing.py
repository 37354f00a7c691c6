"""A transformer's flow as a drawing: a row for each token, from its embedding to the prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from explorer.model.base.language import _
from explorer.model.results.colours import Key, LegendEntry, Ramp, Scale
from explorer.model.results.flow import MOST_ROWS, Position, Rotations, TokenFlow
from explorer.ui.widgets.charts.heat_drawing import HeatDrawing
from explorer.ui.widgets.diagrams.flow.bars import draw_bars
from explorer.ui.widgets.diagrams.flow.ink import LEFT, lettering, write
from explorer.ui.widgets.diagrams.flow.layout import (
    ABOVE_ROWS,
    BELOW_ROWS,
    LEAST_PITCH,
    Button,
    FlowLayout,
)
from explorer.ui.widgets.diagrams.flow.ribbons import Ribbons
from explorer.ui.widgets.diagrams.flow.rotations import RotationsDrawing
from explorer.ui.widgets.diagrams.flow.strips import Strips
from explorer.ui.widgets.figure import Diagram, Rows
from explorer.ui.widgets.theme import named

_MOST_NOTES = 3
_LEAST_ROWS = 5
# In lines of text
_LEAST_WIDTH = 32
_PITCH_ON_PAPER = 1.5


@dataclass(frozen=True, eq=False)
class FlowDrawing(Diagram):
    """The flow, with the open stage's heat map in its place."""

    flow: TokenFlow
    first: int | None = None  # the first token in view, if they are not to centre on the cursor

    def needs(self, font: QFont, width: float) -> QSizeF:
        height = ABOVE_ROWS + _LEAST_ROWS * LEAST_PITCH + BELOW_ROWS
        return QSizeF(_LEAST_WIDTH, height) * QFontMetricsF(font).height()

    def height_for(self, font: QFont, width: float) -> float:
        rows = min(max(len(self.flow.tokens), 8), MOST_ROWS)
        height = (ABOVE_ROWS + rows * _PITCH_ON_PAPER + BELOW_ROWS) * QFontMetricsF(font).height()
        return height * min(width / self.needs(font, width).width(), 1)

    def rows(self) -> Rows:
        titles = [_("Stage"), _("Name"), _("Token"), _("Step"), _("Unit or token"), _("Value")]
        return chain([titles], _numbers(self.flow))

    def legend(self) -> Sequence[LegendEntry]:
        attention, predictions = self.flow.attention, self.flow.predictions
        ribbon = Key(_("attention weight"), "purple", "line")
        entries: list[LegendEntry] = [
            Ramp(_("a vector's first units"), Scale(signed=True).stops, "−", "+"),
            Key(_("a silenced head"), "point", "line") if attention.is_silenced else ribbon,
        ]
        if not self.flow.opened:
            entries.append(Key(_("residual"), "accent", "arrow"))
        if _has_notes(self.flow):
            entries.append(Key(_("what it would predict after each block"), "highlight", "word"))
        if attention.cuts.any():
            entries.append(Key(_("a cut link"), "red", "dashes"))
        if predictions and predictions.originals is not None:
            entries.append(Key(_("Original"), "highlight", "box"))
        return entries

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        layout = FlowLayout(self.flow, painter.font(), size, self.first)
        draw_flow(painter, layout)
        if (card := layout.card) and (numbers := self.flow.numbers):
            room = card.adjusted(6, 6, -6, -6)
            painter.translate(room.topLeft())
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if isinstance(numbers, Rotations):
                RotationsDrawing(numbers).paint(painter, room.size())
            else:
                HeatDrawing(numbers).paint(painter, room.size())


def draw_flow(
    painter: QPainter, layout: FlowLayout, hovered: int | None = None, aim: Position | None = None
) -> None:
    """Draw all but the open stage's numbers.

    The `hovered` token is followed, or else the cursor's. The button that leads to `aim` is lit.
    """
    flow = layout.flow
    followed = flow.step if hovered is None else hovered
    painter.setPen(named("border"))
    painter.setBrush(named("window"))
    painter.drawRoundedRect(layout.block, 10, 10)
    ribbons = Ribbons(layout, followed)
    attended = {} if flow.attention.is_cross else ribbons.weights(followed)
    ribbons.draw(painter, is_alone=hovered is not None)
    Strips(layout, followed, is_alone=hovered is not None).draw(painter, attended)
    if flow.predictions:
        draw_bars(painter, layout, flow.predictions, followed)
    if card := layout.card:
        painter.setPen(QPen(named("accent"), 1.4))
        painter.setBrush(named("surface"))
        painter.drawRoundedRect(card, 6, 6)
    _draw_headings(painter, layout, followed)
    for button in layout.buttons:
        _draw_button(painter, button, is_lit=button.position == aim)


def _has_notes(flow: TokenFlow) -> bool:
    """Return whether the other layers are few enough to say what each would predict."""
    notes = [column.note for column in flow.columns if column.name == "layer"]
    return any(notes) and len(notes) <= _MOST_NOTES and not flow.opened


def _draw_headings(painter: QPainter, layout: FlowLayout, followed: int) -> None:
    """Write the layer's title, each strip's symbol, and what each other layer would predict."""
    line = layout.line
    title = QRectF(layout.block.left() + 0.45 * line, 0, layout.block.width() - line, 1.35 * line)
    write(painter, title, layout.heading, "text", LEFT, is_bold=True)
    top = (ABOVE_ROWS - 0.8) * line
    is_of_the_cursor = followed == layout.flow.step  # as the logit lens is
    for placed in layout.strips:
        box = QRectF(placed.left - 4, top, placed.right - placed.left + 8, 0.8 * line)
        if placed.column.name == "layer" and _has_notes(layout.flow) and is_of_the_cursor:
            write(
                painter, box.adjusted(-3, 0, 3, 0), placed.column.note, "highlight", is_small=True
            )
        elif not layout.flow.opened:
            write(painter, box, placed.strip.symbol, "muted", is_small=True)
    if not layout.flow.opened:
        box = QRectF(layout.ribbons.left(), top, layout.ribbons.width(), 0.8 * line)
        write(painter, box, _("Attention") + " α", "purple", is_small=True)
    if (predictions := layout.flow.predictions) and not layout.flow.opened:
        box = QRectF(layout.bars.left(), top, layout.bars.width(), 0.8 * line)
        reader = followed if predictions.reader is None else predictions.reader
        whose = _("from “{token}”").format(token=layout.flow.tokens[reader])
        if predictions.is_shared and predictions.reader is None:
            whose = _("from all the tokens")
        write(painter, box, whose, "muted", is_small=True)


def _draw_button(painter: QPainter, button: Button, is_lit: bool) -> None:
    box = button.box
    metrics = QFontMetricsF(lettering(painter.font(), is_small=True))
    is_head = "head" in button.position
    colour = "purple" if is_head else "accent"
    painter.setPen(named(colour if is_lit or button.is_chosen else "border"))
    painter.setBrush(named(colour if button.is_chosen else "accent_soft" if is_lit else "surface"))
    radius = box.height() / 2 if is_head else 5
    painter.drawRoundedRect(box, radius, radius)
    if button.is_chosen and not is_head:
        write(painter, box, button.title, "on_accent", is_bold=True)
        write(painter, box.adjusted(box.width() - box.height(), 0, 0, 0), "×", "on_accent")
        return
    texts = (button.title, *button.abbreviations)
    fitting = (text for text in texts if metrics.horizontalAdvance(text) + 1 <= box.width())
    ink = "on_accent" if button.is_chosen else "text"
    write(painter, box, next(fitting, ""), ink, is_small=True)


def _numbers(flow: TokenFlow) -> Iterator[list[object]]:
    """Yield a row for each weight, probability and unit of the window's tokens."""
    titles = {column.name: column.title for column in flow.columns}
    tokens = [(flow.tokens[step], step + 1) for step in flow.window]
    for token, weights in zip(tokens, flow.attention.weights, strict=True):
        for key, weight in zip(flow.attention.keys, weights, strict=True):
            yield [titles["softmax"], "α", *token, key, weight]
    if predictions := flow.predictions:
        readers = [("", "")] if predictions.is_shared else tokens
        for at, reader in enumerate(readers):
            for pair in zip(predictions.labels[at], predictions.probabilities[at], strict=True):
                yield [titles["output"], "ŷ", *reader, *pair]
    for column in flow.columns:
        for strip in column.strips:
            own = tokens if strip.only is None else [(flow.tokens[strip.only], strip.only + 1)]
            for token, vector in zip(own, strip.values, strict=True):
                for unit, value in enumerate(vector):
                    yield [column.title, strip.symbol or "X″", *token, unit, value]

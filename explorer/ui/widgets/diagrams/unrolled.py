"""The network unrolled: h₀ → h₁ → h₂ …, each with its input below and its prediction above."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen

from explorer.model.base.language import _
from explorer.model.results.colours import Key, LegendEntry, Ramp, Scale
from explorer.ui.widgets.figure import (
    LARGEST_ZOOM,
    SMALLEST_ZOOM,
    Diagram,
    Figure,
    Rows,
    draw_arrow_head,
    write_centred,
)
from explorer.ui.widgets.shading import image_of
from explorer.ui.widgets.theme import named

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_UNITS = 32  # in the picture of a state
_MOST_ON_PAPER = 200  # states
_LINES = 5.6  # of text, in the height of a row of states
_SCALE = Scale(1, signed=True)


@dataclass(frozen=True, eq=False)
class UnrolledDrawing(Diagram):
    """On paper they run on in rows, like text."""

    inputs: Sequence[str]
    outputs: Sequence[str]  # may be empty
    states: Sequence[np.ndarray]  # from h₀
    symbol: str
    step: int = 0

    def pitch(self, font: QFont, states: range) -> float:
        """From one of these states to the next, so that their tokens have room."""
        metrics = QFontMetricsF(font)
        steps = slice(max(states.start - 1, 0), states.stop)
        tokens = {*self.inputs[steps], *self.outputs[steps]}
        widest = max(map(metrics.horizontalAdvance, tokens), default=0)
        return max(4.5 * metrics.height(), widest + 6)

    def needs(self, font: QFont, width: float) -> QSizeF:
        pitch = self.pitch(font, self._printed)
        across = max(int(width / pitch), 1)
        rows = math.ceil(len(self._printed) / across)
        return QSizeF(across * pitch, rows * _LINES * QFontMetricsF(font).height())

    def left_out(self, font: QFont, size: QSizeF) -> str:
        shown = self._printed
        note = _("Steps {first:,} to {last:,} of {total:,}.")
        text = note.format(first=shown[0], last=shown[-1], total=len(self.inputs))
        return text if len(shown) < len(self.states) else ""

    def rows(self) -> Rows:
        units = [f"{self.symbol}[{unit}]" for unit in range(len(self.states[0]))]
        yield [_("Step"), _("Token"), _("Prediction"), *units]
        for at, state in enumerate(self.states):
            tokens = (each[at - 1] if at and each else "" for each in (self.inputs, self.outputs))
            yield [at, *tokens, *state]

    def legend(self) -> list[LegendEntry]:
        name = _("the state's first {count} units").format(count=len(self.states[0][:_MOST_UNITS]))
        predictions = [Key(_("Prediction"), "highlight")] if self.outputs else []
        return [Ramp(name, _SCALE.stops, "−1", "1"), *predictions]

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        shown = self._printed
        pitch = self.pitch(painter.font(), shown)
        across = max(int(size.width() / pitch + 1e-6), 1)
        height = _LINES * QFontMetricsF(painter.font()).height()
        for place, at in enumerate(shown):
            row, column = divmod(place, across)
            centre = QPointF((column + 0.5) * pitch, (row + 0.5) * height)
            self.draw_step(painter, at, centre, pitch if column else pitch * 0.85)

    def draw_step(self, painter: QPainter, at: int, centre: QPointF, pitch: float) -> None:
        line = QFontMetricsF(painter.font()).height()
        box = QRectF(centre.x() - 1.6 * line, centre.y() - 0.95 * line, 3.2 * line, 1.9 * line)
        is_current = at == self.step + 1
        self._draw_state(painter, at, box, is_current)
        gap = QPointF(0, 0.7 * line)
        top, bottom = QPointF(centre.x(), box.top()), QPointF(centre.x(), box.bottom())
        if at:
            left = QPointF(box.left(), centre.y())
            _arrow(painter, left - QPointF(pitch - box.width(), 0), left, line)
            _arrow(painter, bottom + gap, bottom, line)
            ink = named("accent" if is_current else "text")
            write_centred(painter, bottom + gap * 1.8, self.inputs[at - 1], ink)
        else:
            write_centred(painter, bottom + gap * 1.8, "xₜ", named("muted"))
            write_centred(painter, top - gap * 1.8, "ŷₜ" * bool(self.outputs), named("muted"))
        if at and self.outputs:
            _arrow(painter, top, top - gap, line)
            write_centred(painter, top - gap * 1.8, self.outputs[at - 1], named("highlight"))

    @property
    def _printed(self) -> range:
        first = max(min(self.step - _MOST_ON_PAPER // 2, len(self.states) - _MOST_ON_PAPER), 0)
        return range(len(self.states))[first : first + _MOST_ON_PAPER]

    def _draw_state(self, painter: QPainter, at: int, box: QRectF, is_current: bool) -> None:
        painter.setPen(QPen(named("accent"), 2) if is_current else QPen(named("point"), 1))
        painter.setBrush(named("surface"))
        painter.drawRoundedRect(box, 5, 5)
        strip = box.adjusted(4, box.height() * 0.6, -4, -3)
        image = image_of(_SCALE, _SCALE.levels(self.states[at][None, :_MOST_UNITS]))
        painter.drawImage(strip, image.scaled(8 * image.width(), 8))  # or a viewer would blur it
        name = self.symbol + str(at).translate(_SUBSCRIPTS)
        write_centred(painter, box.center() - QPointF(0, box.height() * 0.2), name, named("text"))


class Unrolled(Figure):
    """One row, as large as its height allows. It scrolls when the current step would leave it."""

    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._steps = UnrolledDrawing((), (), (), "h")
        self._first = 0
        self._pitch = 1.0  # on the screen, as last painted

    def show_steps(
        self,
        inputs: Sequence[str],
        outputs: Sequence[str],
        states: Sequence[np.ndarray],
        symbol: str,
    ) -> None:
        self._steps = UnrolledDrawing(inputs, outputs, states, symbol, self._steps.step)
        self.update()

    def mark(self, step: int) -> None:
        self._steps = replace(self._steps, step=step)
        self.update()

    def drawing(self) -> UnrolledDrawing | None:
        return self._steps if len(self._steps.states) else None

    def minimumSizeHint(self) -> QSize:
        return QSize(100, round(SMALLEST_ZOOM * _LINES * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        steps = self._steps
        count = len(steps.states)
        zoom = min(self.height() / _LINES / self.fontMetrics().height(), LARGEST_ZOOM)
        page = steps.step - steps.step % _MOST_ON_PAPER
        pitch = steps.pitch(self.font(), range(max(page - 40, 0), page + _MOST_ON_PAPER + 40))
        self._pitch = pitch * zoom
        room = max(int(self.width() / self._pitch), 2)
        first = min(max(self._first, steps.step + 3 - room), steps.step, count - room)
        self._first = max(first, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            for at in range(self._first, min(self._first + room, count)):
                painter.setOpacity(1 if at <= steps.step + 1 else 0.4)
                centre = QPointF((at - self._first + 0.5) * pitch, self.height() / zoom / 2)
                steps.draw_step(painter, at, centre, pitch)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        step = self._first + int(event.position().x() / self._pitch) - 1
        if 0 <= step < len(self._steps.inputs):
            self.picked.emit(step)


def _arrow(painter: QPainter, start: QPointF, end: QPointF, line: float) -> None:
    painter.setPen(QPen(named("point"), line / 14))
    painter.drawLine(start, end)
    draw_arrow_head(painter, QLineF(start, end), named("point"), line / 3.3)

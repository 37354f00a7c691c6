"""The network unrolled: h₀ → h₁ → h₂ …, each with its input below and its prediction above."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from explorer.ui.widgets.figure import Figure, draw_arrow_head, write_centred
from explorer.ui.widgets.shading import Scale
from explorer.ui.widgets.theme import named

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_UNITS = 32  # in the picture of a state


class Unrolled(Figure):
    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.inputs: Sequence[str] = ()
        self.outputs: Sequence[str] = ()
        self._states: Sequence[np.ndarray] = ()
        self._symbol = "h"
        self._step = 0
        self._first = 0

    def show_steps(
        self,
        inputs: Sequence[str],
        outputs: Sequence[str],
        states: Sequence[np.ndarray],
        symbol: str,
    ) -> None:
        """`states` starts with h₀. `outputs` may be empty."""
        self.inputs = inputs
        self.outputs = outputs
        self._states = states
        self._symbol = symbol
        self.setFixedHeight(round(5.6 * self.fontMetrics().height()))
        self.update()

    def mark(self, step: int) -> None:
        self._step = step
        self.update()

    def draw_on(self, painter: QPainter) -> None:
        room = max(int(self.width() / self._pitch), 2)
        line = self.fontMetrics().height()
        # It scrolls only when the current step would leave the view.
        first = min(max(self._first, self._step + 3 - room), self._step, len(self._states) - room)
        self._first = max(first, 0)
        for at in range(self._first, min(self._first + room, len(self._states))):
            x, y = (at - self._first + 0.5) * self._pitch, self.height() / 2
            box = QRectF(x - 1.6 * line, y - 0.95 * line, 3.2 * line, 1.9 * line)
            is_current = at == self._step + 1
            painter.setOpacity(1 if at <= self._step + 1 else 0.4)
            self._draw_state(painter, at, box, is_current)
            ink = named("accent" if is_current else "text")
            gap = QPointF(0, 0.7 * line)
            top, bottom = QPointF(x, box.top()), QPointF(x, box.bottom())
            if at:
                left = QPointF(box.left(), y)
                _arrow(painter, left - QPointF(self._pitch - box.width(), 0), left)
                _arrow(painter, bottom + gap, bottom)
                text = self.elided(self.inputs[at - 1], self._pitch - 4)
                write_centred(painter, bottom + gap * 1.8, text, ink)
            else:
                write_centred(painter, bottom + gap * 1.8, "xₜ", named("muted"))
                write_centred(painter, top - gap * 1.8, "ŷₜ" * bool(self.outputs), named("muted"))
            if at and self.outputs:
                _arrow(painter, top, top - gap)
                text = self.elided(self.outputs[at - 1], self._pitch - 4)
                write_centred(painter, top - gap * 1.8, text, named("highlight"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        step = self._first + int(event.position().x() / self._pitch) - 1
        if 0 <= step < len(self.inputs):
            self.picked.emit(step)

    @property
    def _pitch(self) -> float:
        return 4.5 * self.fontMetrics().height()

    def _draw_state(self, painter: QPainter, at: int, box: QRectF, is_current: bool) -> None:
        painter.setPen(QPen(named("accent"), 2) if is_current else QPen(named("point"), 1))
        painter.setBrush(named("surface"))
        painter.drawRoundedRect(box, 5, 5)
        scale = Scale(1, signed=True)
        strip = box.adjusted(4, box.height() * 0.6, -4, -3)
        painter.drawImage(strip, scale.image(scale.levels(self._states[at][None, :_MOST_UNITS])))
        name = self._symbol + str(at).translate(_SUBSCRIPTS)
        write_centred(painter, box.center() - QPointF(0, box.height() * 0.2), name, named("text"))


def _arrow(painter: QPainter, start: QPointF, end: QPointF) -> None:
    painter.setPen(QPen(named("point"), 1.2))
    painter.drawLine(start, end)
    draw_arrow_head(painter, QLineF(start, end), named("point"), 5)

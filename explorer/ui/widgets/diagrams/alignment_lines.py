"""Two sentences, one above the other, joined by the weights of attention."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPen

from explorer.ui.widgets.figure import Figure, write_centred
from explorer.ui.widgets.theme import colours, named, translucent

_FAINTEST = 0.03


class AlignmentLines(Figure):
    source_picked = Signal(int)
    target_picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._rows: tuple[Sequence[str], Sequence[str]] = ((), ())
        self._alpha = np.zeros((0, 0))
        self._step = 0

    def show_weights(
        self, source: Sequence[str], target: Sequence[str], alpha: np.ndarray, step: int
    ) -> None:
        self._rows = (source, target)
        self._alpha = alpha
        self._step = step
        self.setFixedHeight(5 * self.fontMetrics().height())
        self.update()

    def draw_on(self, painter: QPainter) -> None:
        line = self.fontMetrics().height()
        (above, below) = map(self._centres, self._rows)
        top, bottom = 1.2 * line, self.height() - 1.2 * line
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for i, j in sorted(
            np.argwhere(self._alpha > _FAINTEST).tolist(), key=lambda e: e[0] == self._step
        ):
            weight = float(self._alpha[i, j])
            is_current = i == self._step
            colour = colours().accent if is_current else colours().point
            strength = 0.25 + 0.75 * weight if is_current else 0.6 * weight
            painter.setPen(
                QPen(translucent(colour, strength), 1 + (4 if is_current else 1.5) * weight)
            )
            path = QPainterPath(QPointF(above[j], top))
            middle = (top + bottom) / 2
            path.cubicTo(above[j], middle, below[i], middle, below[i], bottom)
            painter.drawPath(path)
        for is_target, (tokens, xs) in enumerate(zip(self._rows, (above, below), strict=True)):
            rooms = self._widths(tokens)
            for at, (token, x) in enumerate(zip(tokens, xs, strict=True)):
                ink = named("accent" if is_target and at == self._step else "text")
                y = self.height() - line * 0.55 if is_target else line * 0.55
                write_centred(painter, QPointF(x, y), self.elided(token, rooms[at] + 3), ink)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_target = event.position().y() > self.height() / 2
        if len(centres := self._centres(self._rows[is_target])):
            nearest = int(np.abs(centres - event.position().x()).argmin())
            (self.target_picked if is_target else self.source_picked).emit(nearest)

    def _widths(self, tokens: Sequence[str]) -> np.ndarray:
        own = np.array([self.fontMetrics().horizontalAdvance(each) + 6.0 for each in tokens])
        return own * self.width() / max(own.sum(), 1)

    def _centres(self, tokens: Sequence[str]) -> np.ndarray:
        widths = self._widths(tokens)
        return widths.cumsum() - widths / 2

"""Attention as ribbons, each from a key's token to a query's, and as wide as its weight."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from explorer.model.base.numbers import fixed
from explorer.model.base.ranking import top_rows
from explorer.ui.widgets.diagrams.flow.ink import RIGHT, curve, tint, write
from explorer.ui.widgets.diagrams.flow.layout import FlowLayout, rows_around
from explorer.ui.widgets.theme import named

_FAINTEST = 0.005  # the least weight that is drawn
_LEAST_LABELLED = 0.05
_MOST_BEHIND = 3  # ribbons of each token that is not followed, since all of them would be a blur


class Ribbons:
    """The ribbons of one head, of which those into the `followed` token stand out."""

    def __init__(self, layout: FlowLayout, followed: int) -> None:
        self._layout = layout
        self._attention = layout.flow.attention
        self._followed = followed
        self._colour = "point" if self._attention.is_silenced else "purple"
        self.area = QRectF(layout.ribbons)
        self.keys = layout.rows
        if self._attention.is_cross:
            weights = self._attention.weights[followed - layout.flow.window.start]
            self.keys = rows_around(int(weights.argmax()), len(weights), layout.body, layout.line)
            self.area.setLeft(self.area.left() + min(0.45 * self.area.width(), 3.5 * layout.line))

    def weights(self, step: int) -> dict[int, float]:
        """Return a query's weight on each row of keys. Keys that are out of view are summed."""
        row = self._attention.weights[step - self._layout.flow.window.start]
        found = {key: float(row[key]) for key in self.keys.shown}
        for nearest, steps in self.keys.beyond.items():
            found[nearest] = float(row[steps.start : steps.stop].sum())
        return found

    def draw(self, painter: QPainter, is_alone: bool) -> None:
        """Draw them all. With `is_alone`, those that do not touch the followed token fade."""
        followed = self._followed
        for step in self._layout.rows.shown:
            if step == followed:
                continue
            weights = self.weights(step)
            keys = list(weights)
            for at in top_rows(np.array(list(weights.values())), _MOST_BEHIND):
                self._draw_ribbon(painter, keys[at], step, weights, 0.05 if is_alone else 0.13)
            if is_alone and not self._attention.is_cross:
                self._draw_ribbon(painter, followed, step, weights, 0.3)
        weights = self.weights(followed)
        for key in weights:
            self._draw_ribbon(painter, key, followed, weights, 0.78)
        self._draw_cuts(painter)
        self._draw_labels(painter, weights)

    def _ends(self, key: int, step: int) -> tuple[QPointF, QPointF]:
        start = QPointF(self.area.left(), self.keys.middle(key))
        return start, QPointF(self.area.right(), self._layout.rows.middle(step))

    def _draw_ribbon(
        self, painter: QPainter, key: int, step: int, weights: dict[int, float], opacity: float
    ) -> None:
        """Draw one ribbon. A query's ribbons arrive side by side, since they add up to 1."""
        if weights[key] < _FAINTEST:
            return
        full = min(0.7 * self._layout.thickness, 0.3 * self.area.width())
        above = sum(weight for other, weight in weights.items() if other < key)
        start, end = self._ends(key, step)
        end += QPointF(0, full * (above + weights[key] / 2 - 0.5))
        width = full * weights[key]
        ink = tint(self._colour, opacity * min(0.3 + width, 1))
        painter.strokePath(curve(start, end), QPen(ink, max(width, 1), c=Qt.PenCapStyle.FlatCap))

    def _draw_cuts(self, painter: QPainter) -> None:
        layout = self._layout
        arm = 0.22 * layout.line
        for row, key in np.argwhere(self._attention.cuts).tolist():
            if (step := layout.flow.window[row]) in layout.rows.shown:
                path = curve(*self._ends(key, step))
                painter.strokePath(path, QPen(named("red"), 1.3, Qt.PenStyle.DashLine))
                middle = path.pointAtPercent(0.5)
                painter.setPen(QPen(named("red"), 2.2, c=Qt.PenCapStyle.RoundCap))
                for slant in (QPointF(arm, arm), QPointF(arm, -arm)):
                    painter.drawLine(QLineF(middle - slant, middle + slant))

    def _draw_labels(self, painter: QPainter, weights: dict[int, float]) -> None:
        line = self._layout.line
        left = self._layout.ribbons.left()
        for key, weight in weights.items():
            top = self.keys.middle(key) - 0.4 * line
            if self._attention.is_cross:
                name = self._attention.keys[key] if key in self.keys.shown else "⋯"
                box = QRectF(left, top, self.area.left() - left - 3, 0.8 * line)
                write(painter, box, name, "text", RIGHT, is_small=True)
            if weight >= _LEAST_LABELLED and self.area.width() > 3.5 * line:
                box = QRectF(self.area.left() + 0.2 * line, top, 1.75 * line, 0.8 * line)
                painter.setPen(QPen(named(self._colour), 1))
                painter.setBrush(named("surface"))
                painter.drawRoundedRect(box, 0.4 * line, 0.4 * line)
                write(painter, box, fixed(weight, 2), self._colour, is_small=True)

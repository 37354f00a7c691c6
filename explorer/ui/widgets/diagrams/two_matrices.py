"""Skip-gram's two matrices: a one-hot vector picks a row of W, to multiply each row of U."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPen

from explorer.model.analyses.learning.network import TwoMatrices
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.results.colours import LegendEntry, Ramp, Scale
from explorer.ui.widgets.figure import Diagram, Figure, Rows, draw_arrow_head, write_centred
from explorer.ui.widgets.shading import shades_of
from explorer.ui.widgets.theme import named, translucent

_COLUMNS = 8  # of a matrix, that are drawn
_HEADER = 2.4  # lines of text
_PITCH = 1.15
_GAP = 1.4


@dataclass(frozen=True, eq=False)
class TwoMatricesDrawing(Diagram):
    """Draws skip-gram's forward pass from left to right, with a row for each word."""

    data: TwoMatrices

    @property
    def _scale(self) -> Scale:
        shown = np.hstack([self.data.w[:, :_COLUMNS], self.data.u[:, :_COLUMNS]])
        return Scale(float(np.quantile(np.abs(shown), 0.9)) or 1, signed=True)

    def needs(self, font: QFont, width: float) -> QSizeF:
        line = QFontMetricsF(font).height()
        wide = sum(self._least_widths(font)) + 5 * _GAP * line
        return QSizeF(wide, (_HEADER + _PITCH * (len(self.data.words) + 0.7)) * line)

    def rows(self) -> Rows:
        dims = range(self.data.w.shape[1])
        yield [_("Word"), "x", "u · v", *(f"{name}{at}" for name in "WU" for at in dims)]
        for at, word in enumerate(self.data.words):
            yield [
                word,
                int(at == self.data.centre),
                self.data.scores[at],
                *self.data.w[at],
                *self.data.u[at],
            ]

    def legend(self) -> Sequence[LegendEntry]:
        scale = self._scale
        return [Ramp(_("Value"), scale.stops, fixed(scale.low, 1), fixed(scale.high, 1))]

    def pitch(self, font: QFont, height: float) -> float:
        line = QFontMetricsF(font).height()
        return min((height - _HEADER * line) / (len(self.data.words) + 0.7), 3.5 * line)

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        line = QFontMetricsF(painter.font()).height()
        widths = self._least_widths(painter.font())
        spare = (size.width() - sum(widths) - 5 * _GAP * line) / 3
        pitch = self.pitch(painter.font(), size.height())
        dim = self.data.w.shape[1]
        shape = f"{self.data.size:,} × {dim}"
        titles = ("x", "W", "v", "U", "u · v")
        notes = (_("one-hot"), shape, f"1 × {dim}", shape, _("a score for each word"))
        parts = []
        left = _GAP * line / 2
        for at, width in enumerate(widths):
            part = QRectF(left, _HEADER * line, width + (spare if 0 < at < 4 else 0), pitch)
            write_centred(painter, QPointF(part.center().x(), line / 2), titles[at], named("text"))
            write_centred(
                painter, QPointF(part.center().x(), 1.5 * line), notes[at], named("muted")
            )
            if at != 2:
                below = part.center() + QPointF(0, (len(self.data.words) - 0.2) * pitch)
                write_centred(painter, below, "⋮", named("muted"))
            parts.append(part)
            left = part.right() + _GAP * line
        for at in range(len(self.data.words)):
            self._draw_word(painter, at, [part.translated(0, at * pitch) for part in parts])
        self._draw_the_pick(painter, parts, line)

    def _least_widths(self, font: QFont) -> list[float]:
        metrics = QFontMetricsF(font)
        line = metrics.height()
        word = max(map(metrics.horizontalAdvance, self.data.words)) + 6
        one_hot = max(word + 1.3 * line, metrics.horizontalAdvance(_("one-hot")))
        scores = max(word + 4 * line, metrics.horizontalAdvance(_("a score for each word")))
        return [one_hot, *[5 * line] * 3, scores]

    def _draw_word(self, painter: QPainter, at: int, places: list[QRectF]) -> None:
        x, w, _v, u, score = places
        ink = named("highlight" if at == self.data.centre else "text")
        middle = Qt.AlignmentFlag.AlignVCenter
        self._draw_cells(painter, w, self.data.w[at])
        self._draw_cells(painter, u, self.data.u[at])
        bar = score.adjusted(0, 2, 0, -2)
        bar.setWidth(bar.width() / (1 + np.exp(-np.clip(self.data.scores[at], -50, 50))))
        painter.fillRect(bar, translucent(named("accent").name(), 0.2))
        painter.setPen(ink)
        painter.drawText(x, middle, self.data.words[at])
        painter.drawText(x, middle | Qt.AlignmentFlag.AlignRight, f"{at == self.data.centre:d} ")
        painter.setPen(named("text"))
        painter.drawText(score, middle, self.data.words[at])
        painter.drawText(
            score, middle | Qt.AlignmentFlag.AlignRight, fixed(self.data.scores[at], 2)
        )

    def _draw_cells(self, painter: QPainter, place: QRectF, values: np.ndarray) -> None:
        is_cut = len(values) > _COLUMNS
        width = place.width() / (min(len(values), _COLUMNS) + is_cut)
        for at, shade in enumerate(shades_of(self._scale, values[:_COLUMNS])):
            cell = QRectF(place.left() + at * width, place.top(), width - 1, place.height() - 1)
            painter.fillRect(cell, shade)
        end = QPointF(place.right() - width / 2, place.center().y())
        write_centred(painter, end, "⋯" if is_cut else "", named("muted"))

    def _draw_the_pick(self, painter: QPainter, parts: list[QRectF], line: float) -> None:
        x, w, v, u, _score = (
            part.translated(0, self.data.centre * part.height()) for part in parts
        )
        self._draw_cells(painter, v, self.data.w[self.data.centre])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(named("highlight"), 2))
        painter.drawRects([w, v])
        half = QPointF(_GAP * line / 2, 0)
        for place, sign in ((x, "×"), (w, "="), (u, "=")):
            after = QPointF(place.right(), place.center().y()) + half
            write_centred(painter, after, sign, named("text"))
        for at in range(len(self.data.words)):
            end = QPointF(u.left() - 1, parts[3].center().y() + at * u.height())
            arrow = QLineF(QPointF(v.right() + 1, v.center().y()), end)
            painter.setPen(named("point"))
            painter.drawLine(arrow)
            draw_arrow_head(painter, arrow, named("point"), line / 4)


class TwoMatricesView(Figure):
    picked = Signal(str)  # a word

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._shown: TwoMatricesDrawing | None = None
        self.setMinimumHeight(120)

    def show_part(self, matrices: TwoMatrices | None) -> None:
        self._shown = TwoMatricesDrawing(matrices) if matrices else None
        self.update()

    def drawing(self) -> TwoMatricesDrawing | None:
        return self._shown

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if shown := self._shown:
            below = event.position().y() - _HEADER * self.fontMetrics().height()
            at = int(below // shown.pitch(self.font(), self.height()))
            if 0 <= at < len(shown.data.words):
                self.picked.emit(shown.data.words[at])

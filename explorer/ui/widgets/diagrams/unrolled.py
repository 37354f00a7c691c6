"""The network unrolled: h₀ → h₁ → h₂ …, each with its input below and its prediction above."""

import math
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen

from explorer.model.analyses.trace.figures import UnrolledStates
from explorer.model.base.language import _
from explorer.model.base.numbers import compact
from explorer.model.results.colours import Key, LegendEntry, Ramp
from explorer.ui.widgets.figure import (
    LARGEST_ZOOM,
    SMALLEST_ZOOM,
    Diagram,
    Figure,
    Rows,
    draw_arrow_head,
    write_centred,
)
from explorer.ui.widgets.shading import draw_image, image_of
from explorer.ui.widgets.theme import named

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_UNITS = 32  # in the picture of a state
_MOST_ON_PAPER = 200  # states
_LINES = 5.6  # of text, in the height of a row of states


@dataclass(frozen=True, eq=False)
class UnrolledDrawing(Diagram):
    """The unrolled states, which on paper wrap into rows like text."""

    part: UnrolledStates

    def pitch(self, font: QFont, states: range) -> float:
        """Return the distance between states that leaves room for their tokens."""
        metrics = QFontMetricsF(font)
        steps = slice(max(states.start - 1, 0), states.stop)
        tokens = {*self.part.inputs[steps], *self.part.outputs[steps]}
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
        text = note.format(first=shown[0], last=shown[-1], total=len(self.part.inputs))
        return text if len(shown) < len(self.part.states) else ""

    def rows(self) -> Rows:
        units = [f"{self.part.symbol}[{unit}]" for unit in range(len(self.part.states[0]))]
        yield [_("Step"), _("Token"), _("Prediction"), *units]
        sides = (self.part.inputs, self.part.outputs)
        for at, state in enumerate(self.part.states):
            tokens = (side[at - 1] if at and side else "" for side in sides)
            yield [at, *tokens, *state]

    def legend(self) -> list[LegendEntry]:
        name = _("the state's first {count} units").format(
            count=len(self.part.states[0][:_MOST_UNITS])
        )
        predictions = [Key(_("Prediction"), "highlight")] if self.part.outputs else []
        scale = self.part.scale
        ramp = Ramp(name, scale.stops, compact(scale.low), compact(scale.high))
        return [ramp] if self.part.is_backward else [ramp, *predictions]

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
        is_current = at == self.part.step + 1
        self._draw_state(painter, at, box, is_current)
        gap = QPointF(0, 0.7 * line)
        top, bottom = QPointF(centre.x(), box.top()), QPointF(centre.x(), box.bottom())
        arrow = partial(_arrow, painter, line=line, is_reversed=self.part.is_backward)
        if at:
            left = QPointF(box.left(), centre.y())
            arrow(left - QPointF(pitch - box.width(), 0), left)
            arrow(bottom + gap, bottom)
            ink = named("accent" if is_current else "text")
            write_centred(painter, bottom + gap * 1.8, self.part.inputs[at - 1], ink)
        else:
            write_centred(painter, bottom + gap * 1.8, "xₜ", named("muted"))
            if self.part.outputs:
                symbol = "Lₜ" if self.part.is_backward else "ŷₜ"
                write_centred(painter, top - gap * 1.8, symbol, named("muted"))
        if at and self.part.outputs and self.part.outputs[at - 1]:
            arrow(top, top - gap)
            write_centred(painter, top - gap * 1.8, self.part.outputs[at - 1], named("highlight"))

    @property
    def _printed(self) -> range:
        first = max(
            min(self.part.step - _MOST_ON_PAPER // 2, len(self.part.states) - _MOST_ON_PAPER), 0
        )
        return range(len(self.part.states))[first : first + _MOST_ON_PAPER]

    def _draw_state(self, painter: QPainter, at: int, box: QRectF, is_current: bool) -> None:
        painter.setPen(QPen(named("accent"), 2) if is_current else QPen(named("point"), 1))
        painter.setBrush(named("surface"))
        painter.drawRoundedRect(box, 5, 5)
        strip = box.adjusted(4, box.height() * 0.6, -4, -3)
        scale = self.part.scale
        image = image_of(scale, scale.levels(self.part.states[at][None, :_MOST_UNITS]))
        draw_image(painter, strip, image.scaled(8 * image.width(), 8))  # or a viewer would blur it
        name = self.part.symbol + str(at).translate(_SUBSCRIPTS)
        write_centred(painter, box.center() - QPointF(0, box.height() * 0.2), name, named("text"))


class Unrolled(Figure):
    """The unrolled states in one row, which fills the height and scrolls to the current step."""

    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.part: UnrolledStates | None = None
        self._first = 0
        self._pitch = 1.0  # on the screen, as last painted

    def show_part(self, part: UnrolledStates | None) -> None:
        self.part = part
        self.update()

    def drawing(self) -> UnrolledDrawing | None:
        return UnrolledDrawing(self.part) if self.part else None

    def minimumSizeHint(self) -> QSize:
        return QSize(100, round(SMALLEST_ZOOM * _LINES * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.part is None:
            return
        drawing = UnrolledDrawing(self.part)
        step, count = self.part.step, len(self.part.states)
        zoom = min(self.height() / _LINES / self.fontMetrics().height(), LARGEST_ZOOM)
        page = step - step % _MOST_ON_PAPER
        pitch = drawing.pitch(self.font(), range(max(page - 40, 0), page + _MOST_ON_PAPER + 40))
        self._pitch = pitch * zoom
        room = max(int(self.width() / self._pitch), 2)
        first = min(max(self._first, step + 3 - room), step, count - room)
        self._first = max(first, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            for at in range(self._first, min(self._first + room, count)):
                is_reached = at > step if self.part.is_backward else at <= step + 1
                painter.setOpacity(1 if is_reached else 0.4)
                centre = QPointF((at - self._first + 0.5) * pitch, self.height() / zoom / 2)
                drawing.draw_step(painter, at, centre, pitch)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        step = self._first + int(event.position().x() / self._pitch) - 1
        if self.part and 0 <= step < len(self.part.inputs):
            self.picked.emit(step)


def _arrow(painter: QPainter, start: QPointF, end: QPointF, line: float, is_reversed: bool) -> None:
    if is_reversed:
        start, end = end, start
    painter.setPen(QPen(named("point"), line / 14))
    painter.drawLine(start, end)
    draw_arrow_head(painter, QLineF(start, end), named("point"), line / 3.3)

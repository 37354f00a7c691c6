"""An encoder along the bottom, a decoder along the top, and the attention between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPen

from explorer.model.analyses.trace.figures import EncoderDecoderStep
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.results.colours import Key
from explorer.ui.widgets.figure import (
    Diagram,
    Figure,
    Rows,
    draw_arrow_head,
    write_centred,
    zoom_to_fit,
)
from explorer.ui.widgets.theme import named

_MOST = 14  # tokens of each side, around the step in view
_HEIGHT = 10.5  # lines of text, at least
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class CodersDrawing(Diagram):
    """The states of an encoder and of a decoder, around the step in view."""

    part: EncoderDecoderStep

    def needs(self, font: QFont, width: float) -> QSizeF:
        widest = max(len(own) * self._pitch(font, side) for side, own in self._shown().items())
        return QSizeF(self._margin(font) + widest, _HEIGHT * QFontMetricsF(font).height())

    def rows(self) -> Rows:
        inputs, alpha = self.part.inputs, self.part.alpha
        weights = [""] * len(inputs) if alpha is None else alpha.tolist()
        return [[_("Source"), "α"], *zip(inputs, weights, strict=True)]

    def legend(self) -> Sequence[Key]:
        return [Key(_("the encoder's last state starts the decoder"), "highlight", "dashes")]

    def places(self, font: QFont, size: QSizeF) -> dict[tuple[str, int], QRectF]:
        """Return the box of each state, by its side and step."""
        line = QFontMetricsF(font).height()
        margin = self._margin(font)
        found = {}
        for side, own in self._shown().items():
            pitch = (size.width() - margin) / len(own)
            y = 2.5 * line if side == "decoder" else size.height() - 2.5 * line
            for place, at in enumerate(own):
                found[side, at] = QRectF(0, 0, min(0.62 * pitch, 2.2 * line), 1.3 * line)
                found[side, at].moveCenter(QPointF(margin + (place + 0.5) * pitch, y))
        return found

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        line = QFontMetricsF(painter.font()).height()
        places = self.places(painter.font(), size)
        shown = self._shown()
        last = places["encoder", shown["encoder"][-1]]
        first = places["decoder", shown["decoder"][0]]
        level = first.bottom() + 0.55 * line
        corners = [QPointF(size.width() - 2, last.center().y()), QPointF(size.width() - 2, level)]
        turn = QPointF(first.center().x(), level)
        painter.setPen(QPen(named("highlight"), 1.5, Qt.PenStyle.DashLine))
        painter.drawPolyline([QPointF(last.right(), last.center().y()), *corners, turn])
        _arrow(painter, turn, QPointF(turn.x(), first.bottom()), "highlight")
        titles = {_("Decoder"): first.center().y(), _("Encoder"): last.center().y()}
        if self.part.alpha is not None:
            titles[_("Attention")] = self._draw_attention(
                painter, self.part.alpha, places, level, line
            )
        for title, y in titles.items():
            centre = QPointF(self._margin(painter.font()) / 2, y)
            write_centred(painter, centre, title, named("muted"))
        for (side, at), box in places.items():
            self._draw_step(painter, side, at, box, places.get((side, at - 1)), line)

    def _shown(self) -> dict[str, range]:
        most = 0 if self.part.alpha is None else int(self.part.alpha.argmax())
        sides = {
            "encoder": (
                len(self.part.inputs),
                most if self.part.reading is None else self.part.reading,
            ),
            "decoder": (len(self.part.outputs), self.part.step),
        }
        starts = {
            side: max(min(at - _MOST // 2, size - _MOST), 0) for side, (size, at) in sides.items()
        }
        return {side: range(at, min(at + _MOST, sides[side][0])) for side, at in starts.items()}

    def _margin(self, font: QFont) -> float:
        titles = (_("Encoder"), _("Attention"), _("Decoder"))
        return max(map(QFontMetricsF(font).horizontalAdvance, titles)) + 10

    def _pitch(self, font: QFont, side: str) -> float:
        metrics = QFontMetricsF(font)
        tokens = self.part.inputs if side == "encoder" else self.part.outputs
        widest = max(metrics.horizontalAdvance(tokens[at]) for at in self._shown()[side])
        return max(widest + 4, 2.3 * metrics.height())

    def _draw_step(
        self, painter: QPainter, side: str, at: int, box: QRectF, before: QRectF | None, line: float
    ) -> None:
        is_decoder = side == "decoder"
        here = (
            ("decoder", self.part.step)
            if self.part.reading is None
            else ("encoder", self.part.reading)
        )
        x = box.center().x()
        if before:
            y = box.center().y()
            _arrow(painter, QPointF(before.right(), y), QPointF(box.left(), y), "point")
        start = box.top() if is_decoder else box.bottom() + 0.7 * line
        _arrow(painter, QPointF(x, start), QPointF(x, start - 0.7 * line), "point")
        token = (self.part.outputs if is_decoder else self.part.inputs)[at]
        place = box.center() + QPointF(0, (-1.95 if is_decoder else 1.9) * line)
        write_centred(painter, place, token, named("accent" if (side, at) == here else "text"))
        name = "hs"[is_decoder] + str(at + 1).translate(_SUBSCRIPTS)
        _box(painter, box, name, (side, at) == here)

    def _draw_attention(
        self,
        painter: QPainter,
        alpha: np.ndarray,
        places: dict[tuple[str, int], QRectF],
        level: float,
        line: float,
    ) -> float:
        """Draw the attention weights and the context, and return the y of their title."""
        state = places["decoder", self.part.step]
        name = _("context")
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(name) + line, 1.3 * line)
        box.moveCenter(QPointF(state.center().x(), level + 1.15 * line))
        end = QPointF(box.center().x(), box.bottom())
        for at in self._shown()["encoder"]:
            own = places["encoder", at]
            start = QPointF(own.center().x(), own.top() - line)
            colour = named("accent")
            colour.setAlphaF(0.15 + 0.85 * float(alpha[at]) ** 0.5)
            painter.setPen(QPen(colour, 0.5 + 5 * alpha[at]))
            painter.drawLine(start, end)
            ink = named("text" if alpha[at] >= 0.1 else "muted")
            write_centred(painter, start + QPointF(0, line / 2), fixed(alpha[at], 2), ink)
        _arrow(painter, QPointF(end.x(), box.top()), QPointF(end.x(), state.bottom()), "accent")
        _box(painter, box, name, self.part.reading is None)
        return box.bottom() + line / 2


class CodersView(Figure):
    picked = Signal(str, int)  # a stack, and a step of it

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.part: EncoderDecoderStep | None = None
        self.setMinimumHeight(120)

    def show_part(self, part: EncoderDecoderStep | None) -> None:
        self.part = part
        self.update()

    def drawing(self) -> CodersDrawing | None:
        return CodersDrawing(self.part) if self.part else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if shown := self.drawing():
            size = QSizeF(self.size())
            zoom = min(zoom_to_fit(shown.needs(self.font(), size.width()), size), 1)
            places = shown.places(self.font(), size / zoom)
            point = event.position() / zoom
            self.picked.emit(
                *min(places, key=lambda state: QLineF(places[state].center(), point).length())
            )


def _arrow(painter: QPainter, start: QPointF, end: QPointF, colour: str) -> None:
    painter.setPen(QPen(named(colour), 1.2))
    painter.drawLine(start, end)
    draw_arrow_head(painter, QLineF(start, end), named(colour), 5)


def _box(painter: QPainter, box: QRectF, text: str, is_lit: bool) -> None:
    painter.setPen(QPen(named("accent"), 2) if is_lit else named("point"))
    painter.setBrush(named("accent_soft" if is_lit else "surface"))
    painter.drawRoundedRect(box, 5, 5)
    write_centred(painter, box.center(), text, named("text"))

"""The line from 0 to 1 on which a random number chooses a token."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from explorer.model.analyses.networks.draws import DrawLine
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.ui.widgets.figure import Drawing, Figure, Rows, draw_triangle, write_centred
from explorer.ui.widgets.theme import named

_LINES = 3.3  # the figure's height, in lines of text
_MARGIN = 6


@dataclass(frozen=True, eq=False)
class DrawLineDrawing(Drawing):
    """A bar with a stretch for each token, and the random number above it."""

    line: DrawLine

    def rows(self) -> Rows:
        yield [_("Token"), _("From"), _("To"), _("Random number")]
        number = self.line.number
        for token, (low, high) in zip(self.line.tokens, self.line.spans, strict=True):
            yield [token, low, high, number if low <= number < high else ""]

    def height_for(self, font: QFont, width: float) -> float:
        return _LINES * QFontMetrics(font).height()

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        metrics, number = painter.fontMetrics(), self.line.number
        text = metrics.height()
        bar = QRectF(_MARGIN, 1.5 * text, size.width() - 2 * _MARGIN, 1.6 * text)
        painter.fillRect(bar, named("border"))
        for token, (low, high) in zip(self.line.tokens, self.line.spans, strict=True):
            box = bar.adjusted(low * bar.width(), 0, (high - 1) * bar.width(), 0)
            is_drawn = low <= number < high
            painter.fillRect(box, named("accent" if is_drawn else "accent_soft"))
            if box.width() > 2:
                painter.setPen(QPen(named("point"), 1))
                painter.drawLine(QLineF(box.topRight(), box.bottomRight()))
            name = metrics.elidedText(token, Qt.TextElideMode.ElideRight, int(box.width()) - 4)
            if name != "…" and metrics.horizontalAdvance(name) < box.width():
                write_centred(
                    painter, box.center(), name, named("on_accent" if is_drawn else "text")
                )
        x = bar.left() + number * bar.width()
        draw_triangle(
            painter, QPointF(x, bar.top() - 0.25 * text), 0.3 * text, -1, named("highlight")
        )
        half = metrics.horizontalAdvance(fixed(number)) / 2
        centre = min(max(x, half), size.width() - half)
        write_centred(painter, QPointF(centre, 0.5 * text), fixed(number), named("highlight"))
        for end, name in ((bar.left(), "0"), (bar.right(), "1")):
            if abs(end - centre) > half + text / 2:
                write_centred(painter, QPointF(end, text), name, named("muted"))


class DrawLineView(Figure):
    def __init__(self) -> None:
        super().__init__(_("The draw"))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._line: DrawLine | None = None

    def show_part(self, line: DrawLine | None) -> None:
        self._line = line
        self.update()

    def drawing(self) -> DrawLineDrawing | None:
        return DrawLineDrawing(self._line) if self._line else None

    def sizeHint(self) -> QSize:
        return QSize(300, round(_LINES * self.fontMetrics().height()))

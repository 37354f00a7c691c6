"""Equations, each in symbols and then in numbers, of which one may be lit."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QStaticText, QTransform
from PySide6.QtWidgets import QSizePolicy

from explorer.model.base.numbers import fixed
from explorer.ui.widgets.diagrams.formula import typeset
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.theme import colours, named, translucent


class Equation(NamedTuple):
    colour: str
    symbols: str  # a template for `typeset`
    numbers: str
    value: float


class Equations(Figure):
    """Painted, since laying out rich text again at every step would be too slow to play."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.equations: Sequence[Equation] = ()
        self.lit: int | None = None

    def show_equations(self, equations: Sequence[Equation], lit: int | None) -> None:
        self.equations = equations
        self.lit = lit
        self.setFixedHeight(len(equations) * self._pitch)
        self.setAccessibleDescription(
            "; ".join(f"{e.numbers} = {fixed(e.value)}" for e in equations)
        )
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(280, len(self.equations) * self._pitch)

    def draw_on(self, painter: QPainter) -> None:
        metrics = self.fontMetrics()
        bold = QFont(self.font())
        bold.setBold(True)
        for at, each in enumerate(self.equations):
            box = QRectF(0, at * self._pitch, self.width(), self._pitch - 4)
            tint = translucent(getattr(colours(), each.colour), 0.17)
            painter.setOpacity(1 if self.lit in (None, at) else 0.5)
            painter.fillRect(box, tint if self.lit == at else named("window"))
            painter.fillRect(
                QRectF(box.topLeft(), QSize(3, round(box.height()))), named(each.colour)
            )
            symbols = _laid_out(each.symbols, self.font().toString())
            numbers = f"= {each.numbers} = "
            result = fixed(each.value)
            start = metrics.horizontalAdvance(numbers)
            widest = max(symbols.size().width(), start + 1.15 * metrics.horizontalAdvance(result))
            shrink = min((self.width() - 12) / widest, 1)
            painter.save()
            painter.translate(8, box.top() + 2)
            painter.scale(shrink, shrink)
            painter.setPen(named("text"))
            painter.drawStaticText(0, 0, symbols)
            baseline = metrics.height() + metrics.ascent() + 3
            painter.setPen(named("muted"))
            painter.drawText(QPointF(0, baseline), numbers)
            painter.setPen(named(each.colour))
            painter.setFont(bold)
            painter.drawText(QPointF(start, baseline), result)
            painter.restore()

    @property
    def _pitch(self) -> int:
        return 2 * self.fontMetrics().height() + 12


@lru_cache(64)
def _laid_out(template: str, font: str) -> QStaticText:
    text = QStaticText(f"<nobr>{typeset(template)}</nobr>")
    chosen = QFont()
    chosen.fromString(font)
    text.setTextFormat(Qt.TextFormat.RichText)
    text.prepare(QTransform(), chosen)
    return text

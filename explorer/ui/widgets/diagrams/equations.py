"""Equations, each in symbols and then in numbers, of which one may be lit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QStaticText, QTransform
from PySide6.QtWidgets import QSizePolicy

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.ui.widgets.diagrams.formula import typeset
from explorer.ui.widgets.figure import Diagram, Figure, Rows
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
        self._laid_out = lru_cache(64)(_laid_out)

    def show_equations(self, equations: Sequence[Equation], lit: int | None) -> None:
        self.equations = equations
        self.lit = lit
        self.updateGeometry()
        self.setAccessibleDescription(
            "; ".join(f"{e.numbers} = {fixed(e.value)}" for e in equations)
        )
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(280, len(self.equations) * _pitch(self.font()))

    def drawing(self) -> "_EquationList | None":
        return _EquationList(self.equations, self.lit, _laid_out) if self.equations else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _EquationList(self.equations, self.lit, self._laid_out).draw(
                painter, QSizeF(self.size())
            )


@dataclass(frozen=True, eq=False)
class _EquationList(Diagram):
    equations: Sequence[Equation]
    lit: int | None
    laid_out: Callable[[str, str], QStaticText]  # which threads cannot share

    def rows(self) -> Rows:
        rows = ([each.symbols, each.numbers, each.value] for each in self.equations)
        return [[_("Equations"), _("Numbers"), _("Value")], *rows]

    def needs(self, font: QFont, width: float) -> QSizeF:
        return QSizeF(width, len(self.equations) * _pitch(font))

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        font = painter.font()
        metrics = QFontMetrics(font)
        pitch = _pitch(font)
        bold = QFont(font)
        bold.setBold(True)
        for at, each in enumerate(self.equations):
            box = QRectF(0, at * pitch, size.width(), pitch - 4)
            tint = translucent(getattr(colours(), each.colour), 0.17)
            painter.setOpacity(1 if self.lit in (None, at) else 0.5)
            painter.fillRect(box, tint if self.lit == at else named("window"))
            painter.fillRect(
                QRectF(box.topLeft(), QSize(3, round(box.height()))), named(each.colour)
            )
            symbols = self.laid_out(each.symbols, font.toString())
            numbers = f"= {each.numbers} = "
            result = fixed(each.value)
            start = metrics.horizontalAdvance(numbers)
            widest = max(symbols.size().width(), start + 1.15 * metrics.horizontalAdvance(result))
            shrink = min((size.width() - 12) / widest, 1)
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


def _pitch(font: QFont) -> int:
    return 2 * QFontMetrics(font).height() + 12


def _laid_out(template: str, font: str) -> QStaticText:
    text = QStaticText(f"<nobr>{typeset(template)}</nobr>")
    chosen = QFont()
    chosen.fromString(font)
    text.setTextFormat(Qt.TextFormat.RichText)
    text.prepare(QTransform(), chosen)
    return text

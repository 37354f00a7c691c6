"""Equations, each in symbols and then in numbers, of which one may be lit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QStaticText,
    QTextOption,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy

from explorer.model.analyses.trace.figures import StepEquations
from explorer.model.base.language import _
from explorer.model.base.numbers import compact, fixed
from explorer.model.results.colours import GATE_COLOURS
from explorer.ui.widgets.diagrams.formula import typeset
from explorer.ui.widgets.figure import Diagram, Figure, Rows
from explorer.ui.widgets.theme import colours, named, translucent


class Equations(Figure):
    """A step's equations. They are painted, as laying out rich text is too slow for playback."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.part: StepEquations | None = None
        self._laid_out = lru_cache(64)(_laid_out)

    def show_part(self, part: StepEquations | None) -> None:
        self.part = part
        self.updateGeometry()
        worked = (f"{line.numbers} = {fixed(line.value)}" for line in (part.lines if part else ()))
        self.setAccessibleDescription("; ".join(worked))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(280, len(self.part.lines) * _pitch(self.font()) if self.part else 0)

    def drawing(self) -> "EquationsDrawing | None":
        return EquationsDrawing(self.part) if self.part else None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.part:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                EquationsDrawing(self.part, self._laid_out).draw(painter, QSizeF(self.size()))


@dataclass(frozen=True, eq=False)
class EquationsDrawing(Diagram):
    """A list of equations, each marked with its gate's colour."""

    part: StepEquations
    laid_out: Callable[[str, str], QStaticText] | None = None  # a cache, which threads cannot share

    def rows(self) -> Rows:
        rows = ([line.symbols, line.numbers, line.value] for line in self.part.lines)
        return [[_("Equations"), _("Numbers"), _("Value")], *rows]

    def needs(self, font: QFont, width: float) -> QSizeF:
        return QSizeF(width, len(self.part.lines) * _pitch(font))

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        font = painter.font()
        metrics = QFontMetrics(font)
        pitch = _pitch(font)
        bold = QFont(font)
        bold.setBold(True)
        for at, line in enumerate(self.part.lines):
            colour = GATE_COLOURS.get(line.name, "accent")
            box = QRectF(0, at * pitch, size.width(), pitch - 4)
            tint = translucent(getattr(colours(), colour), 0.17)
            painter.setOpacity(1 if self.part.lit in (None, at) else 0.5)
            painter.fillRect(box, tint if self.part.lit == at else named("window"))
            painter.fillRect(QRectF(box.topLeft(), QSize(3, round(box.height()))), named(colour))
            symbols = (self.laid_out or _laid_out)(line.symbols, font.toString())
            numbers = f"= {line.numbers} = "
            result = (compact if self.part.is_backward else fixed)(line.value)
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
            painter.setPen(named(colour))
            painter.setFont(bold)
            painter.drawText(QPointF(start, baseline), result)
            painter.restore()


def _pitch(font: QFont) -> int:
    return 2 * QFontMetrics(font).height() + 12


def _laid_out(template: str, font: str) -> QStaticText:
    text = QStaticText(f"<span style='white-space: pre'>{typeset(template)}</span>")
    chosen = QFont()
    chosen.fromString(font)
    text.setTextFormat(Qt.TextFormat.RichText)
    one_line = QTextOption()
    one_line.setWrapMode(QTextOption.WrapMode.NoWrap)  # Chinese would break anywhere
    text.setTextOption(one_line)
    text.prepare(QTransform(), chosen)
    return text

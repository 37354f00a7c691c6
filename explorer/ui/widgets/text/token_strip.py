"""A text as a flow of tokens to colour, click and drag over."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QToolTip

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.results.colours import Key, LegendEntry
from explorer.model.results.tokens import ShadedTokens
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.figure import Diagram, Figure, Rows
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.shading import ink_on, shades_of
from explorer.ui.widgets.theme import colours, named

_GAP = 3
_PADDING = 5
_EDGE = 2
_MOST_ON_PAPER = 2000  # tokens


@dataclass(frozen=True, slots=True)
class Chip:
    text: str
    fill: QColor | None = None
    tip: str = ""
    is_doubtful: bool = False  # drawn with a dashed edge


@dataclass(frozen=True, eq=False)
class TokensDrawing(Diagram):
    """Shaded tokens, which flow from line to line like words."""

    shaded: ShadedTokens

    def chips(self, count: int | None = None) -> list[Chip]:
        """Return the first `count` tokens, each with its colour and its tooltip."""
        shaded = self.shaded
        values = shaded.values[:count]
        notes = {False: "", True: " · " + _("unknown to the model")}
        fills = shades_of(shaded.scale, values)
        parts = zip(shaded.tokens, fills, values, shaded.unknown, strict=False)
        return [
            Chip(token, fill, f"{shaded.name} = {digits(value, 3)}{notes[is_unknown]}", is_unknown)
            for token, fill, value, is_unknown in parts
        ]

    def legend(self) -> list[LegendEntry]:
        entries: list[LegendEntry] = [self.shaded.ramp()]
        if any(self.shaded.unknown):
            entries.append(Key(_("unknown to the model"), "error", "dashes"))
        return entries

    def rows(self) -> Rows:
        yield [_("Token"), self.shaded.name]
        yield from zip(self.shaded.tokens, self.shaded.values, strict=False)

    def needs(self, font: QFont, width: float) -> QSizeF:
        return QSizeF(
            width, _flow(self.shaded.tokens[:_MOST_ON_PAPER], font, width)[-1].bottom() + _EDGE
        )

    def left_out(self, font: QFont, size: QSizeF) -> str:
        note = _("Steps {first:,} to {last:,} of {total:,}.")
        text = note.format(first=1, last=_MOST_ON_PAPER, total=len(self.shaded.values))
        return text if len(self.shaded.values) > _MOST_ON_PAPER else ""

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        boxes = _flow(self.shaded.tokens[:_MOST_ON_PAPER], painter.font(), size.width())
        for chip, box in zip(self.chips(_MOST_ON_PAPER), boxes, strict=False):
            _draw_chip(painter, chip, box)


class TokenStrip(Figure):
    picked = Signal(int)
    spanned = Signal(int, int)  # first and last

    def __init__(self, name: str, legend: Legend | None = None) -> None:
        """Make a strip. If a legend is given, it is kept showing the tokens' colour scale."""
        super().__init__(name)
        self._legend = legend
        self._theme = colours()  # the theme in which the chips were coloured
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.chips: Sequence[Chip] = []
        self.current: int | None = None
        self.span: tuple[int, int] | None = None
        self._anchor: int | None = None
        self._shaded: ShadedTokens | None = None
        self._boxes = lru_cache(4)(self._lay_out)

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if [chip.text for chip in chips] != [chip.text for chip in self.chips]:
            self.span = None
            self._boxes.cache_clear()
            self.updateGeometry()
        self.chips = chips
        self._shaded = None
        self.update()

    def show_part(self, shaded: ShadedTokens | None) -> None:
        """Show these tokens. If their values are the very array shown now, only the mark moves."""
        before = self._shaded
        if not (shaded and before and shaded.values is before.values and self._theme == colours()):
            self._theme = colours()
            self.show_chips(TokensDrawing(shaded).chips() if shaded else [])
            if self._legend:
                self._legend.show_entries([shaded.ramp()] if shaded else [])
        self._shaded = shaded
        if shaded and shaded.marked is not None:
            self.mark(shaded.marked)

    def drawing(self) -> TokensDrawing | None:
        return TokensDrawing(self._shaded) if self._shaded and self.chips else None

    def mark(self, index: int | None) -> None:
        for at in (self.current, index):
            if at is not None and at < len(self.chips):
                self.update(self.box(at).adjusted(-2, -2, 2, 2).toAlignedRect())
        self.current = index
        viewport = self.parentWidget()
        area = viewport.parentWidget() if viewport else None
        if isinstance(area, QScrollArea) and index is not None and index < len(self.chips):
            centre = self.box(index).center().toPoint()
            area.ensureVisible(centre.x(), centre.y(), 0, round(self.box(index).height() / 2) + 2)

    def box(self, index: int) -> QRectF:
        return self._boxes(self.width())[index]

    def sizeHint(self) -> QSize:
        return QSize(300, self.fontMetrics().height() + 10)

    def heightForWidth(self, width: int) -> int:
        boxes = self._boxes(width)
        return round(boxes[-1].bottom()) + _EDGE if boxes else 0

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._boxes.cache_clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        wanted = QRectF(event.rect()).adjusted(-2, -2, 2, 2)
        first, last = self.span or (0, -1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, box in enumerate(self._boxes(self.width())):
                if wanted.intersects(box):
                    spanned = "purple" if first <= index <= last else ""
                    edge = "text" if index == self.current else spanned
                    _draw_chip(painter, self.chips[index], box, edge)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._anchor = self._index_at(event.position())
        if self._anchor is not None:
            self.span = None
            self.update()
            self.picked.emit(self._anchor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position())
        if index is not None and self._anchor is not None and (index != self._anchor or self.span):
            self._stretch(self._anchor, index)
        tip = "" if index is None else self.chips[index].tip
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(tip), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.span and self._anchor is not None:
            self.spanned.emit(*self.span)
        self._anchor = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step is None or not self.chips:
            super().keyPressEvent(event)
            return
        before = self.current or 0
        index = min(max(before + step, 0), len(self.chips) - 1)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            first, last = self.span or (before, before)
            self.spanned.emit(*self._stretch(last if first == before else first, index))
        self.picked.emit(index)

    def _stretch(self, anchor: int, index: int) -> tuple[int, int]:
        self.span = (min(anchor, index), max(anchor, index))
        self.update()
        return self.span

    def _index_at(self, point: QPointF) -> int | None:
        boxes = self._boxes(self.width())
        return next((index for index, box in enumerate(boxes) if box.contains(point)), None)

    def _lay_out(self, width: int) -> list[QRectF]:
        return _flow([chip.text for chip in self.chips], self.font(), width)


def _draw_chip(painter: QPainter, chip: Chip, box: QRectF, edge: str = "") -> None:
    """Draw a token's chip. If `edge` names a colour, the chip gets a thick border in it."""
    fill = chip.fill or named("window")
    usual = "error" if chip.is_doubtful else "border"
    style = Qt.PenStyle.DashLine if chip.is_doubtful else Qt.PenStyle.SolidLine
    painter.setPen(QPen(named(edge or usual), 2 if edge else 1, style))
    painter.setBrush(fill)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    painter.setPen(ink_on(fill))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, chip.text)


def _flow(tokens: Sequence[str], font: QFont, width: float) -> list[QRectF]:
    metrics = QFontMetrics(font)
    measure = lru_cache(None)(metrics.horizontalAdvance)
    height = metrics.height() + 6
    x = y = float(_EDGE)
    boxes = []
    for token in tokens:
        size = min(measure(token) + 2 * _PADDING, width - 2 * _EDGE)
        if x + size > width - _EDGE and x > _EDGE:
            x, y = _EDGE, y + height + _GAP
        boxes.append(QRectF(x, y, size, height))
        x += size + _GAP
    return boxes

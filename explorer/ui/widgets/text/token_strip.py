"""A text as a flow of tokens to colour, click and drag over."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QToolTip, QWidget

from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.shading import ink_on
from explorer.ui.widgets.theme import named

_GAP = 3
_PADDING = 5
_EDGE = 2


@dataclass(frozen=True, slots=True)
class Chip:
    text: str
    fill: QColor | None = None
    tip: str = ""
    is_doubtful: bool = False  # drawn with a dashed edge


class TokenStrip(QWidget):
    picked = Signal(int)
    spanned = Signal(int, int)  # first and last

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.chips: Sequence[Chip] = []
        self.current: int | None = None
        self.span: tuple[int, int] | None = None
        self._anchor: int | None = None
        self._boxes = lru_cache(4)(self._flow)

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if [each.text for each in chips] != [each.text for each in self.chips]:
            self.span = None
            self._boxes.cache_clear()
            self.updateGeometry()
        self.chips = chips
        self.update()

    def mark(self, index: int | None) -> None:
        for each in (self.current, index):
            if each is not None and each < len(self.chips):
                self.update(self.box(each).adjusted(-2, -2, 2, 2).toAlignedRect())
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
                    self._draw_chip(painter, index, box, first <= index <= last)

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

    def _draw_chip(self, painter: QPainter, index: int, box: QRectF, is_spanned: bool) -> None:
        chip = self.chips[index]
        fill = chip.fill or named("window")
        if index == self.current or is_spanned:
            pen = QPen(named("text" if index == self.current else "purple"), 2)
        else:
            pen = QPen(named("error" if chip.is_doubtful else "border"), 1)
        pen.setStyle(Qt.PenStyle.DashLine if chip.is_doubtful else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        painter.setPen(ink_on(fill))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, chip.text)

    def _index_at(self, point: QPointF) -> int | None:
        boxes = self._boxes(self.width())
        return next((index for index, box in enumerate(boxes) if box.contains(point)), None)

    def _flow(self, width: int) -> list[QRectF]:
        measure = lru_cache(None)(self.fontMetrics().horizontalAdvance)
        height = self.fontMetrics().height() + 6
        x = _EDGE
        y = _EDGE
        boxes = []
        for chip in self.chips:
            size = min(measure(chip.text) + 2 * _PADDING, width - 2 * _EDGE)
            if x + size > width - _EDGE and x > _EDGE:
                x, y = _EDGE, y + height + _GAP
            boxes.append(QRectF(x, y, size, height))
            x += size + _GAP
        return boxes

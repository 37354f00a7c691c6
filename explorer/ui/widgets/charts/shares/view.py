"""A figure of shares on the screen. It scrolls, and a click or an arrow key picks a cell."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QScrollBar, QToolTip

from explorer.model.results.figures import Shares
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.charts.heat_map import ARROWS, SCROLL_BAR
from explorer.ui.widgets.charts.shares.drawing import SharesDrawing
from explorer.ui.widgets.charts.shares.layout import Cell, SharesLayout
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.legend import draw_legend, legend_height
from explorer.ui.widgets.theme import named


class SharesView(Figure):
    picked = Signal(object, object)  # a value and a group, where None stands for all of them

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumSize(240, 140)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._drawing: SharesDrawing | None = None
        self._layout: SharesLayout | None = None
        self._room = QSizeF()  # above the legend, and beside the scroll bar
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.scroll_bar.hide()
        self.scroll_bar.valueChanged.connect(lambda: self.update())

    def sizeHint(self) -> QSize:
        return QSize(400, 220)

    def show_part(self, shares: Shares | None) -> None:
        """Show a figure. One of the same counts keeps its scrolling."""
        if not (shares and self._drawing and shares.counts is self._drawing.shares.counts):
            self.scroll_bar.setValue(0)
        self._drawing = SharesDrawing(shares) if shares else None
        self._lay_out()

    def drawing(self) -> SharesDrawing | None:
        return self._drawing

    def cell_box(self, value: int, group: int | None) -> QRectF:
        assert self._layout is not None
        return self._layout.box(value, group).translated(0, -self.scroll_bar.value())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._drawing and self._layout):
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), named("surface"))
            below = min(self._room.height(), self._layout.height)
            draw_legend(painter, self._drawing.legend(), below, self.width())
            painter.translate(0, -self.scroll_bar.value())
            painter.setClipRect(self._window)
            self._layout.draw(painter, self._window)
            if (box := self._marked_box()) and self._shows(box):
                painter.setPen(QPen(named("text"), 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(box.adjusted(-1, 0, -1, 0), 3, 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroll_bar, event)
        event.setAccepted(self.scroll_bar.maximum() > 0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        value, group = self._cell_at(event.position()) or (None, None)
        text = ""
        if self._drawing and value is not None and group is not None:
            shares = self._drawing.shares
            text = f"{shares.values[value]} × {shares.groups[group]}\n{shares.text(value, group)}"
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            cell := self._cell_at(event.position())
        ):
            self.picked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drawing and event.key() in ARROWS:
            shares = self._drawing.shares
            step = (0, 0) if None in shares.marked else ARROWS[Qt.Key(event.key())]
            cell = np.add([at or 0 for at in shares.marked], step)
            self.picked.emit(*cell.clip(0, np.subtract(shares.counts.shape, 1)).tolist())
        else:
            super().keyPressEvent(event)

    @property
    def _window(self) -> QRectF:
        """The part of the layout that is in view."""
        return QRectF(QPointF(0, self.scroll_bar.value()), self._room)

    def _cell_at(self, point: QPointF) -> Cell | None:
        window = self._window
        point = point + window.topLeft()
        return (
            self._layout.cell_at(point, window) if self._layout and window.contains(point) else None
        )

    def _marked_box(self) -> QRectF | None:
        value, group = self._drawing.shares.marked if self._drawing else (None, None)
        if group is None and self._drawing and self._drawing.shares.alone is not None:
            return None
        return self._layout.box(value, group) if self._layout and value is not None else None

    def _shows(self, box: QRectF) -> bool:
        """Return whether a box is in view, and under no heading: a click on it finds a value."""
        cell = self._cell_at(box.center() - self._window.topLeft())
        return cell is not None and cell[0] is not None

    def _lay_out(self) -> None:
        self._layout, hidden = None, 0
        if self._drawing:
            below = legend_height(self._drawing.legend(), self.font(), self.width())
            self._room = QSizeF(self.width() - SCROLL_BAR, self.height() - below)
            self._layout = self._drawing.lay_out(self.font(), self._room)
            hidden = max(round(self._layout.height - self._room.height()), 0)
        bar, height = self.scroll_bar, round(self._room.height())
        bar.setGeometry(self.width() - SCROLL_BAR, 0, SCROLL_BAR, height)
        bar.setRange(0, hidden)
        bar.setPageStep(height)
        bar.setSingleStep(self.fontMetrics().height())
        bar.setVisible(hidden > 0)
        if (box := self._marked_box()) and not self._shows(box):
            bar.setValue(round(box.center().y() - 0.6 * height))
        self.update()

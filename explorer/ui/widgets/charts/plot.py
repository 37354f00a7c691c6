"""A plot that zooms, pans and gives its values, by the mouse or the keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollArea

from explorer.model.base.language import _
from explorer.model.results.figures import Chart
from explorer.ui.widgets.basics import button
from explorer.ui.widgets.charts.plot_canvas import PlotCanvas
from explorer.ui.widgets.charts.plot_drawing import PlotDrawing
from explorer.ui.widgets.charts.plot_readout import (
    Readout,
    Stop,
    draw_box,
    draw_rings,
    readout_at,
    stop_near,
    stops_of,
)
from explorer.ui.widgets.charts.plot_zoom import Zoom
from explorer.ui.widgets.theme import named

_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}
_STEP_KEYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_PAN_KEYS = {Qt.Key.Key_Up: 0.2, Qt.Key.Key_Down: -0.2}


class Plot(PlotCanvas):
    def __init__(self) -> None:
        self.source = ""  # what it is a figure of, if not the item in view
        self.detail = ""  # which part of that
        self.readout: Readout | None = None
        self._chart: Chart | None = None
        self._zooms: tuple[Zoom, Zoom] | None = None
        self._stops: list[Stop] | None = None  # found when first needed, as a live curve changes
        self._stop: Stop | None = None
        self._pointer: QPointF | None = None  # while the read-out follows the mouse
        self._press: QPointF | None = None
        self._was_clicked = False  # since the mouse came in
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        tip = _("Show the whole chart. A double click or the key 0 does too.")
        self.fit_button = button(_("Fit"), self.fit, "chip", tip)
        self.fit_button.setParent(self)
        self.fit_button.hide()
        self.view_box.sigResized.connect(self._place_the_button)

    @property
    def is_zoomed(self) -> bool:
        return not all(zoom.is_whole for zoom in self._zooms or ())

    def show_part(self, chart: Chart | None) -> None:
        """Show a chart. One that only adds to the chart in view keeps its zoom."""
        if chart is self._chart:
            return
        before, self._chart, self._stops = self._chart, chart, None
        whole = PlotDrawing.of(chart) if chart else None
        zooms = (Zoom(whole.x), Zoom(whole.y)) if whole else None
        if whole and chart and before and self._zooms and chart.continues(before):
            zooms = self._zooms[0].on(whole.x), self._zooms[1].on(whole.y)
            self._stop = self._stop if self._stop and self._stop in self._all_stops(whole) else None
        else:
            self._stop = None
        if chart:
            self.setAccessibleName(chart.title)
        self.set_drawing(whole)
        self._look_at(zooms)

    def fit(self) -> None:
        if self._zooms:
            self._look_at((Zoom(self._zooms[0].whole), Zoom(self._zooms[1].whole)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom, unless the wheel is only scrolling a page past the plot."""
        turn = event.angleDelta().y()
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        event.setAccepted(bool(turn and (has_control or self._takes_the_wheel())))
        if event.isAccepted():
            self._zoom(1.0019**turn, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = event.position()
            self._was_clicked = True
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        is_held = event.buttons() & Qt.MouseButton.LeftButton
        if is_held and self._press is not None and self.is_zoomed:
            moved, self._press = self._pointer - self._press, self._pointer
            self._pan(-moved.x() / self.area.width(), moved.y() / self.area.height())
        else:
            self._read()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._press = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        self._was_clicked = False
        if self._pointer is not None:
            self._pointer = self._stop = None
            self._read()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._stop = None
        self._read()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[key], self._place_read())
        elif key in _STEP_KEYS:
            self._step(_STEP_KEYS[key])
        elif key in _PAN_KEYS and self.is_zoomed:
            self._pan(0, _PAN_KEYS[key])
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.fit()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # the panel offers the exports

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        super().drawForeground(painter, rect)
        room = QRectF(self.viewport().rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        if self.hasFocus():
            painter.setPen(named("border"))
            painter.drawRoundedRect(room, 4, 4)
        if self.readout and self.shown:
            painter.save()
            painter.setClipRect(self.area)
            draw_rings(painter, self.readout, self.shown, self.area)
            painter.restore()
            if self.is_zoomed:  # the button would cover the box
                room.setTop(self.fit_button.geometry().bottom() + 2)
            draw_box(painter, self.readout, self._hint(), self._place_read(), room)
        painter.restore()

    def _hint(self) -> str:
        if self.is_zoomed or self._pointer is None:
            return ""
        return _("Scroll to zoom") if self._takes_the_wheel() else _("Click, then scroll to zoom")

    def _takes_the_wheel(self) -> bool:
        parent = self.parentWidget()
        while parent and not self._was_clicked:
            if isinstance(parent, QScrollArea) and parent.verticalScrollBar().maximum():
                return False
            parent = parent.parentWidget()
        return True

    def _zoom(self, factor: float, around: QPointF) -> None:
        """Zoom about a pixel. One on an axis's numbers zooms that axis alone."""
        if self._zooms:
            (x, y), area = self._zooms, self.area
            across = (around.x() - area.left()) / area.width()
            up = (area.bottom() - around.y()) / area.height()
            x = x if across < 0 else x.scaled(factor, min(across, 1))
            y = y if up < 0 else y.scaled(factor, min(up, 1))
            self._look_at((x, y))

    def _pan(self, across: float, up: float) -> None:
        if self._zooms:
            self._look_at((self._zooms[0].moved(across), self._zooms[1].moved(up)))

    def _step(self, by: int) -> None:
        """Read the next place to the left or the right, and bring it into view."""
        if not (self.shown and (stops := self._all_stops(self.shown))):
            return
        if self._stop:
            stop = stops[min(max(stops.index(self._stop) + by, 0), len(stops) - 1)]
        else:
            edge = self.area.bottomLeft() if by > 0 else self.area.bottomRight()
            stop = stop_near(self.shown, stops, self.area, edge) or stops[0]
        self._pointer, self._stop = None, stop
        values = readout_at(self.shown, stop).values
        heights = self.shown.y.shares([value.point[1] for value in values if value.point])
        self._pan(_shortfall(self.shown.x.shares([stop.x])), _shortfall(heights))

    def _look_at(self, zooms: tuple[Zoom, Zoom] | None) -> None:
        self._zooms = zooms
        if zooms:
            self.set_axes(zooms[0].axis, zooms[1].axis)
        if self.fit_button.hasFocus():
            self.setFocus()
        self.fit_button.setVisible(self.is_zoomed)
        self._place_the_button()
        shape = Qt.CursorShape.OpenHandCursor if self.is_zoomed else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        self._read()

    def _place_the_button(self) -> None:
        self.fit_button.adjustSize()
        self.fit_button.move(self.width() - self.fit_button.width() - 3, round(self.area.top()) + 2)

    def _all_stops(self, drawing: PlotDrawing) -> list[Stop]:
        if self._stops is None:
            self._stops = stops_of(drawing)
        return self._stops

    def _read(self) -> None:
        """Read the values under the mouse, or else at the place that the keys have reached."""
        shown = self.shown
        if shown and self._pointer is not None:
            self._stop = None
            if self.area.contains(self._pointer):
                self._stop = stop_near(shown, self._all_stops(shown), self.area, self._pointer)
        self.readout = readout_at(shown, self._stop) if shown and self._stop else None
        self.setAccessibleDescription("\n".join(self.readout.lines()) if self.readout else "")
        self.viewport().update()

    def _place_read(self) -> QPointF:
        """Return the pixel of the first point in view that is read, or else the plot's middle."""
        if not (self.readout and self.shown):
            return self.area.center()
        heights = [value.point[1] for value in self.readout.values if value.point]
        (x,), y = self.shown.pixels([self.readout.x], heights, self.area)
        y = y[(self.area.top() <= y) & (y <= self.area.bottom())]
        return QPointF(x, y[0] if len(y) else self.area.center().y())


def _shortfall(shares: np.ndarray) -> float:
    """Return the least move of a view that brings one of these shares of it inside its margins."""
    shares = shares[np.isfinite(shares)]
    return float(min(shares - shares.clip(0.05, 0.95), key=abs, default=0))

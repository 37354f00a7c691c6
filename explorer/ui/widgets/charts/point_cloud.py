"""Labelled points to pan, zoom, hover over, click and lasso."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)

from explorer.ui.widgets.charts import cloud_painting as painting
from explorer.ui.widgets.charts.cloud_view import FEW, View
from explorer.ui.widgets.charts.label_layout import place_labels
from explorer.ui.widgets.charts.scene import Scene
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.theme import named

_MARGIN = 56
_REACH = 10  # pixels from the pointer within which a point counts as pointed at
_LONGEST_LABEL = 30
_PAN_KEYS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


class PointCloud(Figure):
    picked = Signal(int)  # a key
    lassoed = Signal(object)  # keys

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumSize(200, 120)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scene = Scene(np.empty((0, 2)), np.empty(0, int), str)
        self.hovered: int | None = None
        self.is_lassoing = False  # otherwise only with Shift
        self.centre = np.zeros(2)
        self.scale = 1.0
        self._is_fitted = True
        self._view = View(self.scene, self.centre, self.scale, self._size)
        self._glide_from: np.ndarray | None = None
        self._labels: dict[int, tuple[float, float, int, int]] | None = None
        self._picture: QPixmap | None = None  # all but the hover and the lasso
        self._press: QPointF | None = None
        self._lasso: list[QPointF] = []
        self._has_dragged = False
        self._label_size = lru_cache(4096)(self._measure)
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(380)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(lambda: self._redraw())

    def show_scene(self, scene: Scene, refit: bool) -> None:
        """Points that were there before glide to their new places."""
        old_keys = self.scene.keys
        may_glide = self.isVisible() and max(len(scene.keys), len(old_keys)) <= FEW
        old_screen = self._now(np.arange(len(old_keys))) if may_glide else None
        self.scene = scene
        self.hovered = None
        if refit or self._is_fitted:
            self.fit()
        else:
            self._view_changed()
        if old_screen is not None:
            _keys, old, new = np.intersect1d(old_keys, scene.keys, return_indices=True)
            self._glide_from = self._now(np.arange(len(scene.keys) + len(scene.corners)))
            self._glide_from[new] = old_screen[old]
            self._glide.start()

    def fit(self) -> None:
        if len(self.scene.keys):
            low, high = self.scene.bounds
            room = np.maximum(np.subtract(self._size, (2 * _MARGIN, _MARGIN)), 1)
            self.centre = (low + high) / 2
            self.scale = float((room / np.maximum(high - low, 1e-6)).min())
        self._is_fitted = True
        self._view_changed()

    @property
    def viewpoint(self) -> tuple[list[float], float] | None:
        """The centre and the scale, once the user has chosen them."""
        return None if self._is_fitted else (self.centre.tolist(), float(self.scale))

    def look_at(self, centre: np.ndarray, scale: float) -> None:
        self.centre = centre
        self.scale = scale
        self._is_fitted = False
        self._view_changed()

    def reveal(self, index: int) -> None:
        if not self.rect().adjusted(8, 8, -8, -8).contains(self.position_of(index).toPoint()):
            self.look_at(self.scene.positions[index].copy(), self.scale)

    def zoom(self, factor: float, about: QPointF) -> None:
        offset = (np.array([about.x(), about.y()]) - np.divide(self._size, 2)) * (1, -1)
        scale = float(np.clip(self.scale * factor, 0.1, 1e10))
        self.look_at(self.centre + offset * (1 / self.scale - 1 / scale), scale)

    def pan(self, dx: float, dy: float) -> None:
        self.look_at(self.centre + np.array([-dx, dy]) / self.scale, self.scale)

    def position_of(self, index: int) -> QPointF:
        return QPointF(*self._view.on_screen(np.array([index]))[0].tolist())

    def label_boxes(self) -> dict[int, QRectF]:
        if self._labels is None:
            lit = self.scene.lit
            view = self._view
            order = np.array(list(dict.fromkeys([*lit, *view.worth_labelling()])), int)
            placed = place_labels(
                view.on_screen(order),
                self._size,
                len(lit),
                lambda at: self._label_size(self._label(order[at]), at < len(lit)),
                painting.covered_boxes(self.scene, self.fontMetrics(), self._size),
            )
            self._labels = {int(order[at]): box for at, box in placed.items()}
        now = self._now(np.array(list(self._labels), int)).tolist()
        boxes = zip(self._labels.items(), now, strict=True)
        return {index: QRectF(x + dx, y + dy, *size) for (index, (dx, dy, *size)), (x, y) in boxes}

    def draw_on(self, painter: QPainter) -> None:
        scene = self.scene

        def at(index: int) -> QPointF:
            return QPointF(*self._now(np.array([index]))[0].tolist())

        painting.draw_axes(painter, self._view)
        painting.draw_points(painter, self._view, self._now)
        painting.draw_figure(painter, scene, at)
        painting.draw_labels(painter, scene, self.label_boxes(), self._now, self._label)
        painting.draw_legend(painter, scene)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None:
            self._picture = QPixmap(self.size() * self.devicePixelRatioF())
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(named("surface"))
            with QPainter(self._picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setFont(self.font())
                self.draw_on(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painting.draw_lasso(painter, self._lasso)
            if self.hovered is not None:
                point = self.position_of(self.hovered)
                text = self._label(self.hovered)
                painting.draw_hover(painter, point, text, self.width())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._label_size.cache_clear()
            self._view_changed()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_fitted:
            self.fit()
        else:
            self._view_changed()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0019 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = event.position()
            self._has_dragged = False
            has_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._lasso = [event.position()] if self.is_lassoing or has_shift else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            self._hover(self._point_at(event.position()))
            return
        moved = event.position() - self._press
        if self._has_dragged or moved.manhattanLength() > 4:
            self._press = event.position()
            self._has_dragged = True
            if self._lasso:
                self._lasso.append(event.position())
                self.update()
            else:
                self.pan(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._press is not None and not self._has_dragged
        lasso = self._lasso
        self._press = None
        self._lasso = []
        if is_click and (index := self._point_at(event.position())) is not None:
            self.picked.emit(int(self.scene.keys[index]))
        elif lasso:
            self.update()
            self.lassoed.emit(self.scene.keys[self._view.inside(lasso)])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._point_at(event.position()) is None:
            self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _PAN_KEYS:
            self.pan(*np.multiply(_PAN_KEYS[key], 60))
        elif key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key], QRectF(self.rect()).center())
        elif key == Qt.Key.Key_Home:
            self.fit()
        else:
            super().keyPressEvent(event)

    @property
    def _size(self) -> tuple[int, int]:
        return self.width(), self.height()

    def _view_changed(self) -> None:
        self._view = View(self.scene, self.centre, self.scale, self._size)
        self._glide.stop()
        self._labels = self._glide_from = None
        self._redraw()

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _now(self, indices: np.ndarray) -> np.ndarray:
        goal = self._view.on_screen(indices)
        if self._glide_from is None:
            return goal
        return goal + (1 - self._glide.currentValue()) * (self._glide_from[indices] - goal)

    def _label(self, index: int) -> str:
        name = self.scene.name(int(self.scene.keys[index]))
        return name if len(name) <= _LONGEST_LABEL else name[:_LONGEST_LABEL] + "…"

    def _measure(self, text: str, is_bold: bool) -> tuple[int, int]:
        font = QFont(self.font())
        font.setBold(is_bold)
        metrics = QFontMetrics(font)
        return metrics.horizontalAdvance(text) + 4, metrics.height()

    def _point_at(self, position: QPointF) -> int | None:
        for index, box in self.label_boxes().items():
            if box.adjusted(-8, 0, 8, 0).contains(position):
                return index
        return self._view.nearest(position, _REACH)

    def _hover(self, index: int | None) -> None:
        if index != self.hovered:
            self.hovered = index
            shape = Qt.CursorShape
            self.setCursor(shape.ArrowCursor if index is None else shape.PointingHandCursor)
            self.update()

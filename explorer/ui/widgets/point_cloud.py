"""Labelled points to pan, zoom, hover over and click."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from explorer.ui.theme import colours, translucent
from explorer.ui.widgets.cloud_painting import Scene, draw_dot, draw_figure, draw_points
from explorer.ui.widgets.label_layout import place_labels

_MARGIN = 56
_REACH = 10  # pixels from the pointer within which a point counts as pointed at
_MOST_ANIMATED = 2000
_LONGEST_LABEL = 30
_PAN_KEYS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


class PointCloud(QWidget):
    picked = Signal(int)  # a key

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 160)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scene = Scene(np.empty((0, 2)), np.empty(0, int), str)
        self.hovered: int | None = None
        self._centre, self._scale, self._is_fitted = np.zeros(2), 1.0, True
        self._screen = np.empty((0, 2))  # (points + corners, 2) where each is headed, in pixels
        self._glide_from: np.ndarray | None = None
        self._labels: dict[int, tuple[float, float, int, int]] | None = None
        self._press: QPointF | None = None
        self._has_dragged = False
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(380)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(lambda: self.update())

    def show_scene(self, scene: Scene, refit: bool) -> None:
        """Points that were there before glide to their new places."""
        old_keys, old_screen = self.scene.keys, self._now()
        self.scene, self.hovered = scene, None
        if refit or self._is_fitted:
            self.fit()
        else:
            self._view_changed()
        if self.isVisible() and max(len(scene.keys), len(old_keys)) <= _MOST_ANIMATED:
            _keys, old, new = np.intersect1d(old_keys, scene.keys, return_indices=True)
            self._glide_from = self._screen.copy()
            self._glide_from[new] = old_screen[old]
            self._glide.start()

    def fit(self) -> None:
        points = np.concatenate([self.scene.positions, self.scene.corners])
        if len(points):
            low, high = points.min(axis=0), points.max(axis=0)
            room = np.maximum(np.subtract(self._size, (2 * _MARGIN, _MARGIN)), 1)
            self._centre = (low + high) / 2
            self._scale = float((room / np.maximum(high - low, 1e-6)).min())
        self._is_fitted = True
        self._view_changed()

    def reveal(self, index: int) -> None:
        if not self.rect().adjusted(8, 8, -8, -8).contains(self.position_of(index).toPoint()):
            self._centre = self.scene.positions[index].copy()
            self._view_changed()

    def zoom(self, factor: float, about: QPointF) -> None:
        offset = (np.array([about.x(), about.y()]) - np.divide(self._size, 2)) * (1, -1)
        scale = float(np.clip(self._scale * factor, 10, 1e10))
        self._centre = self._centre + offset * (1 / self._scale - 1 / scale)
        self._scale, self._is_fitted = scale, False
        self._view_changed()

    def pan(self, dx: float, dy: float) -> None:
        self._centre = self._centre + np.array([-dx, dy]) / self._scale
        self._is_fitted = False
        self._view_changed()

    def position_of(self, index: int) -> QPointF:
        return QPointF(*self._screen[index].tolist())

    def label_boxes(self) -> dict[int, QRectF]:
        if self._labels is None:
            plain, bold = QFontMetrics(self.font()), QFontMetrics(self._bold())

            def measure(index: int) -> tuple[int, int]:
                metrics = bold if index in self.scene.lit else plain
                return metrics.horizontalAdvance(self._label(index)) + 4, metrics.height()

            points = self._screen[: len(self.scene.keys)]
            self._labels = place_labels(points, self._size, list(self.scene.lit), measure)
        now = self._now()
        return {
            index: QRectF(*box).translated(*now[index].tolist())
            for index, box in self._labels.items()
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, scene, now = colours(), self.scene, self._now()

        def at(index: int) -> QPointF:
            return QPointF(*now[index].tolist())

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_points(painter, now[: len(scene.keys)], self._size)
            draw_figure(painter, scene, at)
            boxes = self.label_boxes()
            is_crowd = len(scene.keys) > _MOST_ANIMATED
            for index, box in boxes.items():
                if index not in scene.lit:
                    draw_dot(painter, at(index), 2.2, QColor(theme.muted))
                    painter.setPen(
                        QColor(theme.muted if scene.lit and not is_crowd else theme.text)
                    )
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._label(index))
            painter.setFont(self._bold())
            for index, name in reversed(list(scene.lit.items())):
                colour = getattr(theme, name)
                draw_dot(painter, at(index), 4, QColor(colour))
                if index in boxes:
                    self._draw_lit_label(painter, index, at(index), boxes[index], colour)
            if self.hovered is not None:
                self._draw_hover(painter, self.hovered, at(self.hovered))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit() if self._is_fitted else self._view_changed()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0019 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press, self._has_dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            self._hover(self._point_at(event.position()))
            return
        moved = event.position() - self._press
        if self._has_dragged or moved.manhattanLength() > 4:
            self._press, self._has_dragged = event.position(), True
            self.pan(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click, self._press = self._press is not None and not self._has_dragged, None
        index = self._point_at(event.position()) if is_click else None
        if index is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(int(self.scene.keys[index]))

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
        points = np.concatenate([self.scene.positions, self.scene.corners])
        self._screen = (points - self._centre) * (self._scale, -self._scale) + np.divide(
            self._size, 2
        )
        self._glide.stop()
        self._labels = self._glide_from = None
        self.update()

    def _now(self) -> np.ndarray:
        if self._glide_from is None:
            return self._screen
        return self._glide_from + self._glide.currentValue() * (self._screen - self._glide_from)

    def _label(self, index: int) -> str:
        name = self.scene.name(int(self.scene.keys[index]))
        return name if len(name) <= _LONGEST_LABEL else name[:_LONGEST_LABEL] + "…"

    def _bold(self) -> QFont:
        font = QFont(self.font())
        font.setBold(True)
        return font

    def _point_at(self, position: QPointF) -> int | None:
        for index, box in self.label_boxes().items():
            if box.adjusted(-8, 0, 8, 0).contains(position):
                return index
        points = self._now()[: len(self.scene.keys)]
        distances = np.hypot(points[:, 0] - position.x(), points[:, 1] - position.y())
        return int(distances.argmin()) if len(points) and distances.min() <= _REACH else None

    def _hover(self, index: int | None) -> None:
        if index != self.hovered:
            self.hovered = index
            shape = Qt.CursorShape
            self.setCursor(shape.ArrowCursor if index is None else shape.PointingHandCursor)
            self.update()

    def _draw_lit_label(
        self, painter: QPainter, index: int, point: QPointF, box: QRectF, colour: str
    ) -> None:
        painter.setBrush(translucent(colours().surface, 0.85))
        painter.drawRoundedRect(box, 3, 3)
        if abs(box.center().y() - point.y()) > box.height() / 2:  # it stands off: tie it back
            painter.setPen(translucent(colour, 0.45))
            edge = box.left() if box.left() > point.x() else box.right()
            painter.drawLine(point, QPointF(edge, box.center().y()))
        painter.setPen(QColor(colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._label(index))

    def _draw_hover(self, painter: QPainter, index: int, point: QPointF) -> None:
        text = self._label(index)
        box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-7, -3, 7, 3)
        box.moveCenter(point + QPointF(0, -20 if point.y() > 36 else 20))
        box.moveLeft(max(min(box.left(), self.width() - box.width()), 0))
        draw_dot(painter, point, 4, QColor(colours().text))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(colours().surface))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

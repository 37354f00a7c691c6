"""Labelled points to pan, zoom, turn, hover over, click and lasso."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)

from explorer.model.maps.scene import FIRST_TURN, Scene, Viewpoint
from explorer.ui.widgets.charts import cloud_painting as painting
from explorer.ui.widgets.charts.cloud_drawing import CloudDrawing
from explorer.ui.widgets.charts.cloud_view import REGION_LINES, Camera, fitted_view
from explorer.ui.widgets.charts.label_layout import Placed, label_measure, label_regions, label_view
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.legend import draw_legend, legend_height
from explorer.ui.widgets.theme import named

_REACH = 10  # pixels from the pointer within which a point counts as pointed at
_ALL_LABELLED = 60  # with at most this many points in view, every one is labelled
_MOST_GLIDING = 120_000
_TURN = 0.008  # radians for each pixel dragged
_PAN_KEYS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_CONTROL = Qt.KeyboardModifier.ControlModifier
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


def _animation(parent: Figure, milliseconds: int, easing: QEasingCurve.Type) -> QVariantAnimation:
    """Return an animation that runs from 0 to 1."""
    animation = QVariantAnimation(parent)
    animation.setStartValue(0.0)
    animation.setEndValue(1.0)
    animation.setDuration(milliseconds)
    animation.setEasingCurve(easing)
    return animation


class PointCloud(Figure):
    picked = Signal(int)  # a key
    lassoed = Signal(object)  # keys
    region_picked = Signal(int, int)  # its scale, and its number

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumSize(200, 120)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scene = Scene.empty()
        self.hovered: int | None = None
        self.is_lassoing = False  # otherwise only with Shift
        self.centre = np.zeros(2)
        self.scale = 1.0
        self.turn = FIRST_TURN
        self._is_fitted = True
        self._legend_height = 0
        self._view = Camera(self.scene, self.centre, self.scale, self._size)
        self._seen = self._view  # the same, but for points that are still on their way
        self._way: tuple[np.ndarray, np.ndarray] | None = (
            None  # their goals, and how far off they start
        )
        self._labels: tuple[Placed, dict[int, QRectF]] | None = None  # of points, and of regions
        self._picture: QPixmap | None = None  # all but the hover and the lasso
        self._press: QPointF | None = None
        self._lasso: list[QPointF] = []
        self._has_dragged = False
        self._label_size = label_measure(self.font())
        self._glide = _animation(self, 380, QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_on)
        self._course = np.zeros((2, 3))  # the centre and the scale's logarithm, at its two ends
        self._flight = _animation(self, 600, QEasingCurve.Type.InOutCubic)
        self._flight.valueChanged.connect(self._fly_on)

    def show_scene(self, scene: Scene, refit: bool, glides: bool = True) -> None:
        """Show a scene. Points that were in the last one glide to their new places."""
        before = self._seen
        old = before.scene
        self.scene = scene
        self.hovered = None
        self._is_fitted |= refit or scene.dims != old.dims
        self._lay_out()
        counts = (len(scene.keys), len(old.keys))
        if not (glides and self.isVisible() and min(counts) and max(counts) <= _MOST_GLIDING):
            return
        keys = scene.keys if scene.former is None else scene.former
        places = np.searchsorted(old.keys, keys).clip(max=len(old.keys) - 1)
        kept = np.flatnonzero(old.keys[places] == keys)
        goals = self._view.all_on_screen()
        offsets = np.zeros_like(goals)
        offsets[kept] = before.all_on_screen()[places[kept]] - goals[kept]
        # A small shift, as when a legend appears, is not worth hiding the regions for.
        if np.abs(offsets).max() > (40 if scene.terrain else 0.5):
            self._way = (goals, offsets)
            self._glide.start()
            self._glide_on(0)

    def show_part(self, scene: Scene | None) -> None:
        """Show the whole of a result's scene, or with None show nothing."""
        if scene is not self.scene:
            self.show_scene(scene or Scene.empty(), refit=True)

    def fit(self) -> None:
        self._flight.stop()
        view = fitted_view(self.scene, self._size, self.fontMetrics().height())
        self.centre = view.centre
        self.scale = view.scale
        self._is_fitted = True
        self._view_changed()

    @property
    def viewpoint(self) -> Viewpoint | None:
        """The part of the scene in view, or None until the user has zoomed or panned."""
        centre = tuple(self.centre.tolist())
        return None if self._is_fitted else Viewpoint(centre, float(self.scale), self._size)

    def look_at(self, centre: np.ndarray, scale: float) -> None:
        self._flight.stop()
        self._stand_at(centre, scale)

    def reveal(self, index: int) -> None:
        """Bring a point into view. Among regions, fly close enough to read the words near it."""
        place = self.scene.positions[index]
        if regions := self.scene.regions:
            across = 3 * REGION_LINES * self.fontMetrics().height()
            near = min(across / max(regions.scales[-1].width, 1e-3), 40 * self.scale)
            ends = ((self.centre, self.scale), (place, max(near, self.scale)))
            self._flight.stop()
            self._course = np.array([[*centre, np.log(scale)] for centre, scale in ends])
            self._flight.start()
        elif not QRectF(0, 0, *self._size).adjusted(8, 8, -8, -8).contains(self.position_of(index)):
            self.look_at(place.copy(), self.scale)

    def zoom(self, factor: float, about: QPointF) -> None:
        aside = (np.array([about.x(), about.y()]) - np.divide(self._size, 2)) * (1, -1)
        offset = self._view.directions[:, :2] @ aside
        scale = float(np.clip(self.scale * factor, 0.1, 1e10))
        self.look_at(self.centre + offset * (1 / self.scale - 1 / scale), scale)

    def pan(self, dx: float, dy: float) -> None:
        step = self._view.directions[:, :2] @ (-dx, dy)
        before = self._view
        self.look_at(self.centre + step / self.scale, self.scale)
        self._view.panned_from(before)

    def turn_to(self, about: float, forwards: float) -> None:
        self.turn = (about, float(np.clip(forwards, -np.pi / 2, np.pi / 2)))
        self._view_changed()

    def drag(self, dx: float, dy: float, only_pans: bool = False) -> None:
        if self.scene.dims == 2 or only_pans:
            self.pan(dx, dy)
        else:
            self.turn_to(self.turn[0] + dx * _TURN, self.turn[1] + dy * _TURN)

    def position_of(self, index: int) -> QPointF:
        return QPointF(*self._view.on_screen(np.array([index]))[0].tolist())

    def label_boxes(self) -> dict[int, QRectF]:
        labels = self._placed()[0]
        now = self._seen.on_screen(np.array(list(labels), int)).tolist()
        boxes = zip(labels.items(), now, strict=True)
        return {index: QRectF(x + dx, y + dy, *size) for (index, (dx, dy, *size)), (x, y) in boxes}

    def name_boxes(self) -> dict[int, QRectF]:
        """Return the boxes of the regions' names, at the scale in view."""
        return self._placed()[1]

    def drawing(self) -> CloudDrawing | None:
        part = None if self._is_fitted else self._view
        return CloudDrawing(self.scene, part, self.turn) if len(self.scene.keys) else None

    def draw_on(self, painter: QPainter) -> None:
        names = self.name_boxes() if self._seen is self._view else {}
        painting.draw_cloud(painter, self._seen, self.label_boxes(), names)
        draw_legend(painter, self.scene.legend(), self._size[1], self.width())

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
                text = self.scene.label(self.hovered)
                painting.draw_hover(painter, point, text, self.width())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._label_size = label_measure(self.font())
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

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
            is_on_a_name = self._region_at(event.position()) is not None
            self._hover(None if is_on_a_name else self._point_at(event.position()), is_on_a_name)
            return
        moved = event.position() - self._press
        if self._has_dragged or moved.manhattanLength() > 4:
            self._press = event.position()
            self._has_dragged = True
            if self._lasso:
                self._lasso.append(event.position())
                self.update()
            else:
                self.drag(moved.x(), moved.y(), bool(event.modifiers() & _CONTROL))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._press is not None and not self._has_dragged
        lasso = self._lasso
        self._press = None
        self._lasso = []
        if is_click and (region := self._region_at(event.position())) is not None:
            self.region_picked.emit(self._view.region_scale(self.fontMetrics().height()), region)
        elif is_click and (index := self._point_at(event.position())) is not None:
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
            dx, dy = np.multiply(_PAN_KEYS[key], 60).tolist()
            self.drag(dx, dy, bool(event.modifiers() & _CONTROL))
        elif key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key], QRectF(self.rect()).center())
        elif key == Qt.Key.Key_Home:
            self.fit()
        else:
            super().keyPressEvent(event)

    @property
    def _size(self) -> tuple[int, int]:
        """The width and height of the room for the points, above the legend."""
        return self.width(), max(self.height() - self._legend_height, 1)

    def _lay_out(self) -> None:
        self._legend_height = legend_height(self.scene.legend(), self.font(), self.width())
        if self._is_fitted:
            self.fit()
        else:
            self._view_changed()

    def _view_changed(self) -> None:
        self._view = self._seen = Camera(self.scene, self.centre, self.scale, self._size, self.turn)
        self._glide.stop()
        self._labels = self._way = None
        self._redraw()

    def _placed(self) -> tuple[Placed, dict[int, QRectF]]:
        if self._labels is None:
            view, measure, line = self._view, self._label_size, self.fontMetrics().height()
            is_few = view.visible is not None and len(view.visible) <= _ALL_LABELLED
            names = label_regions(view, measure, line)
            self._labels = (label_view(view, measure, line, is_few, names.values()), names)
        return self._labels

    def _stand_at(self, centre: np.ndarray, scale: float) -> None:
        self.centre = centre
        self.scale = scale
        self._is_fitted = False
        self._view_changed()

    def _fly_on(self, share: float) -> None:
        start, end = self._course
        scale = float(np.exp(start[-1] + share * (end[-1] - start[-1])))
        # The goal crosses the screen in a straight line, however much the scale grows.
        left = (start[:-1] - end[:-1]) * np.exp(start[-1]) * (1 - share)
        self._stand_at(end[:-1] + left / scale, scale)

    def _glide_on(self, share: float) -> None:
        if self._way:
            goals, offsets = self._way
            moved = replace(self._view, moving=goals + (1 - share) * offsets)
            self._seen = moved if share < 1 else self._view
            self._redraw()

    def _region_at(self, position: QPointF) -> int | None:
        return next((at for at, box in self.name_boxes().items() if box.contains(position)), None)

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _point_at(self, position: QPointF) -> int | None:
        for index, box in self.label_boxes().items():
            if box.adjusted(-8, 0, 8, 0).contains(position):
                return index
        return self._view.nearest(position, _REACH)

    def _hover(self, index: int | None, is_on_a_name: bool = False) -> None:
        shape = Qt.CursorShape
        is_live = index is not None or is_on_a_name
        self.setCursor(shape.PointingHandCursor if is_live else shape.ArrowCursor)
        if index != self.hovered:
            self.hovered = index
            self.update()

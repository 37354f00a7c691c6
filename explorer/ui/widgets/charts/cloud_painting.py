"""How a point cloud is drawn."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QImage,
    QLinearGradient,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
)

from explorer.model.base.numbers import digits
from explorer.model.maps.colouring import NONE
from explorer.ui.widgets.charts.cloud_view import FEW, View
from explorer.ui.widgets.charts.scene import Scene
from explorer.ui.widgets.figure import draw_arrow_head
from explorer.ui.widgets.theme import CATEGORIES, RAMP, colours, named, translucent

_CENTRED = Qt.AlignmentFlag.AlignCenter
_LEGEND_WIDTH = 190

Places = Callable[[np.ndarray], np.ndarray]  # where these points are on the screen just now


def draw_points(painter: QPainter, view: View, places: Places) -> None:
    scene = view.scene
    visible = view.visible
    if visible is None:
        is_for_print = not isinstance(painter.device(), QPixmap)
        pixels = (view.rasterised(2) if is_for_print else view.raster).pixels
        height, width = pixels.shape
        image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(0, 0, *view.size), image)
        return
    table = scene.colour_table()
    levels = scene.point_levels[visible]
    screen = places(visible)
    painter.setPen(Qt.PenStyle.NoPen)
    for level in np.unique(levels)[::-1].tolist():
        red, green, blue, opacity = table[level].tolist()
        painter.setBrush(QColor(red, green, blue, opacity - 25))
        radius = 2.2 if level == NONE else 3.0
        for x, y in screen[levels == level].tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)


def draw_labels(
    painter: QPainter,
    scene: Scene,
    boxes: Mapping[int, QRectF],
    places: Places,
    label: Callable[[int], str],
) -> None:
    is_crowd = len(scene.keys) > FEW // 2
    has_marks = len(scene.marked) > 0
    usual = named("muted" if (scene.lit and not is_crowd) or has_marks else "text")
    strong = named("text")
    veil = translucent(colours().surface, 0.72)
    for index, box in boxes.items():
        if index not in scene.lit:
            if is_crowd:
                painter.fillRect(box.adjusted(0, 2, 0, -2), veil)
            painter.setPen(strong if has_marks and scene.point_levels[index] != NONE else usual)
            painter.drawText(box, _CENTRED, label(index))
    painter.save()
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    lit = list(scene.lit)[::-1]
    for index, place in zip(lit, places(np.array(lit, int)).tolist(), strict=True):
        colour = getattr(colours(), scene.lit[index])
        point = QPointF(*place)
        _draw_dot(painter, point, 4, QColor(colour))
        if index in boxes:
            _draw_lit_label(painter, label(index), point, boxes[index], colour)
    painter.restore()


def draw_figure(painter: QPainter, scene: Scene, at: Callable[[int], QPointF]) -> None:
    colour = colours().highlight
    if scene.shaded:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colour, 0.07))
        painter.drawPolygon(QPolygonF([at(index) for index in scene.shaded]))
    for line in scene.lines:
        segment = QLineF(at(line.start), at(line.end))
        if line.style != "arrow":
            style = Qt.PenStyle.DashLine if line.style == "dashes" else Qt.PenStyle.DotLine
            painter.setPen(QPen(translucent(colour, 0.8), 1.3, style))
            painter.drawLine(segment)
        elif segment.length() >= 16:
            segment.setLength(segment.length() - 5)  # stop at the edge of the dot
            painter.setPen(QPen(QColor(colour), 1.8))
            painter.drawLine(segment.p1(), segment.pointAt(1 - 4 / segment.length()))
            draw_arrow_head(painter, segment, QColor(colour), 11)
    painter.setPen(QPen(QColor(colour), 1.5))
    painter.setBrush(named("surface"))
    for corner in range(len(scene.corners)):
        painter.drawEllipse(at(len(scene.positions) + corner), 4, 4)


def draw_axes(painter: QPainter, view: View) -> None:
    """Lines through zero, and each axis's title between the values at the edges of the view."""
    if view.scene.axes is None:
        return
    (width, height) = view.size
    line = painter.fontMetrics().height()
    x, y = width / 2 - view.centre[0] * view.scale, height / 2 + view.centre[1] * view.scale
    painter.setPen(named("border"))
    painter.drawLines([QLineF(0, y, width, y), QLineF(x, 0, x, height)])
    painter.setPen(named("muted"))
    for at, title in enumerate(view.scene.axes):
        length = view.size[at]
        reach = view.size[at] / 2 / view.scale
        painter.save()
        painter.translate(0, height if at else height - line)
        painter.rotate(-90 * at)
        box = QRectF(line, 0, length - line - 2, line)
        painter.drawText(
            box, Qt.AlignmentFlag.AlignLeft, digits(view.centre[at] - reach + line / view.scale, 2)
        )
        painter.drawText(box, _CENTRED, f"{title} →")
        painter.drawText(box, Qt.AlignmentFlag.AlignRight, digits(view.centre[at] + reach, 2))
        painter.restore()


def draw_legend(painter: QPainter, scene: Scene) -> None:
    if (colouring := scene.colouring) is None:
        return
    metrics = painter.fontMetrics()
    box = _legend_box(scene, metrics)
    line = metrics.height()
    painter.setPen(named("border"))
    painter.setBrush(translucent(colours().surface, 0.9))
    painter.drawRoundedRect(box, 5, 5)
    inner = box.adjusted(7, 4, -7, -4)
    if colouring.is_scale:
        ramp = QLinearGradient(inner.topLeft(), inner.topRight())
        for at, colour in enumerate(RAMP):
            ramp.setColorAt(at / (len(RAMP) - 1), QColor(colour))
        painter.fillRect(QRectF(inner.left(), inner.top() + 4, inner.width(), line - 8), ramp)
        painter.setPen(named("text"))
        for side, name in zip(
            (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight), colouring.names, strict=True
        ):
            painter.drawText(inner, side | Qt.AlignmentFlag.AlignBottom, name)
        return
    for at, (name, colour) in enumerate(zip(colouring.names, CATEGORIES, strict=False)):
        own = QRectF(inner.left() + 14, inner.top() + at * line, inner.width() - 14, line)
        _draw_dot(painter, QPointF(inner.left() + 4, own.center().y()), 4, QColor(colour))
        painter.setPen(named("text"))
        painter.drawText(
            own, metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(own.width()) + 1)
        )


def covered_boxes(
    scene: Scene, metrics: QFontMetrics, size: tuple[int, int]
) -> list[tuple[float, ...]]:
    """Where no label should go: left, top, width and height."""
    line = metrics.height()
    legend = _legend_box(scene, metrics)
    boxes: list[tuple[float, ...]] = [(legend.x(), legend.y(), legend.width(), legend.height())]
    return boxes + [(0, size[1] - line, size[0], line), (0, 0, line, size[1])] * bool(scene.axes)


def draw_lasso(painter: QPainter, points: Sequence[QPointF]) -> None:
    painter.setPen(QPen(named("green"), 1.5, Qt.PenStyle.DashLine))
    painter.setBrush(translucent(colours().green, 0.1))
    painter.drawPolygon(QPolygonF(points), Qt.FillRule.WindingFill)


def draw_hover(painter: QPainter, point: QPointF, text: str, width: int) -> None:
    box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-7, -3, 7, 3)
    box.moveCenter(point + QPointF(0, -20 if point.y() > 36 else 20))
    box.moveLeft(max(min(box.left(), width - box.width()), 0))
    _draw_dot(painter, point, 4, named("text"))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(named("surface"))
    painter.drawText(box, _CENTRED, text)


def _legend_box(scene: Scene, metrics: QFontMetrics) -> QRectF:
    if (colouring := scene.colouring) is None:
        return QRectF()
    widest = max(map(metrics.horizontalAdvance, colouring.names), default=0)
    width = 2 * widest + 40 if colouring.is_scale else min(widest, _LEGEND_WIDTH) + 30
    left = 2 + metrics.height() * bool(scene.axes)
    return QRectF(left, 2, width, len(colouring.names) * metrics.height() + 8)


def _draw_lit_label(painter: QPainter, text: str, point: QPointF, box: QRectF, colour: str) -> None:
    painter.setBrush(translucent(colours().surface, 0.85))
    painter.drawRoundedRect(box, 3, 3)
    if abs(box.center().y() - point.y()) > box.height() / 2:  # it stands off: tie it back
        painter.setPen(translucent(colour, 0.45))
        edge = box.left() if box.left() > point.x() else box.right()
        painter.drawLine(point, QPointF(edge, box.center().y()))
    painter.setPen(QColor(colour))
    painter.drawText(box, _CENTRED, text)


def _draw_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)

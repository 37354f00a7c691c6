"""How a point cloud is drawn."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
)

from explorer.model.base.numbers import digits
from explorer.model.maps.colouring import NONE
from explorer.model.maps.scene import FEW
from explorer.ui.widgets.charts.cloud_view import Camera, colour_table
from explorer.ui.widgets.charts.label_layout import NAME_PITCH, axis_names, label_measure
from explorer.ui.widgets.figure import draw_arrow_head, write_centred
from explorer.ui.widgets.theme import colours, named, translucent

_UNCLIPPED = Qt.TextFlag.TextDontClip  # in an SVG, a text's clip would hold for what follows it
_CENTRED = Qt.AlignmentFlag.AlignCenter | _UNCLIPPED


def draw_cloud(
    painter: QPainter, view: Camera, boxes: Mapping[int, QRectF], names: Mapping[int, QRectF]
) -> None:
    """Draw the cloud. `boxes` places the points' labels, and `names` the regions' names."""
    painter.save()
    painter.setClipRect(QRectF(0, 0, *view.size))
    _draw_backdrop(painter, view)
    (_draw_axes if view.scene.dims == 2 else _draw_axes_in_space)(painter, view)
    _draw_points(painter, view)
    _draw_figure(painter, view)
    _draw_names(painter, view, names)
    _name_axes_in_space(painter, view)
    _draw_labels(painter, view, boxes)
    painter.restore()


def _draw_backdrop(painter: QPainter, view: Camera) -> None:
    terrain, pixels = view.scene.terrain, view.scene.backdrop
    if terrain is None or pixels is None or view.moving is not None:
        return
    cells = len(pixels)
    image = QImage(pixels.data, cells, cells, QImage.Format.Format_RGBA8888_Premultiplied)
    left, bottom = view.place(terrain.corner).tolist()
    side = terrain.side * view.scale
    shown = QRectF(left, bottom - side, side, side) & QRectF(0, 0, *view.size)
    part = shown.translated(-left, side - bottom)
    part = QRectF(part.topLeft() * (cells / side), part.size() * (cells / side))
    if part.width() >= 1:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setOpacity(min(max(3 * part.width() / cells, 0.4), 1))  # paler behind words
        painter.drawImage(shown, image, part)
        painter.restore()


def _draw_names(painter: QPainter, view: Camera, names: Mapping[int, QRectF]) -> None:
    line = painter.fontMetrics().height()
    if (scale := view.region_scale(line)) is None:
        return
    painter.save()
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    painter.setBrush(translucent(colours().surface, 0.72))
    for region, box in names.items():
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 5, 5)
        for at, text in enumerate(view.scene.region_lines(scale, region)):
            middle = QPointF(box.center().x(), box.top() + 2 + (at + 0.5) * NAME_PITCH * line)
            write_centred(painter, middle, text, named("text"))
    painter.restore()


def _draw_points(painter: QPainter, view: Camera) -> None:
    scene = view.scene
    visible = view.visible
    if visible is None:
        is_for_print = not isinstance(painter.device(), QPixmap)
        pixels = (view.rasterised(2) if is_for_print else view.raster).pixels
        height, width = pixels.shape
        image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(0, 0, *view.size), image)
        return
    table = colour_table(scene)
    levels = scene.point_levels[visible]
    radii = np.where(levels == NONE, 2.2, 3.0)
    if scene.dims > 2:
        radii *= 0.45 + 1.1 * view.nearness(visible)
    dots = np.column_stack([view.on_screen(visible), radii])
    painter.setPen(Qt.PenStyle.NoPen)
    for level in np.unique(levels)[::-1].tolist():
        red, green, blue, opacity = table[level].tolist()
        painter.setBrush(QColor(red, green, blue, opacity - 25))
        for x, y, radius in dots[levels == level].tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)


def _draw_labels(painter: QPainter, view: Camera, boxes: Mapping[int, QRectF]) -> None:
    scene = view.scene
    is_crowd = len(scene.keys) > FEW // 2
    has_marks = len(scene.marked) > 0
    usual = named("muted" if (scene.lit and not is_crowd) or has_marks else "text")
    strong = named("text")
    veil = translucent(colours().surface, 0.72)
    points = view.on_screen(np.array(list(boxes), int)).tolist()
    for (index, box), point in zip(boxes.items(), points, strict=True):
        _tie_back(painter, QPointF(*point), box, scene.lit.get(index, "point"))
    for index, box in boxes.items():
        if index not in scene.lit:
            if is_crowd:
                painter.fillRect(box.adjusted(0, 2, 0, -2), veil)
            painter.setPen(strong if has_marks and scene.point_levels[index] != NONE else usual)
            painter.drawText(box, _CENTRED, scene.label(index))
    painter.save()
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    lit = list(scene.lit)[::-1]
    for index, place in zip(lit, view.on_screen(np.array(lit, int)).tolist(), strict=True):
        colour = named(scene.lit[index]).name()
        point = QPointF(*place)
        _draw_dot(painter, point, 4, QColor(colour))
        if index in boxes:
            _draw_lit_label(painter, scene.label(index), boxes[index], colour)
    painter.restore()


def _draw_figure(painter: QPainter, view: Camera) -> None:
    def at(index: int) -> QPointF:
        return QPointF(*view.on_screen(np.array([index]))[0].tolist())

    scene = view.scene
    for index, trail in scene.trails.items():
        painter.setPen(QPen(translucent(named(scene.lit[index]).name(), 0.6), 1.3))
        painter.drawPolyline([QPointF(x, y) for x, y in view.place(trail).tolist()])
    colour = colours().highlight
    if scene.shaded:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colour, 0.07))
        painter.drawPolygon(QPolygonF([at(index) for index in scene.shaded]))
    for line in scene.lines:
        segment = QLineF(at(line.start), at(line.end))
        if line.style == "thread":
            painter.setPen(QPen(translucent(colour, 0.55), 1))
            painter.drawLine(segment)
        elif line.style != "arrow":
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


def _draw_axes(painter: QPainter, view: Camera) -> None:
    """Draw the axes through zero, each with its title, any poles and the values at its ends."""
    if view.scene.axes is None:
        return
    (width, height) = view.size
    line = painter.fontMetrics().height()
    x, y = width / 2 - view.centre[0] * view.scale, height / 2 + view.centre[1] * view.scale
    painter.setPen(named("border"))
    painter.drawLines([QLineF(0, y, width, y), QLineF(x, 0, x, height)])
    painter.setPen(named("muted"))
    for at, axis in enumerate(view.scene.axes):
        length = view.size[at]
        reach = view.size[at] / 2 / view.scale
        painter.save()
        painter.translate(0, height if at else height - line)
        painter.rotate(-90 * at)
        box = QRectF(line, 0, length - line - 2, line)
        low = digits(view.centre[at] - reach + line / view.scale, 2)
        high = digits(view.centre[at] + reach, 2)
        if axis.poles:
            low = f"{low}  ← {axis.poles[0]}" if axis.poles[0] else low
            high = f"{axis.poles[1]} →  {high}" if axis.poles[1] else high
        _write_along(painter, box, low, axis.title if axis.poles else f"{axis.title} →", high)
        painter.restore()


def _draw_axes_in_space(painter: QPainter, view: Camera) -> None:
    painter.setPen(translucent(colours().muted, 0.45))
    painter.drawLines([QLineF(*ends) for ends in view.axis_lines().reshape(3, 4).tolist()])


def _name_axes_in_space(painter: QPainter, view: Camera) -> None:
    """Draw the names of 3D axes on plates, so that they are not taken for points' labels."""
    painter.setBrush(named("muted"))
    for text, box in axis_names(view, label_measure(painter.font())):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box.adjusted(-2, 0, 2, 0), 4, 4)
        write_centred(painter, box.center(), text, named("surface"))


def _write_along(painter: QPainter, box: QRectF, left: str, middle: str, right: str) -> None:
    """Write three texts along a box, smaller if they would run into each other."""
    first, centre, last = map(painter.fontMetrics().horizontalAdvance, (left, middle, right))
    needed = (2 * max(first, last) + centre if middle else first + last) + box.height()
    zoom = min(max(box.width(), 1) / needed, 1)
    painter.scale(zoom, zoom)
    box = QRectF(box.topLeft() / zoom, box.size() / zoom)
    sides = Qt.AlignmentFlag
    for side, text in ((sides.AlignLeft, left), (_CENTRED, middle), (sides.AlignRight, right)):
        painter.drawText(box, side | sides.AlignVCenter | _UNCLIPPED, text)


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


def _tie_back(painter: QPainter, point: QPointF, box: QRectF, colour: str) -> None:
    """Draw a leader line from a point to its label, if the label stands away from it."""
    edge = QPointF(box.left() if box.left() > point.x() else box.right(), box.center().y())
    if QLineF(point, edge).length() > 9:
        painter.setPen(QPen(translucent(named(colour).name(), 0.5), 0.8))
        painter.drawLine(point, edge)


def _draw_lit_label(painter: QPainter, text: str, box: QRectF, colour: str) -> None:
    painter.setBrush(translucent(colours().surface, 0.85))
    painter.drawRoundedRect(box.adjusted(0, 2, 0, -2), 3, 3)
    painter.setPen(QColor(colour))
    painter.drawText(box, _CENTRED, text)


def _draw_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)

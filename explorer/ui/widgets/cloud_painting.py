"""What a point cloud shows, and how it is drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from explorer.ui.theme import colours, translucent

_MOST_DRAWN_ONE_BY_ONE = 1500


class Line(NamedTuple):
    start: int  # indices into the points, and past them into `Scene.corners`
    end: int
    style: str  # arrow, dashes or dots


@dataclass(frozen=True, eq=False)
class Scene:
    positions: np.ndarray  # (points, 2), the most important first
    keys: np.ndarray  # (points,) ascending; a point keeps its key from scene to scene
    name: Callable[[int], str]  # of a key
    lit: Mapping[int, str] = field(default_factory=dict)  # index → the name of a theme colour
    corners: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # marked, unnamed
    lines: Sequence[Line] = ()
    shaded: Sequence[int] = ()  # the corners of a polygon


def draw_points(painter: QPainter, screen: np.ndarray, size: tuple[int, int]) -> None:
    colour, visible = colours().point, screen[((screen >= 0) & (screen < size)).all(axis=1)]
    if len(visible) <= _MOST_DRAWN_ONE_BY_ONE:
        for x, y in visible.tolist():
            draw_dot(painter, QPointF(x, y), 2.2, translucent(colour, 0.45))
    else:
        painter.drawImage(QRectF(0, 0, size[0], size[1]), _density_image(visible, size, colour))


def _density_image(points: np.ndarray, size: tuple[int, int], colour: str) -> QImage:
    """Far quicker than drawing each point, and it shows where they pile up."""
    width, height = size
    x, y = points.astype(np.intp).T
    hits = np.zeros((height + 1, width + 1), np.uint8)
    hits[:-1, :-1] = np.minimum(np.bincount(y * width + x, minlength=width * height), 15).reshape(
        height, width
    )
    hits[1:] += hits[:-1].copy()  # each point covers two pixels by two
    hits[:, 1:] += hits[:, :-1].copy()
    image = QImage(hits.data, width, height, width + 1, QImage.Format.Format_Indexed8)
    opacities = 0.75 * (1 - 0.6 ** np.arange(64))
    image.setColorTable([translucent(colour, each).rgba() for each in opacities])
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def draw_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)


def draw_figure(painter: QPainter, scene: Scene, at: Callable[[int], QPointF]) -> None:
    colour = colours().highlight
    if scene.shaded:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colour, 0.07))
        painter.drawPolygon(QPolygonF([at(index) for index in scene.shaded]))
    for line in scene.lines:
        segment = QLineF(at(line.start), at(line.end))
        if line.style == "arrow":
            _draw_arrow(painter, segment, QColor(colour))
        else:
            style = Qt.PenStyle.DashLine if line.style == "dashes" else Qt.PenStyle.DotLine
            painter.setPen(QPen(translucent(colour, 0.8), 1.3, style))
            painter.drawLine(segment)
    painter.setPen(QPen(QColor(colour), 1.5))
    painter.setBrush(QColor(colours().surface))
    for corner in range(len(scene.corners)):
        painter.drawEllipse(at(len(scene.positions) + corner), 4, 4)


def _draw_arrow(painter: QPainter, segment: QLineF, colour: QColor) -> None:
    if segment.length() < 16:
        return
    segment.setLength(segment.length() - 5)  # stop at the edge of the dot
    barbs = [
        QLineF.fromPolar(11, segment.angle() + turn).translated(segment.p2()).p2()
        for turn in (160, -160)
    ]
    painter.setPen(QPen(colour, 1.8))
    painter.setBrush(colour)
    painter.drawLine(segment)
    painter.drawPolygon(QPolygonF([segment.p2(), *barbs]))

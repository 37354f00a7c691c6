"""A scene from one viewpoint: where its points fall on the screen, and which can be seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from explorer.model.maps.colouring import NONE, TOP
from explorer.model.maps.raster import Raster, rasterise
from explorer.model.maps.scene import FEW, FIRST_TURN, Scene
from explorer.model.results.colours import CATEGORIES, RAMP, rgb
from explorer.ui.widgets.theme import colours

REGION_LINES = 5  # the width of the smallest named region, in lines of text
_MOST_TRIED = 450  # labels
_MARGIN = 240  # pixels, that a crowd can be panned before it is drawn again


@dataclass(eq=False)
class Camera:
    scene: Scene
    centre: np.ndarray
    scale: float
    size: tuple[int, int]
    turn: tuple[float, float] = FIRST_TURN  # of a scene in space: about the upright, then forwards
    moving: np.ndarray | None = None  # screen positions of points and corners during a glide
    around: "Camera | None" = None  # a wider view, from whose image this one's is cut

    @cached_property
    def directions(self) -> np.ndarray:
        """The view's basis, in columns: right, up and, in 3D, towards the viewer."""
        if self.scene.dims == 2:
            return np.eye(2)
        (c, k), (s, t) = np.cos(self.turn), np.sin(self.turn)
        return np.array([[c, s * t, -s * k], [0, k, t], [s, -c * t, c * k]])

    def on_screen(self, indices: np.ndarray) -> np.ndarray:
        """Return the points' screen positions. Indices past the points mean the corners."""
        if self.moving is not None:
            return self.moving[indices]
        scene = self.scene
        count = len(scene.keys)
        points = scene.positions[indices.clip(max=count - 1)].astype(np.float64)
        if len(scene.corners):
            points[indices >= count] = scene.corners[indices[indices >= count] - count]
        return self.place(points)

    def all_on_screen(self) -> np.ndarray:
        if self.moving is not None:
            return self.moving
        scene = self.scene
        return self.place(np.vstack([scene.positions, *scene.corners]))

    def place(self, points: np.ndarray) -> np.ndarray:
        matrix = self.directions[:, :2] * (self.scale, -self.scale)
        return points @ matrix + (np.divide(self.size, 2) - self.centre @ matrix)

    def nearness(self, indices: np.ndarray | slice) -> np.ndarray:
        """Return the depth of points in a 3D scene, from 0 at the back to 1 at the front."""
        scene = self.scene
        towards = self.directions[:, 2] / (2 * scene.radius)
        offset = 0.5 - np.mean(scene.bounds, axis=0) @ towards
        return (scene.positions[indices] @ towards + offset).clip(0, 1)

    def axis_lines(self) -> np.ndarray:
        """Return where each axis of a 3D scene starts and ends on the screen, as (3, 2, 2)."""
        middle = np.mean(self.scene.bounds, axis=0)
        along = np.eye(3)[:, None] * (middle + np.array([[-1], [1]]) * self.scene.radius)
        return self.place(along)  # they cross at zero

    def region_scale(self, line: int) -> int | None:
        """Return the finest scale whose regions have room for names `line` pixels high."""
        if (regions := self.scene.regions) is None:
            return None
        widths = [level.width * self.scale / line for level in regions.scales]
        return max(sum(width >= REGION_LINES for width in widths) - 1, 0)

    def regions_in_sight(self, line: int) -> dict[int, np.ndarray]:
        """Return the screen position of each region of that scale whose centre is in view."""
        if (scale := self.region_scale(line)) is None or self.scene.regions is None:
            return {}
        screen = self.place(self.scene.regions.scales[scale].centres)
        inside = np.flatnonzero(((screen >= 0) & (screen < self.size)).all(axis=1))
        return dict(zip(inside.tolist(), screen[inside], strict=True))

    def is_far(self, line: int) -> bool:
        """Return whether the view is so far out that it names only regions, and no words."""
        regions = self.scene.regions
        return regions is not None and self.region_scale(line) != len(regions.scales) - 1

    @cached_property
    def visible(self) -> np.ndarray | None:
        """The indices of the points on the screen, in order, or None if they are too many."""
        if len(self.scene.keys) <= FEW:
            screen = self.on_screen(np.arange(len(self.scene.keys)))
            return np.flatnonzero(((screen >= 0) & (screen < self.size)).all(axis=1))
        first = self.raster.first
        return (
            np.sort(first[first < len(self.scene.keys)])
            if self.raster.visible <= FEW // 4
            else None
        )

    @cached_property
    def raster(self) -> Raster:
        if self.around is None:
            return self.rasterised(1)
        left, top = self._corner_in(self.around).tolist()
        part = np.s_[top : top + self.size[1], left : left + self.size[0]]
        whole = self.around.raster
        first = whole.first[part]
        visible = int(np.count_nonzero(first < len(self.scene.keys)))
        return whole._replace(pixels=whole.pixels[part].copy(), first=first, visible=visible)

    def panned_from(self, before: "Camera") -> None:
        """Reuse the image of the view before a pan, as a million points take over a frame."""
        around = before.around
        if around is None or np.abs(self._corner_in(around) - _MARGIN).max() > _MARGIN:
            size = (self.size[0] + 2 * _MARGIN, self.size[1] + 2 * _MARGIN)
            around = replace(self, size=size)
        self.around = around

    def _corner_in(self, other: "Camera") -> np.ndarray:
        return (other.place(self.centre) - np.divide(self.size, 2)).round().astype(int)

    def rasterised(self, ratio: float) -> Raster:
        size = (round(self.size[0] * ratio), round(self.size[1] * ratio))
        scene = self.scene
        points, transform = self._flat
        nearness = self.nearness(slice(None)) if scene.dims > 2 else None
        table = colour_table(scene)
        return rasterise(points, transform * ratio, size, scene.point_levels, table, nearness)

    def worth_labelling(self) -> list[int]:
        """Return the points to label: the marked first, then in a crowd one for each patch."""
        (width, height) = self.size
        visible = self.visible
        count = len(self.scene.keys)
        marked = self.scene.marked[:_MOST_TRIED].tolist()
        if visible is not None and len(visible) <= _MOST_TRIED:
            return marked + visible.tolist()
        patch = max(int((width * height / _MOST_TRIED / 3) ** 0.5), 1)
        if visible is None:
            first = self.raster.first[: height - height % patch, : width - width % (3 * patch)]
            lines = first.reshape(-1, patch, first.shape[1]).min(axis=1)
            winners = lines.reshape(len(lines), -1, 3 * patch).min(axis=2)
            return marked + np.sort(winners[winners < count]).tolist()
        x, y = (self.on_screen(visible) // (3 * patch, patch)).astype(int).T
        return marked + visible[np.sort(np.unique(x * height + y, return_index=True)[1])].tolist()

    def nearest(self, position: QPointF, reach: int) -> int | None:
        near = self.visible
        if near is None:
            x, y = position.toPoint().toTuple()
            around = self.raster.first[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
            near = around[around < len(self.scene.keys)]
        distances = np.hypot(*(self.on_screen(near) - (position.x(), position.y())).T)
        return int(near[distances.argmin()]) if len(near) and distances.min() <= reach else None

    def inside(self, polygon: Sequence[QPointF]) -> np.ndarray:
        """Return the indices of the points inside a polygon, found by painting it as a mask."""
        width, height = self.size
        mask = np.zeros(
            (height + 2, width + 2), np.uint32
        )  # its edge stands for all that is off screen
        image = QImage(mask.data, width + 2, height + 2, QImage.Format.Format_ARGB32_Premultiplied)
        with QPainter(image) as painter:
            painter.setClipRect(1, 1, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(QPolygonF(polygon).translated(1, 1), Qt.FillRule.WindingFill)
        points, transform = self._flat
        x, y = (
            (points[:, at] * transform[at] + transform[2 + at] + 1).clip(0, end + 1).astype(np.intp)
            for at, end in enumerate(self.size)
        )
        return np.flatnonzero(mask[y, x])

    @cached_property
    def _flat(self) -> tuple[np.ndarray, np.ndarray]:
        """The points as (points, 2), and the scales and offsets that map them to the screen."""
        if self.moving is not None or self.scene.dims > 2:
            return self.all_on_screen()[: len(self.scene.keys)], np.array([1.0, 1, 0, 0])
        return self.scene.positions, np.append([self.scale, -self.scale], self.place(np.zeros(2)))


def colour_table(scene: Scene) -> np.ndarray:
    """Return the red, green, blue and opacity of each of 256 levels, in the current theme."""
    table = np.tile([*rgb(colours().point), 90 if len(scene.marked) else 160], (256, 1))
    if scene.colouring and scene.colouring.is_scale:
        places = np.linspace(0, TOP, len(RAMP))
        channels = np.transpose(list(map(rgb, RAMP)))
        table[:NONE, :3] = np.transpose([np.interp(range(NONE), places, c) for c in channels])
    else:
        hues = CATEGORIES if scene.colouring or scene.is_tinted else [colours().green]
        table[: len(CATEGORIES), :3] = list(map(rgb, hues))
    table[:NONE, 3] = 150 if scene.is_tinted else 255
    return table


def fitted_view(
    scene: Scene, size: tuple[int, int], line: int, turn: tuple[float, float] = FIRST_TURN
) -> Camera:
    """Return a view of all the points, with margins for labels and axes in text `line` high."""
    if not len(scene.keys):
        return Camera(scene, np.zeros(2), 1.0, size)
    low, high = scene.bounds
    lines = (6.5, 3.3) if scene.dims == 2 else (3, 0.5)
    margins = np.minimum(np.multiply(lines, line), np.multiply(size, 0.5))
    span = high - low if scene.dims == 2 else 2 * scene.radius  # however it is turned
    scale = ((size - margins) / np.maximum(span, 1e-6)).min()
    return Camera(scene, (low + high) / 2, float(scale), size, turn)

"""A scene from one viewpoint: where its points fall on the screen, and which can be seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from explorer.ui.widgets.charts.scene import Scene

if TYPE_CHECKING:
    from explorer.model.maps.raster import Raster

FEW = 3200  # so many points are drawn one by one; more become an image
REGION_LINES = 5  # of text, across the smallest region that is named
_MOST_TRIED = 450  # labels


@dataclass(eq=False)
class View:
    scene: Scene
    centre: np.ndarray
    scale: float
    size: tuple[int, int]

    def on_screen(self, indices: np.ndarray) -> np.ndarray:
        """Indices past the points are those of the scene's corners."""
        scene = self.scene
        count = len(self.scene.keys)
        points = scene.positions[indices.clip(max=count - 1)].astype(np.float64)
        points[indices >= count] = scene.corners[indices[indices >= count] - count]
        return self.place(points)

    def place(self, points: np.ndarray) -> np.ndarray:
        return points * self._transform[:2] + self._transform[2:]

    def region_scale(self, line: int) -> int | None:
        """The finest scale whose regions have room for names in text `line` high."""
        if (regions := self.scene.regions) is None:
            return None
        widths = [each.width * self.scale / line for each in regions.scales]
        return max(sum(each >= REGION_LINES for each in widths) - 1, 0)

    def regions_in_sight(self, line: int) -> dict[int, np.ndarray]:
        """Those of that scale whose centres are on the screen, and where."""
        if (scale := self.region_scale(line)) is None or self.scene.regions is None:
            return {}
        screen = self.place(self.scene.regions.scales[scale].centres)
        inside = np.flatnonzero(((screen >= 0) & (screen < self.size)).all(axis=1))
        return dict(zip(inside.tolist(), screen[inside], strict=True))

    def is_far(self, line: int) -> bool:
        """Whether it names regions alone, and no words yet."""
        regions = self.scene.regions
        return regions is not None and self.region_scale(line) != len(regions.scales) - 1

    @cached_property
    def visible(self) -> np.ndarray | None:
        """The points on the screen, in order. None if they are too many to list."""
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
    def raster(self) -> "Raster":
        return self.rasterised(1)

    def rasterised(self, ratio: float) -> "Raster":
        from explorer.model.maps.raster import inks_for, rasterise  # brings numba

        size = (round(self.size[0] * ratio), round(self.size[1] * ratio))
        scene = self.scene
        inks = inks_for(scene.colour_table())
        return rasterise(scene.positions, self._transform * ratio, size, scene.point_levels, inks)

    def worth_labelling(self) -> list[int]:
        """Marked points first. Of a crowd, only the first point in each patch of the screen."""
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
        """The points within it, found by painting it."""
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
        x, y = (
            (self.scene.positions[:, at] * self._transform[at] + self._transform[2 + at] + 1)
            .clip(0, end + 1)
            .astype(np.intp)
            for at, end in enumerate(self.size)
        )
        return np.flatnonzero(mask[y, x])

    @cached_property
    def _transform(self) -> np.ndarray:
        scales = np.array([self.scale, -self.scale])
        return np.append(scales, np.divide(self.size, 2) - self.centre * scales)


def fitted_view(scene: Scene, size: tuple[int, int], line: int) -> View:
    """Of all the points, with room around them for labels and axes in text `line` high."""
    if not len(scene.keys):
        return View(scene, np.zeros(2), 1.0, size)
    low, high = scene.bounds
    margins = np.minimum((6.5 * line, 3.3 * line), np.multiply(size, 0.5))
    scale = ((size - margins) / np.maximum(high - low, 1e-6)).min()
    return View(scene, (low + high) / 2, float(scale), size)

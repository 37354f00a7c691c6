"""A point cloud on paper, and its numbers."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from explorer.model.base.language import _
from explorer.model.maps.scene import FIRST_TURN, Scene
from explorer.model.results.colours import LegendEntry
from explorer.ui.widgets.charts import cloud_painting as painting
from explorer.ui.widgets.charts.cloud_view import Camera, fitted_view
from explorer.ui.widgets.charts.label_layout import Placed, label_measure, label_regions, label_view
from explorer.ui.widgets.figure import Drawing, Rows

# Points in view, of which each must have its label. More would push their labels so far that the
# cloud seemed to have another shape.
_MOST_LABELLED = 120
_FULLEST = 0.3  # the share of the room that labels can take, and still be told apart


@dataclass(frozen=True, eq=False)
class CloudDrawing(Drawing):
    scene: Scene
    part: Camera | None = None  # on the screen, if the user has zoomed or panned
    turn: tuple[float, float] = FIRST_TURN

    @classmethod
    def of(cls, scene: Scene) -> "CloudDrawing":
        """Return the drawing of a scene from its own viewpoint."""
        if scene.viewpoint is None:
            return cls(scene, None, scene.turn)
        centre, scale, size = scene.viewpoint
        return cls(scene, Camera(scene, np.array(centre), scale, size, scene.turn), scene.turn)

    def legend(self) -> list[LegendEntry]:
        return self.scene.legend()

    def rows(self) -> Rows:
        scene = self.scene
        colouring = scene.colouring
        extras: dict[str, list[object]] = {}
        points = range(len(scene.keys))
        if scene.ranks:
            extras[_("Rank")] = [scene.ranks.get(at, "") for at in points]
        groups = {key.colour: key.name for key in scene.explained if key.mark in ("dot", "word")}
        if groups:
            extras[_("Group")] = [
                scene.tags.get(at) or groups.get(scene.lit.get(at, ""), "") for at in points
            ]
        if len(scene.marked):
            extras[_("Selected")] = np.isin(points, scene.marked).astype(int).tolist()
        if scene.regions:
            extras |= {title: [*names] for title, names in scene.regions.columns().items()}
        titles = [title for title, _cell in scene.columns]
        if colouring and not colouring.is_a_column:
            extras[colouring.title] = colouring.cells(slice(None))
        yield [_(scene.noun), *scene.axis_titles, *extras, *titles]
        name = scene.exported_name or scene.name
        for key, place, *more in zip(scene.keys, scene.positions, *extras.values(), strict=True):
            cells = (cell(int(key)) for _title, cell in scene.columns)
            yield [name(int(key)), *place, *more, *cells]
        ring = next((key.name for key in scene.explained if key.mark == "ring"), "○")
        for place in scene.corners:
            yield [ring, *place, *[""] * (len(extras) + len(titles))]

    def height_for(self, font: QFont, width: float) -> float:
        low, high = self.scene.bounds
        across, up = self.part.size if self.part else np.maximum(high - low, 1e-6)[:2]
        return width * float(np.clip(up / across, 0.55, 0.75))

    def fits(self, font: QFont, size: QSizeF) -> bool:
        view = self._view(font, size)
        if view.is_far(line := QFontMetrics(font).height()):
            return len(self._names(view, font)) == len(view.regions_in_sight(line))
        if view.visible is None or self._is_crowded(view, font):
            return False
        return len(self._labels(view, font)) == len(view.visible)

    def left_out(self, font: QFont, size: QSizeF) -> str:
        view = self._view(font, size)
        if view.is_far(line := QFontMetrics(font).height()):
            count, total = len(self._names(view, font)), len(view.regions_in_sight(line))
            note = _("{count:,} of {total:,} regions are named, by their typical words.")
            return note.format(count=count, total=total)
        count, total = len(self._labels(view, font)), len(self.scene.keys)
        note = _("{count:,} of {total:,} points are labelled.")
        return note.format(count=count, total=total) if count < total else ""

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        view = self._view(painter.font(), size)
        labels = self._labels(view, painter.font())
        points = view.on_screen(np.array(list(labels), int)).tolist()
        placed = zip(labels.items(), points, strict=True)
        boxes = {at: QRectF(x + dx, y + dy, *box) for (at, (dx, dy, *box)), (x, y) in placed}
        painting.draw_cloud(painter, view, boxes, self._names(view, painter.font()))

    def _view(self, font: QFont, size: QSizeF) -> Camera:
        room = (max(int(size.width()), 1), max(int(size.height()), 1))
        if self.part is None:
            return fitted_view(self.scene, room, QFontMetrics(font).height(), self.turn)
        scale = self.part.scale * float(np.divide(room, self.part.size).min())
        return Camera(self.scene, self.part.centre, scale, room, self.turn)

    def _is_crowded(self, view: Camera, font: QFont) -> bool:
        if view.visible is None or len(view.visible) > _MOST_LABELLED:
            return True
        measure = label_measure(font)
        sizes = [measure(self.scene.label(at), is_bold=False) for at in view.visible.tolist()]
        return sum(w * h for w, h in sizes) > _FULLEST * view.size[0] * view.size[1]

    def _names(self, view: Camera, font: QFont) -> dict[int, QRectF]:
        return label_regions(view, label_measure(font), QFontMetrics(font).height())

    def _labels(self, view: Camera, font: QFont) -> Placed:
        line = QFontMetrics(font).height()
        needs_all = not self._is_crowded(view, font)
        names = self._names(view, font).values()
        return label_view(view, label_measure(font), line, needs_all, names)

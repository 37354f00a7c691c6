"""The rows of a transformer's flow: each token's vectors as strips, joined by a lane."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from explorer.ui.widgets.diagrams.flow.ink import RIGHT, band, tint, write
from explorer.ui.widgets.diagrams.flow.layout import FlowLayout, PlacedStrip
from explorer.ui.widgets.figure import draw_arrow_head
from explorer.ui.widgets.shading import draw_image, image_of
from explorer.ui.widgets.theme import named

_DIMMED = 0.22
_LANE = 0.6  # of a strip's thickness
_UNIT = 0.17  # the width of one unit of a vector, in lines


class Strips:
    """The tokens' rows. With `is_alone`, all but the `followed` one are dimmed."""

    def __init__(self, layout: FlowLayout, followed: int, is_alone: bool) -> None:
        self._layout = layout
        self._followed = followed
        self._is_alone = is_alone

    def draw(self, painter: QPainter, attended: Mapping[int, float]) -> None:
        """Draw the rows. Up to the attention, a dimmed token stays as visible as it is attended."""
        layout = self._layout
        predictions = layout.flow.predictions
        reader = predictions.reader if predictions else None
        whole, short = self._lane(is_read=True), self._lane(is_read=False)
        for step in layout.rows.shown:
            lane = whole if reader in (None, step) else short
            is_followed = step == self._followed
            ink = tint("accent", 0.3) if is_followed else tint("point", 0.22 * self._opacity(step))
            painter.fillPath(lane.translated(0, layout.rows.middle(step)), ink)
        self._draw_tokens(painter, attended)
        for placed in layout.strips:
            is_read = placed.right < layout.ribbons.left()
            self._draw_strip(painter, placed, attended if is_read else {})
        self._draw_residuals(painter)

    def _opacity(self, step: int, weight: float = 0) -> float:
        is_dimmed = self._is_alone and step != self._followed
        return min(_DIMMED + 1.5 * weight, 1) if is_dimmed else 1

    def _lane(self, is_read: bool) -> QPainterPath:
        """Return the bands between one row's strips, at y = 0. The ribbons take their own part.

        A token that the classifier does not read ends with the last layer.
        """
        layout = self._layout
        ribbons = layout.ribbons
        stops = [(placed.left, placed.right, _LANE * placed.thickness) for placed in layout.strips]
        usual = _LANE * layout.thickness
        stops += [(ribbons.left(), ribbons.right(), 0.7 * usual)]
        if card := layout.card:
            stops.append((card.left(), card.right(), usual))
        if layout.flow.predictions and layout.flow.opened != "output":
            stops.append((layout.bars.left(), layout.bars.left(), usual))
        if not is_read:
            end = layout.stages.get("pooler", layout.stages.get("output", ribbons)).left()
            stops = [stop for stop in stops if stop[0] < end]
        path = QPainterPath()
        for (_left, start, near), (end, _right, far) in pairwise(sorted(stops)):
            path.addPath(band(QPointF(start, 0), near, QPointF(end, 0), far))
        return path

    def _draw_tokens(self, painter: QPainter, attended: Mapping[int, float]) -> None:
        layout = self._layout
        rows, line = layout.rows, layout.line

        def box_of(step: int) -> QRectF:
            height = min(rows.pitch, 1.25 * line)
            return QRectF(1, rows.middle(step) - height / 2, layout.labels - 1, height)

        for step in rows.shown:
            is_chosen = step == layout.flow.step
            if is_chosen or step == self._followed:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(named("accent" if is_chosen else "accent_soft"))
                painter.drawRoundedRect(box_of(step), 5, 5)
            else:
                painter.setOpacity(max(self._opacity(step, attended.get(step, 0)), 0.45))
            box = box_of(step).adjusted(0.15 * line, 0, -0.3 * line, 0)
            write(
                painter, box, layout.flow.tokens[step], "on_accent" if is_chosen else "text", RIGHT
            )
            painter.setOpacity(1)
        for nearest, steps in rows.beyond.items():
            text = f"{'↑' if nearest < rows.shown.start else '↓'} {len(steps):,}"
            box = box_of(nearest).adjusted(0, 0, -0.3 * line, 0)
            write(painter, box, text, "muted", RIGHT, is_small=True)

    def _draw_strip(
        self, painter: QPainter, placed: PlacedStrip, attended: Mapping[int, float]
    ) -> None:
        layout, strip = self._layout, placed.strip
        shown = layout.steps_of(strip)
        count = min(int(placed.box(0).width() / (_UNIT * layout.line)) + 1, strip.values.shape[1])
        # Enlarged here, since a viewer of SVG or PDF would blur the units together.
        pixels = max(round(painter.deviceTransform().mapRect(placed.box(0)).width()), 1)
        units = np.arange(pixels) * count // pixels
        first = shown[0] - layout.flow.window.start if strip.only is None else 0
        image = image_of(strip.scale, strip.scale.levels(strip.values[first:][: len(shown), units]))
        for at, step in enumerate(shown):
            box = placed.box(layout.rows.middle(step))
            painter.setOpacity(self._opacity(step, attended.get(step, 0)))
            draw_image(painter, box, image.copy(0, at, pixels, 1))
            is_followed = step == self._followed
            painter.setPen(QPen(named("accent"), 1.3) if is_followed else tint("point", 0.55))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
            if strip.sign:
                self._draw_sign(painter, placed, box.center().y())
        painter.setOpacity(1)

    def _sign_at(self, placed: PlacedStrip, middle: float) -> QPointF:
        offset = 0.47 if placed.strip.sign == "⊕" else 0.3
        return QPointF(placed.left - offset * self._layout.line, middle)

    def _draw_sign(self, painter: QPainter, placed: PlacedStrip, middle: float) -> None:
        centre = self._sign_at(placed, middle)
        across, down = QPointF(0.16 * self._layout.line, 0), QPointF(0, 0.16 * self._layout.line)
        painter.setPen(QPen(named("muted"), 1.1))
        if placed.strip.sign == "⊕":
            painter.setBrush(named("surface"))
            painter.drawEllipse(centre, 1.9 * down.y(), 1.9 * down.y())
        if placed.strip.sign == "=":
            for middle_of_bar in (centre - down / 2, centre + down / 2):
                painter.drawLine(middle_of_bar - across, middle_of_bar + across)
        else:
            painter.drawLine(centre - across, centre + across)
            painter.drawLine(centre - down, centre + down)

    def _draw_residuals(self, painter: QPainter) -> None:
        """Draw the followed token's way around attention, and around the feed-forward layer."""
        layout = self._layout
        if layout.flow.opened:
            return
        middle = layout.rows.middle(self._followed)
        below = middle + min(layout.rows.pitch / 2, layout.thickness) + 1
        source = [placed for placed in layout.strips if placed.right < layout.block.left()][-1]
        for placed in (placed for placed in layout.strips if placed.strip.sign == "⊕"):
            start = QPointF((source.left + source.right) / 2, middle + source.thickness / 2)
            end = self._sign_at(placed, middle + 0.3 * layout.line)
            bend = below - start.y()
            path = QPainterPath(start)
            path.quadTo(start.x(), below, start.x() + bend, below)
            path.lineTo(end.x() - bend, below)
            path.quadTo(end.x(), below, end.x(), end.y())
            painter.strokePath(path, QPen(named("accent"), 1.3))
            arrow = QLineF(QPointF(end.x(), below + 1), end)
            draw_arrow_head(painter, arrow, named("accent"), 0.22 * layout.line)
            source = placed

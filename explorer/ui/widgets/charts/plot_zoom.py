"""Which part of a plot's axis is in view."""

from dataclasses import replace
from typing import NamedTuple

from explorer.ui.widgets.charts.plot_drawing import Axis

_MOST_ZOOM = 1000
_FEWEST_NAMES = 3  # or dates, which have nothing between them to zoom in on


class Zoom(NamedTuple):
    """The part in view of an axis, which never leaves the axis's whole range."""

    whole: Axis
    first: float = 0  # where the view starts, as a share of the whole
    size: float = 1  # likewise

    @property
    def is_whole(self) -> bool:
        return self.size == 1

    @property
    def axis(self) -> Axis:
        if self.is_whole:
            return self.whole
        span = self.whole.end - self.whole.start
        start = self.whole.start + self.first * span
        return replace(self.whole, start=start, end=start + self.size * span)

    def scaled(self, factor: float, around: float) -> "Zoom":
        """Return it magnified, with the value at the share `around` of the view left in place."""
        is_stepped = self.whole.labels or self.whole.date_unit
        span = abs(self.whole.end - self.whole.start)
        size = max(self.size / factor, _FEWEST_NAMES / span if is_stepped else 1 / _MOST_ZOOM)
        return self._within(self.first + around * (self.size - size), size)

    def moved(self, share: float) -> "Zoom":
        """Return it moved towards the axis's end, by a share of the view."""
        return self._within(self.first + share * self.size, self.size)

    def on(self, whole: Axis) -> "Zoom":
        """Return the view of the same values, on an axis whose whole range has changed."""
        if self.is_whole:
            return Zoom(whole)
        shown, span = self.axis, whole.end - whole.start
        first, size = (shown.start - whole.start) / span, (shown.end - shown.start) / span
        return Zoom(whole)._within(first, size)

    def _within(self, first: float, size: float) -> "Zoom":
        if size > 0.999:  # as many steps out as in must end at the whole, despite rounding
            return Zoom(self.whole)
        return Zoom(self.whole, min(max(first, 0), 1 - size), size)

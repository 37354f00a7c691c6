"""A figure is a widget that can hand over its drawing, to be drawn again on paper."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from explorer.model.results.colours import LegendEntry

Rows = Iterable[Sequence[object]]
SMALLEST_ZOOM = 0.7  # on the screen, a figure's text may shrink to this share of the window's
LARGEST_ZOOM = 2
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine


class Drawing(ABC):
    """What a figure shows, apart from any widget. It never changes, so any thread may use it."""

    @abstractmethod
    def paint(self, painter: QPainter, size: QSizeF) -> None:
        """Paint the figure in the painter's font, without the legend."""

    @abstractmethod
    def rows(self) -> Rows:
        """Return the figure's numbers: a row of titles, and then the unrounded values."""

    def legend(self) -> Sequence[LegendEntry]:
        return ()

    def height_for(self, font: QFont, width: float) -> float:
        """Return the height that suits the figure at this width."""
        return 0.62 * width

    def fits(self, font: QFont, size: QSizeF) -> bool:
        """Return whether every label has room in this font."""
        return True

    def left_out(self, font: QFont, size: QSizeF) -> str:
        """Return a note on any labels that are missing at this size, or an empty string."""
        return ""


class Diagram(Drawing):
    """A drawing whose size follows from its text. Given less room, it shrinks as a whole."""

    @abstractmethod
    def needs(self, font: QFont, width: float) -> QSizeF:
        """Return the size that the diagram needs, when it is offered this width."""

    @abstractmethod
    def draw(self, painter: QPainter, size: QSizeF) -> None:
        """Draw the diagram at `size`, which is at least what it needs."""

    def height_for(self, font: QFont, width: float) -> float:
        needed = self.needs(font, width)
        return needed.height() * min(width / needed.width(), 1)

    def fits(self, font: QFont, size: QSizeF) -> bool:
        return zoom_to_fit(self.needs(font, size.width()), size) > 0.999

    def paint(self, painter: QPainter, size: QSizeF) -> None:
        zoom = min(zoom_to_fit(self.needs(painter.font(), size.width()), size), 1)
        painter.scale(zoom, zoom)
        self.draw(painter, size / zoom)


class Figure(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.source = ""  # what it is a figure of, if not the item in view
        self.detail = ""  # which part of that, for a reader who has only the figure

    def drawing(self) -> Drawing | None:
        """Return the figure's drawing, or None while it is empty."""
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        if drawing := self.drawing():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                drawing.paint(painter, QSizeF(self.size()))


def zoom_to_fit(needed: QSizeF, room: QSizeF) -> float:
    return min(room.width() / needed.width(), room.height() / needed.height())


def write_centred(painter: QPainter, centre: QPointF, text: str, colour: QColor) -> None:
    painter.setPen(colour)
    painter.drawText(QRectF(centre.x() - 1, centre.y() - 1, 2, 2), _CENTRED, text)


def draw_arrow_head(painter: QPainter, along: QLineF, colour: QColor, size: float = 7) -> None:
    barbs = (QLineF.fromPolar(size, along.angle() + turn).p2() + along.p2() for turn in (155, -155))
    painter.setPen(QPen(colour, 1))
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([along.p2(), *barbs]))


def draw_triangle(painter: QPainter, centre: QPointF, size: float, up: int, colour: QColor) -> None:
    """Draw ▲ if `up` is 1, and ▼ if it is −1."""
    corners = [QPointF(0, -up), QPointF(1, 0.8 * up), QPointF(-1, 0.8 * up)]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([centre + corner * size for corner in corners]))

"""What the layouts of bars and of lines have in common."""

from abc import ABC, abstractmethod

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from explorer.model.results.figures import Shares
from explorer.ui.widgets.theme import named

Cell = tuple[int | None, int | None]  # a value and a group, where None stands for all of them

INKS = {1: "highlight", 0: "point", -1: "accent"}  # by a cell's direction
_LONGEST_NAME = 120


class SharesLayout(ABC):
    """A figure of shares at one width. It is as tall as it is asked to be, or as it needs."""

    height: float

    def __init__(self, shares: Shares, font: QFont, width: float) -> None:
        self.shares = shares
        self.metrics = QFontMetricsF(font)
        self.line = self.metrics.height()
        self.width = width

    @abstractmethod
    def draw(self, painter: QPainter, window: QRectF) -> None:
        """Draw what lies in the window, with the headings or the axis at its edge."""

    @abstractmethod
    def box(self, value: int, group: int | None) -> QRectF:
        """Return the box of a cell, or of a value's name."""

    @abstractmethod
    def cell_at(self, point: QPointF, window: QRectF) -> Cell | None:
        """Return the cell at a point, or the value or the group whose name is there."""

    def text_height(self, text: str, width: float) -> float:
        text, wrapping = self._wrapped(text, width)
        return self.metrics.boundingRect(QRectF(0, 0, width, 0), wrapping, text).height()

    def write(self, painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
        """Write a name on as many lines as `text_height` allowed for."""
        text, wrapping = self._wrapped(text, box.width())
        painter.setPen(named("text"))
        painter.drawText(box, wrapping | align | Qt.TextFlag.TextDontClip, text)

    def _wrapped(self, text: str, width: float) -> tuple[str, Qt.TextFlag]:
        text = " ".join(text.split())
        text = text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + "…"
        by_words = Qt.TextFlag.TextWordWrap
        is_too_wide = (
            self.metrics.boundingRect(QRectF(0, 0, width, 0), by_words, text).width() > width
        )
        return text, Qt.TextFlag.TextWrapAnywhere if is_too_wide else by_words

"""The shapes and the lettering that all the parts of a transformer's flow are drawn with."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath

from explorer.ui.widgets.theme import named

LEFT = Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignRight
CENTRE = Qt.AlignmentFlag.AlignHCenter
_SMALL = 0.86  # of the font's size


def tint(colour: str, opacity: float) -> QColor:
    result = named(colour)
    result.setAlphaF(opacity)
    return result


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    """Return an S that leaves `start` and reaches `end` horizontally."""
    middle = (start.x() + end.x()) / 2
    path = QPainterPath(start)
    path.cubicTo(middle, start.y(), middle, end.y(), end.x(), end.y())
    return path


def band(start: QPointF, start_width: float, end: QPointF, end_width: float) -> QPainterPath:
    """Return the outline of a curve whose width changes from one end to the other."""
    near, far = QPointF(0, start_width / 2), QPointF(0, end_width / 2)
    path = curve(start - near, end - far)
    path.connectPath(curve(end + far, start + near))
    return path


def lettering(font: QFont, is_small: bool = False, is_bold: bool = False) -> QFont:
    result = QFont(font)
    result.setBold(is_bold)
    if is_small and font.pixelSize() > 0:
        result.setPixelSize(round(font.pixelSize() * _SMALL))
    elif is_small:
        result.setPointSizeF(font.pointSizeF() * _SMALL)
    return result


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag = CENTRE,
    *,
    is_small: bool = False,
    is_bold: bool = False,
) -> None:
    """Write one line in the middle of the box's height, cut short if the box is too narrow."""
    usual = painter.font()
    font = lettering(usual, is_small, is_bold)
    fitting = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 1)
    flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
    painter.setFont(font)
    painter.setPen(named(colour))
    painter.drawText(box, align | flags, fitting)
    painter.setFont(usual)

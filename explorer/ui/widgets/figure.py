"""A drawing that can go on the screen, or into a PNG or SVG file for a paper."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QBuffer, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from explorer.ui.widgets.theme import named, on_paper

_PRINT_DPI = 300


class Figure(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)

    def draw_on(self, painter: QPainter) -> None:
        """All that belongs in an exported figure."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw_on(painter)

    def elided(self, text: str, width: float) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width))


def write_centred(painter: QPainter, centre: QPointF, text: str, colour: QColor) -> None:
    painter.setPen(colour)
    box = QRectF(centre.x() - 200, centre.y() - 40, 400, 80)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_arrow_head(painter: QPainter, along: QLineF, colour: QColor, size: float = 7) -> None:
    barbs = (QLineF.fromPolar(size, along.angle() + turn).p2() + along.p2() for turn in (155, -155))
    painter.setPen(QPen(colour, 1))
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([along.p2(), *barbs]))


def as_image(view: Any) -> QImage:
    ratio = _PRINT_DPI / 96
    image = QImage(view.size() * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.white)
    with _printing(view, image) as painter:
        view.draw_on(painter)
    for set_density in (image.setDotsPerMeterX, image.setDotsPerMeterY):
        set_density(round(_PRINT_DPI / 0.0254))
    return image


def as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(view: Any) -> bytes:
    buffer = QBuffer()
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setResolution(view.logicalDpiX())
    svg.setSize(view.size())
    svg.setViewBox(view.rect())
    svg.setTitle(view.accessibleName())
    svg.setDescription("")
    with _printing(view, svg) as painter:
        view.draw_on(painter)
    family = f'font-family="{view.font().family()}'.encode()
    return bytes(buffer.data().data()).replace(family + b'"', family + b', sans-serif"')


@contextmanager
def _printing(view: QWidget, device: QPaintDevice) -> Iterator[QPainter]:
    with on_paper(), QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(view.font())
        painter.fillRect(view.rect(), named("surface"))
        yield painter
    if recolour := getattr(view, "recolour", None):
        recolour()

"""A drawing on a sheet of a given size, with its title, legend and source: PNG, SVG or PDF."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.ui.widgets.figure import Drawing
from explorer.ui.widgets.legend import draw_legend, legend_height
from explorer.ui.widgets.theme import named, on_paper

FORMATS = {"PNG": ".png", "SVG": ".svg", "PDF": ".pdf"}
PRINT_DPI = 300
SMALLEST_POINTS = 4
SIDES = (30, 500)  # millimetres
_POINT = 25.4 / 72  # millimetres
_EM = 12  # drawings are laid out in a font of so many pixels, and scaled to the size asked for
_MARGIN = 6
_VECTOR_DPI = 254  # ten units to a millimetre
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Sheet:
    families: tuple[str, ...]  # the font, and then those for the characters that it lacks
    title: str = ""
    source: str = ""
    width: int = 160  # millimetres
    height: int | None = None  # None for the height that suits the drawing
    points: float = 9
    may_shrink: bool = True  # the drawing's text, until every label fits


class Page:
    """A drawing laid out on a sheet, with its text made smaller until every label fits.

    If even the smallest text is too large, it keeps its size, and a note says what is left out.
    """

    def __init__(self, drawing: Drawing, sheet: Sheet) -> None:
        self._drawing = drawing
        self._sheet = sheet
        self._font = _font(sheet, _EM)
        self._title_font = _font(sheet, _EM + 2)
        self._title_font.setBold(True)
        self._legend = drawing.legend()
        self.height = 0  # millimetres
        self._unit = sheet.points * _POINT / _EM  # the millimetres in one of the font's pixels
        self.note = ""
        self.points = sheet.points  # of the drawing's text
        halves = range(round(2 * sheet.points), 2 * SMALLEST_POINTS - 1, -1)
        sizes = [half / 2 for half in halves] if sheet.may_shrink else [sheet.points]
        self.is_whole = any(map(self._fits, sizes))
        if not self.is_whole:
            self.points = sheet.points
            self._lay_out()
            self._add_the_note()

    def image(self, dpi: float = PRINT_DPI) -> QImage:
        image = QImage(self._size_at(dpi).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        self._paint(image, dpi)
        image.setDotsPerMeterX(round(dpi / 0.0254))
        image.setDotsPerMeterY(round(dpi / 0.0254))
        return image

    def file(self, ending: str) -> bytes:
        writers = {".png": self._write_png, ".svg": self._write_svg, ".pdf": self._write_pdf}
        if ending.lower() not in writers:
            message = _("A figure cannot be saved as {ending}. End its name in .png, .svg or .pdf.")
            raise WordscopeError(message.format(ending=ending))
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writers[ending.lower()](buffer)
        content = bytes(buffer.data().data())
        return _portable_svg(content) if ending.lower() == ".svg" else content

    def _write_png(self, buffer: QBuffer) -> None:
        self.image().save(buffer, "PNG")  # type: ignore[call-overload]

    def _write_svg(self, buffer: QBuffer) -> None:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
        svg.setOutputDevice(buffer)
        svg.setResolution(_VECTOR_DPI)
        svg.setSize(self._size_at(_VECTOR_DPI).toSize())
        svg.setViewBox(QRectF(0, 0, svg.size().width(), svg.size().height()))
        svg.setTitle(self._sheet.title or "Wordscope")
        svg.setDescription(self._sheet.source)
        self._paint(svg, _VECTOR_DPI)

    def _write_pdf(self, buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        size = QSizeF(self._sheet.width, self.height)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", exactly))
        pdf.setPageMargins(QMarginsF())
        pdf.setResolution(_VECTOR_DPI)
        pdf.setTitle(self._sheet.title)
        pdf.setCreator("Wordscope")
        self._paint(pdf, _VECTOR_DPI)

    @property
    def _shrink(self) -> float:
        return self.points / self._sheet.points

    @property
    def _room(self) -> QSizeF:
        """The size of the room for the drawing, in the drawing's own pixels."""
        return self._body.size() / self._shrink

    @property
    def _footer(self) -> str:
        return "\n".join(filter(None, (self.note, self._sheet.source)))

    def _size_at(self, dpi: float) -> QSizeF:
        return QSizeF(self._sheet.width, self.height) * (dpi / 25.4)

    def _fits(self, points: float) -> bool:
        self.points = points
        self.note = ""
        self._lay_out()
        if not self._drawing.fits(self._font, self._room):
            return False
        self._add_the_note()
        return not self.note or self._drawing.fits(self._font, self._room)

    def _add_the_note(self) -> None:
        """Add the note on what is left out. It takes room, which may change what it says."""
        for _pass in range(2):
            self.note = self._drawing.left_out(self._font, self._room)
            if not self.note:
                return
            self._lay_out()

    def _lay_out(self) -> None:
        sheet = self._sheet
        width = max(sheet.width / self._unit - 2 * _MARGIN, _EM)
        above = _MARGIN + _text_height(sheet.title, self._title_font, width)
        footer = _text_height(self._footer, self._font, width)
        below = legend_height(self._legend, self._font, width) + footer + 2 * _MARGIN
        own = self._drawing.height_for(self._font, width / self._shrink) * self._shrink
        suitable = (above + own + below) * self._unit
        self.height = sheet.height or min(max(int(suitable) + 1, SIDES[0]), SIDES[1])
        room = max(self.height / self._unit - above - below, _EM)
        self._body = QRectF(_MARGIN, above, width, room)

    def _paint(self, device: QPaintDevice, dpi: float) -> None:
        body = self._body
        zoom = self._unit * dpi / 25.4
        hints = QPainter.RenderHint
        with on_paper(), QPainter(device) as painter:
            painter.setRenderHints(hints.Antialiasing | hints.LosslessImageRendering)
            painter.fillRect(QRectF(0, 0, device.width(), device.height()), named("surface"))
            painter.scale(zoom, zoom)
            painter.translate(_MARGIN, 0)
            painter.setFont(self._title_font)
            painter.setPen(named("text"))
            painter.drawText(QRectF(0, _MARGIN, body.width(), 1e4), _WRAPPED, self._sheet.title)
            painter.setFont(self._font)
            painter.save()
            painter.translate(0, body.top())
            painter.scale(self._shrink, self._shrink)
            self._drawing.paint(painter, self._room)
            painter.restore()
            top = body.bottom() + _MARGIN
            draw_legend(painter, self._legend, top, body.width())
            top += legend_height(self._legend, self._font, body.width())
            painter.setPen(named("muted"))
            painter.drawText(QRectF(0, top, body.width(), 1e4), _WRAPPED, self._footer)


def _font(sheet: Sheet, pixels: int) -> QFont:
    """Return the sheet's font, unhinted so that text is as wide on every device and scale."""
    font = QFont(list(sheet.families))
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


def _text_height(text: str, font: QFont, width: float) -> float:
    box = QFontMetricsF(font).boundingRect(QRectF(0, 0, width, 0), _WRAPPED, text)
    return box.height() + 4 if text else 0


def _portable_svg(content: bytes) -> bytes:
    """Return the SVG with a fallback font, and symbols such as ␛ for what XML cannot hold."""

    def symbol(found: re.Match[str]) -> str:
        return chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd"

    text = _NOT_IN_XML.sub(symbol, content.decode("utf-8", "replace"))
    return re.sub(r'(?<=\sfont-family=")([^"<>]*)"', r'\1, sans-serif"', text).encode()

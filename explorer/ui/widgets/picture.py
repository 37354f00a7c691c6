"""A picture that a student attached, fitted into whatever room there is."""

from PySide6.QtCore import QBuffer, QByteArray, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.ui.widgets.theme import named

WIDEST_PICTURE = 1920  # pixels, either way


class Picture(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleDescription(name)
        self.image = QImage()
        self._png = ""

    def show_png(self, png: str) -> None:
        """Show a PNG that is in base 64, or nothing if it is none, or too large to be ours."""
        if png != self._png:
            self._png = png
            buffer = QBuffer()
            buffer.setData(QByteArray.fromBase64(png.encode(errors="replace")))
            reader = QImageReader(buffer, b"png")
            size = reader.size() if png else QSize()
            is_ours = size.isValid() and max(size.width(), size.height()) <= WIDEST_PICTURE
            self.image = reader.read() if is_ours else QImage()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        keep, density = Qt.AspectRatioMode.KeepAspectRatio, self.devicePixelRatioF()
        size = self.image.size().scaled(self.size().boundedTo(self.image.size()), keep)
        smooth = self.image.scaled(size * density, keep, Qt.TransformationMode.SmoothTransformation)
        box = QRect(QPoint(), size)
        with QPainter(self) as painter:
            painter.drawImage(box, smooth)
            painter.setPen(named("border"))
            painter.drawRect(box.adjusted(0, 0, -1, -1))

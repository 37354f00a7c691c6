"""Numbers as colours. Each scale is one hue, or blue against orange, for colour-blind eyes."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from explorer.model.results.colours import Scale
from explorer.ui.widgets.theme import colours


def palette_of(scale: Scale) -> list[int]:
    return blended(tuple(getattr(colours(), name) for name in scale.stops), 255)


def image_of(scale: Scale, levels: np.ndarray) -> QImage:
    height, width = levels.shape
    image = QImage(levels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(palette_of(scale))
    return image.convertToFormat(QImage.Format.Format_RGB32)


def draw_image(painter: QPainter, box: QRectF, image: QImage) -> None:
    """Draw an image on whole pixels. Between them, its edges would vary with what is repainted."""
    to_device = painter.deviceTransform()
    pixels = QRectF(to_device.mapRect(box).toRect())
    painter.drawImage(to_device.inverted()[0].mapRect(pixels), image)


def shades_of(scale: Scale, values: np.ndarray) -> list[QColor]:
    palette = palette_of(scale)
    return [QColor(palette[level]) for level in scale.levels(values).tolist()]


def ink_on(background: QColor) -> QColor:
    red = background.redF()
    green = background.greenF()
    blue = background.blueF()
    return QColor("#10151c" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.52 else "#ffffff")


@lru_cache(32)
def blended(hues: tuple[str, ...], count: int) -> list[int]:
    """Return `count` colours, evenly spaced from the first hue to the last."""
    stops = np.array([QColor(hue).getRgb() for hue in hues])
    at = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(at, range(len(stops)), stops[:, channel]).round() for channel in range(3)]
    return [QColor(*rgb).rgb() for rgb in np.array(channels, int).T.tolist()]
